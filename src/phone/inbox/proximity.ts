import type { OptOutKeyword } from './keywords.ts'
import type { TextSpan } from './spans.ts'

/** The maximum distance between a keyword and its number or link, in characters. */
const MAX_KEYWORD_DISTANCE = 80

const OTHER_PURPOSE =
  '문의|고객 ?(?:센터|만족|상담|지원|행복)|콜 ?센터|상담|예약|주문|대표|매장|본사|가입|구매|배달|신고|팩스|A/?S|FAX|customer|support|order'
const OTHER_PURPOSE_PATTERN = new RegExp(OTHER_PURPOSE, 'i')
const PURPOSE_BEFORE = new RegExp(
  `(?:${OTHER_PURPOSE})[가-힣]{0,4}(?: ?(?:전화|번호|무료|tel))?[^\\p{L}\\d]{0,4}$`,
  'iu',
)
const HELP_LINE_BEFORE = /(?:문의|센터|상담)(?: ?전화)?[ :)\]☎]{0,3}$/
const PURPOSE_AFTER = new RegExp(`^ ?[([]? ?(?:으?로 )?(?:${OTHER_PURPOSE})(?![^\\n]{0,8}\\d{3})`, 'i')
/** Matches a contact: a phone number, even a truncated one, or a link. */
const CONTACT_PATTERN =
  /(?<!\d)(?:0\d{1,2}[ .)-]{0,2}[\d*xX]{2,}|080|1\d{3}[ .-]?\d{4})|https?:|www\.|[a-z\d]\.[a-z]{2,}/i
const TOLL_FREE_LABEL = /무료 ?(?:전화|번호)[^\p{L}\d]{0,4}$/u
const CONNECTIVES = /^[은는]|또는|혹은|이나|전화|[무유]료|번호|(?:인증|코드)|[!-~]/g

const countLetters = (text: string): number => text.replace(/[^\p{L}]/gu, '').length
const countLineBreaks = (text: string): number => text.split('\n').length - 1

/**
 * Returns the cost of pairing `keyword` with the later `number` (lower is more likely), or undefined if they are
 * unrelated.
 */
function getCostAfterKeyword(text: string, keyword: TextSpan, number: TextSpan): number | undefined {
  const gap = text.slice(keyword.end, number.start)
  const cost = countLetters(gap) + 3 * Math.min(countLineBreaks(gap), 2)
  const hasTrailingLabel = PURPOSE_AFTER.test(text.slice(number.end, number.end + 24))
  if (TOLL_FREE_LABEL.test(gap) && !hasTrailingLabel && /아래|다음/.test(gap)) return 30
  if (CONTACT_PATTERN.test(gap))
    return hasTrailingLabel || countLetters(gap.replace(CONNECTIVES, '')) > 0 ? undefined : cost + 20
  if (hasTrailingLabel && /\p{L}[^\n]*\n/u.test(gap)) return undefined
  if (!OTHER_PURPOSE_PATTERN.test(gap)) return cost + (hasTrailingLabel ? 10 : 0)
  // "수신거부는 고객센터 080-…" gives the opt-out number; a support number in the next sentence does not.
  const isSameSentence = !/[\n.!|]|[>→].*[가-힣]|설정|마이페이지|앱|홈페이지|링크|[다요] /.test(gap)
  return isSameSentence && countLetters(gap) <= 20 ? cost + 30 : undefined
}

function getCostBeforeKeyword(text: string, keyword: TextSpan, number: TextSpan): number | undefined {
  const gap = text.slice(number.end, keyword.start)
  const isSamePhrase = /^[) ]*(?:번?으?로|번?에)/.test(gap) && !gap.includes('\n') && countLetters(gap) <= 16
  if (
    !isSamePhrase &&
    (countLetters(gap.replace(/인증|번호|코드|무료|광고|문자/g, '')) > 0 || countLineBreaks(gap) > 1)
  )
    return undefined
  // A contact after the keyword takes precedence, even if it is a link or a number that is not toll-free.
  const followingText = /^[^\p{L}\d]*[!-~]*/u.exec(text.slice(keyword.end, keyword.end + 40))?.[0] ?? ''
  const hasFollowingContact = CONTACT_PATTERN.test(followingText)
  if (hasFollowingContact && gap !== '' && countLineBreaks(followingText) <= countLineBreaks(gap)) return undefined
  const precedingText = text.slice(Math.max(0, number.start - 24), number.start)
  if (!isSamePhrase && PURPOSE_BEFORE.test(precedingText)) {
    const isUnrelated =
      hasFollowingContact || gap.includes('\n') || (HELP_LINE_BEFORE.test(precedingText) && !/^ ?[([]$|^$/.test(gap))
    return isUnrelated ? undefined : 35
  }
  return gap === '' ? 2 : 4 + countLetters(gap) + 8 * countLineBreaks(gap)
}

const KIND_COST = { offer: 0, bare: 3, hint: 3, 'other-channel': 25 }

export interface NumberMatch {
  keyword: OptOutKeyword
  number: TextSpan
}

/**
 * Returns the keyword and number pair with the lowest cost. On a tie the later pair wins, since the opt-out notice ends
 * a message.
 */
export function findOptOutNumber(
  text: string,
  keywords: OptOutKeyword[],
  numbers: TextSpan[],
): NumberMatch | undefined {
  let best: (NumberMatch & { cost: number }) | undefined
  for (const keyword of keywords) {
    for (const number of numbers) {
      const isAfterKeyword = number.start >= keyword.end
      if ((isAfterKeyword ? number.start - keyword.end : keyword.start - number.end) > MAX_KEYWORD_DISTANCE) continue
      const distance = isAfterKeyword
        ? getCostAfterKeyword(text, keyword, number)
        : getCostBeforeKeyword(text, keyword, number)
      if (distance === undefined) continue
      const cost = distance + KIND_COST[keyword.kind]
      if (!best || cost <= best.cost) best = { keyword, number, cost }
    }
  }
  return best
}

/** Returns the first link after a keyword, or else a link directly before it. */
export function findOptOutLink(text: string, keywords: OptOutKeyword[], links: TextSpan[]): TextSpan | undefined {
  for (const keyword of keywords.toReversed()) {
    const nextLink = links.find((link) => link.start >= keyword.end && link.start - keyword.end <= MAX_KEYWORD_DISTANCE)
    if (nextLink) return nextLink
    if (isFollowedByContact(text, keyword)) continue
    const previous = links.findLast((link) => link.end <= keyword.start)
    const gap = text.slice(previous?.end, keyword.start)
    if (previous && !gap.includes('\n') && countLetters(gap) <= 6) return previous
  }
  return undefined
}

export function isFollowedByContact(text: string, keyword: TextSpan): boolean {
  return CONTACT_PATTERN.test(text.slice(keyword.end, keyword.end + MAX_KEYWORD_DISTANCE))
}
