import { listSubagentTranscripts, statTranscript } from '../transcripts/files.ts'
import { type TranscriptCursor, withTranscript } from '../transcripts/reader.ts'
import { ActivityLog } from './log.ts'

/** Keeps the activity of the most recently read session, and reads only the lines that were appended since. */
export class ActivityReader {
  #transcriptPath = ''
  #log = new ActivityLog()
  readonly #cursors = new Map<string, TranscriptCursor>()

  readLog(transcriptPath: string): ActivityLog {
    if (transcriptPath !== this.#transcriptPath || !this.#readNewLines()) {
      this.#transcriptPath = transcriptPath
      this.#log = new ActivityLog()
      this.#cursors.clear()
      this.#readNewLines()
    }
    return this.#log
  }

  /** Returns false if a transcript was truncated or replaced. */
  #readNewLines(): boolean {
    const subagentPaths = listSubagentTranscripts(this.#transcriptPath)
    return [this.#transcriptPath, ...subagentPaths].filter(statTranscript).every((path) =>
      withTranscript(path, (reader) => {
        const cursor = this.#cursors.get(path)
        if (cursor && !reader.isCursorValid(cursor)) return false
        for (const value of reader.readValues(cursor?.offset)) this.#log.addLine(value)
        this.#cursors.set(path, reader.getCursor())
        return true
      }),
    )
  }
}
