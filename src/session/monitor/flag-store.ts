import { join } from 'node:path'
import { z } from 'zod'
import type { Log } from '../../platform/log.ts'
import { JsonStore } from '../../platform/store.ts'
import { formatSessionKey, getSessionKey, type SessionKey } from '../../protocol/session-status.ts'

const FORMAT_VERSION = 2
const MAX_SESSION_COUNT = 1_000

const flagsSchema = z.object({
  /** When the session finished, if the user has not viewed it since. */
  unreadAt: z.number().optional(),
  /** Hides the card until the session's status next changes. */
  dismissedAt: z.number().optional(),
  /** When the user deleted the session's conversation from the history. */
  deletedAt: z.number().optional(),
  /** The size of the context window, if the agent reports it only while the session runs. */
  contextWindow: z.number().optional(),
  /** The process that has loaded Bori's integration, and when it first reported. */
  hooked: z.object({ pid: z.number(), at: z.number() }).optional(),
})
const recordSchema = z.object({ host: z.string().nullable(), agent: z.string(), id: z.string(), ...flagsSchema.shape })
const storeSchema = z.object({
  sessions: z.array(recordSchema).default([]),
  /** Version 1: flags by the id of a Claude Code session on this computer. */
  marks: z.record(z.string(), flagsSchema).optional(),
})

export type SessionFlags = z.output<typeof flagsSchema>
type SessionRecord = z.output<typeof recordSchema>

/** Per-session flags that persist across restarts. A read or write error is logged, and the flags stay in memory. */
export class SessionFlagStore {
  readonly #store: JsonStore<typeof storeSchema>
  readonly #log: Log
  #records: Map<string, SessionRecord> | undefined

  constructor(home: string, log: Log) {
    this.#store = new JsonStore(join(home, 'sessions.json'), FORMAT_VERSION, storeSchema)
    this.#log = log
  }

  get(key: SessionKey): SessionFlags {
    return this.#loadRecords().get(formatSessionKey(key)) ?? {}
  }

  update(keys: readonly SessionKey[], changes: SessionFlags): void {
    if (keys.length === 0) return
    const records = this.#loadRecords()
    for (const key of keys) {
      const record = { ...getSessionKey(key), ...this.get(key), ...changes }
      // Reinsert, so that the least recently updated records are evicted.
      records.delete(formatSessionKey(key))
      records.set(formatSessionKey(key), record)
    }
    this.#records = new Map([...records].slice(-MAX_SESSION_COUNT))
    try {
      this.#store.write({ sessions: [...this.#records.values()] })
    } catch (error) {
      this.#log('failed to write session flags', { error })
    }
  }

  #loadRecords(): Map<string, SessionRecord> {
    this.#records ??= new Map(this.#readRecords().map((record) => [formatSessionKey(record), record]))
    return this.#records
  }

  #readRecords(): SessionRecord[] {
    try {
      const { sessions, marks = {} } = this.#store.read()
      const migrated = Object.entries(marks).map(([id, flags]) => ({ host: null, agent: 'claude', id, ...flags }))
      return [...migrated, ...sessions]
    } catch (error) {
      this.#log('failed to read session flags', { error })
      return []
    }
  }
}
