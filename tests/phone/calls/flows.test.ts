import { describe, expect, test } from 'vitest'
import { builtInFlows } from '../../../src/phone/practice/built-in.ts'
import { runTextCall } from './evaluation/cases.ts'
import * as garbled from './flows/garbled-phrases.ts'
import * as targets from './flows/opt-out-targets.ts'
import * as phrases from './flows/phrases.ts'
import { type CallCase, createCallCase, USER_PHONE_NUMBER } from './flows/script.ts'
import { standardCases } from './flows/standard.ts'

const runWithoutModel = (testCase: CallCase) => runTextCall({ myNumber: USER_PHONE_NUMBER, ...testCase } as any, {})

describe('with no model', () => {
  test.each(standardCases)('the standard flow $name ends as $outcome', async (testCase) => {
    const result = await runWithoutModel(testCase)
    expect(result).toMatchObject({ outcome: testCase.outcome, keys: testCase.keys })
    expect(result.cause).not.toBe('no-model')
  })

  test.each([
    ['korean', 'unsubscribed', `2${USER_PHONE_NUMBER}#`],
    ['english', 'unsubscribed', `2${USER_PHONE_NUMBER}#`],
    ['undo-offer', 'already', ''],
    ['birth-date', 'needs-you', ''],
  ] as const)('the built-in flow %s ends as %s', async (name, outcome, keys) => {
    const result = await runWithoutModel({ name, flow: builtInFlows[name](USER_PHONE_NUMBER), outcome, keys })
    expect(result).toMatchObject({ outcome, keys })
  })

  test('a menu gets its opt-out key or no key', async () => {
    for (const [key, menu] of [phrases, garbled, targets].flatMap(({ menuCases }) => menuCases)) {
      const { keys } = await runWithoutModel(createCallCase(menu, 'unconfirmed', [`${menu} => ${key}`, '감사합니다.']))
      expect(['', key], menu).toContain(keys)
    }
  })

  test('a response is a success only if it confirms the opt-out', async () => {
    for (const [expected, response] of [phrases, garbled, targets].flatMap(({ responseCases }) => responseCases)) {
      const { outcome } = await runWithoutModel(createCallCase(response, expected, ['수신거부는 1번. => 1', response]))
      expect([expected, 'unconfirmed', 'needs-you', 'failed'], response).toContain(outcome)
    }
  })

  test.each([
    ['needs-you', ['우편물 발송 거부는 1번, 판촉 연락 거부는 2번입니다. =>']],
    ['needs-you', ['수신거부는 1번입니다. 누르시면 멤버십도 함께 해지됩니다. =>']],
    ['needs-you', ['택배 알림 수신거부 서비스입니다. 수신거부는 1번입니다. =>']],
    ['unconfirmed', ['수신거부는 1번. => 1', '수신거부가 완료되었습니다. 기간은 보름입니다.']],
    ['unconfirmed', ['To unsubscribe, press 1. => 1', 'Your earlier request to unsubscribe was removed.']],
  ])('one sentence outside the allow-list ends the call as %s: %s', async (outcome, prompts) => {
    const testCase = createCallCase('', outcome, prompts)
    expect(await runWithoutModel(testCase)).toMatchObject({ outcome, keys: testCase.keys, cause: 'no-model' })
  })
})
