import { looksLikeDate } from './table-dates.ts'

export const DELIMITERS = [',', '\t', ';', '|']
/** The number of rows at the start of a table from which its layout is inferred. */
export const SAMPLE_ROW_COUNT = 30

/** Header names, compared in lower case without spaces or punctuation. */
const HEADER_PATTERNS = {
  text: /^(?:문자|메[시세]지|sms|message)?(?:내용|본문|문자|메[시세]지|body|text|message|contents?|msg)$/,
  subject: /^(?:제목|subject)$/,
  sender:
    /^(?:발신[자인처]?|보낸(?:사람|이|곳)?|상대방?)(?:전화)?(?:번호)?$|^(?:전화번호|연락처|주소)$|^(?:sender|from|address|phone)(?:id|number|address)?$/,
  date: /^(?:수신|받은|발신|발송|보낸|message|received|sent)?(?:날짜|일시|일자|date|datetime|timestamp)(?:시간|time)?$|^(?:수신일|received|receivedat)$/,
  time: /^(?:수신|받은|발신|발송)?(?:시간|시각|time)$/,
  direction: /^(?:구분|유형|종류|방향|수발신|송수신|수신발신|발신수신|type|direction|folder|box)$/,
  recipient: /^(?:수신[자인]?|받는(?:사람|이)?)(?:전화)?(?:번호)?$|^(?:to|recipient)$/,
}
export type ColumnIndexes = Partial<Record<keyof typeof HEADER_PATTERNS, number>>

export interface TableLayout {
  /** The index of the first row that is a message. */
  startIndex: number
  /** The number of cells in a row whose text has no unquoted delimiter. */
  width: number
  columns: ColumnIndexes & { text: number }
}

const looksLikePhoneNumber = (cell: string): boolean =>
  /^(?:\+|0|1[05-8]|82)[\d ()-]{6,16}$/.test(cell) && !looksLikeDate(cell)

/** Removes the wrappers with which an export stops a spreadsheet from converting `cell`: `="010…"` and `'010…`. */
export const unwrapCell = (cell: string): string => cell.trim().replace(/^="(.*)"$|^'(?=[\d=+@-])/s, '$1')

function parseHeader(row: string[]): ColumnIndexes {
  const names = row.map((cell) =>
    cell
      .slice(0, 40)
      .normalize('NFKC')
      .toLowerCase()
      .replace(/\(.*\)|[^\p{L}]/gu, ''),
  )
  const entries = Object.entries(HEADER_PATTERNS).map(([column, pattern]) => [
    column,
    names.findIndex((name) => pattern.test(name)),
  ])
  return Object.fromEntries(entries.filter(([, index]) => index !== -1))
}

/** Infers the layout from the first `rows`: from a header that names the text column, or else from the cells. */
export function inferLayout(rows: string[][]): TableLayout {
  const headers = rows.map(parseHeader)
  // A title above the header may be a column name too, so the row with the most names is the header.
  const [headerColumns] = headers
    .filter((columns) => columns.text !== undefined)
    .sort((a, b) => Object.keys(b).length - Object.keys(a).length)
  const headerIndex = headerColumns ? headers.indexOf(headerColumns) : -1
  const hasMetadata = (row: string[]): boolean =>
    row.length > 1 && row.some((cell) => looksLikeDate(cell) || looksLikePhoneNumber(cell))
  const startIndex = headerColumns
    ? headerIndex + 1
    : rows.filter(hasMetadata).length * 2 >= rows.length
      ? Math.max(rows.findIndex(hasMetadata), 0)
      : 0
  const body = rows.slice(startIndex)
  const width =
    rows[headerIndex]?.length ??
    Math.min(...(body.some(hasMetadata) ? body.filter(hasMetadata) : body).map((row) => row.length))
  const named = headerColumns ?? {}
  const unnamedIndexes = Array.from({ length: Math.min(width, 100) }, (_, index) => index).filter(
    (index) => !Object.values(named).includes(index),
  )
  const findColumn = (matches: (cell: string) => boolean): number | undefined =>
    unnamedIndexes.find((index) => body.filter((row) => matches(row[index] ?? '')).length * 2 > body.length)
  const date = named.date ?? named.time ?? findColumn(looksLikeDate)
  const sender = named.sender ?? findColumn(looksLikePhoneNumber)
  const countLetters = (index: number): number =>
    body.reduce((sum, row) => sum + (row[index]?.match(/\p{L}/gu)?.length ?? 0), 0)
  const text = named.text ?? unnamedIndexes.toSorted((a, b) => countLetters(b) - countLetters(a))[0] ?? 0
  return {
    startIndex,
    width,
    columns: { ...named, time: named.time === date ? undefined : named.time, date, sender, text },
  }
}

/** Rates how well `layout` explains a table: 0 if it has neither a header nor a column of dates or senders. */
export function scoreLayout({ columns, width }: TableLayout): number {
  return width > 1 ? Object.values(columns).filter((index) => index !== undefined).length - 1 : 0
}

/** Whether pasted `text` is rows from a spreadsheet or an export. It needs no parser, so that a plain paste loads none. */
export function looksLikeTable(text: string): boolean {
  const lines = text.slice(0, 20_000).split(/[\r\n]+/, SAMPLE_ROW_COUNT)
  return DELIMITERS.some((delimiter) => {
    const rows = lines.map((line) => line.split(delimiter).map((cell) => unwrapCell(cell.replace(/^"|"$/g, ''))))
    const [firstRow = []] = rows
    const isHeader = (row: string[]): boolean =>
      row.length > 1 && parseHeader(row).text !== undefined && Object.keys(parseHeader(row)).length > 1
    const metadataCells = delimiter === '\t' ? firstRow : firstRow.slice(0, 1)
    const hasMetadata = metadataCells.some(
      (cell) => looksLikeDate(cell) || (looksLikePhoneNumber(cell) && !cell.startsWith('080')),
    )
    return rows.some(isHeader) || (firstRow.length > 1 && hasMetadata)
  })
}
