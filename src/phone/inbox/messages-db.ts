import { constants, copyFileSync, existsSync, mkdtempDisposableSync, realpathSync, statSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import { pathToFileURL } from 'node:url'
import type { AdAggregator } from './aggregator.ts'
import { createScanError } from './errors.ts'
import { AD_PREFILTER_SETS } from './parse-ad.ts'
import { decodeAttributedBody } from './typedstream.ts'

const APPLE_EPOCH_MS = Date.UTC(2001, 0, 1)
const MIN_PAGE_BYTES = 512

type MessageRow = [
  text: string | null,
  subject: string | null,
  sender: string | null,
  body: Uint8Array | null,
  time: number | null,
]

/**
 * Opens the database read-only, including its write-ahead log, without creating or modifying files in its directory.
 */
function withDatabase(path: string, callback: (database: DatabaseSync) => void): void {
  const openDatabase = (file: string, options: string): void => {
    const location = pathToFileURL(file)
    location.search = options
    using database = new DatabaseSync(location, { readOnly: true, timeout: 5000 })
    callback(database)
  }
  // `immutable` ignores the write-ahead log, so it is used only if no -wal file exists.
  if (!existsSync(`${path}-wal`)) openDatabase(path, 'immutable=1')
  else if (existsSync(`${path}-shm`)) openDatabase(path, 'mode=ro&readonly_shm=1')
  else {
    // SQLite requires a -shm index and would create it in the user's directory, so a temporary copy is opened.
    using directory = mkdtempDisposableSync(join(tmpdir(), 'bori-scan-'))
    for (const suffix of ['', '-wal']) {
      copyFileSync(path + suffix, join(directory.path, `chat.db${suffix}`), constants.COPYFILE_FICLONE)
    }
    openDatabase(join(directory.path, 'chat.db'), 'mode=ro')
  }
}

function getColumnNames(database: DatabaseSync, table: string): Set<string> {
  return new Set(
    database
      .prepare('SELECT name FROM pragma_table_info(?)')
      .all(table)
      .map((column) => String(column.name)),
  )
}

/** Reads the received messages of a macOS or iOS Messages database. */
export function readMessagesDatabase(path: string, aggregator: AdAggregator): void {
  if (statSync(path).size % MIN_PAGE_BYTES !== 0) throw createScanError('truncated_database', { path })
  withDatabase(realpathSync(path), (database) => {
    const columns = getColumnNames(database, 'message')
    const hasRequiredColumns = ['text', 'handle_id', 'date'].every((name) => columns.has(name))
    if (!hasRequiredColumns || !getColumnNames(database, 'handle').has('id'))
      throw createScanError('wrong_database', { path })
    const selectOptionalColumn = (name: string): string => (columns.has(name) ? `message.${name}` : 'NULL')
    // A reaction quotes the message that it reacts to.
    const receivedCondition = `NOT ifnull(${selectOptionalColumn('is_from_me')}, 0) AND ifnull(${selectOptionalColumn('associated_message_type')}, 0) < 2000`
    // The blob contains the body as UTF-8, so SQLite can filter out most rows before decoding.
    const contentExpression = `CASE WHEN octet_length(text) > 3 THEN text ELSE ${selectOptionalColumn('attributedBody')} END`
    const buildPrefilterCondition = (value: string): string =>
      AD_PREFILTER_SETS.map((set) =>
        set
          .map((substring) => `instr(CAST(${value} AS BLOB), X'${Buffer.from(substring).toString('hex')}')`)
          .join(' AND '),
      ).join(' OR ')
    // Dates are nanoseconds, which exceed the safe integer range, or seconds in files from before High Sierra.
    const rows = database.prepare(`
      SELECT text, ${selectOptionalColumn('subject')} AS subject, CAST(handle.id AS TEXT) AS sender,
        CASE WHEN octet_length(text) > 3 THEN NULL ELSE CAST(${selectOptionalColumn('attributedBody')} AS BLOB) END AS body,
        CASE WHEN abs(date) > 1e11 THEN date / 1000000 ELSE date * 1000 END AS time
      FROM message LEFT JOIN handle ON handle.ROWID = message.handle_id
      WHERE ${receivedCondition} AND (${selectOptionalColumn('subject')} <> '' OR ${buildPrefilterCondition(contentExpression)})`)

    database.exec('BEGIN')
    aggregator.messageCount = Number(
      database.prepare(`SELECT count(*) AS count FROM message WHERE ${receivedCondition}`).get()?.count,
    )
    rows.setReturnArrays(true)
    for (const [plainText, subject, sender, body, time] of rows.iterate() as unknown as Iterable<MessageRow>) {
      const text = body ? decodeAttributedBody(body) : (plainText ?? '')
      if (text === undefined) aggregator.unreadableCount++
      else {
        aggregator.addMessage({
          text: subject ? `${subject}\n${text}` : String(text),
          sender: sender ?? '',
          time: APPLE_EPOCH_MS + Math.max(time ?? 0, 0),
        })
      }
    }
  })
}
