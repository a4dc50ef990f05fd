import { PRESS_VERB } from './english-clauses.ts'
import { combinePatterns } from './patterns.ts'

export interface MenuItem {
  key: string
  /** The words that say what `key` does, or undefined if they may be on either side of it. */
  description: string | undefined
}

const LEADING_FILLER =
  /^[ ,]*((버튼|키)?[을를이]?,?(눌러,?주(세요|십시오|시기,?바랍니다|시고)|누르(세요|십시오|시고|시면됩니다)|(입력|선택)((해|하여),?주(세요|십시오|시기,?바랍니다)|하세요|하십시오)|입니다)|(버튼|키)?[을를](?=,|$)|(버튼)?[을를](?!누|눌)|now\b)?[ ,]*((or|and(?! we| you))\b)? ?/
const TRAILING_FILLER = new RegExp(`[ ,]*(\\b(or|and) )?(please |just |simply )?(${PRESS_VERB}|숫자)?[ ,]*$`)
const KOREAN_CONNECTIVE = /^(버튼)?([은는]|[을를]?누르시?면(?![됩돼])|[을를]?(누르셔야|눌러(?!,?주)))/
/** Matches the text after a key if it starts that key's description. */
const POSTFIX_DESCRIPTION = combinePatterns(KOREAN_CONNECTIVE, /^ (now )?(to|for|if|and we)\b/)

/** Matches the text after the last key of a Korean menu if it only ends the sentence. */
const KOREAN_ENDING = /^(버튼|키)?([을를](?!.*면)|.*면([됩돼되]|감사)|이[에요야]|입니|으?로|눌러(?=,?주)|누르(?!시?면))/
const REPETITION = { 2: '두번|<2>|2회|twice|2 times', 3: '세번|<3>|3회|3 times' }

const trimFiller = (text: string): string => text.replace(LEADING_FILLER, '').replace(TRAILING_FILLER, '')

/** Marks the keys of `sequence` as one key where `clause` names them in order: `<1>과<#>` becomes `<1#>`. */
export function joinKeySequence(clause: string, sequence: string): string {
  if (sequence.length < 2 || clause.includes(`<${sequence}>`)) return clause
  const keys = [...sequence].map((key) => `(?:<[${key}]>|(?<![\\d{<])[${key}](?![\\d}]))`)
  const repetition = new Set(sequence).size === 1 && REPETITION[sequence.length as keyof typeof REPETITION]
  const pattern = `${keys.join('([^<]{0,50}?)')}${repetition ? `|${keys[0]}[^<,]{0,8}(?:${repetition})` : ''}`
  // A description between the keys is retained: "press 1 to opt out, then pound".
  return clause.replace(
    new RegExp(pattern, 'g'),
    (_, gap = '') => `<${sequence}>${/^ (to|for|if) /.test(gap) ? gap : ''}`,
  )
}

/**
 * Pairs each key of `clause` with its description. `remainder` is the text that belongs to no key, and `preamble` is
 * that text unless it follows the keys.
 */
export function splitMenu(clause: string): { items: MenuItem[]; remainder: string; preamble: string } {
  const keys = [...clause.matchAll(/<(.+?)>/g)].map(([, key = '']) => key)
  const segments = clause.split(/<.+?>/)
  const texts = segments.map(trimFiller)
  const [head = '', tail = ''] = [texts[0], texts.at(-1)]
  const isKeyFirst = tail !== '' && (head === '' || segments.slice(1).every((text) => POSTFIX_DESCRIPTION.test(text)))
  // Text on both ends, or on neither, means that part of the menu was missed or that its word order changes.
  const isAmbiguous =
    !isKeyFirst && keys.length > 1 && (head === '' || (tail !== '' && !KOREAN_ENDING.test(segments.at(-1) ?? '')))
  const items = keys.map((key, index) => ({
    key,
    description: isAmbiguous ? undefined : isKeyFirst ? texts[index + 1]?.replace(KOREAN_CONNECTIVE, '') : texts[index],
  }))
  const preamble = keys.length === 0 ? clause : isKeyFirst ? head : ''
  return { items, remainder: preamble || (isKeyFirst ? '' : tail), preamble }
}
