import { Emitter } from '../../../common/emitter.ts'
import { toSingleLine } from '../../../common/single-line.ts'
import { MAX_TITLE_LENGTH, type UserItem } from '../../../protocol/chat.ts'
import type { ChatStore, ConversationRecord, ConversationSettings } from './chat-store.ts'

/** Older conversations leave the list and remain in the history, unless they have a draft or are unread. */
const MAX_RECENT_COUNT = 200
const SETTING_KEYS = ['folder', 'model', 'permissionMode'] as const

export type CompleteRecord = ConversationRecord & { options: ConversationSettings }

export const createTitle = ({ text, attachments }: Pick<UserItem, 'text' | 'attachments'>): string =>
  toSingleLine(text, MAX_TITLE_LENGTH) || toSingleLine(attachments?.[0]?.name ?? '', MAX_TITLE_LENGTH)

/** The records of the recent conversations: each one's title, draft, directory, model and permission mode. */
export class ConversationList {
  readonly changed = new Emitter()
  readonly #store: ChatStore
  readonly #getSettings: () => ConversationSettings

  constructor(store: ChatStore, getSettings: () => ConversationSettings) {
    this.#store = store
    this.#getSettings = () => {
      const { folder, model, permissionMode } = getSettings()
      return { folder, model, permissionMode }
    }
  }

  /** The records, most recently used first. */
  get records(): ConversationRecord[] {
    return this.#store.value.conversations.toSorted((a, b) => b.updatedAtMs - a.updatedAtMs)
  }

  find(id: string): ConversationRecord | undefined {
    return this.#store.value.conversations.find((record) => record.id === id)
  }

  /** Returns the record of `id`. A new one takes its options from the settings. */
  getOrCreate(id: string): CompleteRecord {
    let record = this.find(id)
    if (!record) {
      record = { id, title: '', draft: '', updatedAtMs: Date.now() }
      this.#store.value.conversations.push(record)
    }
    return Object.assign(record, { options: record.options ?? this.#getSettings() })
  }

  update(id: string, change: Partial<ConversationRecord>): void {
    const record = this.find(id)
    if (!record) return
    Object.assign(record, change)
    this.#store.scheduleSave()
    this.changed.emit()
  }

  /** Restores the record of an empty conversation that was dropped before its draft arrived. */
  setDraft(id: string, draft: string): void {
    if (draft.trim()) this.getOrCreate(id)
    if (draft !== this.find(id)?.draft) this.update(id, { draft })
  }

  updateOptions(id: string, change: Partial<ConversationSettings>): void {
    const options = this.find(id)?.options
    if (options && SETTING_KEYS.some((key) => key in change && change[key] !== options[key]))
      this.update(id, { options: { ...options, ...change } })
  }

  /** Returns the settings that have changed since the previous call, also across a restart. */
  takeChangedSettings(): Partial<ConversationSettings> {
    const current = this.#getSettings()
    const previous = this.#store.value.settings ?? current
    this.#store.value.settings = current
    const changedKeys = SETTING_KEYS.filter((key) => current[key] !== previous[key])
    if (changedKeys.length > 0) this.#store.scheduleSave()
    return Object.fromEntries(changedKeys.map((key) => [key, current[key]]))
  }

  /** Marks `id` as current and read. Drops the empty and the oldest records, except those for which `isInUse` holds. */
  setCurrent(id: string, isInUse: (id: string) => boolean): void {
    this.getOrCreate(id).unread = undefined
    this.#store.value.id = id
    this.#store.value.conversations = this.records.filter(
      (record, index) =>
        record.id === id ||
        record.draft.trim() ||
        record.unread ||
        (record.title && index < MAX_RECENT_COUNT) ||
        isInUse(record.id),
    )
    this.#store.save()
    this.changed.emit()
  }

  remove(id: string): void {
    if (!this.find(id)) return
    this.#store.value.conversations = this.#store.value.conversations.filter((record) => record.id !== id)
    this.#store.save()
    this.changed.emit()
  }
}
