import { createTableError } from './errors.ts'

type FieldOrder = 'ymd' | 'mdy' | 'dmy'

const NUMERIC_DATE = /^(\d{1,4}) ?[-./년] ?(\d{1,2}) ?[-./월] ?(\d{1,4})(?![\d:])[.일]?(.*)$|^(20\d\d)(\d\d)(\d\d)(.*)$/
const TIME_OF_DAY = /(\d{1,2}) ?[:시] ?(\d{1,2})(?: ?[:분] ?(\d{1,2}))?|^[T ]?(\d\d)(\d\d)(\d\d)?$/
const UTC_OFFSET = /\d ?(?:Z|UTC|GMT|(?:UTC|GMT)?([+-]\d\d):?(\d\d))$/
const MONTH_NAME = /\b(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)/i
/** The days from a spreadsheet's day 0 to 1970-01-01. */
const SPREADSHEET_EPOCH_DAYS = 25_569

/** Whether `cell` is written like a date, and could not be a phone number or a count. */
export const looksLikeDate = (cell: string): boolean =>
  cell.length < 40 &&
  (/^\d{1,4} ?[-./년] ?\d{1,2} ?[-./월] ?\d{1,4}(?![\d가-힣])|^\d{4}년 ?\d{1,2}월 ?\d{1,2}일/.test(cell) ||
    (MONTH_NAME.test(cell) && /\d{4}/.test(cell) && !Number.isNaN(Date.parse(cell))))

/** Returns the Unix time of `cell` in milliseconds, or NaN. A time without a UTC offset is local. */
function parseDate(cell: string, order: FieldOrder): number {
  if (/^1\d{9}(?:\d{3})?$/.test(cell)) return Number(cell.padEnd(13, '0'))
  if (/^\d{5}(?:[.,]\d+)?$/.test(cell)) {
    const seconds = Math.round((Number(cell.replace(',', '.')) - SPREADSHEET_EPOCH_DAYS) * 86_400)
    return Date.parse(new Date(seconds * 1000).toISOString().slice(0, -1))
  }
  const [first = '', second = '', third = '', rest = ''] =
    NUMERIC_DATE.exec(cell)
      ?.slice(1)
      .filter((group) => group !== undefined) ?? []
  if (!first) return looksLikeDate(cell) || /^\d\d?-[a-z]{3}-\d\d$/i.test(cell) ? Date.parse(cell) : Number.NaN
  const fields = { ymd: [first, second, third], mdy: [third, first, second], dmy: [third, second, first] }
  const [shortYear = 0, month = 0, day = 0] = fields[first.length === 4 ? 'ymd' : order].map(Number)
  const year = shortYear < 100 ? 2000 + shortYear : shortYear
  if (month < 1 || month > 12 || new Date(year, month - 1, day).getDate() !== day) return Number.NaN
  const [clockHour = 0, minute = 0, seconds = 0] = TIME_OF_DAY.exec(rest)?.slice(1).filter(Boolean).map(Number) ?? []
  const hour = /오후|pm/i.test(rest) ? (clockHour % 12) + 12 : /오전|am/i.test(rest) ? clockHour % 12 : clockHour
  const offset = UTC_OFFSET.exec(rest)
  if (!offset) return new Date(year, month - 1, day, hour, minute, seconds).getTime()
  const [, offsetHours = '0', offsetMinutes = '0'] = offset
  const offsetSign = offsetHours.startsWith('-') ? -1 : 1
  return Date.UTC(
    year,
    month - 1,
    day,
    hour - Number(offsetHours),
    minute - offsetSign * Number(offsetMinutes),
    seconds,
  )
}

/**
 * Returns the time of each cell, or undefined for an empty one. The whole column decides the order of day, month and
 * year. Throws a UserError that names the cell if it is no date, or if two orders remain that disagree about it.
 */
export function parseDateColumn(cells: { value: string; line: number }[], now: number): (number | undefined)[] {
  const orders: FieldOrder[] = cells.some(({ value }) => /^\d\d?\D/.test(value)) ? ['ymd', 'mdy', 'dmy'] : ['ymd']
  const readings = orders.map((order) => cells.map(({ value }) => (value ? parseDate(value, order) : undefined)))
  const validReadings = readings.filter((times) => !times.includes(Number.NaN))
  const pastReadings = validReadings.filter((times) => times.every((time = 0) => time <= now))
  const [times, ...alternatives] = pastReadings.length > 0 ? pastReadings : validReadings
  const throwForCell = (code: 'invalid_date' | 'ambiguous_date', index: number): never => {
    throw createTableError(code, { line: cells[index]?.line ?? 0, value: cells[index]?.value.slice(0, 40) ?? '' })
  }
  if (!times) return throwForCell('invalid_date', Math.max(...readings.map((item) => item.findIndex(Number.isNaN))))
  const disputedIndex = times.findIndex((time, index) => alternatives.some((other) => other[index] !== time))
  return disputedIndex < 0 ? times : throwForCell('ambiguous_date', disputedIndex)
}
