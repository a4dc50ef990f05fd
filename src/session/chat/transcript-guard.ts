import { findTranscript, statTranscript } from '../agents/claude/transcripts/files.ts'
import { withTranscript } from '../agents/claude/transcripts/reader.ts'

/** `claude` writes its last lines shortly after the stream's last message. */
const WRITE_DELAY_MS = 250

/** Detects that another `claude` has continued a session, whose warm process then lacks those messages. */
export class TranscriptGuard {
  #path?: string
  #lastActivityMs = Number.POSITIVE_INFINITY

  /** Call when the warm process has loaded the transcript, and for each of its messages. */
  recordActivity(): void {
    this.#lastActivityMs = Date.now()
  }

  hasForeignMessages(claudeConfig: string, sessionId: string): boolean {
    const file =
      (this.#path?.includes(sessionId) && statTranscript(this.#path)) || findTranscript(claudeConfig, sessionId)
    this.#path = file?.path
    if (!file || file.modifiedAt < this.#lastActivityMs + WRITE_DELAY_MS) return false
    return withTranscript(file.path, (reader) => {
      for (const line of reader.readBackward())
        if (line.kind === 'prompt' || line.kind === 'reply') return (line.timestamp ?? 0) > this.#lastActivityMs
      return false
    })
  }
}
