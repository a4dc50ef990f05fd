import { findMatches, findSpans, type TextSpan } from './spans.ts'

/** Returns a pattern that matches any of `words` with separators between its characters: 수.신.거.부, 무료 수신 거부. */
function buildSeparatorTolerantPattern(...words: string[]): string {
  return `(?:${words.map((word) => [...word].join('[^\\p{L}\\d]{0,2}')).join('|')})`
}

const AD = buildSeparatorTolerantPattern('광고')
const MARKER = new RegExp(
  `[(\\[{<【〔〈《「『★☆*■◆●#][ "'“”]{0,2}(?:대출|성인|보험|금융|분양|유료)? ?${AD}(?:문자|성 ?정보)?[ "'“”]{0,2}[)\\]}>】〕〉》」』★☆*■◆●#]|(?<=^|\\] ?)${AD} ?[)\\]>:]|[(\\[]선거 ?운동 ?정보[)\\]]`,
  'gmu',
)
/** Matches the text allowed before a leading marker: carrier tags, decoration and an adjacent name. */
const MARKER_PREFIX = /^(?:\[[^\]]{1,20}\]|\([^)]{1,20}\)|(?:제목|fwd?|re) ?:|[^\p{L}\d[(])*[\p{L}\d]{0,12}$/iu
const MARKER_MENTION_SUFFIX = /^ ?(?:이?라고|이?라는|표시|표기|붙은|붙어|붙여|문자[가는를 ]|[가는를] )/

export interface AdMarker extends TextSpan {
  /** Whether the marker labels this message as an ad, as the law requires, rather than being mentioned in it. */
  isAdLabel: boolean
}

export function findAdMarker(text: string): AdMarker | undefined {
  const markers = findSpans(text, MARKER).map((marker) => {
    const before =
      text
        .slice(Math.max(0, marker.start - 60), marker.start)
        .split('\n')
        .at(-1) ?? ''
    const after = text.slice(marker.end, marker.end + 5)
    // Bulk senders, identified by the carrier's tag, may put the marker later. A marker at the end is also accepted.
    const isValidPosition = MARKER_PREFIX.test(before) || /^\s*\[\S+발신\]/.test(text) || after.trim() === ''
    return { ...marker, isAdLabel: isValidPosition && !MARKER_MENTION_SUFFIX.test(after) }
  })
  return markers.find((marker) => marker.isAdLabel) ?? markers[0]
}

const GAP = '[^\\p{L}\\d]{0,2}'
const FREE = buildSeparatorTolerantPattern('무료')
const RECEIVE = buildSeparatorTolerantPattern('수신')
const REJECT = buildSeparatorTolerantPattern('거부')
const STOP = buildSeparatorTolerantPattern('거부', '거절', '차단', '철회', '해지', '중단', '중지', '취소')
const KEYWORD = new RegExp(
  [
    `(?:${FREE}${GAP})?${RECEIVE}${GAP}(?:동의${GAP})?(?:[을를] )?(?:${FREE}${GAP})?${STOP}`,
    `(?:${FREE}|${AD}(?: ?문자)?)${GAP}(?:${REJECT}|거절|차단)`,
    '수신[을를]? ?(?:원하?[치지]|희망하지|동의하지) ?않[가-힣]*(?: 경우| 분[가-힣]*)?',
    '(?:광고|문자)[을를]? ?(?:그만 ?받|받지 ?않|원하?[치지] ?않)[가-힣]*',
    '(?:그만|안) ?받기|받고 ?싶지 ?않[가-힣]*|受信 ?拒否',
    '\\b(?:unsubscribe|opt[ -]?out|stop receiving)\\b',
    `(?<bare>${REJECT})`,
    // A nonstandard or misspelt label: 무료, 수신X, 무료수신거뷰.
    `(?<hint>(?<![\\p{L}\\d] ?)무료|(?:무료 ?)?수신(?!자| ?동의) ?\\p{L}{0,2})(?=[^\\p{L}\\d]{0,3}080)`,
  ].join('|'),
  'giu',
)
/** Matches text after a keyword that confirms a completed opt-out instead of offering one. */
const CONFIRMATION_SUFFIX =
  /^(?:[가이를을은는] ?| )?(?:(?:처리|신청|요청|등록|접수|설정|정상|정상적으로)[가이을은]? ?|하신 ?){0,4}(?:완료(?!까지|시| 후)|되었|됐|되셨|하셨|했|하였|해제|취소|철회|결과|됨|된 |상태|내역)/
const DISTANT_CONFIRMATION_SUFFIX =
  /^(?:(?!면|경우|원하|희망)[^\d.!]){0,28}?(?:(?:처리|등록|접수|완료|변경|반영|가입) ?(?:되었|됐|해 ?드렸)|^ ?서비스 안내)/
/** Matches text after a keyword in a notice that is sent regardless of opt-out status. */
const MENTION_SUFFIX =
  /^ ?(?:여부|[와과] ?(?:관계|상관|무관)|(?:고객|회원)님?(?:에게|께)도|건은|대상이 아|(?:후|하고|하시고) [^\n]*신고)/
/** Prefixes that make 거부 unrelated to ads, or that refer to a channel other than text messages. */
const UNRELATED_REJECTION_PREFIX =
  /(?:승인|결제|수취|수령|거래|출금|이체|배송|접근|접속|지급|가입|신청|요청|진료|승차|통관|반품)[이가을를]? ?$/
const OTHER_CHANNEL = /(?:이?메일|e-?mail|우편|전화|푸시|카톡|알림톡) ?$/i

export interface OptOutKeyword extends TextSpan {
  /** 거부 alone is `bare`. A `hint` is valid only in a message that has an ad marker. */
  kind: 'offer' | 'bare' | 'hint' | 'other-channel'
}

/** Returns the spans of `text` that offer an opt-out. */
export function findOptOutKeywords(text: string): OptOutKeyword[] {
  const keywords: OptOutKeyword[] = []
  for (const { index: start, 0: value, groups } of findMatches(text, KEYWORD)) {
    const end = start + value.length
    const before = text.slice(Math.max(0, start - 8), start)
    const after = text.slice(end, end + 40)
    if (CONFIRMATION_SUFFIX.test(after) || DISTANT_CONFIRMATION_SUFFIX.test(after) || MENTION_SUFFIX.test(after))
      continue
    if (groups?.bare && (UNRELATED_REJECTION_PREFIX.test(before) || /^[감권]/.test(after))) continue
    const kind = groups?.bare ? 'bare' : groups?.hint ? 'hint' : OTHER_CHANNEL.test(before) ? 'other-channel' : 'offer'
    keywords.push({ start, end, value, kind })
  }
  return keywords
}
