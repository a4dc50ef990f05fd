import { EVIDENCE_SOURCES } from '../guard/words.ts'
import { COMPLETION_VERBS, KOREAN_LEXICON, KOREAN_PHRASES, REVERSAL_VERBS } from './korean-lexicon.ts'
import { computePrefixEditCosts, toPhonemeIds } from './korean-phonetics.ts'
import { koreanAllowList } from './korean-sentences.ts'

/** A candidate segmentation of the syllables up to index `end`. */
interface Path {
  end: number
  cost: number
  text: string
}

const UNKNOWN_SYLLABLE_COST = 0.75
const ONE_SYLLABLE_WORD_COST = 0.3
/** The cost per word or phrase, which favors one long phrase over its components. */
const SEGMENT_COST = 0.2
/** The maximum edit cost per phoneme of a word, and per syllable after the first of a phrase. */
const MAX_WORD_COST_RATE = 0.32
const MAX_PHRASE_COST_RATE = 0.35
/** Less than the cost of one unrelated phoneme substitution. */
const MAX_COMPLETION_VERB_COST = 0.95
/** A completion verb is not substituted if a reversal verb is within this cost margin. */
const REVERSAL_COST_MARGIN = 0.65
/** The minimum cost of a substitution, so that a correctly recognized word is never replaced by a homophone. */
const MIN_SUBSTITUTION_COST = 0.05
const DIGITS = '영일이삼사오육칠팔구'

/** Spells out each word of a pattern's `source` that contains a character class: 막[으아] becomes 막으 막아. */
function expandCharacterClasses(source: string): string {
  return source.replace(/([가-힣]*)\[([가-힣]+)\]([가-힣]*)/g, (_, head, syllables: string, tail) =>
    [...syllables].map((syllable) => head + syllable + tail).join(' '),
  )
}

/** Every Hangul literal in the allow-list and in the guard's patterns is also a known word. */
const RULE_WORDS =
  `${JSON.stringify(koreanAllowList)}${EVIDENCE_SOURCES} ${expandCharacterClasses(EVIDENCE_SOURCES)}`
    .replace(/\[[가-힣]*\]/g, ' ')
    .match(/[가-힣]{2,}/g) ?? []
const KNOWN_WORDS = new Set([...KOREAN_LEXICON, ...RULE_WORDS, ...[...DIGITS].map((digit) => `${digit}번`)])
const MAX_WORD_LENGTH = Math.max(...[...KNOWN_WORDS].map((word) => word.length))

function parseSlot(slot: string) {
  const words = slot.match(/[가-힣]+/g)?.map((text) => ({ text, phonemes: toPhonemeIds(text).flat() })) ?? []
  return { isOptional: slot.endsWith('?'), words }
}

type Slot = ReturnType<typeof parseSlot>
const PHRASES = KOREAN_PHRASES.map((phrase) => phrase.split(' ').map(parseSlot))

/** Returns the alternatives of a slot that match the syllables from `start`, allowing one syllable more or less. */
function matchSlot(run: string, syllablePhonemes: number[][], start: number, { words }: Slot): Path[] {
  const matches: Path[] = []
  const recognizedPhonemes = syllablePhonemes.slice(start, start + MAX_WORD_LENGTH + 2).flat()
  for (const { text, phonemes } of words) {
    const maxWordCost = MAX_WORD_COST_RATE * Math.max(2, phonemes.length)
    const maxCost = COMPLETION_VERBS.includes(text) ? MAX_COMPLETION_VERB_COST : maxWordCost
    const costs = computePrefixEditCosts(phonemes, recognizedPhonemes.slice(0, phonemes.length + 3), maxCost)
    for (let end = start + 1, length = 0; end <= run.length && length < costs.length; end++) {
      length += syllablePhonemes[end - 1]?.length ?? 0
      const editCost = costs[length] ?? Number.POSITIVE_INFINITY
      if (editCost > maxCost) continue
      const recognizedText = run.slice(start, end)
      if (recognizedText === text) matches.push({ end, text, cost: 0 })
      else if (recognizedText.length === 1 || !KNOWN_WORDS.has(recognizedText))
        matches.push({ end, text, cost: editCost + MIN_SUBSTITUTION_COST })
    }
  }
  const reversals = matches.filter(({ text }) => REVERSAL_VERBS.includes(text))
  const isNearReversal = ({ end, cost }: Path): boolean =>
    reversals.some((reversal) => reversal.end === end && reversal.cost < cost + REVERSAL_COST_MARGIN)
  return matches.filter(
    (word) => word.cost <= MIN_SUBSTITUTION_COST || !COMPLETION_VERBS.includes(word.text) || !isNearReversal(word),
  )
}

function joinPaths(before: Path, after: Path, extraCost = 0): Path {
  return { end: after.end, cost: before.cost + after.cost + extraCost, text: before.text + after.text }
}

function selectCheapestPaths(paths: Path[]): Path[] {
  const sortedPaths = paths.toSorted((left, right) => left.cost - right.cost)
  return sortedPaths.filter(({ end }, rank) => sortedPaths.findIndex((path) => path.end === end) === rank)
}

/** Returns the fixed phrases that phonetically match the syllables from `start`. */
function matchPhrases(run: string, syllablePhonemes: number[][], start: number): Path[] {
  const appendSlot = (paths: Path[], slot: Slot): Path[] => {
    const extendedPaths = paths.flatMap((path) =>
      matchSlot(run, syllablePhonemes, path.end, slot).map((word) => joinPaths(path, word)),
    )
    return selectCheapestPaths(slot.isOptional ? [...paths, ...extendedPaths] : extendedPaths)
  }
  // A phrase-final particle must match exactly; otherwise it would consume the first syllable of the next word.
  const hasExactParticle = ({ end, text }: Path): boolean =>
    !/[이가을를은는]$/.test(text) || text.endsWith(run.charAt(end - 1))
  return PHRASES.flatMap((slots) => slots.reduce(appendSlot, [{ end: start, cost: 0, text: '' }])).filter(
    (path) => hasExactParticle(path) && path.cost <= MAX_PHRASE_COST_RATE * (path.text.length - 1),
  )
}

function matchWords(run: string, start: number): Path[] {
  return [...run.slice(start, start + MAX_WORD_LENGTH)].flatMap((_, index) => {
    const text = run.slice(start, start + index + 1)
    const end = start + text.length
    if (index === 0) return { end, text, cost: KNOWN_WORDS.has(text) ? ONE_SYLLABLE_WORD_COST : UNKNOWN_SYLLABLE_COST }
    return KNOWN_WORDS.has(text) ? { end, text, cost: 0 } : []
  })
}

function isAllKnown(run: string): boolean {
  const ends = new Set([0])
  for (const start of ends) for (const { end, text } of matchWords(run, start)) if (KNOWN_WORDS.has(text)) ends.add(end)
  return ends.has(run.length)
}

function correctRun(run: string): string {
  if (isAllKnown(run)) return run
  const syllablePhonemes = toPhonemeIds(run.replace(/\d/g, (digit) => DIGITS.charAt(Number(digit))))
  const bestPaths: Path[] = [{ end: 0, cost: 0, text: '' }]
  for (let start = 0; start < run.length; start++) {
    for (const segment of [...matchWords(run, start), ...matchPhrases(run, syllablePhonemes, start)]) {
      const path = joinPaths(bestPaths[start] as Path, segment, SEGMENT_COST)
      if (path.cost < (bestPaths[path.end]?.cost ?? Number.POSITIVE_INFINITY)) bestPaths[path.end] = path
    }
  }
  return bestPaths[run.length]?.text ?? run
}

/** Matches syllables, and digits that cannot be a key or a count: 4단 may be a misrecognized 차단. */
const SYLLABLE_RUN = /(?:[가-힣]|(?<!\d)\d(?=[가-힣])(?![번본자개년월일시분을를은는이가눌누입]))+/g

/** Memoizes corrections, because the whole prompt is reparsed after each utterance. */
const correctionCache = new Map<string, string>()
const MAX_CACHE_SIZE = 500

/**
 * Corrects misrecognized fixed phrases in Korean `text` without spaces: 수신거북 becomes 수신거부. Selects the segmentation
 * with the lowest cost. Known words cost 0 unchanged, so only unknown syllables can trigger a substitution.
 */
export function correctKoreanTranscript(text: string): string {
  if (correctionCache.size > MAX_CACHE_SIZE) correctionCache.clear()
  return text.replace(SYLLABLE_RUN, (run) => correctionCache.getOrInsertComputed(run, correctRun))
}

/** Returns the digit that is phonetically similar to `syllable` if exactly one is: 달 번 becomes 팔 번. */
export function findSimilarDigit(syllable: string): string | undefined {
  const recognizedPhonemes = toPhonemeIds(syllable).flat()
  const similarDigits = [...DIGITS].filter(
    (digit) => (computePrefixEditCosts(toPhonemeIds(digit).flat(), recognizedPhonemes, 1).at(-1) ?? 1) < 1,
  )
  return similarDigits.length === 1 ? similarDigits[0] : undefined
}
