import { applyChatChange } from '../../common/chat-items.ts'
import { Emitter } from '../../common/emitter.ts'
import type { ChatCatalog, ChatItem } from '../../protocol/chat.ts'
import { toastOnError } from '../common/toast.ts'
import { chatClient } from './service.ts'

/** The page's copy of the current conversation. */
class ChatTranscript {
  readonly changed = new Emitter()
  readonly catalogChanged = new Emitter()
  /** Emits when another conversation's items have replaced `items`. */
  readonly loaded = new Emitter()
  /** The conversation that `items` belong to, and its saved draft at the time of loading. */
  conversation?: { id: string; draft: string }
  items = new Map<string, ChatItem>()
  isLoaded = false
  catalog: ChatCatalog = { commands: [], models: [] }
  #requestedId?: string

  constructor() {
    chatClient.on('changed', (change) => {
      applyChatChange(this.items, change)
      this.changed.emit()
    })
    chatClient.on('catalog', (catalog) => this.#setCatalog(catalog))
    chatClient.watch(({ conversationId }) => {
      if (conversationId === this.#requestedId) return
      this.#requestedId = conversationId
      void this.#load(conversationId)
    })
  }

  async #load(requestedId: string): Promise<void> {
    const response = await toastOnError(chatClient.call('load'))
    this.items = new Map(response?.items.map((item) => [item.id, item]))
    this.isLoaded = true
    if (response) this.#setCatalog(response.catalog)
    this.conversation = { id: response?.conversationId ?? requestedId, draft: response?.draft ?? '' }
    this.changed.emit()
    this.loaded.emit()
  }

  #setCatalog(catalog: ChatCatalog): void {
    this.catalog = catalog
    this.catalogChanged.emit()
  }
}

export const chatTranscript = new ChatTranscript()
