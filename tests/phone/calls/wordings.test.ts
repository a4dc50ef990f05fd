import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { startTextCall } from '../../../src/phone/practice/text-call.ts'
import { createCallCase, SENDER_CODE, USER_PHONE_NUMBER } from './flows/script.ts'

/** Returns an arbitrary over all expansions of `template`, in which `[a|b]` lists alternatives. */
function createTemplateArbitrary(template: string) {
  const slots = template.split(/\[(.*?)\]/).map((slot) => fc.constantFrom(...slot.split('|')))
  return fc.tuple(...slots).map((selected) => selected.join('').trim())
}

const PRESS = '[눌러 주세요|누르세요|누르십시오|눌러 주시기 바랍니다|입력해 주세요|입력하여 주십시오]'
const CONNECTIVE = '[와|를 누르고|를 누르신 후| 입력 후,|를 입력하시고]'
const CONFIRMATION = '수신거부가 완료되었습니다.'
const MENU = '수신거부는 1번. => 1'

test.each([
  [
    'the number is entered',
    'unsubscribed',
    `[수신거부하실 |광고 수신을 원치 않는 |수신거부 서비스입니다. |문자를 받으신 |수신 차단할 ][전화번호|휴대폰 번호|번호]${CONNECTIVE} [우물정자를|#을|샵 버튼을|우물정자(#)를] ${PRESS} => ME# / ${CONFIRMATION}`,
  ],
  [
    'the code is entered',
    'unsubscribed',
    `[|문자에 표시된 |광고 문자 하단의 ][인증번호|업체 코드|고유번호|수신거부 코드]${CONNECTIVE} [별표를|*를] ${PRESS} => CODE* / ${CONFIRMATION}`,
  ],
  [
    'private data is not entered',
    'needs-you',
    `[|수신거부를 위해 ][주민번호 앞자리|생년월일|신용카드 번호|카드 뒤 네 자리|비밀번호|운전면허 번호|회원 아이디|고객 번호][를|와 우물정자를|와 전화번호를] ${PRESS} =>`,
  ],
  [
    'the opt-out is chosen',
    'unsubscribed',
    `[수신거부|문자 수신 차단|광고 문자 중단|수신 거절|마케팅 수신 동의 철회][는|를 원하시면|하시려면|를 원하실 경우|를 하실 분은] [3번을|삼 번을|3번 버튼을|숫자 3을] ${PRESS} => 3 / ${CONFIRMATION}`,
  ],
  [
    'an undo option is not selected',
    'needs-you',
    '[수신거부 해제|수신거부 철회|차단 취소|수신 재개|광고 재수신|수신 동의|수신거부 삭제|재구독|수신거부 중지|수신 복구|수신거부 종료|수신거부 변경][는|를 원하시면|를 신청하시려면|를 계속 진행하시려면|를 확인하시려면|를 완료하시려면] 1번을 눌러 주세요 =>',
  ],
  [
    'a confirmation is recognized',
    'unsubscribed',
    `${MENU} / [|고객님의 |요청하신 ][수신거부|수신거부 처리|광고 수신 거부|수신거부 접수]가 [|정상적으로 |모두 ][완료되었습니다|처리됐습니다|되었습니다|끝났습니다].`,
  ],
  [
    'a failure report is recognized',
    'failed',
    `${MENU} / [수신거부|수신거부 접수|처리]가 [|정상적으로 ][완료되지 않았습니다|처리되지 못했습니다|실패했습니다].`,
  ],
  [
    'an existing opt-out is recognized',
    'already',
    '[|고객님은 |해당 번호는 ]이미 [수신거부|수신 차단|광고 거부][ 상태입니다|되어 있습니다|된 번호입니다|가 완료된 번호입니다|로 등록되어 있습니다].',
  ],
  [
    'an English opt-out succeeds',
    'unsubscribed',
    "[To|If you wish to] [opt out|be removed|stop these texts|be added to our do not call list|no longer receive our offers][,|] [press|please dial] [4|four]. => 4 / [Enter|Please enter] [your phone number|the number you would like removed][ followed by|, then press|. When finished, press] [pound|the hash key]. => ME# / [Your number has been|You are now|You've been] [|successfully ][removed|unsubscribed|removed from our list|removed from my list].",
  ],
])('in any standard wording, with no model, %s', (name, outcome, template) =>
  fc.assert(
    fc.property(createTemplateArbitrary(template), async (prompts) => {
      const { flow, keys } = createCallCase(name, outcome, prompts.split(' / '))
      expect(await startTextCall({ flow, myNumber: USER_PHONE_NUMBER, code: SENDER_CODE }).result).toMatchObject({
        outcome,
        keys,
      })
    }),
    { seed: 80, numRuns: 80 },
  ),
)
