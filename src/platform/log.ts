import { appendFileSync, renameSync, statSync } from 'node:fs'

/** Writes one log entry. `message` is a constant and values go in `fields`, never a secret or the text of a message. */
export type Log = (message: string, fields?: Record<string, unknown>) => void

const MAX_LOG_BYTES = 1_000_000

const serializeError = (_key: string, value: unknown): unknown => (value instanceof Error ? value.message : value)

/** Returns a `Log` that appends to `path`. Each line has the timestamp, the message, and the fields as JSON. */
export function createFileLog(path: string): Log {
  return (message, fields) => {
    try {
      const line = [new Date().toISOString(), message, JSON.stringify(fields, serializeError)].join(' ').trimEnd()
      if ((statSync(path, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) renameSync(path, `${path}.old`)
      appendFileSync(path, `${line.replace(/\p{Cc}+/gu, ' ')}\n`, { mode: 0o600 })
    } catch {
      // Logging never throws, even on a full disk.
    }
  }
}
