import { JsonLinesReader } from '../../shared/json-lines-reader.ts'
import { isSkippable, parseTranscriptLine, type TranscriptLine } from './lines.ts'

export type { TranscriptCursor } from '../../shared/json-lines-reader.ts'

const UUID_FIELD = /"uuid": ?"([^"]{1,64})"/g
const MAX_UUID_FIELD_BYTES = 80

export class TranscriptReader extends JsonLinesReader<TranscriptLine> {
  #uuids: Set<string> | undefined

  constructor(path: string) {
    super(path, { isSkippable, parseLine: parseTranscriptLine })
  }

  /** Omits the title of another session. */
  protected override parseLine(value: unknown): TranscriptLine | undefined {
    const line = super.parseLine(value)
    if (line?.kind !== 'title' || !line.leafUuid) return line
    this.#uuids ??= this.#collectUuids()
    return this.#uuids.has(line.leafUuid) ? line : undefined
  }

  /** Scans the whole file. Only the `summary` lines of older versions of Claude Code require it. */
  #collectUuids(): Set<string> {
    const uuids = new Set<string>()
    let overlap = ''
    for (const chunk of this.readChunks(0, this.size)) {
      const text = overlap + chunk.toString('latin1')
      // A matched substring would retain the whole of `text`, so it is copied.
      for (const [, uuid = ''] of text.matchAll(UUID_FIELD)) uuids.add(Buffer.from(uuid).toString())
      overlap = text.slice(-MAX_UUID_FIELD_BYTES)
    }
    return uuids
  }
}

/** Opens `path` for the duration of `callback`. Throws if the file cannot be opened. */
export function withTranscript<Result>(path: string, callback: (reader: TranscriptReader) => Result): Result {
  using reader = new TranscriptReader(path)
  return callback(reader)
}
