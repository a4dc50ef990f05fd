import type { NumberMatch } from './proximity.ts'
import { findMatches } from './spans.ts'

const CODE_DIGITS =
  '(?!0\\d{8})(?<code>\\d{2,10})(?![\\dA-Za-z%]|[.,-]\\d|원|명|개|시간?(?![가-힣])|년|월|일(?![가-힣])|만|천)'
const LABEL_PREFIX =
  '(?:인증|식별|고유|업체|거부|차단|발송자?|발신자|광고주|고객사|가맹점|매장|지점|회원사|서비스|등록|고객|ARS)'
const LABELLED_CODE = new RegExp(
  `(?<label>${LABEL_PREFIX} ?(?:번호|코드|키|No\\.?)|인 ?증|코 ?드|\\b(?:code|ID)|내선(?: ?번호)?)[은는]?[^\\p{L}\\d]{0,4}${CODE_DIGITS}`,
  'giu',
)
/** Matches a prefix that marks a promotional code rather than an opt-out code. */
const PROMOTIONAL_PREFIX =
  /(?:입장|쿠폰|할인|추천인?|초대|가입|참여|이벤트|프로모션|혜택|상품|주문|예약|본인|종목|보안|접속|응모|당첨|바|coupon|promo|discount) ?$/i
const UNLABELLED_CODE_PATTERNS = [
  new RegExp(`^ ?[([] ?#?(?!0\\d{1,2}\\D|\\d{2}\\D)${CODE_DIGITS}#? ?[)\\]]`),
  new RegExp(`^ ?[#,]+ ?${CODE_DIGITS}`),
  new RegExp(
    `^(?:[^\\p{L}\\d\\n]|으?로|번|연결|전화|통화|하신|후|시){0,8}(?=\\d{3})${CODE_DIGITS} ?(?:#|번?[을를]? ?(?:입력|누르|눌러))`,
    'u',
  ),
]
const MAX_CODE_DISTANCE = 40

/** Returns the sender code that the opt-out line requests, or null if `text` has none. */
export function findSenderCode(text: string, { keyword, number }: NumberMatch): string | null {
  const start = Math.min(keyword.start, number.start)
  const end = Math.max(keyword.end, number.end)
  let fallbackCode: string | undefined
  for (const match of findMatches(text, LABELLED_CODE)) {
    const { label = '', code = '' } = match.groups ?? {}
    const matchEnd = match.index + match[0].length
    if (matchEnd > number.start && matchEnd - code.length < number.end) continue
    if (PROMOTIONAL_PREFIX.test(text.slice(Math.max(0, match.index - 10), match.index))) continue
    if (match.index >= start && match.index <= end + MAX_CODE_DISTANCE) return code
    // A code in the body is usually promotional, unless it has an opt-out label or directly precedes the opt-out
    // notice.
    const isAdjacent =
      match.index < start && /^(?:인증|코드)/.test(label) && /^[^\p{L}\d]{0,4}$/u.test(text.slice(matchEnd, start))
    if (isAdjacent || /^(?:거부|차단)/.test(label)) fallbackCode = code
  }
  const tail = text.slice(number.end, number.end + MAX_CODE_DISTANCE)
  return (
    UNLABELLED_CODE_PATTERNS.map((pattern) => pattern.exec(tail)?.groups?.code).find(Boolean) ?? fallbackCode ?? null
  )
}
