import { createReadStream } from 'node:fs'
import { Parser } from 'htmlparser2'
import type { AdAggregator } from './aggregator.ts'
import { decodeSubject, parseMmsSender, parseTimestamp } from './android-fields.ts'
import { createScanError } from './errors.ts'

const MESSAGE_TYPE_RECEIVED = '1'
const ADDRESS_TYPE_FROM = '137'
/** A backup is four elements deep, and parse time grows with depth. */
const MAX_DEPTH = 50
/** The limit on the buffered text of one message, excluding attachments. */
const MAX_BUFFERED_CHARACTERS = 4_000_000
/** A chunk without these characters is inside one attribute value. Only attachments are that long, so it is skipped. */
const MARKUP_PATTERN = /["'<>]/
const NAMED_ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" }

/**
 * Decodes an attribute value. The app writes a missing value as "null", and an emoji as one entity for each surrogate.
 * XML parsers reject or drop those entities, so they are decoded here.
 */
function decodeAttribute(value: string | undefined): string {
  if (value === undefined || value === 'null') return ''
  return value.replace(/&(?:#(\d{1,7})|#x([\da-f]{1,6})|(\w{2,4}));/gi, (entity, decimal, hex, name) => {
    if (name) return NAMED_ENTITIES[name] ?? entity
    const codePoint = decimal ? Number(decimal) : Number.parseInt(hex, 16)
    return codePoint <= 0x10ffff ? String.fromCodePoint(codePoint) : ''
  })
}

/** Streams an "SMS Backup & Restore" file into `aggregator`. Buffers one message at a time, regardless of file size. */
export async function readAndroidBackup(path: string, encoding: string, aggregator: AdAggregator): Promise<void> {
  let rootName: string | undefined
  let isComplete = false
  let garbledCount = 0
  let depth = 0
  let bufferedLength = 0
  let mms: { text: string; sender: string; time: number } | undefined

  const addMessage = (rawText: string, sender: string, time: number): void => {
    const text = rawText.trim()
    if (text.includes('\ufffd\ufffd')) garbledCount++
    aggregator.messageCount++
    aggregator.addMessage({ text, sender, time })
  }
  const onopentag = (name: string, attributes: Record<string, string>): void => {
    rootName ??= name
    bufferedLength = mms?.text.length ?? 0
    if (++depth > MAX_DEPTH) throw createScanError('wrong_file', { path })
    if (rootName !== 'smses') throw createScanError(rootName === 'calls' ? 'call_log' : 'wrong_file', { path })
    if (name === 'smses') isComplete = false
    else if (name === 'sms' && attributes.type === MESSAGE_TYPE_RECEIVED) {
      addMessage(
        `${decodeAttribute(attributes.subject)}\n${decodeAttribute(attributes.body)}`,
        decodeAttribute(attributes.address),
        parseTimestamp(attributes.date),
      )
    } else if (name === 'mms' && attributes.msg_box === MESSAGE_TYPE_RECEIVED) {
      const [sender = ''] = decodeAttribute(attributes.address).split('~')
      mms = { text: decodeSubject(decodeAttribute(attributes.sub)), sender, time: parseTimestamp(attributes.date) }
    } else if (mms && name === 'part' && /^text\/plain/i.test(attributes.ct ?? '')) {
      mms.text += `\n${decodeAttribute(attributes.text) || Buffer.from(decodeAttribute(attributes.data), 'base64')}`
    } else if (mms && name === 'addr' && attributes.type === ADDRESS_TYPE_FROM) {
      mms.sender = parseMmsSender(decodeAttribute(attributes.address)) || mms.sender
    }
  }
  let isEndOfInput = false
  const onclosetag = (name: string): void => {
    // At the end of input, the parser emits a close event for each unclosed element.
    if (isEndOfInput) return
    depth--
    if (name === 'smses') isComplete = true
    if (name === 'mms' && mms) addMessage(mms.text, mms.sender, mms.time)
    if (name === 'mms') mms = undefined
  }

  const parser = new Parser({ onopentag, onclosetag }, { xmlMode: true, decodeEntities: false })
  const decoder = new TextDecoder(encoding)
  let chunkText = ''
  for await (const chunk of createReadStream(path)) {
    chunkText = decoder.decode(chunk, { stream: true })
    if (!MARKUP_PATTERN.test(chunkText)) continue
    bufferedLength += chunkText.length
    if (bufferedLength > MAX_BUFFERED_CHARACTERS) throw createScanError('huge_part', { path })
    parser.write(chunkText)
  }
  isEndOfInput = true
  parser.end()
  if (rootName === undefined && !chunkText.includes('<smses')) throw createScanError('wrong_file', { path })
  if (!isComplete) throw createScanError('truncated_backup', { path, count: aggregator.messageCount })
  if (garbledCount > aggregator.messageCount / 4) throw createScanError('encoding', { path })
  aggregator.unreadableCount = garbledCount
}
