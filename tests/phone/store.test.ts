import { cpSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import * as fc from 'fast-check'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { createSelfReportedRecord } from '../../src/phone/batch.ts'
import { addCallSubject, buildConsentList, createCallJobs } from '../../src/phone/consent-rows.ts'
import { AdAggregator } from '../../src/phone/inbox/aggregator.ts'
import { mergeScans } from '../../src/phone/inbox/merge-scans.ts'
import { scanInbox } from '../../src/phone/inbox/scan.ts'
import { PhoneStore } from '../../src/phone/store.ts'

const NOW = new Date(2027, 0, 20, 12).getTime()
const getTimeDaysAgo = (days: number) => NOW - days * 86_400_000
const NUMBER = '0800000101'
const FIRST_OWN_NUMBER = '+821000001234'
const SECOND_OWN_NUMBER = '+821000005678'
const createAd = (body: string) => `(광고) ${body}\n무료거부 080-000-0101`

function scanBackup(...messages: [text: string, sender: string, daysAgo: number][]) {
  const aggregator = new AdAggregator()
  for (const [text, sender, days] of messages) aggregator.addMessage({ text, sender, time: getTimeDaysAgo(days) })
  return aggregator.toScanResult({ kind: 'android', path: 'sms.xml' }, NOW)
}
const scanPaste = (text: string, daysAgo = 0) => scanInbox({ text }, getTimeDaysAgo(daysAgo))

let home: string
let ownNumber: string
let store: PhoneStore
beforeEach(() => {
  home = mkdtempSync(join(tmpdir(), 'bori-store-'))
  ownNumber = FIRST_OWN_NUMBER
  store = new PhoneStore(home, () => ownNumber)
})
afterEach(() => rmSync(home, { recursive: true }))

/** Records an opt-out of every pending target. */
async function recordOptOuts(daysAgo: number, overrides = {}) {
  const { rows } = buildConsentList(undefined, await store.trackTargets())
  for (const job of createCallJobs(rows))
    store.ledger.add({
      ...addCallSubject(createSelfReportedRecord(job, getTimeDaysAgo(daysAgo)), rows, ownNumber),
      ...overrides,
    })
}
const listOutcomes = async () => (await store.trackTargets()).map((target) => target.optOutStatus?.outcome)

describe('the list of ads', () => {
  test('has one target for the same ad from a backup and a paste, in any order and however often they are added', async () => {
    const backup = scanBackup(
      [`겨울 소식\n[Web발신]\n${createAd('서울 강남 분양')}`, '15880001', 3],
      [`[Web발신]\n${createAd('서울 잠실 분양')}`, '15880001', 200],
      [createAd('[다라몰] 봄 세일'), '15880002', 4],
    )
    const pastes = await Promise.all(
      ['서울 강남 분양', '서울  잠실 분양', '[다라몰] 여름 세일', '서울 타이어'].map((body) =>
        scanPaste(createAd(body)),
      ),
    )
    const scans = [backup, ...pastes]
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray([...scans, ...scans], { minLength: 10 }), async (order) => {
        let list: any
        for (const scan of order) list = await mergeScans(list, scan)
        const targets = list.targets.toSorted((a, b) => a.sender.localeCompare(b.sender))
        expect(targets).toMatchObject([
          { sender: '', count: 1 },
          { sender: '15880001', count: 2, lastSeen: new Date(getTimeDaysAgo(3)).toISOString() },
          { sender: '15880002', count: 2, receivedAt: [getTimeDaysAgo(4)] },
        ])
        expect(list.ads).toBe(5)
      }),
      { seed: 5, numRuns: 200 },
    )
  })

  test('keeps every scan, also concurrent ones, and is unchanged by a text without ads', async () => {
    await Promise.all([
      store.addScan(
        scanBackup([createAd('봄'), '15880001', 1], ['(광고)마바몰 수신거부 example.com/u', '15880002', 1]),
      ),
      store.addScan(await scanPaste('(광고)사아몰 무료거부 080-000-0102')),
      store.addScan(scanBackup([createAd('봄'), '15880003', 2])),
    ])
    const stored = readFileSync(join(home, 'phone', 'scan.json'), 'utf8')
    await store.addScan(await scanPaste('hello'))
    expect(readFileSync(join(home, 'phone', 'scan.json'), 'utf8')).toBe(stored)
    expect(new PhoneStore(home, () => '').adList.read()).toMatchObject({ ads: 4, linkOnly: 1, targets: [{}, {}, {}] })
  })

  test('is reported and left as it is if it does not parse', async () => {
    await store.addScan(await scanPaste(createAd('봄')))
    writeFileSync(join(home, 'phone', 'scan.json'), '{')
    await expect(store.addScan(await scanPaste(createAd('여름')))).rejects.toThrow('scan.json')
    expect(readFileSync(join(home, 'phone', 'scan.json'), 'utf8')).toBe('{')
  })
})

describe('an opt-out', () => {
  test('of a pasted ad without a name covers that ad in a backup, but no other ad on its number', async () => {
    await store.addScan(await scanPaste(createAd('서울 강남 분양'), 10))
    await recordOptOuts(9)
    await store.addScan(await scanPaste(createAd('서울 타이어')))
    expect(await listOutcomes()).toEqual([undefined, 'self-reported'])
    await store.addScan(scanBackup([createAd('서울 강남 분양'), '15880001', 11]))
    expect((await store.trackTargets())[1]).toMatchObject({
      sender: '15880001',
      optOutStatus: { stillSending: false },
      hasEvidence: false,
    })
  })

  test('holds only for the number that was opted out', async () => {
    await store.addScan(scanBackup([createAd('봄'), '15880001', 5]))
    await recordOptOuts(4)
    ownNumber = SECOND_OWN_NUMBER
    expect(await store.trackTargets()).toMatchObject([{ optOutStatus: null, otherOwnNumber: FIRST_OWN_NUMBER }])
    ownNumber = '010-0000-1234'
    expect(await store.trackTargets()).toMatchObject([
      { optOutStatus: { ownNumber: FIRST_OWN_NUMBER }, otherOwnNumber: null },
    ])
  })

  test('can be undone and restored, and its record stays', async () => {
    await store.addScan(scanBackup([createAd('봄'), '15880001', 5]))
    await recordOptOuts(4)
    const [{ key }] = await store.trackTargets()
    expect([await store.undoOptOuts({ number: NUMBER, key }), await store.undoOptOuts({ number: NUMBER })]).toEqual([
      1, 0,
    ])
    expect(await listOutcomes()).toEqual([undefined])
    const { calls } = await store.getOverview(10)
    expect(calls).toMatchObject([{ outcome: 'self-reported', undoneAt: expect.any(String) }])
    await store.setUndone([calls[0].id], false)
    expect(await listOutcomes()).toEqual(['self-reported'])
  })

  test('survives a later failed call, but not one in which the line resumed the ads', async () => {
    await store.addScan(scanBackup([createAd('봄'), '15880001', 5]))
    await recordOptOuts(4)
    const [record] = (await store.ledger.read()).calls
    const addCall = (days: number, cause: string) =>
      store.ledger.add({ ...record, time: new Date(getTimeDaysAgo(days)).toISOString(), outcome: 'failed', cause })
    addCall(3, 'busy')
    expect(await listOutcomes()).toEqual(['self-reported'])
    addCall(2, 'undone')
    expect(await listOutcomes()).toEqual(['failed'])
  })
})

test('a released ledger belongs to the number that was keyed in, or else to the setting at the upgrade', async () => {
  cpSync(join(import.meta.dirname, '../fixtures/home-0.1.0/bori/phone'), join(home, 'phone'), { recursive: true })
  const directory = join(home, 'phone', 'ledger')
  const readFiles = () => readdirSync(directory).map((name) => readFileSync(join(directory, name), 'utf8'))
  const transcript = [{ kind: 'keys', at: 1, keys: '01000005678#', reason: 'my-number', why: '' }]
  const record = {
    ...JSON.parse(readFiles()[1]),
    time: '2027-01-10T07:00:00.000Z',
    line: 'sip',
    outcome: 'already',
    transcript,
  }
  writeFileSync(join(directory, '20270110T070000000Z-00000000.json'), JSON.stringify(record))
  const releasedFiles = readFiles()
  store.ledger.legacyOwnNumber.save(FIRST_OWN_NUMBER)
  expect(await listOutcomes()).toEqual(['unsubscribed', 'self-reported'])

  ownNumber = SECOND_OWN_NUMBER
  store = new PhoneStore(home, () => ownNumber)
  store.ledger.legacyOwnNumber.save(ownNumber)
  expect(await listOutcomes()).toEqual([undefined, 'already'])
  expect((await store.ledger.read()).calls.map((call) => [call.ownNumber, call.isOwnNumberAssumed])).toEqual([
    [SECOND_OWN_NUMBER, false],
    [FIRST_OWN_NUMBER, true],
    [FIRST_OWN_NUMBER, true],
  ])
  expect(readFiles()).toEqual(releasedFiles)

  await store.addScan(await scanPaste('(광고)다라몰 세일 무료거부 080-000-0101 인증번호 628'))
  expect(store.adList.read()).toMatchObject({
    ads: 4,
    targets: [{ sender: '15880000', count: 1 }, { sender: '15880001' }],
  })
})

describe('a spam report', () => {
  const LONG_AD = `=HYPERLINK("x")\n${createAd(`[다라몰] ${'여름 세일 '.repeat(60)}`)}`
  const transcript = [
    { kind: 'heard', at: 1000, text: '수신거부는 1번' },
    { kind: 'keys', at: 2000, keys: '1', reason: 'opt-out', why: '' },
  ]
  beforeEach(async () => {
    await store.addScan(scanBackup([createAd('[다라몰] 봄 세일'), '15880001', 10]))
    await recordOptOuts(9, { line: 'sip', outcome: 'unsubscribed', detail: 'Confirmed.', transcript })
  })

  test('needs an ad after the opt-out', async () => {
    await expect(store.createSpamReport({ number: NUMBER })).rejects.toThrow('No ad from 080-000-0101')
  })

  test('has the dates, the whole ad and the transcript, and no cell of its CSV is a formula', async () => {
    await store.addScan(scanBackup([createAd('[다라몰] 초여름'), '15880001', 5], [LONG_AD, '15880001', 2]))
    const { text, csv } = await store.createSpamReport({ number: NUMBER })
    expect(text).toContain('Advertiser: 다라몰\nSent from: 1588-0001\nOpt-out number: 080-000-0101\n')
    expect(text).toContain('\n  > =HYPERLINK("x")\n')
    expect(parse(csv, { bom: true, from: 2 }).map((row) => row.slice(0, 3))).toEqual([
      ['2027-01-10 12:00', 'Ad before the opt-out (excerpt)', '(광고) [다라몰] 봄 세일 무료거부 080-000-0101'],
      ['2027-01-11 12:00', 'Opt-out call', expect.stringContaining('Unsubscribed: Confirmed.\nFor 010-0000-1234')],
      ['2027-01-11 12:00', expect.stringContaining('Transcript'), '[1s] 수신거부는 1번\n[2s] Pressed 1'],
      ['2027-01-15 12:00', 'Ad received after the opt-out', ''],
      ['2027-01-18 12:00', 'Ad received after the opt-out', `'${LONG_AD}`],
    ])
  })

  test('claims no date of receipt for a pasted ad', async () => {
    await store.addScan(await scanPaste(createAd('[다라몰] 가을 세일')))
    expect(await store.trackTargets()).toMatchObject([{ optOutStatus: { stillSending: false } }])
    const { text } = await store.createSpamReport({ number: NUMBER })
    expect(text).toMatch(/Ad pasted after the opt-out .*\n {2}> \(광고\) \[다라몰\] 가을 세일/)
    expect(text).not.toContain('Ad received')
  })
})
