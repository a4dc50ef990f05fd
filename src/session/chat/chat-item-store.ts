import { existsSync } from 'node:fs'
import { applyChatChange } from '../../common/chat-items.ts'
import { Emitter } from '../../common/emitter.ts'
import type { Log } from '../../platform/log.ts'
import type { ChatChange, ChatEvent, ChatItem } from '../../protocol/chat.ts'
import type { ConversationLog } from './conversation-log.ts'

/** Streamed text is written in batches, at most this long after it arrives. */
const APPEND_FLUSH_MS = 200

const isOpen = (item: ChatItem): boolean =>
  item.kind === 'reply' ? item.streaming === true : 'state' in item && ['queued', 'running'].includes(item.state)

/** Finalises an item that was still open when an earlier host exited. */
function finalizeItem(item: ChatItem): ChatItem {
  if (item.kind === 'reply' && item.streaming) return { ...item, streaming: undefined, interrupted: true }
  if (item.kind === 'tool' && item.state === 'running') return { ...item, state: 'failed' }
  return item.kind === 'user' && item.state === 'queued' ? { ...item, state: 'unsent' } : item
}

/** A conversation's items. Only open items stay in memory; the rest are read from the log on demand. */
export class ChatItemStore {
  readonly changed = new Emitter<ChatEvent>()
  /** True if the last write failed. Its changes stay buffered for the next `flush`. */
  hasUnsavedChanges = false
  readonly #openItems = new Map<string, ChatItem>()
  #unwrittenChanges: ChatChange[] = []
  #flushTimer?: NodeJS.Timeout
  readonly #file: ConversationLog
  readonly #log: Log

  constructor(file: ConversationLog, log: Log) {
    this.#file = file
    this.#log = log
  }

  get isStored(): boolean {
    return this.hasUnsavedChanges || existsSync(this.#file.path)
  }

  list(): ChatItem[] {
    const items = this.#file.read()
    for (const change of this.#unwrittenChanges) applyChatChange(items, change)
    return [...items.values()].map((item) => this.#openItems.get(item.id) ?? finalizeItem(item))
  }

  apply(changes: ChatChange[], turnId?: string): void {
    if (changes.length === 0) return
    for (const change of changes) {
      applyChatChange(this.#openItems, change)
      if (change.type === 'put' && !isOpen(change.item)) this.#openItems.delete(change.item.id)
      this.#bufferChange(change)
      this.changed.emit({ ...change, turnId })
    }
    if (changes.some(({ type }) => type !== 'append')) this.flush()
    else if (!this.hasUnsavedChanges) this.#flushTimer ??= setTimeout(() => this.flush(), APPEND_FLUSH_MS).unref()
  }

  /** Writes the buffered changes. */
  flush(): void {
    clearTimeout(this.#flushTimer)
    this.#flushTimer = undefined
    if (this.#unwrittenChanges.length === 0) return
    try {
      this.#file.append(this.#unwrittenChanges)
      this.#unwrittenChanges = []
      this.hasUnsavedChanges = false
    } catch (error) {
      this.hasUnsavedChanges = true
      this.#log('failed to save the conversation', { error })
    }
  }

  #bufferChange(change: ChatChange): void {
    const last = this.#unwrittenChanges.at(-1)
    if (change.type === 'append' && last?.type === 'append' && last.id === change.id) last.text += change.text
    else this.#unwrittenChanges.push({ ...change })
  }
}
