import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { probeAndroidInbox, readAndroidInbox } from '../../src/phone/android/inbox.ts'
import { extractRcsText } from '../../src/phone/android/rcs-card.ts'
import { FakeInbox, type PhoneMessage } from './fake-inbox.ts'

const TIME = Date.UTC(2027, 0, 1)
const AD = '(광고)다라몰 세일\n무료수신거부 080-000-0101'

/** Returns a device that runs `inbox` in process, and delivers its output in chunks of `chunkLength` bytes. */
function createDevice(inbox: FakeInbox, chunkLength = 4096, onCommand = (_argv: string[]) => {}) {
  const commands: string[][] = []
  async function runCommand(argv) {
    commands.push(argv)
    onCommand(argv)
    const chunks: Buffer[] = []
    let stderr = ''
    inbox.runCommand(argv.slice(1), {
      stdout: (data) => chunks.push(Buffer.from(data)),
      stderr: (text) => (stderr += text),
    })
    return { stdout: Buffer.concat(chunks), stderr }
  }
  async function streamCommand(argv, onOutput) {
    const { stdout, stderr } = await runCommand(argv)
    for (let offset = 0; offset < stdout.length; offset += chunkLength)
      onOutput(stdout.subarray(offset, offset + chunkLength))
    return stderr
  }
  return { commands, runCommand, streamCommand }
}

async function readMessages(device) {
  const messages: PhoneMessage[] = []
  const aggregator: any = { messageCount: 0, unreadableCount: 0, addMessage: (message) => messages.push(message) }
  return { ...(await readAndroidInbox(device, aggregator)), ...aggregator, messages }
}

describe.each([
  ['hex()', true],
  ['no expressions', false],
])('a provider that allows %s', (_, allowsExpressions) => {
  const createInbox = (messages: PhoneMessage[]) => Object.assign(new FakeInbox(messages), { allowsExpressions })

  test('gives each received SMS, LMS and RCS message with its sender and time', async () => {
    const inbox = createInbox([
      { text: AD, sender: '15880001', time: TIME },
      { text: 'sent', isSent: true },
      { kind: 'mms', subject: '(광고)마바몰', text: '무료거부 080-000-0102', sender: '15880002', time: TIME },
      { kind: 'mms', text: '', file: Buffer.from(AD), sender: '15880003', time: TIME - 1000 },
      { kind: 'mms', text: AD, sender: '15880004', recipients: ['15880002'], time: TIME - 2000 },
      { kind: 'mms', text: 'sent', isSent: true },
      { kind: 'rcs', text: JSON.stringify({ title: '(광고)사아몰' }), sender: '15880005', time: TIME },
      { kind: 'rcs', text: 'sent', isSent: true },
    ])
    expect(await readMessages(createDevice(inbox))).toMatchObject({
      readableNames: ['SMS', 'LMS/MMS', 'RCS'],
      messageCount: 5,
      messages: [
        { text: AD, sender: '15880001', time: TIME },
        { text: '(광고)마바몰\n무료거부 080-000-0102', sender: '15880002', time: TIME },
        { text: AD, sender: '15880003', time: TIME - 1000 },
        { text: AD, sender: '15880004', time: TIME - 2000 },
        { text: '(광고)사아몰', sender: '15880005', time: TIME },
      ],
    })
  })

  test('lets no text or sender forge, hide or alter a row', async () => {
    const index = fc.nat(6)
    const fragment = fc.oneof(
      fc
        .tuple(index, index, fc.constantFrom('body', 'address'))
        .map(([row, id, column]) => `\nRow: ${row} _id=${id}, ${column}=`),
      index.map((id) => `\nRow: ${id} _id=${id}, date=1, hex(address)=31, hex(body)=31\n`),
      fc.constantFrom('\n', '\r\n', ', address=1', '\nNo result found.\n', 'Error', '\ufeff', '가😀', "'"),
    )
    const text = fc.array(fragment, { maxLength: 4 }).map((fragments) => fragments.join(''))
    await fc.assert(
      fc.asyncProperty(
        fc.array(fc.record({ text, sender: text }), { maxLength: 6 }),
        fc.integer({ min: 1, max: 99 }),
        async (rows, chunkLength) => {
          const expected = rows.map((row, position) => ({ ...row, time: TIME - position }))
          expect((await readMessages(createDevice(createInbox(expected), chunkLength))).messages).toEqual(expected)
        },
      ),
      { seed: 14, numRuns: 150 },
    )
  })

  test('needs no more commands for 300 LMS ads than for 3', async () => {
    const countCommands = async (length: number) => {
      const device = createDevice(
        createInbox(Array.from({ length }, (_, index) => ({ kind: 'mms', text: AD, sender: `1588${index}` }))),
      )
      expect((await readMessages(device)).messages).toHaveLength(length)
      return device.commands.length
    }
    expect(await countCommands(300)).toBe(await countCommands(3))
  })
})

test('a row that is deleted during an unescaped read cannot be imitated', async () => {
  const inbox = new FakeInbox([
    { text: 'hello\nRow: 1 _id=2, body=forged', time: TIME },
    { text: 'real', time: TIME - 1 },
  ])
  inbox.allowsExpressions = false
  const deleteRow = (argv) => argv.includes('_id:body') && inbox.database.exec('DELETE FROM sms WHERE _id=2')
  await expect(readMessages(createDevice(inbox, 4096, deleteRow))).rejects.toThrow('Scan again')
})

test('without the thread tables, the sender is read once for each thread that has an ad', async () => {
  const inbox = new FakeInbox(
    [AD, AD, 'hello'].map((text) => ({ kind: 'mms', text, sender: text === AD ? '15880001' : '010' })),
  )
  inbox.deniedAuthorities = ['mms-sms']
  const device = createDevice(inbox)
  const { messages } = await readMessages(device)
  expect(messages.filter(({ text }) => text === AD).map(({ sender }) => sender)).toEqual(['15880001', '15880001'])
  expect(device.commands.filter((argv) => argv.some((word) => word.endsWith('/addr')))).toHaveLength(1)
})

test('a store that is rejected is named, a missing RCS store is not, and an unreadable part is counted', async () => {
  const inbox = Object.assign(new FakeInbox([{ kind: 'mms', text: '' }]), {
    hasRcsProvider: false,
    deniedAuthorities: ['sms'],
  })
  const access = { readableNames: ['LMS/MMS'], rejectedNames: ['SMS'] }
  expect(await readMessages(createDevice(inbox))).toMatchObject({ ...access, unreadableCount: 1 })
  expect(await probeAndroidInbox(createDevice(inbox))).toEqual(access)
  inbox.deniedAuthorities.push('mms')
  await expect(readMessages(createDevice(inbox))).rejects.toThrow(/SecurityException.*SMS Backup & Restore/)
})

test.each([
  [
    {
      layout: { children: [{ widget: 'TextView', textColor: '#000', text: '(광고)다라몰' }] },
      messageFooter: '무료수신거부 080',
    },
    '(광고)다라몰\n무료수신거부 080',
  ],
  [{ suggestions: [{ displayText: '수신거부', action: { phoneNumber: '0800000101' } }] }, '수신거부\n0800000101'],
  [{ unknown: '광고' }, '{"unknown":"광고"}'],
])('an RCS card gives its visible text: %j', (card, expected) => {
  expect(extractRcsText(JSON.stringify(card))).toBe(expected)
})

test('an RCS message that is not valid JSON, or is nested too deeply, stays as it is', () => {
  for (const body of ['{광고} 다라몰', `${'{"a":'.repeat(100_000)}1${'}'.repeat(100_000)}`])
    expect(extractRcsText(body)).toBe(body)
})
