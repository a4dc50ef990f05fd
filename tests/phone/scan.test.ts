import { hash } from 'node:crypto'
import { copyFileSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import * as fc from 'fast-check'
import iconv from 'iconv-lite'
import { Unarchiver } from 'node-typedstream'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { toScanError } from '../../src/phone/inbox/errors.ts'
import { scanInbox } from '../../src/phone/inbox/scan.ts'
import { scanInChildProcess } from '../../src/phone/inbox/scan-process.ts'
import { decodeAttributedBody } from '../../src/phone/inbox/typedstream.ts'
import {
  createBackupXml,
  createMessagesDatabase,
  createMmsXml,
  createSmsXml,
  encodeTypedstream,
  type FixtureMessage,
  writeMessagesDatabase,
} from './inbox-fixtures.ts'

const NOW = Date.UTC(2027, 0, 2)
const getTimeDaysAgo = (days: number) => NOW - days * 86_400_000
const SALE = '(광고)다라몰 "세일" & 쿠폰😀\n무료거부 080-000-0101'

const INBOX: FixtureMessage[] = [
  { text: SALE, sender: '+8215880000', time: getTimeDaysAgo(200), plain: true },
  { text: `${SALE} 최신`, sender: '15880000', time: getTimeDaysAgo(89) },
  { text: SALE.normalize('NFD'), sender: '1588-0000', time: getTimeDaysAgo(100) },
  { text: SALE, sender: '0200000000', time: getTimeDaysAgo(91) },
  { text: `${'긴 글 '.repeat(200)}${SALE} 인증77`, sender: '15880000', time: getTimeDaysAgo(1) },
  { text: '신상 입고\nhttps://example.com/new', subject: '(광고)마바몰', sender: '16000000', time: getTimeDaysAgo(2) },
  { text: '(광고)사아몰 수신거부 https://example.com/u', sender: '16440000', time: getTimeDaysAgo(3) },
  { text: SALE, sender: '01000000000', sent: true },
  { text: '저녁 먹을 거야?', sender: '01000000000' },
]
const EXPECTED_SCAN = {
  messages: 8,
  ads: 7,
  linkOnly: 1,
  targets: [
    { number: '0800000101', code: '77', sender: '15880000', count: 1, active: true },
    {
      number: '0800000101',
      code: null,
      sender: '15880000',
      count: 3,
      active: true,
      lastSeen: new Date(getTimeDaysAgo(89)).toISOString(),
      advertiser: '다라몰',
      text: '(광고)다라몰 "세일" & 쿠폰😀 무료거부 080-000-0101 최신',
    },
    { number: '0800000101', code: null, sender: '0200000000', count: 1, active: false },
  ],
  links: [{ link: 'https://example.com/u', sender: '16440000' }],
  unclear: [{ advertiser: '마바몰' }],
}

let directory: string
beforeEach(() => {
  directory = mkdtempSync(join(tmpdir(), 'bori 문자 #?%-'))
})
afterEach(() => rmSync(directory, { recursive: true }))

function writeTestFile(name: string, content: string | Buffer) {
  writeFileSync(join(directory, name), content)
  return join(directory, name)
}
const hashFiles = () => readdirSync(directory).map((name) => [name, hash('sha1', readFileSync(join(directory, name)))])
const scanFile = (path: string) => scanInbox({ file: path }, NOW)

describe('a Messages database', () => {
  test.each([false, true])(
    'is grouped by number, code and sender, and is not modified (seconds: %s)',
    async (seconds) => {
      const path = writeMessagesDatabase(join(directory, 'chat.db'), INBOX, { seconds })
      const before = hashFiles()
      expect(await scanFile(path)).toMatchObject(EXPECTED_SCAN)
      expect(hashFiles()).toEqual(before)
    },
  )

  test.each([[['-wal', '-shm']], [['-wal']]])(
    'yields the messages in its write-ahead log, live or copied with %j',
    async (suffixes) => {
      const live = createMessagesDatabase(join(directory, 'live.db'))
      live.add(INBOX)
      const liveSnapshot = hashFiles()
      // In a child process: connections of one process share a writable mapping of the -shm file.
      expect(await scanInChildProcess({ file: join(directory, 'live.db') }, Date.now())).toMatchObject({
        messages: EXPECTED_SCAN.messages,
      })
      expect(hashFiles()).toEqual(liveSnapshot)
      for (const suffix of ['', ...suffixes])
        copyFileSync(join(directory, `live.db${suffix}`), join(directory, `copy.db${suffix}`))
      live.database.close()
      const before = hashFiles()
      expect(await scanFile(join(directory, 'copy.db'))).toMatchObject(EXPECTED_SCAN)
      expect(hashFiles()).toEqual(before)
    },
  )

  test('with a corrupt body skips only that message, and never yields a partial number', async () => {
    const completeBytes = encodeTypedstream('(광고)다라몰 무료거부 08000000101')
    const blob = completeBytes.subarray(0, completeBytes.indexOf('0101') + 3)
    const path = writeMessagesDatabase(join(directory, 'chat.db'), [{ text: '', blob }, ...INBOX])
    expect(await scanFile(path)).toMatchObject({ ...EXPECTED_SCAN, messages: 9, unreadable: 1 })
  })

  test('decodes bodies identically to a full typedstream decoder', async () => {
    // The library cannot decode bodies larger than 32 KB.
    const texts = fc.tuple(fc.string({ unit: 'grapheme', minLength: 1 }), fc.constantFrom(1, 20, 100))
    await fc.assert(
      fc.property(texts, ([fragment, repeatCount]) => {
        const blob = encodeTypedstream(fragment.repeat(repeatCount))
        const [decoded] = Unarchiver.open(blob, Unarchiver.BinaryDecoding.decodable).decodeAll()
        expect(decodeAttributedBody(blob)).toBe(decoded.values[0].string)
      }),
      { seed: 5, numRuns: 50 },
    )
    expect(decodeAttributedBody(encodeTypedstream('가'.repeat(30_000)))).toHaveLength(30_000)
  })
})

describe('an Android backup', () => {
  test.each([
    ['SMS', () => createBackupXml(INBOX.map(createSmsXml))],
    ['MMS with images', () => createBackupXml(INBOX.map((message) => createMmsXml(message, 'QUJD'.repeat(100_000))))],
    [
      'subjects as Android stores them',
      () =>
        createBackupXml(
          INBOX.map((item) =>
            createMmsXml({ ...item, subject: Buffer.from(item.subject ?? 'null').toString('latin1') }),
          ),
        ),
    ],
    ['a byte order mark and CRLF', () => `\ufeff${createBackupXml(INBOX.map(createSmsXml)).replaceAll('\n', '\r\n')}`],
    [
      'many other messages',
      () => createBackupXml([...INBOX.map(createSmsXml), ...Array(200).fill(createMmsXml(INBOX[7]))]),
    ],
    ['UTF-16', () => Buffer.from(`\ufeff${createBackupXml(INBOX.map(createSmsXml))}`, 'utf16le')],
    [
      'Hangul as entities',
      () =>
        createBackupXml(INBOX.map(createSmsXml)).replace(
          /[가-힣]/g,
          (item) => `&#x${item.charCodeAt(0).toString(16)};`,
        ),
    ],
  ])('gives the same result with %s', async (_, content) => {
    expect(await scanFile(writeTestFile('sms.xml', content()))).toMatchObject(EXPECTED_SCAN)
  })

  test('with no messages is not an error', async () => {
    expect(await scanFile(writeTestFile('sms.xml', '<smses count="0"/>'))).toMatchObject({ messages: 0, targets: [] })
  })

  test('truncated at any offset fails with truncated_backup', async () => {
    const completeBytes = Buffer.from(createBackupXml([createSmsXml(INBOX[0]), createMmsXml(INBOX[1])]))
    for (let end = completeBytes.indexOf('<smses') + 6; end < completeBytes.length - 2; end += 13) {
      await expect(scanFile(writeTestFile('sms.xml', completeBytes.subarray(0, end)))).rejects.toMatchObject({
        code: 'truncated_backup',
      })
    }
  })
})

test('pasted messages are split, with the advertiser as the sender', async () => {
  const text = `[Web발신]\n${SALE}\n\n[Web발신]\n(광고)[마바 마트] 특가\n무료거부 0800000102\n인증번호 628`
  const targets = [
    { number: '0800000101', code: null, sender: '다라몰', active: true },
    { number: '0800000102', code: '628', sender: '마바 마트', active: true },
  ]
  expect(await scanInbox({ text }, NOW)).toMatchObject({ messages: 2, targets })
  expect(await scanFile(writeTestFile('ad.txt', text.replaceAll('\n', '\r\n')))).toMatchObject({ messages: 2, targets })
})

test('an unsupported, missing or truncated file fails with the matching error code', async () => {
  const completeBytes = readFileSync(writeMessagesDatabase(join(directory, 'chat.db'), Array(20).fill(INBOX).flat()))
  const other = new DatabaseSync(join(directory, 'other.db'))
  other.exec('CREATE TABLE notes (text)')
  other.close()
  const cases = [
    [join(directory, 'nothing.db'), 'not_found'],
    [directory, 'wrong_file'],
    [join(directory, 'other.db'), 'wrong_database'],
    [writeTestFile('pages.db', completeBytes.subarray(0, 4096 * 6)), 'truncated_database'],
    [writeTestFile('bytes.db', completeBytes.subarray(0, -100)), 'truncated_database'],
    [writeTestFile('holes.db', Buffer.from(completeBytes).fill(0, 4096 * 8, 4096 * 12)), 'truncated_database'],
    [writeTestFile('text.db', 'hello'), 'wrong_file'],
    [writeTestFile('image', Buffer.from([0x89, 0x50, 0, 0, 1])), 'wrong_file'],
    [writeTestFile('feed.xml', '<?xml version="1.0"?><rss></rss>'), 'wrong_file'],
    [writeTestFile('deep.xml', `<smses>${'<a>'.repeat(300_000)}`), 'wrong_file'],
    [writeTestFile('huge.xml', `<smses><sms ${'a="b" '.repeat(700_000)}`), 'huge_part'],
    [
      writeTestFile(
        'parts.xml',
        `<smses><mms msg_box="1">${`<part ct="text/plain" text="${'a'.repeat(1000)}"/>`.repeat(5000)}`,
      ),
      'huge_part',
    ],
    [writeTestFile('video.xml', `<smses><mms><part data="${'A'.repeat(5_000_000)}`), 'truncated_backup'],
    [writeTestFile('calls.xml', '<calls count="0"></calls>'), 'call_log'],
    [writeTestFile('sms.zip', 'PK\x03\x04...'), 'archive'],
    [writeTestFile('empty.xml', ''), 'empty'],
    [writeTestFile('truncated.txt', Buffer.from('(광고)다라몰 무료거부').subarray(0, -1)), 'encoding'],
    [writeTestFile('long.txt', 'a'.repeat(1_000_001)), 'too_long'],
  ]
  for (const [path, code] of cases)
    await expect(scanFile(path), path).rejects.toMatchObject({ name: 'UserError', code })
})

test.each(['cp949', 'utf-16', 'utf-16le'])('a message saved as %s gives the same result as UTF-8', async (encoding) => {
  const message = '(광고)다라몰 세일 무료거부 080-000-0101'
  const { targets } = await scanFile(writeTestFile('ad.txt', iconv.encode(message, encoding)))
  expect(targets).toMatchObject([{ number: '0800000101', text: message }])
})

test('EPERM on the Messages database mentions Full Disk Access', () => {
  const permissionError = Object.assign(new Error('operation not permitted'), { code: 'EPERM' })
  expect(toScanError(permissionError, '/Users/a/Library/Messages/chat.db').message).toContain('Full Disk Access')
  expect(toScanError(permissionError, '/backups/sms.xml').code).toBe('no_permission')
})
