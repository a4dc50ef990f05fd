// `content query` prints `Row: 0 _id=1, body=…` without escaping, so a message could imitate a row or a column.
// This module reads a provider in such a way that no text value is ever parsed as structure.
import { getErrorCode, UserError } from '../../common/errors.ts'
import { toSingleLine } from '../../common/single-line.ts'
import type { AndroidDevice } from './device.ts'
import { inboxMessages as messages } from './messages.ts'

const EMPTY_RESULT = 'No result found.'

export type ContentDevice = Pick<AndroidDevice, 'streamCommand'>

export interface ContentQuery<NumberColumn extends string, TextColumn extends string> {
  uri: string
  /** Integer columns besides `_id`. The phone sets them, so a sender cannot put text in them. NULL is read as 0. */
  numberColumns: readonly NumberColumn[]
  /** NULL is read as ''. */
  textColumns: readonly TextColumn[]
  where?: string
}

export type ContentRow<NumberColumn extends string, TextColumn extends string> = Record<NumberColumn | '_id', number> &
  Record<TextColumn, string>

type AnyQuery = ContentQuery<string, string>
type AnyRow = Record<string, number | string>

/** The code is `provider_missing` if the phone has no such provider, and otherwise `provider_rejected`. */
function createProviderError(uri: string, output: string): UserError {
  const cause = /^\S*(?:Exception|Error)\b.*/m.exec(output.replace(/^Error while accessing provider.*/, ''))?.[0]
  const isMissing = /Could not find provider|Unknown (?:URI|URL)|no such table/i.test(output)
  return new UserError(
    messages.rejected({ uri, cause: toSingleLine(cause ?? output, 160) }),
    isMissing ? 'provider_missing' : 'provider_rejected',
  )
}

/** Passes the output to `onText` in pieces of any length. Rejects if the provider reports an error. */
async function runQuery(
  device: ContentDevice,
  uri: string,
  projection: readonly string[],
  where: string | undefined,
  onText: (text: string) => void,
): Promise<void> {
  const argv = ['content', 'query', '--uri', uri, '--projection', projection.join(':')]
  const decoder = new TextDecoder('utf-8', { ignoreBOM: true })
  const stderr = await device.streamCommand(where ? [...argv, '--where', where] : argv, (chunk) =>
    onText(decoder.decode(chunk, { stream: true })),
  )
  // Some phones print linker warnings on stderr.
  if (/Error|Exception|not found/.test(stderr)) throw createProviderError(uri, stderr)
}

/** Reads the text columns as `hex(column)`, so that each row is one line. Retains no row. */
async function queryEncodedRows(device: ContentDevice, query: AnyQuery, onRow: (row: AnyRow) => void): Promise<void> {
  const { uri, textColumns, where } = query
  const numberColumns = ['_id', ...query.numberColumns]
  const fieldPatterns = [
    ...numberColumns.map((column) => `${column}=(-?\\d+|NULL)`),
    ...textColumns.map((column) => `hex\\(${column}\\)=([\\dA-F]*)`),
  ]
  const rowPattern = new RegExp(`^Row: \\d+ ${fieldPatterns.join(', ')}$`)
  const handleLine = (line: string): void => {
    if (line === EMPTY_RESULT) return
    const match = rowPattern.exec(line)
    if (!match) throw new UserError(messages.unexpectedOutput({ uri }), 'provider_rejected')
    const row: AnyRow = {}
    let groupIndex = 1
    for (const column of numberColumns) row[column] = Number(match[groupIndex++]) || 0
    for (const column of textColumns) row[column] = Buffer.from(match[groupIndex++] ?? '', 'hex').toString()
    onRow(row)
  }
  let partialLine = ''
  await runQuery(device, uri, [...numberColumns, ...textColumns.map((column) => `hex(${column})`)], where, (text) => {
    const lines = text.split('\n')
    lines[0] = partialLine + lines[0]
    partialLine = lines.pop() ?? ''
    for (const line of lines) handleLine(line)
  })
  if (partialLine) handleLine(partialLine)
}

/**
 * Splits the `output` of a query of `_id:column`, whose rows are exactly `ids`, in that order. Every real row header
 * occurs at least once, so a header that occurs once is real. Returns the values between two such headers, and
 * undefined for the other rows.
 */
export function splitUnescapedRows(output: string, column: string, ids: readonly number[]): (string | undefined)[] {
  const headers = new Map<number, RegExpExecArray | undefined>()
  for (const header of output.matchAll(new RegExp(`(?<=^|\\n)Row: \\d+ _id=(\\d+), ${column}=`, 'g'))) {
    const id = Number(header[1])
    headers.set(id, headers.has(id) ? undefined : header)
  }
  return ids.map((id, index) => {
    const header = headers.get(id)
    const nextId = ids[index + 1]
    const end = nextId === undefined ? output.length : headers.get(nextId)?.index
    if (!header || end === undefined || end <= header.index) return undefined
    return output.slice(header.index + header[0].length, end - 1)
  })
}

/** For a provider that rejects `hex()`: lists the ids, reads one column at a time, and re-reads ambiguous rows singly. */
async function queryUnescapedRows(device: ContentDevice, query: AnyQuery, onRow: (row: AnyRow) => void): Promise<void> {
  const listRows = async (where: string | undefined): Promise<AnyRow[]> => {
    const rows: AnyRow[] = []
    await queryEncodedRows(device, { ...query, textColumns: [], where }, (row) => rows.push(row))
    return rows
  }
  const readColumn = async (column: string, where: string): Promise<string> => {
    let output = ''
    await runQuery(device, query.uri, ['_id', column], where, (text) => {
      output += text
    })
    return output
  }
  const restrictQuery = (condition: string): string => (query.where ? `(${query.where}) AND ${condition}` : condition)
  const rows = await listRows(query.where)
  if (rows.length === 0) return
  const ids = rows.map((row) => Number(row._id))
  // Excludes the messages that arrive during the scan.
  const where = restrictQuery(`_id<=${ids.reduce((a, b) => Math.max(a, b))}`)
  for (const column of query.textColumns) {
    const values = splitUnescapedRows(await readColumn(column, where), column, ids)
    for (const [index, row] of rows.entries()) {
      const value =
        values[index] ??
        (await readColumn(column, restrictQuery(`_id=${row._id}`))).replace(/^Row: 0 _id=\d+, \w+=|\n$/g, '')
      row[column] = value === 'NULL' ? '' : value
    }
  }
  // If a row was deleted meanwhile, an imitation of its header could have been the only occurrence.
  if ((await listRows(where)).map((row) => row._id).join() !== ids.join()) throw new UserError(messages.changed())
  for (const row of rows) onRow(row)
}

/** Calls `onRow` for each row of `query`. Rejects with the code `provider_missing` or `provider_rejected`, or another. */
export async function queryContent<NumberColumn extends string, TextColumn extends string>(
  device: ContentDevice,
  query: ContentQuery<NumberColumn, TextColumn>,
  onRow: (row: ContentRow<NumberColumn, TextColumn>) => void,
): Promise<void> {
  let hasRows = false
  const handleRow = (row: AnyRow): void => {
    hasRows = true
    onRow(row as ContentRow<NumberColumn, TextColumn>)
  }
  try {
    await queryEncodedRows(device, query, handleRow)
  } catch (error) {
    if (hasRows || query.textColumns.length === 0 || getErrorCode(error) !== 'provider_rejected') throw error
    await queryUnescapedRows(device, query, handleRow)
  }
}
