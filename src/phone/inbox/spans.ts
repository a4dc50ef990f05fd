/** A range of a normalized message and its parsed `value`. */
export interface TextSpan {
  start: number
  end: number
  value: string
}

/** Returns every match of the global `pattern`, which must not match ''. `matchAll` would copy `pattern` on each call. */
export function findMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match)
  return matches
}

export function findSpans(text: string, pattern: RegExp): TextSpan[] {
  return findMatches(text, pattern).map(({ index, 0: value }) => ({ start: index, end: index + value.length, value }))
}

// A link ends at the first non-ASCII character, because senders append Korean text without a space.
const LINK_PATTERN =
  /(?:https?:\/\/|www\.)[\w가-힣][\w./%?=&#~+:@-]*|(?<![\w@.-])(?:[a-z\d-]{1,63}\.){1,4}(?:(?:com|net|org|kr|co|io|me|ly|gl|to|do|gd|la|im|at|gg|cc|tv|us|app|biz|info|link|shop|site|xyz|page|store)\b(?:\/[\w./%?=&#~+-]*)?|[a-z]{2,12}\/[\w./%?=&#~+-]+)/gi

export function findLinks(text: string): TextSpan[] {
  return findSpans(text, LINK_PATTERN).map((link) => ({ ...link, value: link.value.replace(/[.:?]+$/, '') }))
}

const TOLL_FREE_START = /(?<![\d])(?:(?:\+ ?|00)?82[ .-]{0,3}\(?(?:0\)? ?)?|0[ .-]?)8[ .-]?0/g
const DIGIT_GROUP = /([ \n]?[^\p{L}\d\s:%+]{0,2}[ \n]?)(\d+)/uy
/** Digits followed by one of these are a quantity or a time, not part of a phone number. */
const UNIT_SUFFIX = /^(?:[%:]|,\d{3}|시|분|원|월|일|년|명|개|만|천|회)/
/** An 080 preceded by one of these is part of a foreign or other number. */
const OTHER_PREFIX = /(?:\+ ?\d{1,3}[ .(-]{0,2}|(?<![\d-])0\d{1,2}-)$/

/** Parses the seven or eight digits after 080 from `startIndex`, in any grouping. */
function parseSubscriberNumber(text: string, startIndex: number): { digits: string; end: number } | undefined {
  const groups: string[] = []
  const separators: string[] = []
  let found: { digits: string; end: number } | undefined
  DIGIT_GROUP.lastIndex = startIndex
  for (let match = DIGIT_GROUP.exec(text); match; match = DIGIT_GROUP.exec(text)) {
    const [, separator = '', group = ''] = match
    groups.push(group)
    separators.push(separator)
    const digits = groups.join('')
    if (digits.length > 8) break
    if (digits.length < 7) continue
    const end = DIGIT_GROUP.lastIndex
    const isStandardGrouping = groups.length === 1 || (groups.length === 2 && group.length === 4)
    if (isStandardGrouping) return separator === '\n' && separators[0] === '' ? undefined : { digits, end }
    // A truncated number followed by "24시간" also has seven digits, so nonstandard groups require consistent separators.
    const [first, ...rest] = separators
    const hasUniformSeparators = rest.every((item) => item === separator) && !/[\n,]/.test(separator)
    const isConsistentGrouping = first === separator || (first === '' && (separator !== ' ' || groups[0]?.length === 1))
    if (hasUniformSeparators && isConsistentGrouping && !UNIT_SUFFIX.test(text.slice(end, end + 4)))
      found = { digits, end }
    if (groups.some((item) => item.length > 1)) break
  }
  return found
}

/** Returns every complete Korean toll-free number in the normalized `text`, with its digits as `value`. */
export function findTollFreeNumbers(text: string): TextSpan[] {
  const numbers: TextSpan[] = []
  for (const { start, end, value } of findSpans(text, TOLL_FREE_START)) {
    if (start < (numbers.at(-1)?.end ?? 0)) continue
    if (value.startsWith('0') && OTHER_PREFIX.test(text.slice(Math.max(0, start - 7), start))) continue
    const subscriber = parseSubscriberNumber(text, end)
    if (subscriber) numbers.push({ start, end: subscriber.end, value: `080${subscriber.digits}` })
  }
  return numbers
}
