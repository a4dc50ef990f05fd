import { join } from 'node:path'
import { z } from 'zod'
import type { Log } from '../../../platform/log.ts'
import { JsonStore } from '../../../platform/store.ts'
import { formatSessionKey, getSessionKey, type SessionKey } from '../../../protocol/session-status.ts'

const FORMAT_VERSION = 1
const WRITE_DELAY_MS = 300

const draftSchema = z.object({ host: z.string().nullable(), agent: z.string(), id: z.string(), text: z.string() })
const storeSchema = z.object({ drafts: z.array(draftSchema).default([]) })

/** The unsent reply of each session. A change is written within `WRITE_DELAY_MS`, or on disposal. */
export class ReplyDraftStore implements Disposable {
  readonly #store: JsonStore<typeof storeSchema>
  readonly #log: Log
  #drafts: Map<string, z.output<typeof draftSchema>> | undefined
  #writeTimer: NodeJS.Timeout | undefined
  #isDirty = false

  constructor(home: string, log: Log) {
    this.#store = new JsonStore(join(home, 'reply-drafts.json'), FORMAT_VERSION, storeSchema)
    this.#log = log
  }

  /** Throws a UserError if the file does not parse. */
  getText(key: SessionKey): string {
    return this.#loadDrafts().get(formatSessionKey(key))?.text ?? ''
  }

  /** An empty `text` deletes the draft. Throws if the file does not parse, or if a failed write fails again. */
  setText(key: SessionKey, text: string): void {
    if (text === this.getText(key)) return
    if (text) this.#loadDrafts().set(formatSessionKey(key), { ...getSessionKey(key), text })
    else this.#loadDrafts().delete(formatSessionKey(key))
    const hasWriteFailed = this.#isDirty && !this.#writeTimer
    this.#isDirty = true
    if (hasWriteFailed) this.#writeDrafts()
    else this.#writeTimer ??= setTimeout(() => this.#flushDrafts(), WRITE_DELAY_MS)
  }

  /** Deletes the draft of the local session `id`, whose agent may no longer be known. */
  deleteLocalDraft(id: string): void {
    for (const draft of this.#loadDrafts().values()) if (draft.id === id && draft.host === null) this.setText(draft, '')
  }

  [Symbol.dispose](): void {
    this.#flushDrafts()
  }

  #loadDrafts(): Map<string, z.output<typeof draftSchema>> {
    this.#drafts ??= new Map(this.#store.read().drafts.map((draft) => [formatSessionKey(draft), draft]))
    return this.#drafts
  }

  #writeDrafts(): void {
    this.#store.write({ drafts: [...this.#loadDrafts().values()] })
    this.#isDirty = false
  }

  #flushDrafts(): void {
    clearTimeout(this.#writeTimer)
    this.#writeTimer = undefined
    try {
      if (this.#isDirty) this.#writeDrafts()
    } catch (error) {
      this.#log('failed to write reply drafts', { error })
    }
  }
}
