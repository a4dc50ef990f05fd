import {
  type IncomingRequestMessage,
  type IncomingResponseMessage,
  type Logger,
  NameAddrHeader,
  Parser,
  URI,
} from 'sip.js/lib/core/index.js'

type IncomingSipMessage = IncomingRequestMessage | IncomingResponseMessage

/** sip.js drops a whole message for a syntax error in one of these headers, such as base64 in a route parameter. */
const LENIENTLY_PARSED_HEADERS = /^(?:contact|m|record-route|(?:www|proxy)-authenticate)[ \t]*:/i
const LIST_ITEM = /(?:"(?:[^"\\]|\\.)*"|<[^<>]*>|[^,])+/g

function splitHeaderLines(raw: string): string[] {
  const [head = ''] = raw.split('\r\n\r\n', 1)
  return head.replace(/\r\n[ \t]+/g, ' ').split('\r\n')
}

/** Returns the value of each header of `raw` whose lowercase name is in `names`, in order. */
export function getHeaderValues(raw: string, ...names: string[]): string[] {
  return splitHeaderLines(raw).flatMap((line) => {
    const [, name = '', value = ''] = /^([\w-]+)[ \t]*:(.*)$/.exec(line) ?? []
    return names.includes(name.toLowerCase()) ? [value.trim()] : []
  })
}

/** Parses the remote URI without normalizing it, since it is only sent back to the remote side. */
function parseContact(value: string): NameAddrHeader | undefined {
  const [, scheme, rest] = /<(sips?):([^\s<>]+)>/i.exec(value) ?? /^(sips?):([^\s;,]+)/i.exec(value) ?? []
  return scheme && rest ? new NameAddrHeader(new URI(scheme, '', rest), '', {}) : undefined
}

/** sip.js accepts an incomplete 2xx response, fails to acknowledge it, and then ignores every valid retransmission. */
function isComplete(message: IncomingSipMessage): boolean {
  const hasHeader = (name: string): boolean => message.hasHeader(name)
  if (!['from', 'to', 'call-id', 'cseq', 'via'].every(hasHeader)) return false
  if (message.method !== 'INVITE' || !message.data.startsWith('SIP/2.0 2')) return true
  return Boolean(message.toTag) && hasHeader('contact') && (!message.body || hasHeader('content-type'))
}

/** Parses `raw`, tolerating the syntax errors of real servers. Returns undefined if the message is unusable. */
export function parseSipMessage(raw: string, logger: Logger): IncomingSipMessage | undefined {
  const headEnd = raw.indexOf('\r\n\r\n')
  if (headEnd < 0) return undefined
  const head = splitHeaderLines(raw).filter((line) => !LENIENTLY_PARSED_HEADERS.test(line))
  const withoutReason = head.join('\r\n').replace(/^(SIP\/2\.0 \d{3})\b.*/, '$1 ')
  const message = Parser.parseMessage(withoutReason + raw.slice(headEnd), logger)
  if (!message) return undefined
  message.data = raw
  for (const routes of getHeaderValues(raw, 'record-route')) {
    for (const route of routes.match(LIST_ITEM) ?? []) message.addHeader('record-route', route.trim())
  }
  const [contact = ''] = getHeaderValues(raw, 'contact', 'm')
  const parsed = parseContact(contact)
  if (parsed) message.headers.Contact = [{ raw: contact, parsed }]
  return isComplete(message) ? message : undefined
}
