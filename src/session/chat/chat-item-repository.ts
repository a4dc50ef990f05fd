import type { Log } from '../../platform/log.ts'
import type { ChatItem } from '../../protocol/chat.ts'
import { ChatItemStore } from './chat-item-store.ts'
import { ConversationLog } from './conversation-log.ts'

/**
 * Opens each conversation's `ChatItemStore`, and retains a released store until all its changes are written to disk.
 */
export class ChatItemRepository {
  readonly #unsavedStores = new Map<string, ChatItemStore>()
  readonly #home: string
  readonly #log: Log

  constructor(home: string, log: Log) {
    this.#home = home
    this.#log = log
  }

  open(id: string): ChatItemStore {
    const items = this.#unsavedStores.get(id) ?? new ChatItemStore(new ConversationLog(this.#home, id), this.#log)
    this.#unsavedStores.delete(id)
    return items
  }

  release(id: string, items: ChatItemStore): void {
    this.#unsavedStores.set(id, items)
    this.flushUnsaved()
  }

  /**
   * Stores `initialItems` if the closed conversation `id` has no items. Throws if its log has a newer format version.
   */
  fillIfEmpty(id: string, initialItems: ChatItem[]): void {
    const items = this.open(id)
    try {
      if (items.list().length === 0) items.apply(initialItems.map((item) => ({ type: 'put', item })))
    } finally {
      this.release(id, items)
    }
  }

  /** Returns the attachment paths of the messages in conversation `id` that are unsent, queued or can be retried. */
  listPendingAttachmentPaths(id: string): string[] {
    const items = (
      this.#unsavedStores.get(id) ?? new ChatItemStore(new ConversationLog(this.#home, id), this.#log)
    ).list()
    const retryIds = new Set(items.map((item) => item.kind === 'notice' && item.retry))
    return items.flatMap((item) =>
      item.kind === 'user' && (item.state !== 'sent' || retryIds.has(item.id))
        ? (item.attachments ?? []).flatMap(({ path }) => path ?? [])
        : [],
    )
  }

  flushUnsaved(): void {
    for (const [id, items] of this.#unsavedStores) {
      items.flush()
      if (!items.hasUnsavedChanges) this.#unsavedStores.delete(id)
    }
  }

  delete(id: string): void {
    this.#unsavedStores.delete(id)
    new ConversationLog(this.#home, id).delete()
  }
}
