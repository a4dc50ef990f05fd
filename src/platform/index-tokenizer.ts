/**
 * Tokenization for the search indexes. SQLite's tokenizers cannot find a two-syllable Korean word inside a longer one,
 * and drop symbols, so both text and queries are tokenized here and SQLite only splits on spaces.
 */

const UNSPACED_SCRIPTS = String.raw`\p{sc=Hangul}\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Thai}ー`
/** Matches a run of a script without word spacing, a word, a number, one symbol or a newline. */
const SEGMENT_PATTERN = new RegExp(
  String.raw`([${UNSPACED_SCRIPTS}]+)|(?:[a-z]|(?![${UNSPACED_SCRIPTS}])[\p{L}\p{M}])+|\p{N}+|[\p{P}\p{S}\n]`,
  'gu',
)
/** Matches between the words of an identifier such as `loginRedirect`. */
const CAMEL_CASE_BOUNDARY = /(?<=[a-z])(?=[A-Z])/
/** Matches combining accents, which NFKD separates from their letters, and invisible characters. */
const IGNORED_CHARACTERS = /[\u0300-\u036f]|\p{Default_Ignorable_Code_Point}/gu
/** Prevents a phrase from matching across whitespace. No text or query produces this token. */
const SEPARATOR_TOKEN = 'z0'
const FULL_WIDTH_OFFSET = 0xfee0
const PLAIN_WORD = /^[a-z]+$/

/** Normalizes case, accents, character width and Hangul composition in `text`. */
export function foldText(text: string): string {
  return text.normalize('NFKD').toLowerCase().replace(IGNORED_CHARACTERS, '').normalize('NFC')
}

function tokenizeText(text: string): string[] {
  const tokens: string[] = []
  const folded = foldText(text)
  for (let match = SEGMENT_PATTERN.exec(folded); match; match = SEGMENT_PATTERN.exec(folded)) {
    const [segment, unspaced] = match
    if (unspaced) {
      // Overlapping bigrams, then the last syllable alone, so that every syllable starts a token.
      const syllables = [...unspaced]
      for (let index = 0; index < syllables.length; index++)
        tokens.push(`${syllables[index]}${syllables[index + 1] ?? ''}`)
    } else if (segment.length === 1 && /[!-/:-@[-`{-~]/.test(segment)) {
      // SQLite treats every non-ASCII character as a token character, never as syntax.
      tokens.push(String.fromCharCode(segment.charCodeAt(0) + FULL_WIDTH_OFFSET))
    } else tokens.push(segment === '\n' ? SEPARATOR_TOKEN : segment)
  }
  return tokens
}

/**
 * Returns the tokens of `texts`, joined by spaces. Terms contain no whitespace, so each distinct run is indexed only
 * once.
 */
export function toIndexedText(texts: Iterable<string>): string {
  const runs = new Set<string>()
  for (const text of texts) for (const run of text.split(/\s+/)) runs.add(run)
  // Most English runs are a token already, and skip normalization and segmentation.
  const plainWords: string[] = []
  const otherRuns: string[] = []
  for (const run of runs) {
    if (PLAIN_WORD.test(run)) plainWords.push(run)
    else {
      otherRuns.push(run)
      if (CAMEL_CASE_BOUNDARY.test(run)) for (const part of run.split(CAMEL_CASE_BOUNDARY)) runs.add(part)
    }
  }
  return [...plainWords, tokenizeText(otherRuns.join('\n')).join(' ')].join(` ${SEPARATOR_TOKEN} `)
}

const ENDS_IN_BIGRAM = new RegExp(`[${UNSPACED_SCRIPTS}]{2}$`, 'u')
const ALLOWS_PREFIX_MATCH = new RegExp(String.raw`(?:[${UNSPACED_SCRIPTS}]|[\p{L}\p{M}]{2}|\p{N}{2})$`, 'u')

function toFtsPhrase(term: string): string | undefined {
  const tokens = tokenizeText(term)
  if (tokens.length === 0) return undefined
  const folded = foldText(term)
  if (ENDS_IN_BIGRAM.test(folded)) return `"${tokens.slice(0, -1).join(' ')}"`
  return `"${tokens.join(' ')}"${ALLOWS_PREFIX_MATCH.test(folded) ? '*' : ''}`
}

/** Returns an FTS5 expression that requires all `terms`. It matches nothing if no term yields a token. */
export function buildMatchExpression(terms: readonly string[]): string {
  return terms.flatMap((term) => toFtsPhrase(term) ?? []).join(' AND ') || '""'
}
