import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { CALL_LIMITS } from '../../../src/phone/agent/next-action.ts'
import { parsePrompt } from '../../../src/phone/agent/parse-prompt.ts'
import { compareNumbers } from '../../../src/phone/agent/rules/numbers.ts'
import { maskNumbers } from '../../../src/phone/agent/rules/spoken-numbers.ts'
import { parseFlow } from '../../../src/phone/practice/flow.ts'
import { toSpokenText } from '../../../src/phone/practice/pronunciation.ts'
import { startTextCall } from '../../../src/phone/practice/text-call.ts'
import { menuCases, responseCases } from './flows/phrases.ts'
import { createCallCase, SENDER_CODE, USER_PHONE_NUMBER } from './flows/script.ts'

const propertyOptions = { seed: 80, numRuns: 150 }
const mobileNumberArbitrary = fc.stringMatching(/^010\d{8}$/)
const hyphenateNumber = (number: string) => number.replace(/(...)(....)(....)/, '$1-$2-$3')

const OPT_OUT_LABELS = ['수신거부', '광고 차단', '수신 중단', '수신 동의 철회']
const OTHER_LABELS = ['수신거부 해제', '광고 계속 받기', '상담원 연결', '수신 동의', '수신거부 취소', '주문 조회']
const ITEM_FORMATS = [
  (label: string, key: number) => `${label}는 ${key}번`,
  (label: string, key: number) => `${label}를 원하시면 ${'영일이삼사오육칠팔구'[key]} 번`,
  (label: string, key: number) => `${key}번 ${label}`,
  (label: string, key: number) => `${key}번은 ${label}`,
]

test('finds the opt-out at any menu position, in any item format, with or without punctuation', async () => {
  const items = fc
    .tuple(
      fc.constantFrom(...OPT_OUT_LABELS),
      fc.shuffledSubarray(OTHER_LABELS, { minLength: 1, maxLength: 3 }),
      fc.nat(3),
    )
    .map(([stop, others, position]) => ({ stop, all: others.toSpliced(position, 0, stop) }))
  const keys = fc.shuffledSubarray([0, 1, 2, 3, 4, 5, 6, 7, 8, 9], { minLength: 4 })
  const menu = fc.tuple(items, keys, fc.constantFrom(...ITEM_FORMATS), fc.constantFrom(', ', ' ', '. '))
  await fc.assert(
    fc.property(menu, async ([{ stop, all }, keys, formatItem, separator]) => {
      const key = keys[all.indexOf(stop)]
      const say = all.map((label, index) => formatItem(label, keys[index])).join(separator)
      const { flow } = createCallCase('', 'unsubscribed', [`${say} => ${key}`, '수신거부가 완료되었습니다.'])
      expect((await startTextCall({ flow, myNumber: USER_PHONE_NUMBER }).result).keys, say).toBe(String(key))
    }),
    propertyOptions,
  )
})

test('text before and after a menu never shifts an intent to the wrong key', async () => {
  const opening = fc.constantFrom('', '한빛마트 ', '메뉴 안내. ', '수신거부 서비스 ', '안녕하세요 ')
  const closing = fc.constantFrom('', '. 원하시는 번호를 눌러 주세요', ' 감사합니다', '. 늘 고객과 함께', ' 입니다')
  const items = fc.shuffledSubarray(['수신거부', '신상품', ...OTHER_LABELS.slice(0, 3)], { minLength: 2 })
  const formatItem = fc.constantFrom(...ITEM_FORMATS, (label: string, key: number) => `${label} ${key}번`)
  await fc.assert(
    fc.property(
      opening,
      items,
      formatItem,
      fc.constantFrom(', ', ' '),
      closing,
      async (start, all, formatItem, separator, end) => {
        const say = start + all.map((label, index) => formatItem(label, index + 1)).join(separator) + end
        const { flow } = createCallCase('', 'needs-you', [`${say} =>`])
        const { keys } = await startTextCall({ flow, myNumber: USER_PHONE_NUMBER }).result
        expect(['', String(all.indexOf('수신거부') + 1)], say).toContain(keys)
      },
    ),
    { ...propertyOptions, numRuns: 400 },
  )
})

test.each([
  '수신거부 해제는 1번입니다.',
  '수신거부 목록에서 번호를 삭제하시려면 1번을 눌러 주세요.',
  '수신거부를 하지 않으시려면 1번을 눌러 주세요.',
  '수신거부 등록을 취소하실 분은 1번.',
  '정기 배송 구독을 해지하시려면 1번을 눌러 주세요.',
  'To opt out of overdraft protection, press 1.',
  'If you do not want to unsubscribe, press 1.',
  'Do not press 1 if you want to unsubscribe.',
])('the key is not pressed regardless of comma position: %s', async (say) => {
  for (const { index } of say.matchAll(/(?<=\p{L}) /gu)) {
    const transcript = `${say.slice(0, index)},${say.slice(index)}`
    const { flow } = createCallCase('', 'needs-you', [`${transcript} =>`])
    expect((await startTextCall({ flow, myNumber: USER_PHONE_NUMBER }).result).keys, transcript).toBe('')
  }
})

test.each(['Opt-out requests, are processed on weekdays.', 'No, number has been removed.'])(
  'a spurious comma does not produce a confirmation: %s',
  async (say) => {
    const { flow } = createCallCase('', 'unconfirmed', ['To opt out, press 1. => 1', say])
    expect((await startTextCall({ flow, myNumber: USER_PHONE_NUMBER }).result).outcome).toMatch(/unconfirmed|failed/)
  },
)

test.each([
  ['You have been unsubscribe.', 'unsubscribed'],
  ['You have not been unsubscribe.', 'unconfirmed'],
])('a dropped final phoneme does not change the outcome: %s', async (say, outcome) => {
  const { flow } = createCallCase('', 'unconfirmed', ['To opt out, press 1. => 1', say])
  expect((await startTextCall({ flow, myNumber: USER_PHONE_NUMBER }).result).outcome).toBe(outcome)
})

test('any flow ends within the limits, receives only allowed keys, and never succeeds without a confirmation', async () => {
  const sentences = [
    ...menuCases.map(([, menu]) => menu),
    ...responseCases
      .filter(([outcome]) => outcome === 'unconfirmed' || outcome === 'failed')
      .map(([, answer]) => answer),
    '전화번호와 우물정자를 눌러 주세요.',
    '인증번호를 입력하세요.',
    '생년월일을 입력하세요.',
    '',
  ]
  const name = fc.constantFrom('a', 'b', 'c', 'd')
  const step = fc.record({
    say: fc.array(fc.constantFrom(...sentences), { maxLength: 2 }).map((parts) => parts.join(' ')),
    keys: fc.dictionary(fc.constantFrom('1', '2', '3', `${USER_PHONE_NUMBER}#`, SENDER_CODE), name),
    timeout: fc.option(name, { nil: undefined }),
  })
  await fc.assert(
    fc.property(fc.record({ a: step, b: step, c: step, d: step }), async (steps) => {
      const flow = parseFlow({ start: 'a', steps }, '')
      const result = await startTextCall({ flow, myNumber: USER_PHONE_NUMBER, code: SENDER_CODE }).result
      expect(['unconfirmed', 'needs-you', 'failed']).toContain(result.outcome)
      expect(result.durationMs).toBeLessThanOrEqual(CALL_LIMITS.maxDurationMs)
      expect(result.keys.length).toBeLessThanOrEqual(CALL_LIMITS.maxKeyCount)
      for (const { keys = '1' } of result.transcript)
        expect(keys).toMatch(new RegExp(`^([\\d*#]|(${USER_PHONE_NUMBER}|${SENDER_CODE})#?)$`))
    }),
    { ...propertyOptions, numRuns: 80 },
  )
})

test('matches a number read back as digits or number words, and never matches a different number', async () => {
  await fc.assert(
    fc.property(
      mobileNumberArbitrary,
      mobileNumberArbitrary,
      fc.boolean(),
      fc.boolean(),
      (userNumber, other, korean, inWords) => {
        const readBack = (number: string) => {
          const say = korean
            ? `고객님의 번호는 ${hyphenateNumber(number)}입니다.`
            : `Your number is ${hyphenateNumber(number)}.`
          return parsePrompt(inWords ? toSpokenText(say, korean ? 'ko' : 'en') : say, {
            caller: { myNumber: userNumber },
          }).readBack
        }
        expect(readBack(userNumber)).toBe('mine')
        if (other !== userNumber) expect(readBack(other)).toBe('other')
      },
    ),
    propertyOptions,
  )
})

test('one wrong digit makes a different number', async () => {
  await fc.assert(
    fc.property(mobileNumberArbitrary, fc.nat(10), fc.integer({ min: 1, max: 9 }), (userNumber, position, shift) => {
      const transcript = [...userNumber].with(position, String((Number(userNumber[position]) + shift) % 10)).join('')
      expect(compareNumbers(transcript, userNumber)).toBe('other')
    }),
    propertyOptions,
  )
})

test('parses any text without throwing, and returns only valid keys', async () => {
  const fragment = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('번', '1', '<1>', '{', '#', 'press ', '공일공', '이', '\0', '수신거부'),
  )
  await fc.assert(
    fc.property(fc.array(fragment, { maxLength: 30 }), (fragments) => {
      for (const { key } of parsePrompt(fragments.join(''), { caller: { myNumber: USER_PHONE_NUMBER } }).options)
        expect(key).toMatch(/^(\d\d?|[*#])$/)
    }),
    propertyOptions,
  )
})

test('masks any mobile number, in digits or number words', async () => {
  await fc.assert(
    fc.property(mobileNumberArbitrary, fc.constantFrom('ko', 'en'), fc.boolean(), async (number, language, inWords) => {
      const template = language === 'ko' ? '번호는 [number]입니다.' : 'Your number is [number].'
      const say = template.replace('[number]', hyphenateNumber(number))
      expect(maskNumbers(inWords ? toSpokenText(say, language) : say).replace(/,? ?입니다/, '입니다')).toBe(template)
    }),
    propertyOptions,
  )
})
