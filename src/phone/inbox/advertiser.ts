import type { TextSpan } from './spans.ts'

/** The last part of a business name. A first word without one may be a region, a greeting or a product. */
const BUSINESS_SUFFIX = new RegExp(
  `^(?<stem>.{2,}?)(?:${[
    '마트|마켓|몰|샵|숍|스토어|아울렛|백화점|면세점|편의점|[호본지]점|상회|상사|슈퍼|홈쇼핑|쇼핑|서점|문고|가구|전자|모터스',
    '치킨|피자|버거|족발|분식|식당|반점|횟집|카페|커피|베이커리|제과|푸드|식품|정육점|농장|농원',
    '헬스|짐|피트니스|휘트니스|필라테스|요가|골프|헤어|미용실|네일|뷰티|안경원?|세탁소?|클리닝|대리|택시|렌터카|렌탈|택배',
    '학원|스쿨|아카데미|에듀|병원|의원|치과|피부과|안과|외과|약국|클리닉',
    '은행|카드|증권|생명|화재|손해보험|캐피탈|금고|신협|농협|페이|통신|텔레콤|모바일|건설|부동산',
    '항공|투어|여행사|호텔|리조트|시네마|닷컴|코리아|그룹',
  ].join('|')})$`,
)
/** With a business suffix, these stems form a common noun: 신용카드, 대형마트. */
const GENERIC_STEM =
  /^(?:우리동네|동네|대형|전국|온라인|인터넷|해외|국내|종합|전문|신용|체크|선물|기프트|저축|양념|후라이드|이불|운동화|스크린|원두|건강|수입|중고|특급|특가|무료|신규|최신|프리미엄|입시|영어|수학|동물|요양|한방|성형|정형|겨울|여름|가을|주말|새해|쇼핑|복합쇼핑|이동)$/
/** Bracketed text that is a heading rather than a name. */
const HEADING =
  /광고|발신|정보$|안내|공지|알림|이벤트|행사|특가|세일|할인|쿠폰|혜택|무료|증정|긴급|속보|단독|한정|마감|오픈|모집|분양|특집|필독|중요|초대|당첨|추천|신상|오늘|내일|주말|기간|고객|회원|안녕|감사|거부|[!?%~]|\d[월일원시]|[다요]$|^(?:event|sale|hot|new|open|best|vip|ad|sms|lms|mms|대출|보험|설날?|추석|새해|신년)$/i
const REGION =
  /^(?:전국|서울|부산|대구|인천|광주|대전|울산|세종|경기|강원|충[북남]|전[북남]|경[북남]|제주|강[남북동서]|수원|성남|분당|판교|일산)(?:[시도구점]| .*)?$/

const LEADING_TAGS = /^(?:\s|\[[^\]\n]*발신\])*/
const BRACKETED = /^[^\p{L}\d[【<(]*(?:[[【<]([^\]】>\n]{1,24})[\]】>]|\((?!주\))([^)\n]{2,24})\))/u
const FIRST_WORD = /^[^\p{L}\d(]*((?:\(주\) ?|주식회사 )?[\p{L}\d&]{1,20}(?:\(주\))?)( 고객센터)?/u
const GREETING = /^[^\p{L}\d]*(?:고객님[^\p{L}\d]*)?안녕(?:하세요|하십니까)[^\p{L}\d[]*(?:고객님[^\p{L}\d[]*)?/u

function hasBusinessSuffix(word: string): boolean {
  const stem = BUSINESS_SUFFIX.exec(word)?.groups?.stem
  return stem !== undefined && !GENERIC_STEM.test(stem)
}

/** Returns the business name with which `text` begins, or '' if its first word may be anything else. */
export function findLeadingName(text: string): string {
  const untagged = text.replace(LEADING_TAGS, '')
  const start = untagged.replace(GREETING, '')
  const bracketed = BRACKETED.exec(start)
  if (bracketed) {
    // Parentheses usually hold a remark, so they need a business suffix.
    const [match, label = '', remark = ''] = bracketed
    const name = (label || remark).trim()
    if (hasBusinessSuffix(name) || (/\p{L}/u.test(label) && !HEADING.test(name) && !REGION.test(name))) return name
    return findLeadingName(start.slice(match.length))
  }
  const [, word = '', helpLine] = FIRST_WORD.exec(start) ?? []
  const name = word.replace(/(?:입니다|에서)$/, '')
  const isIntroduction = helpLine !== undefined || (word.endsWith('입니다') && start !== untagged)
  const isIntroduced = isIntroduction && !HEADING.test(name) && !REGION.test(name)
  return isIntroduced || /\(주\)|^주식회사 /.test(name) || hasBusinessSuffix(name) ? name : ''
}

/** Returns the advertiser's name, which by law stands next to `marker`, or '' if no word is certainly a name. */
export function extractAdvertiser(text: string, marker: TextSpan | undefined): string {
  const nameAfterMarker = marker ? findLeadingName(text.slice(marker.end, marker.end + 80)) : ''
  return nameAfterMarker || findLeadingName(text.slice(0, Math.min(marker?.start ?? 80, 80)))
}
