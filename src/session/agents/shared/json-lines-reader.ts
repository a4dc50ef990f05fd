import { hash } from 'node:crypto'
import { closeSync, fstatSync, openSync, readSync } from 'node:fs'
import { truncateJsonStrings } from './truncate-json.ts'

/** A read position. The history index stores it as JSON. */
export interface TranscriptCursor {
  offset: number
  /** A hash of the inode and of the bytes before `offset`. */
  mark: string
}

export interface JsonLinesFormat<Line> {
  /** Whether the first `LINE_PREFIX_BYTES` of a line prove it irrelevant, so that it need not be decoded. */
  isSkippable(linePrefix: string): boolean
  parseLine(value: unknown): Line | undefined
}

const NEWLINE = 0x0a
const FIRST_WINDOW_BYTES = 16 * 1024
const WINDOW_BYTES = 256 * 1024
const CURSOR_HASH_BYTES = 512
const LINE_PREFIX_BYTES = 192
/** A longer line is skipped. */
const MAX_LINE_BYTES = 128 * 1024 * 1024

let pooledBuffer: Buffer | undefined

/**
 * Reads a transcript, up to its size when opened, through a fixed buffer. Memory use is that buffer plus the longest
 * relevant line. Lines are split as bytes and decoded whole, so no character is split.
 */
export class JsonLinesReader<Line> {
  readonly size: number
  /** The end of the last line that `readForward` consumed, or the start of the last one that `readBackward` did. */
  offset = 0
  /** If set, the strings of a line longer than `WINDOW_BYTES` are truncated to this length while it is read. */
  maxStringBytes: number | undefined
  readonly #descriptor: number
  readonly #inode: number
  readonly #buffer = pooledBuffer ?? Buffer.allocUnsafeSlow(WINDOW_BYTES)
  #window = this.#buffer.subarray(0, 0)
  #windowStart = 0
  #readSize = FIRST_WINDOW_BYTES
  readonly #format: JsonLinesFormat<Line>

  constructor(path: string, format: JsonLinesFormat<Line>) {
    this.#format = format
    this.#descriptor = openSync(path, 'r')
    const stats = fstatSync(this.#descriptor)
    this.size = stats.size
    this.#inode = stats.ino
    pooledBuffer = undefined
  }

  [Symbol.dispose](): void {
    closeSync(this.#descriptor)
    pooledBuffer = this.#buffer
  }

  getCursor(offset = this.offset): TranscriptCursor {
    const bytes = this.#readBytes(Math.max(0, offset - CURSOR_HASH_BYTES), offset)
    return { offset, mark: hash('sha1', Buffer.concat([Buffer.from(`${this.#inode} `), bytes]), 'base64url') }
  }

  /** False if the file was truncated or replaced since `cursor` was taken. The caller must then reread it. */
  isCursorValid(cursor: TranscriptCursor): boolean {
    return cursor.offset <= this.size && this.getCursor(cursor.offset).mark === cursor.mark
  }

  /** Yields the lines that start in [`from`, `until`). An incomplete last line is not consumed. */
  *readForward(from = 0, until = this.size): Generator<Line> {
    for (const value of this.readValues(from, until)) {
      const line = this.parseLine(value)
      if (line) yield line
    }
  }

  /** Like `readForward`, but yields the decoded JSON. */
  *readValues(from = 0, until = this.size): Generator<unknown> {
    this.offset = from
    while (this.offset < Math.min(until, this.size)) {
      const newline = this.#findNextNewline(this.offset)
      const value = this.#decodeLine(this.offset, newline ?? this.size)
      if (newline === undefined && value === undefined) return
      this.offset = newline === undefined ? this.size : newline + 1
      if (value !== undefined) yield value
    }
  }

  /** Yields the lines that end in (`until`, `from`], newest first. */
  *readBackward(from = this.size, until = 0): Generator<Line> {
    this.offset = from
    while (this.offset > Math.max(until, 0)) {
      const end = this.offset
      this.offset = this.#findLineStart(end - 1)
      const line = this.parseLine(this.#decodeLine(this.offset, end))
      if (line) yield line
    }
  }

  /** Like `readBackward`, for only the lines that contain `needle`. Other lines are not split or decoded. */
  *searchBackward(needle: Buffer, from: number, until: number): Generator<Line> {
    const minOffset = Math.max(until, 0)
    for (let position = from; position - minOffset >= needle.length;) {
      if (
        !this.#isBuffered(position - needle.length, position) &&
        !this.#fillWindow(Math.max(minOffset, position - this.#readSize), position)
      )
        return
      if (!this.#isBuffered(position - needle.length, position)) return
      const start = this.#windowStart
      const unsearched = this.#window.subarray(0, position - start)
      // `includes` is many times faster than `lastIndexOf`, and most windows have no match.
      const index = unsearched.includes(needle) ? unsearched.lastIndexOf(needle) : -1
      if (index < 0) {
        position = start + needle.length - 1
        continue
      }
      position = this.#findLineStart(start + index)
      this.offset = position
      const line = this.parseLine(this.#decodeLine(position, this.#findNextNewline(start + index) ?? this.size))
      if (line) yield line
    }
  }

  /** Returns the offset after the last complete line. */
  getEndOffset(): number {
    const start = this.#findLineStart(this.size)
    return this.#decodeLine(start, this.size) === undefined ? start : this.size
  }

  /** Returns undefined for a line that is irrelevant or not JSON. */
  protected parseLine(value: unknown): Line | undefined {
    return value === undefined ? undefined : this.#format.parseLine(value)
  }

  #decodeLine(start: number, end: number): unknown {
    if (end <= start || end - start > MAX_LINE_BYTES) return undefined
    if (this.#format.isSkippable(this.#readText('latin1', start, Math.min(end, start + LINE_PREFIX_BYTES))))
      return undefined
    try {
      const limit = end - start > WINDOW_BYTES ? this.maxStringBytes : undefined
      const text = limit ? truncateJsonStrings(this.readChunks(start, end), limit) : this.#readText('utf8', start, end)
      // Trimming drops a byte order mark too.
      return JSON.parse(text.trimStart())
    } catch {
      return undefined
    }
  }

  #findNextNewline(from: number): number | undefined {
    for (let position = from; position < this.size; position = this.#windowStart + this.#window.length) {
      if (!this.#isBuffered(position, position + 1) && !this.#fillWindow(position, position + this.#readSize)) break
      const index = this.#window.indexOf(NEWLINE, position - this.#windowStart)
      if (index >= 0) return this.#windowStart + index
    }
    return undefined
  }

  /** Returns the offset after the last newline that precedes `before`. */
  #findLineStart(before: number): number {
    for (let position = before; position > 0; position = this.#windowStart) {
      if (
        !this.#isBuffered(position - 1, position) &&
        !this.#fillWindow(Math.max(0, position - this.#readSize), position)
      )
        break
      const index = this.#window.lastIndexOf(NEWLINE, position - 1 - this.#windowStart)
      if (index >= 0) return this.#windowStart + index + 1
    }
    return 0
  }

  #isBuffered(start: number, end: number): boolean {
    return start >= this.#windowStart && end <= this.#windowStart + this.#window.length
  }

  /** `#readSize` doubles on each call, so that a tail read is small and a long scan makes few system calls. */
  #fillWindow(start: number, end: number): boolean {
    const length = readSync(this.#descriptor, this.#buffer, 0, Math.min(end, this.size) - start, start)
    this.#window = this.#buffer.subarray(0, length)
    this.#windowStart = start
    this.#readSize = Math.min(this.#readSize * 2, WINDOW_BYTES)
    return length > 0
  }

  protected *readChunks(start: number, end: number): Generator<Buffer> {
    for (
      let position = start;
      position < end && this.#fillWindow(position, Math.min(end, position + WINDOW_BYTES));
      position += this.#window.length
    ) {
      yield this.#window
    }
  }

  #readText(encoding: BufferEncoding, start: number, end: number): string {
    if (!this.#isBuffered(start, end)) return this.#readBytes(start, end).toString(encoding)
    return this.#window.toString(encoding, start - this.#windowStart, end - this.#windowStart)
  }

  #readBytes(start: number, end: number): Buffer {
    if (this.#isBuffered(start, end)) return this.#window.subarray(start - this.#windowStart, end - this.#windowStart)
    const bytes = Buffer.allocUnsafe(end - start)
    return bytes.subarray(0, readSync(this.#descriptor, bytes, 0, bytes.length, start))
  }
}
