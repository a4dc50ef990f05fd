// Recognizes messages that contain an opt-out number without being ads. All text is normalized.
import type { AdMarker } from './keywords.ts'
import type { NumberMatch } from './proximity.ts'

export const CARRIER_TAG = /\[[^\]\s]{1,10}발신\]/
const MOBILE_NUMBER = /^(?:\+?82[ -]?0?|0)?1[016-9][ -]?\d{3,4}[ -]?\d{4}$/

/** Laughter, and informal verb endings that no noun has. */
const INFORMAL_ENDING =
  /[\u110f\u1112\u1172\u116e]{2}|(?:해 ?봐요?|걸어 ?봐요?|하면 ?돼요?|된대요?|하래요?|했어요?|했는데|하려고|맞아요?|맞나요|맞지|거야|더라|해 ?줘요?|알아\?)(?![가-힣])/
/** A footer ends in a noun, a number or a formal ending (-세요, -니다), never in one of these. */
const INFORMAL_LAST_WORD =
  /(?:[해봐돼줘야어네냐니든걸래대자라게데임음죠]|(?<![세시])요|(?<!니)다|(?<![해중까이시금])지|[가-힣]\?)[^\p{L}\d]*$/u
/** Pronouns and forms of address of a conversation. */
const CONVERSATIONAL_WORD =
  /(?<![가-힣])(?:[이그저요][거게건걸](?:로|는|야)?|[여거]기[로다에야]?|[이그] ?번호[로가는야]?|아까|내가|[너넌나난니야]|엄마|아빠|형|오빠|언니|누나|어머니|아버지|말한|물어본)(?![가-힣])/

const TRANSACTION =
  /운송장|송장 ?번호|(?:주문|예약|접수|승인) ?번호|(?:배송|배달|출고|발송|집하|결제|입금|출금|이체|납부|주문|예약|환불|반품|충전)[이가을를은]? ?(?:정상 ?)?(?:완료|예정|출발|시작|확정|접수|되었|됐|됩니다|중입니다|했습니다|하였|지연)|(?:배송|택배|상품|물품|소포)[이가을를은]? [^\n]{0,20}(?:도착|보관|전달|배송)(?:했|하였|합니다|할 예정|될 예정| 예정|되었)|(?:청구|결제|납부|출금|미납|이용|사용) ?(?:예정 ?)?(?:금액|요금|대금|내역|기한|일)|청구서|고지서|명세서|자동 ?이체|승인 ?[\d,]+원|[\d,]+원[이을]? ?(?:승인|청구|출금|일시불)|(?:요금|관리비|보험료)[은는]? ?:? ?[\d,]+원/
const PROMOTION =
  /이벤트|쿠폰|특가|세일|증정|사은품|경품|추첨|혜택|반값|캐시백|신상|할인(?! ?(?:금액|액|내역|:|-?[\d,]+원))|\d ?%/

/** Whether `text` is a delivery, order or billing notice that promotes nothing. */
export const isTransactionNotice = (text: string): boolean => TRANSACTION.test(text) && !PROMOTION.test(text)

export const isPromotional = (text: string): boolean => PROMOTION.test(text)

export const hasInformalEnding = (text: string): boolean => INFORMAL_ENDING.test(text)

/** Whether `line` reads as part of a conversation. */
export function isConversational(line: string): boolean {
  return hasInformalEnding(line) || (CONVERSATIONAL_WORD.test(line) && INFORMAL_LAST_WORD.test(line))
}

/** Carriers tag bulk messages, so an untagged message from a mobile number was probably typed by a person. */
const isFromPerson = (text: string, sender: string): boolean => MOBILE_NUMBER.test(sender) && !CARRIER_TAG.test(text)

/** Whether a person quotes the opt-out notice `match` in a sentence of their own, or forwards an ad with a remark. */
export function isQuotedByPerson(
  text: string,
  sender: string,
  { keyword, number }: NumberMatch,
  marker: AdMarker | undefined,
): boolean {
  const start = Math.min(keyword.start, number.start)
  const [rest = '', ...laterLines] = text.slice(Math.max(keyword.end, number.end)).split('\n')
  if (marker?.isAdLabel) {
    return isFromPerson(text, sender) && [text.slice(0, marker.start), rest, ...laterLines].some(isConversational)
  }
  if (INFORMAL_LAST_WORD.test(rest)) return true
  const precedingText = text.slice(0, start)
  if (isFromPerson(text, sender) && !PROMOTION.test(text)) {
    if (CONVERSATIONAL_WORD.test(text) || text.split('\n').some(hasInformalEnding)) return true
  }
  // An ad's body can be informal too, so only the words that lead into the notice count.
  const sentence = text.slice(precedingText.search(/[^\n.!?]*$/), number.end + rest.length)
  return CONVERSATIONAL_WORD.test(sentence) && !PROMOTION.test(text)
}
