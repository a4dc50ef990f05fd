import { basename, dirname } from 'node:path'
import { listSubagentTranscripts, statTranscript, type TranscriptFile } from './files.ts'
import type { TranscriptLine } from './lines.ts'
import { type TranscriptCursor, type TranscriptReader, withTranscript } from './reader.ts'
import { applyTranscriptLine, type TranscriptSummary } from './summary.ts'

const TAIL_BYTES = 64 * 1024
/** Claude Code periodically rewrites a session's titles on adjacent lines, to keep them near the end of the file. */
const ADJACENT_TITLE_BYTES = 2 * 1024
const TITLE_SEARCH_BYTES = 1024 * 1024
/** Matches `aiTitle` and `customTitle`. The capital letter is rare, which makes the search fast. */
const TITLE_KEY = Buffer.from('Title')
/** Enough for one line of a card. */
const MAX_STRING_BYTES = 4 * 1024

/** Returns the tail, oldest first: back to a reply and a line with its prompt id, or all of a running turn. */
function readTailLines(reader: TranscriptReader, end: number): TranscriptLine[] {
  const lines: TranscriptLine[] = []
  let hasReply = false
  let hasTurnEnded = false
  for (const line of reader.readBackward(end)) {
    if (line.sidechain) continue
    lines.push(line)
    if (line.kind === 'prompt' && (hasReply || !hasTurnEnded)) break
    if (line.kind === 'reply') hasReply = true
    if (line.kind === 'interrupted' || (line.kind === 'reply' && line.stopReason === 'end_turn')) hasTurnEnded = true
    if (hasReply && (reader.offset < end - TAIL_BYTES || (hasTurnEnded && line.kind === 'tool-results'))) break
  }
  return lines.reverse()
}

/** Builds a summary from the tail and, if that has no title, the head of the file. */
function readInitialSummary(reader: TranscriptReader, end: number, writtenAt: number): TranscriptSummary {
  const summary: TranscriptSummary = { tools: [] }
  for (const line of readTailLines(reader, end)) applyTranscriptLine(summary, line, writtenAt)
  const tailOffset = reader.offset
  const applyLatestTitle = (from: number, until: number, customOnly: boolean): void => {
    for (const line of reader.searchBackward(TITLE_KEY, from, until)) {
      if (line.kind !== 'title' || (customOnly && !line.custom)) continue
      applyTranscriptLine(summary, line, writtenAt)
      return
    }
  }
  if (!summary.customTitle && !summary.generatedTitle)
    applyLatestTitle(tailOffset, tailOffset - TITLE_SEARCH_BYTES, false)
  if (!summary.customTitle && summary.generatedTitle) {
    applyLatestTitle(reader.offset, end <= TAIL_BYTES ? 0 : reader.offset - ADJACENT_TITLE_BYTES, true)
  }
  if (summary.customTitle || summary.generatedTitle) return summary

  const head: TranscriptSummary = { tools: [] }
  for (const line of reader.readForward(0, Math.min(tailOffset, TITLE_SEARCH_BYTES))) {
    applyTranscriptLine(head, line, writtenAt)
    if (head.firstPrompt && (reader.offset > TAIL_BYTES || end <= TITLE_SEARCH_BYTES)) break
  }
  const { customTitle, generatedTitle, firstPrompt } = head
  return { ...summary, customTitle, generatedTitle, firstPrompt: firstPrompt || summary.firstPrompt }
}

/** Keeps the summary of one transcript up to date, reading each new byte once. */
export class TranscriptFollower {
  summary: TranscriptSummary = { tools: [] }
  file: TranscriptFile | undefined
  #cursor: TranscriptCursor | undefined
  readonly #onAppend: (line: TranscriptLine) => void

  /** `onAppend` is called for each line written after the first `read`. */
  constructor(onAppend: (line: TranscriptLine) => void) {
    this.#onAppend = onAppend
  }

  read(file: TranscriptFile | undefined): void {
    const previousFile = this.file
    if (
      file &&
      previousFile?.path === file.path &&
      previousFile.size === file.size &&
      previousFile.modifiedAt === file.modifiedAt
    )
      return
    this.file = file
    try {
      if (file) withTranscript(file.path, (reader) => this.#readNewLines(reader, file.modifiedAt))
    } catch {
      // Deleted or locked since it was listed. The next `read` retries.
      this.file = undefined
    }
    if (this.file) return
    this.summary = { tools: [] }
    this.#cursor = undefined
  }

  /** Returns the session's initial directory. A line's `cwd` follows `cd`, but the transcript's directory does not. */
  getProjectDirectory(): string | undefined {
    const { cwd } = this.summary
    const encodedName = this.file && basename(dirname(this.file.path))
    const ancestor =
      encodedName && cwd && /[\\/]/.test(cwd[encodedName.length] ?? '') ? cwd.slice(0, encodedName.length) : undefined
    return ancestor && ancestor.replace(/[^a-z\d]/gi, '-') === encodedName ? ancestor : cwd
  }

  /** Returns the latest mtime of the subagents' transcripts. The parent writes nothing while it waits for them. */
  getSubagentActivityTime(): number {
    const paths = this.file ? listSubagentTranscripts(this.file.path) : []
    return Math.max(0, ...paths.map((path) => statTranscript(path)?.modifiedAt ?? 0))
  }

  #readNewLines(reader: TranscriptReader, writtenAt: number): void {
    reader.maxStringBytes = MAX_STRING_BYTES
    if (this.#cursor && reader.isCursorValid(this.#cursor)) {
      for (const line of reader.readForward(this.#cursor.offset)) {
        applyTranscriptLine(this.summary, line, writtenAt)
        this.#onAppend(line)
      }
      this.#cursor = reader.getCursor()
    } else {
      const end = reader.getEndOffset()
      this.#cursor = reader.getCursor(end)
      this.summary = readInitialSummary(reader, end, writtenAt)
    }
  }
}
