import { ENGLISH_DIGITS } from './spoken-numbers.ts'

const DIGIT_HOMOPHONES: Record<string, string> = { won: '1', to: '2', too: '2', tree: '3', for: '4', ate: '8', oh: '0' }
const KEY_NAMES = [...ENGLISH_DIGITS, 'ten', 'eleven', 'twelve']
const CONTRACTIONS: Record<string, string> = { "n't": 'not', "'ve": 'have', "'re": 'are', "'ll": 'will', "'d": 'would' }
export const PRESS_VERB = '(?:press(?:ing)?|dial|push|hit|select|choose|enter|touch|tap|option|key)'
const DESCRIPTION_START = /^(?:or |and |but )?(?:to|if|for)\b[^<]*$/
const BARE_KEY = new RegExp(`^(?:please )?${PRESS_VERB} <[^>]+>(?: now)?$`)

function markKeys(text: string): string {
  return text
    .replace(new RegExp(`\\b(?:${KEY_NAMES.join('|')})\\b`, 'g'), (name) => String(KEY_NAMES.indexOf(name)))
    .replace(
      /(?<=\bpress )(won|too|tree|ate|oh|to|for)\b(?= ?[,.]| ?$| (?:to|for|if|now)\b)/g,
      (word) => DIGIT_HOMOPHONES[word] ?? word,
    )
    .replace(/(?:\bthe )?(?:\b(?:pound|hash(?:tag)?|number sign)\b|#)(?: (?:key|sign|button|symbol))?/g, '<#>')
    .replace(/\bpress any (?:key|button)\b/g, 'press 1')
    .replace(/(?:\bthe )?(?:\b(?:star|asterisk)\b|\*)(?: (?:key|sign|button|symbol))?/g, '<*>')
    .replace(
      new RegExp(`\\b(${PRESS_VERB}),? (?:the )?(?:number )?(\\d\\d?)\\b(?![ -]digit)(?: key| button)?`, 'g'),
      '$1 <$2>',
    )
    .replace(
      /(?<=^|[,.?] |\bor |\band |<.> [^<.]*)(\d)(?=,? (?:to|for|if|will|is|(?!days|weeks|months|years|hours|digits|times)[a-z]+s)\b(?! \d))/g,
      '<$1>',
    )
    .replace(/(?<=<.>[^.]*, (?:or )?|(?:^|[.?] )(?:to|for|if) [^.<]*, |\bis )(\d)(?=[,.]|$)/g, '<$1>')
}

/** Expands contractions in `text`, marks keys as `<1>` and splits it into clauses. */
export function splitEnglishClauses(text: string): string[] {
  const expandedText = text
    .replace(/[’`]/g, "'")
    .replace(/\bcan't\b|\bcannot\b/g, 'can not')
    .replace(/\bwon't\b/g, 'will not')
    .replace(/(n't|'ve|'re|'ll|'d)\b/g, (suffix) => ` ${CONTRACTIONS[suffix]}`)
    .replace(/\b(it|that)'s\b/g, '$1 is')
    .replace(/(?<=\w)-(?=[a-z])|\s+/g, ' ')
    .replace(/\b(?:un|on) subscribe/g, 'unsubscribe')
    .replace(/\bbeen (?:successfully )?(?:unsubscribe|remove|complete)\b/g, '$&d')
    .replace(/\b(?:optout|opped out|op out|up doubt)\b/g, 'opt out')
    .replace(/(?<=\w),? (?=goodbye\b)/g, '. ')
  const clauses: string[] = []
  for (const sentence of markKeys(expandedText)
    .split(/(?<=\?) ?|[.!;] ?/)
    .filter(Boolean)) {
    const previousClause = clauses.at(-1) ?? ''
    // The recognizer transcribes a mid-sentence pause as a period, so a key is rejoined with its description.
    const isContinuation =
      (DESCRIPTION_START.test(previousClause) && BARE_KEY.test(sentence)) ||
      (BARE_KEY.test(previousClause) && DESCRIPTION_START.test(sentence))
    clauses.push(isContinuation ? `${clauses.pop()}, ${sentence}` : sentence)
  }
  return clauses
}
