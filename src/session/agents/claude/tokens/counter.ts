import { statSync } from 'node:fs'
import { formatLocalDate } from '../../../../common/local-time.ts'
import { getTotalTokens, sumTokens } from '../../../../common/usage-format.ts'
import type { TokenCounts, TokenUsage } from '../../../../protocol/usage.ts'
import { listSubagentTranscripts, listTranscripts } from '../transcripts/files.ts'
import { type TranscriptCursor, withTranscript } from '../transcripts/reader.ts'

/** Only the lines that contain it are decoded. */
const USAGE_KEY = Buffer.from('"output_tokens"')
const MAX_STRING_BYTES = 256

interface MessageTokens extends TokenCounts {
  date: string
  /** The session that made the request. A fork's transcript starts with a copy of another session's. */
  requestSessionId?: string
}

interface FileState {
  cursor: TranscriptCursor
  /** By message id. */
  messages: Map<string, MessageTokens>
}

/** Counts tokens from transcripts. A repeated call reads only the bytes that were appended. */
export class TokenCounter {
  readonly #files = new Map<string, FileState>()

  /** Implements `Agent.readTokenUsage`. A session includes its subagents, and each API message counts once. */
  countTokens(profiles: string[], activeSince: number): TokenUsage[] {
    const transcripts = profiles
      .flatMap(listTranscripts)
      .filter(({ modifiedAt }) => modifiedAt >= activeSince)
      .map((file) => ({ ...file, createdAt: statSync(file.path, { throwIfNoEntry: false })?.birthtimeMs ?? 0 }))
      // Where a copy does not name its source, the older file is the original.
      .sort((a, b) => a.createdAt - b.createdAt)
    const countedIds = new Set<string>()
    const rows = new Map<string, TokenUsage>()
    for (const { sessionId, path } of transcripts) {
      for (const filePath of [path, ...listSubagentTranscripts(path)]) {
        for (const [messageId, message] of this.#readMessages(filePath)) {
          if (countedIds.has(messageId) || (message.requestSessionId ?? sessionId) !== sessionId) continue
          countedIds.add(messageId)
          const key = `${sessionId}/${message.date}`
          const previous = rows.get(key)
          rows.set(key, { sessionId, date: message.date, ...sumTokens(previous ? [previous, message] : [message]) })
        }
      }
    }
    return [...rows.values()]
  }

  /** Returns no messages if `path` was deleted or is locked. */
  #readMessages(path: string): FileState['messages'] {
    try {
      return withTranscript(path, (reader) => {
        reader.maxStringBytes = MAX_STRING_BYTES
        const cached = this.#files.get(path)
        const previous = cached && reader.isCursorValid(cached.cursor) ? cached : undefined
        const messages = previous?.messages ?? new Map<string, MessageTokens>()
        const end = reader.getEndOffset()
        for (const line of reader.searchBackward(USAGE_KEY, end, previous?.cursor.offset ?? 0)) {
          if (line.kind !== 'reply' || !line.timestamp) continue
          const { messageId = line.uuid ?? `${path}:${reader.offset}`, tokens, requestSessionId } = line
          // Each content block repeats the usage of its message, and only the last has the final output count.
          const known = messages.get(messageId)
          if (getTotalTokens(tokens) <= (known ? getTotalTokens(known) : 0)) continue
          messages.set(messageId, { ...tokens, date: formatLocalDate(line.timestamp), requestSessionId })
        }
        this.#files.set(path, { cursor: reader.getCursor(end), messages })
        return messages
      })
    } catch {
      return new Map()
    }
  }
}
