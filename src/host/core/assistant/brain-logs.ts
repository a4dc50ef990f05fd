import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { toShortId } from '../../../common/history-text.ts'
import { formatLocalDate, formatLocalTime } from '../../../common/local-time.ts'
import { toSingleLine } from '../../../common/single-line.ts'
import { editTextFile, getLineEnding } from '../../../platform/edit-file.ts'
import { writePrivateFile } from '../../../platform/files.ts'
import { decodeForDisplay } from '../../../platform/text-encoding.ts'

export const MAX_LOG_LINE_LENGTH = 1_000
const HANDOFF_PATTERN = /^- (\d{4}-\d\d-\d\d) (\d\d:\d\d) (\S+) (.+)/

const isHandoffFrom = (line: string, conversationId: string): boolean =>
  HANDOFF_PATTERN.exec(line)?.[3] === toShortId(conversationId)
/** Splits `content` into lines, each with its line ending. */
const splitLines = (content: string): string[] => content.split(/(?<=\n)/)

export interface HandoffLogEntry {
  at: number
  note: string
}

/** The brain's logs: Markdown lists with one dated line per entry. */
export class BrainLogs {
  readonly #getBrainDirectory: () => string
  readonly #now: () => number

  constructor(getBrainDirectory: () => string, now: () => number = Date.now) {
    this.#getBrainDirectory = getBrainDirectory
    this.#now = now
  }

  addActivity(description: string): void {
    this.#appendEntry('activity', toSingleLine(description, MAX_LOG_LINE_LENGTH))
  }

  addHandoff(conversationId: string, note: string): void {
    this.#appendEntry('handoffs', `${toShortId(conversationId)} ${toSingleLine(note, MAX_LOG_LINE_LENGTH)}`)
  }

  /** Returns the latest handoff note of `conversationId`. Its timestamp has minute precision. */
  getLastHandoff(conversationId: string): HandoffLogEntry | undefined {
    const line = this.#findHandoffLine(conversationId)
    const [, date, time, , note] = HANDOFF_PATTERN.exec(line ?? '') ?? []
    return note === undefined ? undefined : { at: Date.parse(`${date}T${time}`), note }
  }

  removeHandoffs(conversationId: string): void {
    if (!this.#findHandoffLine(conversationId)) return
    editTextFile(this.#getLogPath('handoffs'), (content) =>
      splitLines(content)
        .filter((line) => !isHandoffFrom(line, conversationId))
        .join(''),
    )
  }

  #findHandoffLine(conversationId: string): string | undefined {
    const path = this.#getLogPath('handoffs')
    const content = existsSync(path) ? decodeForDisplay(readFileSync(path)) : ''
    return splitLines(content).findLast((line) => isHandoffFrom(line, conversationId))
  }

  #appendEntry(logName: string, entry: string): void {
    const path = this.#getLogPath(logName)
    const timestamp = this.#now()
    const line = `- ${formatLocalDate(timestamp)} ${formatLocalTime(timestamp)} ${entry}`
    if (!existsSync(path)) writePrivateFile(path, '')
    editTextFile(path, (content) => {
      const eol = getLineEnding(content)
      // An editor may have left the last line unterminated.
      return content + (content === '' || /[\r\n]/.test(content.slice(-1)) ? '' : eol) + line + eol
    })
  }

  #getLogPath(logName: string): string {
    return join(this.#getBrainDirectory(), 'logs', `${logName}.md`)
  }
}
