import { DatabaseSync } from 'node:sqlite'

export interface FixtureMessage {
  text: string
  sender?: string
  time?: number
  sent?: boolean
  subject?: string
  /** Also stores the body in the `text` column. Messages stores most bodies only in `attributedBody`. */
  plain?: boolean
  blob?: Buffer
}

const decodeHex = (text: string) => Buffer.from(text.replaceAll(' ', ''), 'hex')
const encodeName = (name: string) => Buffer.concat([Buffer.from([name.length]), Buffer.from(name)])

function encodeInteger(value: number) {
  if (value < 0x80) return Buffer.from([value])
  const bytes = Buffer.alloc(value < 0x8000 ? 3 : 5, value < 0x8000 ? 0x81 : 0x82)
  bytes.writeUIntLE(value, 1, bytes.length - 1)
  return bytes
}

/** Encodes `text` as an NSAttributedString with one attribute run, in NSArchiver's format. */
export function encodeTypedstream(text: string) {
  const body = Buffer.from(text)
  return Buffer.concat([
    ...[
      decodeHex('04'),
      encodeName('streamtyped'),
      decodeHex('81e803 840140 848484'),
      encodeName('NSAttributedString'),
    ],
    ...[
      decodeHex('00 8484'),
      encodeName('NSObject'),
      decodeHex('0085 92 848484'),
      encodeName('NSString'),
      decodeHex('01 94 84012b'),
    ],
    ...[encodeInteger(body.length), body, decodeHex('86 84026949 01'), encodeInteger(text.length)],
    ...[decodeHex('92 848484'), encodeName('NSDictionary'), decodeHex('00 94 840169 01 92 849696')],
    ...[
      encodeName('__kIMMessagePartAttributeName'),
      decodeHex('86 92 848484'),
      encodeName('NSNumber'),
      decodeHex('00 8484'),
    ],
    ...[encodeName('NSValue'), decodeHex('00 94 84012a 849999 00 868686')],
  ])
}

/** Creates a Messages database in WAL mode at `path` and keeps it open, as Messages does. */
export function createMessagesDatabase(path: string, { seconds = false } = {}) {
  const database = new DatabaseSync(path)
  database.exec(`
    PRAGMA journal_mode = WAL; PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = 0;
    CREATE TABLE handle (ROWID INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT NOT NULL UNIQUE, service TEXT);
    CREATE TABLE message (ROWID INTEGER PRIMARY KEY AUTOINCREMENT, guid TEXT, text TEXT, handle_id INTEGER DEFAULT 0,
      subject TEXT, attributedBody BLOB, date INTEGER, is_from_me INTEGER DEFAULT 0,
      associated_message_type INTEGER DEFAULT 0)`)
  const addHandle = database.prepare('INSERT OR IGNORE INTO handle (id) VALUES (?)')
  const addMessage = database.prepare(`INSERT INTO message (text, handle_id, subject, attributedBody, date, is_from_me)
    VALUES (?, (SELECT ROWID FROM handle WHERE id = ?), ?, ?, ?, ?)`)
  return {
    database,
    add(messages: Iterable<FixtureMessage>) {
      database.exec('BEGIN')
      for (const { text, sender = '15880000', time = Date.now(), sent, subject, plain, blob } of messages) {
        const appleTimeMs = BigInt(time - Date.UTC(2001, 0, 1))
        const date = seconds ? appleTimeMs / 1000n : appleTimeMs * 1_000_000n
        addHandle.run(sender)
        addMessage.run(
          plain ? text : null,
          sender,
          subject ?? null,
          blob ?? encodeTypedstream(text),
          date,
          sent ? 1 : 0,
        )
      }
      database.exec('COMMIT')
    },
  }
}

export function writeMessagesDatabase(path: string, messages: Iterable<FixtureMessage>, options = {}) {
  const store = createMessagesDatabase(path, options)
  store.add(messages)
  store.database.close()
  return path
}

/** Escapes like the Android app: an emoji becomes one entity for each surrogate. */
const escapeXml = (text: string) => text.replace(/[&<>"\n\ud800-\udfff]/g, (unit) => `&#${unit.charCodeAt(0)};`)

export function createSmsXml({ text, sender = '15880000', time = Date.now(), sent, subject = 'null' }: FixtureMessage) {
  return `  <sms protocol="0" address="${sender}" date="${time}" type="${sent ? 2 : 1}" subject="${subject}" body="${escapeXml(text)}" read="1" />\n`
}

export function createMmsXml(
  { text, sender = '15880000', time = Date.now(), sent, subject = 'null' }: FixtureMessage,
  imageData = '',
) {
  return `  <mms date="${time}" msg_box="${sent ? 2 : 1}" address="01000001234~${sender}" sub="${subject}">
    <parts>
      <part seq="-1" ct="application/smil" text="&lt;smil&gt;&lt;/smil&gt;" />
      <part seq="0" ct="image/jpeg" text="null" data="${imageData}" />
      <part seq="0" ct="text/plain" text="${escapeXml(text)}" />
    </parts>
    <addrs><addr address="01000001234" type="151" /><addr address="${sender}" type="137" /></addrs>
  </mms>\n`
}

export function createBackupXml(elements: string[]) {
  return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?>\n<!-- a backup -->\n<smses count="${elements.length}">\n${elements.join('')}</smses>\n`
}
