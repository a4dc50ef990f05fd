import { DatabaseSync } from 'node:sqlite'
import type { ShellIo } from './adb-daemon.ts'

export interface PhoneMessage {
  text: string
  sender?: string
  time?: number
  kind?: 'sms' | 'mms' | 'rcs'
  isSent?: boolean
  subject?: string
  /** The MMS text is stored in a file with these bytes, and its `text` column is NULL. */
  file?: Buffer
  /** The other members of a group MMS. */
  recipients?: string[]
}

const TABLES: [uri: RegExp, source: string][] = [
  [/^sms\/inbox$/, '(SELECT * FROM sms WHERE type=1 ORDER BY date DESC)'],
  [/^mms\/inbox$/, '(SELECT * FROM pdu WHERE msg_box=1 ORDER BY date DESC)'],
  [/^mms\/part$/, 'part'],
  [/^mms\/(\d+)\/addr$/, '(SELECT * FROM addr WHERE msg_id=$1)'],
  [/^mms-sms\/canonical-addresses$/, 'canonical_addresses'],
  [/^mms-sms\/conversations\?simple=true$/, 'threads'],
  [/^im\/chat$/, 'chat'],
]
const ROWS_PER_WRITE = 20

/** Android's message providers on SQLite, behind a `content` command that prints rows unescaped, as AOSP's does. */
export class FakeInbox {
  /** Whether a projection may contain an expression. */
  allowsExpressions = true
  hasRcsProvider = true
  /** The providers that throw a SecurityException. */
  deniedAuthorities: string[] = []
  readonly database = new DatabaseSync(':memory:')

  constructor(messages: Iterable<PhoneMessage> = []) {
    const id = '_id INTEGER PRIMARY KEY'
    this.database.exec(`
      CREATE TABLE sms(${id}, address TEXT, date INTEGER, type INTEGER, body TEXT);
      CREATE TABLE chat(${id}, address TEXT, date INTEGER, type INTEGER, body TEXT);
      CREATE TABLE pdu(${id}, thread_id INTEGER, date INTEGER, msg_box INTEGER, sub TEXT);
      CREATE TABLE part(${id}, mid INTEGER, ct TEXT, text TEXT, file BLOB);
      CREATE TABLE addr(${id}, msg_id INTEGER, type INTEGER, address TEXT);
      CREATE TABLE canonical_addresses(${id}, address TEXT UNIQUE);
      CREATE TABLE threads(${id}, recipient_ids TEXT UNIQUE);`)
    const statements = this.database.createTagStore()
    const getAddressId = (address: string) =>
      statements.get`INSERT INTO canonical_addresses VALUES (NULL, ${address}) ON CONFLICT DO UPDATE SET address=address RETURNING _id`!
        ._id
    for (const message of messages) {
      const { text, sender = '15880000', time = Date.now(), kind = 'sms', file = null, recipients = [] } = message
      const type = message.isSent ? 2 : 1
      if (kind === 'sms') statements.run`INSERT INTO sms VALUES (NULL, ${sender}, ${time}, ${type}, ${text})`
      if (kind === 'rcs') statements.run`INSERT INTO chat VALUES (NULL, ${sender}, ${time}, ${type}, ${text})`
      if (kind !== 'mms') continue
      const recipientIds = [sender, ...recipients].map(getAddressId).sort().join(' ')
      const thread = statements.get`INSERT INTO threads VALUES (NULL, ${recipientIds}) ON CONFLICT DO UPDATE SET recipient_ids=recipient_ids RETURNING _id`!
      const subject = message.subject ? Buffer.from(message.subject).toString('latin1') : null
      const { lastInsertRowid: mid } =
        statements.run`INSERT INTO pdu VALUES (NULL, ${thread._id}, ${Math.floor(time / 1000)}, ${type}, ${subject})`
      statements.run`INSERT INTO part VALUES (NULL, ${mid}, 'application/smil', '<smil/>', NULL), (NULL, ${mid}, 'text/plain', ${file ? null : text}, ${file})`
      statements.run`INSERT INTO addr VALUES (NULL, ${mid}, 151, '01000001234'), (NULL, ${mid}, 137, ${`${sender}/TYPE=PLMN`})`
    }
  }

  /** Runs `content ...argv`. Throws for a verb that writes. */
  runCommand([verb, ...argv]: string[], io: Pick<ShellIo, 'stdout' | 'stderr'>) {
    const getOption = (name: string) => (argv.includes(name) ? argv[argv.indexOf(name) + 1]! : '')
    const path = getOption('--uri').replace('content://', '')
    const [authority = ''] = path.split('/')
    const reportError = (exception: string) =>
      io.stderr(
        `Error while accessing provider:${authority}\njava.lang.${exception}\n\tat android.os.Parcel.readException\n`,
      )
    if (authority === 'im' && !this.hasRcsProvider)
      return reportError('IllegalStateException: Could not find provider: im')
    if (this.deniedAuthorities.includes(authority)) return reportError('SecurityException: Permission Denial')
    if (verb === 'read') {
      const row = this.database.prepare('SELECT file FROM part WHERE _id=?').get(path.split('/').at(-1)!)
      return row?.file ? io.stdout(Buffer.from(row.file as Uint8Array)) : reportError('FileNotFoundException')
    }
    if (verb !== 'query') throw new Error(`content ${verb} is not read-only`)
    const columns = getOption('--projection').split(':')
    const expression = columns.find((column) => column.includes('('))
    if (expression && !this.allowsExpressions)
      return reportError(`IllegalArgumentException: Invalid column ${expression}`)
    const [pattern, source] = TABLES.find(([candidate]) => candidate.test(path))!
    const query = `SELECT ${columns} FROM ${path.replace(pattern, source)} WHERE ${getOption('--where') || 1}`
    const lines = this.database
      .prepare(query)
      .all()
      .map(
        (row, index) => `Row: ${index} ${columns.map((column) => `${column}=${row[column] ?? 'NULL'}`).join(', ')}\n`,
      )
    if (lines.length === 0) io.stdout('No result found.\n')
    for (let index = 0; index < lines.length; index += ROWS_PER_WRITE)
      io.stdout(lines.slice(index, index + ROWS_PER_WRITE).join(''))
  }
}
