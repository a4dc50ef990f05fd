import { CsvError, type Options, parse } from 'csv-parse/sync'
import type { AdAggregator } from './aggregator.ts'
import { createTableError } from './errors.ts'
import { DELIMITERS, inferLayout, SAMPLE_ROW_COUNT, scoreLayout, unwrapCell } from './table-columns.ts'
import { parseDateColumn } from './table-dates.ts'

const SENT_DIRECTION = /^(?:발신|송신|보냄|보낸|임시|sent|out|draft)/i

/** Undoes a spreadsheet's number format in the sender `cell`. 8.21E+11 has lost digits, so it gives ''. */
function parseSender(cell: string): string {
  const sender = cell.normalize('NFKC').slice(0, 100)
  const [, first, fraction, exponent] = /^(\d)[.,](\d+)E\+?(\d+)$/i.exec(sender) ?? []
  if (fraction) return fraction.length === Number(exponent) ? first + fraction : ''
  return /^([1-9]\d{0,2}(?:[\s,.']?\d{3})+)(?:[.,]00?)?$/.exec(sender)?.[1]?.replace(/\D/g, '') ?? sender
}

interface Row {
  cells: string[]
  /** The line on which the row ends. */
  line: number
}

function parseRows(text: string, delimiter: string, options: Options): Row[] {
  const rows: Row[] = []
  parse(text, {
    delimiter,
    record_delimiter: ['\r\n', '\n', '\r'],
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t',
    skip_records_with_empty_values: true,
    ...options,
    on_record: (cells: string[], { lines }) => void rows.push({ cells, line: lines }),
  })
  return rows
}

/** Reads messages that were exported as CSV or TSV, one a row. Throws a UserError if a quote or a date is invalid. */
export function readTable(text: string, aggregator: AdAggregator, now: number): void {
  const candidates = DELIMITERS.map((delimiter) => {
    const sample = parseRows(text.slice(0, 200_000), delimiter, { to: SAMPLE_ROW_COUNT, skip_records_with_error: true })
    return { delimiter, ...inferLayout(sample.map(({ cells }) => cells.map(unwrapCell))) }
  })
  const { delimiter, startIndex, width, columns } = candidates.reduce((best, item) =>
    scoreLayout(item) > scoreLayout(best) ? item : best,
  )
  let rows: Row[]
  try {
    rows = parseRows(text, delimiter, {})
  } catch (error) {
    throw error instanceof CsvError ? createTableError('invalid_table', { line: Number(error.lines) }) : error
  }
  const header = rows[startIndex - 1]?.cells.join()
  const messages = rows.slice(startIndex).flatMap(({ cells, line }) => {
    if (cells.join() === header) return []
    // Surplus cells are parts of a text whose delimiters were not quoted.
    const textCells = cells.slice(columns.text, columns.text + Math.max(cells.length - width, 0) + 1)
    const values = cells.toSpliced(
      columns.text,
      textCells.length,
      textCells.slice(0, textCells.findLastIndex(Boolean) + 1).join(delimiter),
    )
    const getCell = (index = -1): string => unwrapCell(values[index] ?? '')
    const body = `${getCell(columns.subject)}\n${getCell(columns.text)}`.trim()
    if (!body || SENT_DIRECTION.test(getCell(columns.direction))) return []
    const sender = parseSender(getCell(columns.sender))
    const date = getCell(columns.date) && `${getCell(columns.date)} ${getCell(columns.time)}`
    return [{ text: body, sender, line, value: date.normalize('NFKC').trim() }]
  })
  const times = parseDateColumn(messages, now)
  aggregator.messageCount += messages.length
  for (const [index, { text, sender }] of messages.entries())
    aggregator.addMessage({ text, sender, time: times[index] })
}
