import { mkdtempDisposableSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { stringify } from 'csv-stringify/sync'
import * as fc from 'fast-check'
import iconv from 'iconv-lite'
import { expect, test } from 'vitest'
import { scanInbox } from '../../src/phone/inbox/scan.ts'

const NOW = Date.UTC(2027, 0, 2)
const FIRST_AD = '(광고)[다라마트] "특가" 8,500원; 오늘만\n무료수신거부 080-000-0101'
const SECOND_AD = '(광고)[마바헬스] 할인 무료거부 080-000-0102 인증77'
const HEADER = ['날짜', '발신번호', '내용']
const ROWS = [
  ['2026-12-14', '15880001', FIRST_AD],
  ['2026-12-13', '15880002', SECOND_AD],
  ['2026-12-12', '01000000001', '저녁 먹을 거야?'],
]
const EXPECTED_SCAN = {
  messages: 3,
  ads: 2,
  targets: [
    {
      number: '0800000101',
      code: null,
      sender: '15880001',
      advertiser: '다라마트',
      lastSeen: new Date(2026, 11, 14).toISOString(),
    },
    { number: '0800000102', code: '77', sender: '15880002', advertiser: '마바헬스' },
  ],
}

async function scanTable(content: string | Buffer, name = 'messages.csv') {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'bori-table-'))
  writeFileSync(join(directory.path, name), content)
  return await scanInbox({ file: join(directory.path, name) }, NOW)
}
const scanDates = async (...dates: string[]) => {
  const { targets } = await scanTable(stringify([HEADER, ...dates.map((date) => [date, '15880001', SECOND_AD])]))
  return targets[0].receivedAt
}

test('the delimiter, column order, header, title, quoting and line ending do not affect the result', async () => {
  const layout = fc.record({
    delimiter: fc.constantFrom(',', ';', '\t', '|'),
    order: fc.shuffledSubarray([0, 1, 2], { minLength: 3 }),
    header: fc.constantFrom(HEADER, ['Date', 'From', 'Message Body'], ['언제', '누가', '무엇'], undefined),
    title: fc.constantFrom('', '받은 문자 목록\n\n'),
    quoted: fc.boolean(),
    bom: fc.constantFrom('', '\ufeff'),
    lineEnding: fc.constantFrom('\n', '\r\n'),
  })
  await fc.assert(
    fc.asyncProperty(layout, async ({ delimiter, order, header, title, quoted, bom, lineEnding }) => {
      const rows = [...(header ? [header] : []), ...ROWS].map((row) => order.map((index) => row[index]))
      const content = (title + stringify(rows, { delimiter, quoted })).replaceAll('\n', lineEnding)
      expect(await scanTable(bom + content)).toMatchObject(EXPECTED_SCAN)
    }),
    { seed: 5, numRuns: 100 },
  )
})

test('a table is read from CP949, from UTF-16 text and from a paste', async () => {
  const tsv = stringify([HEADER, ...ROWS], { delimiter: '\t' })
  expect(await scanTable(iconv.encode(stringify([HEADER, ...ROWS]), 'cp949'))).toMatchObject(EXPECTED_SCAN)
  expect(await scanTable(iconv.encode(tsv, 'utf-16'), 'messages.txt')).toMatchObject(EXPECTED_SCAN)
  expect(await scanInbox({ text: tsv }, NOW)).toMatchObject(EXPECTED_SCAN)
  expect(await scanInbox({ text: stringify(ROWS, { delimiter: '\t' }) }, NOW)).toMatchObject(EXPECTED_SCAN)
})

test('sent messages are skipped, and cells that a spreadsheet changed are repaired or dropped', async () => {
  const { targets, messages } = await scanTable(
    `구분,수신번호,내용,발신\n발신,01000001234,${SECOND_AD},15880009\n수신,01000001234,(광고)딸기 8,500원 무료거부 0800000103,="0200000000"\n수신,01000001234,${SECOND_AD},8.21E+11\n수신,01000001234,${SECOND_AD},"15,880,002.0"\n`,
  )
  expect(messages).toBe(3)
  expect(targets).toMatchObject([
    { number: '0800000103', sender: '0200000000', text: '(광고)딸기 8,500원 무료거부 0800000103', receivedAt: [] },
    { number: '0800000102', sender: '마바헬스' },
    { number: '0800000102', sender: '15880002' },
  ])
})

test('a file of one column has one message a row', async () => {
  for (const header of [[], [['내용']]])
    expect(await scanTable(stringify([...header, [FIRST_AD], [SECOND_AD]]))).toMatchObject({
      messages: 2,
      targets: [{ sender: '다라마트' }, { sender: '마바헬스' }],
    })
})

const AFTERNOON = new Date(2026, 11, 14, 15, 4).getTime()
test.each([
  '2026-12-14 15:04',
  '2026. 12. 14. 오후 3:04',
  '2026년 12월 14일 (월) 오후 3시 4분',
  '12/14/2026 3:04:00 PM',
  '14.12.2026 15:04',
  '20261214150400',
  'Dec 14, 2026 3:04 PM',
  '46370.6277777778',
  String(AFTERNOON),
  new Date(AFTERNOON).toISOString(),
  `${new Date(AFTERNOON + 9 * 3_600_000).toISOString().slice(0, 19)}+09:00`,
])('reads the date %s', async (date) => expect(await scanDates(date)).toEqual([AFTERNOON]))

test('one unambiguous date decides the order of day and month for its column', async () => {
  expect(await scanDates('03/04/2026', '25/04/2026')).toEqual([+new Date(2026, 3, 25), +new Date(2026, 3, 3)])
})

test('an ambiguous date, an invalid date and an unclosed quote are reported with their line', async () => {
  await expect(scanDates('03/04/2026')).rejects.toThrow('“03/04/2026” on line 2 is ambiguous')
  await expect(scanDates('2026-02-28', '2026-02-30')).rejects.toThrow('“2026-02-30” on line 3 cannot be read')
  await expect(scanTable('날짜,내용\n2026-12-14,"(광고)다라')).rejects.toThrow('not closed by line 2')
})
