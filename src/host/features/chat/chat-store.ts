import { existsSync, readFileSync, renameSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { getErrorMessage } from '../../../common/errors.ts'
import type { Log } from '../../../platform/log.ts'
import { JsonStore } from '../../../platform/store.ts'
import { PERMISSION_MODES } from '../../../protocol/chat.ts'

const FORMAT_VERSION = 2
const SAVE_DELAY_MS = 250

/** An empty `folder` is the brain directory, and an empty `model` is Claude Code's default. */
const optionsSchema = z.object({ folder: z.string(), model: z.string(), permissionMode: z.enum(PERMISSION_MODES) })

const recordSchema = z.object({
  id: z.guid(),
  forkOf: z.guid().optional(),
  /** Empty until the first message is sent. */
  title: z.string().default(''),
  updatedAtMs: z.number().default(0),
  draft: z.string().default(''),
  /** Set when a turn ends while another conversation is current. */
  unread: z.enum(['done', 'failed']).optional(),
  /** Absent in a record migrated from version 1, which follows the settings. */
  options: optionsSchema.optional(),
})

const storedChatSchema = z.preprocess(
  // Version 1 is `{id, forkOf, draft}`, which is one record.
  (raw: Record<string, unknown>) => (raw.conversations || !raw.id ? raw : { id: raw.id, conversations: [raw] }),
  z.object({
    id: z.guid().optional(),
    /** The chat settings when last seen, so that a change made while Bori was off reaches the current conversation. */
    settings: optionsSchema.optional(),
    conversations: z.array(recordSchema).default([]),
  }),
)

export type ConversationSettings = z.output<typeof optionsSchema>
export type ConversationRecord = z.output<typeof recordSchema>
export type StoredChat = z.output<typeof storedChatSchema>

export const createChatFile = (home: string, name = 'chat.json'): JsonStore<typeof storedChatSchema> =>
  new JsonStore(join(home, name), FORMAT_VERSION, storedChatSchema)

/** Extracts the conversation id from a `chat.json` that does not parse. */
function recoverConversationId(path: string): string | undefined {
  try {
    return z.guid().parse(/"id"\s*:\s*"([\da-f-]{36})/.exec(readFileSync(path, 'latin1'))?.[1])
  } catch {
    return undefined
  }
}

/** Stores the recent conversations. Uses `chat.recovered.json` as a fallback while `chat.json` does not parse. */
export class ChatStore {
  /** Callers modify it in place, and then call `save` or `scheduleSave`. */
  readonly value: StoredChat = { conversations: [] }
  /** The error message if `chat.json` could not be read. */
  readonly errorMessage?: string
  readonly #file: JsonStore<typeof storedChatSchema>
  #isSaved = true
  #saveTimer?: NodeJS.Timeout
  readonly #log: Log

  constructor(home: string, log: Log) {
    this.#log = log
    const primary = createChatFile(home)
    const fallback = createChatFile(home, 'chat.recovered.json')
    this.#file = primary
    try {
      if (!existsSync(primary.path) && existsSync(fallback.path)) renameSync(fallback.path, primary.path)
      this.value = primary.read()
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
      this.#file = fallback
      try {
        this.value = { id: recoverConversationId(primary.path), ...fallback.read() }
      } catch (fallbackError) {
        log('failed to read chat.recovered.json', { error: fallbackError })
      }
    }
  }

  save(): void {
    clearTimeout(this.#saveTimer)
    this.#saveTimer = undefined
    try {
      // `id` is written first, for `recoverConversationId`.
      this.#file.write({ id: this.value.id, ...this.value })
      this.#isSaved = true
    } catch (error) {
      this.#isSaved = false
      this.#log('failed to save the conversation list', { error })
    }
  }

  /** Saves after `SAVE_DELAY_MS`, so that the write does not delay a message or its reply. */
  scheduleSave(): void {
    this.#isSaved = false
    this.#saveTimer ??= setTimeout(() => this.save(), SAVE_DELAY_MS).unref()
  }

  /** Performs a scheduled write, or retries one that failed. */
  flush(): void {
    if (!this.#isSaved) this.save()
  }
}
