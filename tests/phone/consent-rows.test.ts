import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { buildConsentList, createCallJobs } from '../../src/phone/consent-rows.ts'
import { AdAggregator } from '../../src/phone/inbox/aggregator.ts'
import { resolveUnclearAds } from '../../src/phone/inbox/ask-claude.ts'
import { addOptOutStatuses } from '../../src/phone/ledger/opt-out-status.ts'
import { parseOwnNumber, parseSenderCode, parseTollFreeNumber } from '../../src/phone/numbers.ts'

const NOW = Date.UTC(2027, 0, 2)
const getTimeDaysAgo = (days: number) => NOW - days * 86_400_000

function createScan(...ads: [footer: string, sender: string, days: number][]) {
  const aggregator = new AdAggregator()
  for (const [footer, sender, days] of ads)
    aggregator.addMessage({ text: `(광고)다라몰 ${footer}`, sender, time: getTimeDaysAgo(days) })
  return aggregator.toScanResult({ kind: 'messages', path: null }, NOW)
}
const createCallRecord = (number: string, senders: string[], days: number, outcome = 'unsubscribed'): any => {
  return { number, code: null, senders, outcome, time: new Date(getTimeDaysAgo(days)).toISOString() }
}

const SCAN = createScan(
  ['무료거부 0800000101', '15880001', 5],
  ['무료거부 0800000101', '15880002', 6],
  ['무료거부 0800000102 인증77', '15880003', 7],
  ['무료거부 0800000103', '15880004', 200],
)

const listConsentRows = async (selectors, calls) =>
  buildConsentList(selectors, await addOptOutStatuses(SCAN.targets, calls, ''))

describe('the consent rows', () => {
  test('select active senders and omit only the sender whose opt-out is complete', async () => {
    const { rows, completedCount } = await listConsentRows(undefined, [
      createCallRecord('0800000101', ['+8215880001'], 1),
    ])
    expect(rows.map((row) => [row.sender, row.selected])).toEqual([
      ['15880002', true],
      ['15880003', true],
      ['15880004', false],
    ])
    expect(completedCount).toBe(1)
  })

  test('include a sender whose ads continued after the opt-out', async () => {
    const calls = [
      createCallRecord('0800000101', ['15880001'], 1, 'failed'),
      createCallRecord('0800000101', ['15880001'], 30),
    ]
    expect((await listConsentRows(undefined, calls)).rows[0]).toMatchObject({ sender: '15880001', stillSending: true })
  })

  test('add the scanned code to a requested number, and deduplicate unknown numbers', async () => {
    const selectors = ['0800000102', '0800000103', '0800000109', '0800000109'].map((number) => ({ number }))
    expect((await listConsentRows(selectors, [])).rows).toMatchObject([
      { number: '0800000102', code: '77', selected: true },
      { number: '0800000103', selected: true },
      { number: '0800000109', sender: '', selected: true },
    ])
  })

  test('offer a completed number again if it is named, and select it if nothing else is pending', async () => {
    const calls = [createCallRecord('0800000103', ['15880004'], 1)]
    const completed = { number: '0800000103' }
    expect((await listConsentRows([completed], calls)).rows).toMatchObject([
      { selected: true, optedOutAt: calls[0].time },
    ])
    const { rows } = await listConsentRows([completed, { number: '0800000102' }], calls)
    expect(rows.map((row) => row.selected)).toEqual([false, true])
  })

  test('produce one job for senders that share number and code', async () => {
    expect(createCallJobs((await listConsentRows([{ number: '0800000101' }], [])).rows)).toMatchObject([
      { senders: ['15880001', '15880002'] },
    ])
  })
})

test('a call without senders does not apply to a number that several senders share', async () => {
  const targets = await addOptOutStatuses(
    SCAN.targets,
    [createCallRecord('0800000101', [], 30), createCallRecord('0800000103', [], 30)],
    '',
  )
  expect(targets.map((target) => target.optOutStatus?.outcome)).toEqual([
    undefined,
    undefined,
    undefined,
    'unsubscribed',
  ])
})

test("Claude's result for an unclear ad is accepted only for a toll-free number that occurs in its text", async () => {
  const scan = createScan(
    ['그만 오게 하려면 080에 000에 0105 업체 42', 'a', 1],
    ['무료거부 080-000-01', 'b', 2],
    ['무료거부 060-000-0101', 'c', 3],
  )
  const answer = [
    { index: 0, number: '080-000-0105', code: '42' },
    { index: 1, number: '0800000199' },
    { index: 2, number: '0600000101' },
    { index: 9, number: '0800000105' },
  ]
  const resolved = await resolveUnclearAds(scan, async () => `Here:\n${JSON.stringify(answer)}`)
  expect(resolved).toMatchObject({
    targets: [{ number: '0800000105', code: '42' }],
    unclear: [{ sender: 'b' }, { sender: 'c' }],
  })
  await expect(resolveUnclearAds(scan, async () => 'I cannot')).rejects.toThrow('could not be read')
})

describe('the toll-free rule', () => {
  test.each(['080-000-0101', '０８０ ０００ ０１０１', ' (080) 000.0101\n', '+82 80 000 0101'])(
    'accepts %j',
    (input) => {
      expect(parseTollFreeNumber(input)).toBe('0800000101')
    },
  )

  test.each([
    '112',
    '119',
    '060-000-0101',
    '010-0000-0101',
    '1588-0000',
    '02-000-0101',
    '080-000-010',
    '080-0000-01011',
    '+81 80 0000 0101',
    '+1 800 555 0100',
    '0018005550100',
    '0800000101,112',
    '0800000101;x',
    '*23#0800000101',
    '080000\r\n0101',
    '',
  ])('rejects %j in Korea', (input) => expect(() => parseTollFreeNumber(input)).toThrow('toll-free'))

  test("follows the country of the user's own number", () => {
    const { country, digits } = parseOwnNumber('+1 (212) 555-0100')
    expect([country, digits, parseTollFreeNumber('800-555-0100', country)]).toEqual(['US', '2125550100', '18005550100'])
    for (const input of ['911', '1-900-555-0100', '080-000-0101', '+44 800 000 0000']) {
      expect(() => parseTollFreeNumber(input, country)).toThrow('toll-free')
    }
    // In Japan 080 is a mobile prefix.
    expect(() => parseTollFreeNumber('080-2000-0101', parseOwnNumber('+81 90 2000 0000').country)).toThrow('toll-free')
  })

  test('accepts only 080 and seven or eight digits in Korea', async () => {
    await fc.assert(
      fc.property(fc.stringMatching(/^(\+82|0|080|00)[0-9 #,-]{5,12}$/), (input) => {
        let dialled = '0800000101'
        try {
          dialled = parseTollFreeNumber(input)
        } catch {}
        expect(dialled).toMatch(/^080\d{7,8}$/)
      }),
      { seed: 5, numRuns: 1000 },
    )
  })
})

test("the user's number and the sender code are normalized to digits", () => {
  for (const input of ['010-0000-1234', '+82 10 0000 1234', '+82 010 0000 1234'])
    expect(parseOwnNumber(input).digits).toBe('01000001234')
  for (const input of ['1234', '010-0000-123', '080-000-0101', '900101-1234567'])
    expect(() => parseOwnNumber(input)).toThrow()
  expect([parseSenderCode('０６２８'), parseSenderCode('')]).toEqual(['0628', null])
  expect(() => parseSenderCode('12#1')).toThrow('digits')
})
