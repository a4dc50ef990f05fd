import { getErrorCode, UserError } from '../../common/errors.ts'
import { decodeText } from '../../platform/text-encoding.ts'
import type { AdAggregator, InboxMessage } from '../inbox/aggregator.ts'
import { decodeSubject, parseMmsSender, parseTimestamp } from '../inbox/android-fields.ts'
import { parseAd } from '../inbox/parse-ad.ts'
import { queryContent } from './content-query.ts'
import type { AndroidDevice } from './device.ts'
import { extractRcsText } from './rcs-card.ts'

type InboxDevice = Pick<AndroidDevice, 'streamCommand' | 'runCommand'>

interface MessageStore {
  name: string
  uri: string
  /** Whether only some manufacturers provide it. */
  isOptional?: true
  read(device: InboxDevice, uri: string, aggregator: AdAggregator): Promise<void>
}

const isProviderError = (error: unknown): error is UserError =>
  error instanceof UserError && /^provider_/.test(error.code ?? '')

function addMessage(aggregator: AdAggregator, message: InboxMessage): void {
  aggregator.messageCount++
  aggregator.addMessage(message)
}

function readSms(device: InboxDevice, uri: string, aggregator: AdAggregator): Promise<void> {
  return queryContent(device, { uri, numberColumns: ['date'], textColumns: ['address', 'body'] }, (row) =>
    addMessage(aggregator, { text: row.body, sender: row.address, time: parseTimestamp(row.date) }),
  )
}

function readRcs(device: InboxDevice, uri: string, aggregator: AdAggregator): Promise<void> {
  const query = { uri, numberColumns: ['date'], textColumns: ['address', 'body'], where: 'type=1' } as const
  return queryContent(device, query, (row) =>
    addMessage(aggregator, { text: extractRcsText(row.body), sender: row.address, time: parseTimestamp(row.date) }),
  )
}

/**
 * Maps each thread that has one correspondent to that address. An MMS row has no sender, and a query for each message
 * takes a second, so this replaces thousands of queries with two. Returns an empty map if the phone rejects them.
 */
async function readThreadAddresses(device: InboxDevice): Promise<Map<number, string | undefined>> {
  const addresses = new Map<string, string>()
  const threadAddresses = new Map<number, string | undefined>()
  try {
    await queryContent(
      device,
      { uri: 'content://mms-sms/canonical-addresses', numberColumns: [], textColumns: ['address'] },
      (row) => addresses.set(String(row._id), row.address),
    )
    await queryContent(
      device,
      { uri: 'content://mms-sms/conversations?simple=true', numberColumns: [], textColumns: ['recipient_ids'] },
      (row) => threadAddresses.set(row._id, addresses.get(row.recipient_ids)),
    )
  } catch (error) {
    if (!isProviderError(error)) throw error
  }
  return threadAddresses
}

async function readMmsSender(device: InboxDevice, id: number): Promise<string> {
  let sender = ''
  const uri = `content://mms/${id}/addr`
  await queryContent(device, { uri, numberColumns: [], textColumns: ['address'], where: 'type=137' }, (row) => {
    sender ||= parseMmsSender(row.address)
  })
  return sender
}

/** Reads LMS and MMS, whose text is in a separate table of parts. */
async function readMms(device: InboxDevice, uri: string, aggregator: AdAggregator): Promise<void> {
  const messages = new Map<number, { text: string; time: number; threadId: number }>()
  await queryContent(device, { uri, numberColumns: ['date', 'thread_id'], textColumns: ['sub'] }, (row) =>
    messages.set(row._id, { text: decodeSubject(row.sub), time: parseTimestamp(row.date), threadId: row.thread_id }),
  )
  if (messages.size === 0) return

  const parts: { _id: number; mid: number; text: string }[] = []
  await queryContent(
    device,
    { uri: 'content://mms/part', numberColumns: ['mid'], textColumns: ['text'], where: "ct='text/plain'" },
    (part) => messages.has(part.mid) && parts.push(part),
  )
  for (const part of parts) {
    const readPartFile = async (): Promise<string> => {
      const { stdout, stderr } = await device.runCommand(['content', 'read', '--uri', `content://mms/part/${part._id}`])
      const text = stdout.length === 0 && stderr ? undefined : decodeText(stdout)?.text
      if (text === undefined) aggregator.unreadableCount++
      return text ?? ''
    }
    const message = messages.get(part.mid)
    if (message) message.text += `\n${part.text || (await readPartFile())}`
  }

  const threadAddresses = await readThreadAddresses(device)
  for (const [id, { text, time, threadId }] of messages) {
    let sender = threadAddresses.get(threadId)
    if (sender === undefined && parseAd(text.trim())) {
      sender = await readMmsSender(device, id)
      // A thread that is listed without an address is a group, whose messages have different senders.
      if (threadId && !threadAddresses.has(threadId)) threadAddresses.set(threadId, sender)
    }
    addMessage(aggregator, { text: text.trim(), sender: sender ?? '', time })
  }
}

const MESSAGE_STORES: MessageStore[] = [
  { name: 'SMS', uri: 'content://sms/inbox', read: readSms },
  { name: 'LMS/MMS', uri: 'content://mms/inbox', read: readMms },
  { name: 'RCS', uri: 'content://im/chat', isOptional: true, read: readRcs },
]

export interface StoreAccess {
  readableNames: string[]
  /** The stores that exist on the phone, but that it does not let Bori read. */
  rejectedNames: string[]
}

/** Calls `visit` for each store. Rejects with the first provider's error if the phone rejects all of them. */
async function visitStores(visit: (store: MessageStore) => Promise<void>): Promise<StoreAccess> {
  const access: StoreAccess = { readableNames: [], rejectedNames: [] }
  let firstError: UserError | undefined
  for (const store of MESSAGE_STORES) {
    try {
      await visit(store)
      access.readableNames.push(store.name)
    } catch (error) {
      if (!isProviderError(error)) throw error
      if (store.isOptional && getErrorCode(error) === 'provider_missing') continue
      firstError ??= error
      access.rejectedNames.push(store.name)
    }
  }
  if (access.readableNames.length === 0) throw firstError
  return access
}

/** Reads the phone's received messages into `aggregator`. Runs only `content query` and `content read`. */
export const readAndroidInbox = (device: InboxDevice, aggregator: AdAggregator): Promise<StoreAccess> =>
  visitStores(({ uri, read }) => read(device, uri, aggregator))

/** Tests which stores are readable, without reading a message. */
export const probeAndroidInbox = (device: InboxDevice): Promise<StoreAccess> =>
  visitStores(({ uri }) => queryContent(device, { uri, numberColumns: [], textColumns: [], where: '_id<0' }, () => {}))
