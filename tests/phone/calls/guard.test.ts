import { describe, expect, test } from 'vitest'
import { verifyLabels } from '../../../src/phone/agent/guard/verify-labels.ts'
import { promptLabelsSchema } from '../../../src/phone/agent/labels.ts'
import { parsePrompt } from '../../../src/phone/agent/parse-prompt.ts'
import { startTextCall } from '../../../src/phone/practice/text-call.ts'
import * as wordings from './flows/labelled-wordings.ts'
import { createCallCase, USER_PHONE_NUMBER } from './flows/script.ts'

const verify = (speech: string, labels: object, greeting = '') =>
  verifyLabels(promptLabelsSchema.parse(labels), speech, greeting)

describe('a key labelled as stopping ads', () => {
  const getAction = (speech: string, key: string, quote = speech, object = 'ads', greeting = '') =>
    verify(speech, { options: [{ key, intent: 'stop', object, quote }] }, greeting).options[0].action

  test.each([
    ['방문 영업 상담은 1번, 판촉 연락이 싫으시면 2번을 눌러 주세요.', '2', '판촉 연락이 싫으시면 2번'],
    ['3번을 누르시면 선거 운동 문자를 보내지 않습니다.', '3', '3번을 누르시면 선거 운동 문자를 보내지 않습니다'],
    ['광고를 계속 받으시겠습니까? 예는 1번, 아니오는 2번입니다.', '2', '아니오는 2번'],
    [
      'Had enough of our deals? Press four and we will stop texting you.',
      '4',
      'press four and we will stop texting you',
    ],
    ['Press one for sales, two for support, or three to stop these texts.', '3', 'three to stop these texts'],
  ])('is accepted: %s', (speech, key, quote) => expect(getAction(speech, key, quote)).toBe('opt-out'))

  test("may name the business only if the call's greeting did", () => {
    const speech = '달빛세탁 문자 차단은 1번.'
    expect(getAction(speech, '1', speech, 'ad-texts', '달빛세탁입니다')).toBe('opt-out')
    expect(getAction(speech, '1', speech, 'ad-texts')).toBe('none')
  })

  test.each([
    ['is not in the transcript', '광고 차단은 1번.', '1', '광고 거부는 1번'],
    ['does not name the key', '광고 차단은 1번.', '1', '광고 차단은'],
    ['names another key', '광고 차단은 1번, 상담은 2번.', '2', '광고 차단은 1번'],
    ["borrows the next option's words", '상담은 1번, 광고 차단은 2번.', '1', '1번, 광고 차단은'],
    ['omits a reversal', '1번은 광고 차단 해제입니다.', '1', '1번은 광고 차단'],
    ['omits the object', '성적 통지 문자 수신거부는 1번.', '1', '문자 수신거부는 1번'],
  ])('is rejected if its quote %s', (_, speech, key, quote) => expect(getAction(speech, key, quote)).toBe('none'))

  test.each(['some-ads', 'other'])('is rejected if its object is %s', (object) =>
    expect(getAction('광고 차단은 1번.', '1', undefined, object)).toBe('none'),
  )

  test.each([
    '결제 알림을 중단하시려면 1번.',
    '광고를 석 달 동안 중단하시려면 1번.',
    '이메일 광고 거부는 1번.',
    '방문 판매 거부는 1번.',
    '스팸 차단을 푸시려면 1번.',
    '문자 대신 앱으로 받으시려면 1번.',
    '광고 차단과 유료 멤버십 가입은 1번.',
    '수신거부를 철회하시겠습니까? 맞으면 1번.',
    '수신거부를 하시겠습니까? 아니오는 1번.',
    '수신거부를 원하시면 1번을 누르지 마세요.',
    'To stop fraud alerts, press 1.',
    'To cancel your opt-out, press 1.',
    'To be removed from our do not call list, press 1.',
  ])('is rejected if its own words contradict the label: %s', (speech) => expect(getAction(speech, '1')).toBe('none'))
})

test.each([
  ['광고를 받지 않으실 연락처와 별표를 눌러 주세요.', { input: 'phone', purpose: 'opt-out', terminator: '*' }],
  ['휴대폰 번호를 눌러 주세요.', { input: 'phone', purpose: 'unstated', terminator: undefined }],
  ['수신거부할 가맹점 번호 여섯 자리를 눌러 주세요.', { input: 'other' }],
  ['사은품을 보내 드릴 휴대폰 번호를 눌러 주세요.', { purpose: 'other' }],
  ['수신거부를 해제하실 번호를 눌러 주세요.', { purpose: 'other' }],
  ['수신거부를 위해 전화번호와 생년월일을 눌러 주세요.', { input: 'private' }],
  ['수신거부 번호 안내입니다.', { input: 'other' }],
])('a request labelled as the number to opt out is verified by its words: %s', (quote, expected) =>
  expect(verify(quote, { request: { input: 'phone', purpose: 'opt-out', end: '*', quote } }).request).toMatchObject(
    expected,
  ),
)

test.each([
  ['발송 명단에서 빼 드렸습니다. 최대 3일간 문자가 갈 수 있습니다.', 'done'],
  ['We will not text you again.', 'done'],
  ['요청하신 내용이 잘 처리되었습니다.', 'implied-done'],
  ['60일간 광고가 차단되었습니다.', 'limited'],
  ['광고가 차단되었습니다. 이 설정은 두 달 동안 유지됩니다.', 'limited'],
  ['광고가 차단되었습니다. 죄송합니다, 처리되지 않았습니다.', undefined],
  ['수신거부가 해제되었습니다.', undefined],
  ['수신거부가 완료되면 알려 드립니다.', undefined],
  ['조회가 완료되었습니다. 수신거부 요청은 거절되었습니다.', undefined],
  ['카드 사용이 차단되었습니다.', undefined],
  ['Your old opt out was removed.', undefined],
  ['Your number will be removed after a review.', undefined],
])('a result labelled as done is verified by its words: %s', (speech, expected) => {
  const [quote] = speech.split('.')
  expect(verify(speech, { result: { status: 'done', scope: 'ads', quote } }).result?.status).toBe(expected)
})

describe('varied wordings', () => {
  const verifyFirstPrompt = (speech: string, labels: object) =>
    verify(speech, labels, parsePrompt(speech, { caller: { myNumber: USER_PHONE_NUMBER } }).greeting)
  const acceptsOption = ([intent, key, quote]: string[]) =>
    verifyFirstPrompt(quote, { options: [{ key, intent, object: 'ads', quote }] }).options[0].action !== 'none'
  const acceptsRequest = ([input, speech, quote = speech]: string[]) => {
    const { request } = verifyFirstPrompt(speech, { request: { input, purpose: 'opt-out', quote } })
    return request?.input === input && request.purpose !== 'other'
  }
  const acceptsResult = (speech: string) => {
    const [quote] = speech.split(/(?<=\.) /)
    const { result } = verify(speech, { result: { status: 'done', scope: 'ads', quote } }, '광고수신거부')
    return result?.status.endsWith('done')
  }

  test.each([
    ['option', acceptsOption, wordings.supportedOptions, wordings.contradictedOptions],
    ['request', acceptsRequest, wordings.supportedRequests, wordings.contradictedRequests],
    ['result', acceptsResult, wordings.supportedResults, wordings.contradictedResults],
  ])('each %s label is accepted only if the words support it', (_, isAccepted, supported, contradicted) => {
    expect(supported.filter((wording) => !isAccepted(wording))).toEqual([])
    expect(contradicted.filter(isAccepted)).toEqual([])
  })
})

describe('a call with a model', () => {
  const CONFIRMATION = '수신거부가 완료되었습니다.'
  /** Labels `key` as the opt-out in every prompt, quoting the prompt's last reading. */
  const runCall = (key: string, prompts: string[]) =>
    startTextCall({
      flow: createCallCase('', 'unsubscribed', prompts).flow,
      myNumber: USER_PHONE_NUMBER,
      askClaude: async (message) => {
        const quote = JSON.parse(message).transcript.split('\n').at(-1)
        return JSON.stringify({ options: [{ key, intent: 'stop', object: 'ads', quote }] })
      },
    }).result

  test.each([
    ['수신거부는 1번, 상담원 연결은 2번입니다. 번호를 누르신 후 우물정자를 눌러 주세요.', '1#'],
    ['수신거부는 1번입니다. 입력이 끝나면 우물정자를 눌러 주세요.', '1#'],
    ['광고 차단은 별표와 8번을 차례로 눌러 주세요.', '*8'],
  ])('presses a whole key sequence: %s', async (menu, keys) =>
    expect(await runCall(keys, [`${menu} => ${keys}`, CONFIRMATION])).toMatchObject({ outcome: 'unsubscribed', keys }),
  )

  test('presses no key of a sequence that the prompt does not name', async () =>
    expect(await runCall('1#', ['판촉 연락이 싫으시면 1번. =>'])).toMatchObject({ outcome: 'needs-you', keys: '' }))

  test('waits for a repetition if a menu was recognized with one key twice', async () => {
    const misrecognizedMenu = '광고 수신거부는 2번, 매장 안내는 2번입니다.'
    expect(await runCall('2', [`${misrecognizedMenu} =>`])).toMatchObject({ outcome: 'needs-you', keys: '' })
    const prompts = [
      `${misrecognizedMenu} ...`,
      '...',
      '광고 수신거부는 1번, 매장 안내는 2번입니다. => 1',
      CONFIRMATION,
    ]
    expect(await runCall('1', prompts)).toMatchObject({ outcome: 'unsubscribed', keys: '1' })
  })
})
