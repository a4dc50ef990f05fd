import { dispose } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import { type ChatCatalog, type ChatEvent, PERMISSION_MODES } from '../../../protocol/chat.ts'
import type { Conversation } from '../../../session/chat/conversation.ts'
import type { TurnResult } from '../../../session/chat/turn.ts'
import type { Assistant } from '../../core/assistant/assistant.ts'
import { type ConversationList, createTitle } from './conversation-list.ts'
import { selectEvictions } from './eviction.ts'

export const isInUse = (conversation: Conversation): boolean => conversation.isBusy || conversation.isSuspended

/** The open conversations. Each has its own warm process, and its record follows its messages and options. */
export class ConversationPool {
  readonly itemChanged = new Emitter<{ id: string; event: ChatEvent }>()
  readonly stateChanged = new Emitter<string>()
  readonly catalogChanged = new Emitter<{ id: string; catalog: ChatCatalog }>()
  readonly turnEnded = new Emitter<TurnResult & { id: string }>()
  /** In order of selection, the most recent last. */
  readonly #entries = new Map<string, { conversation: Conversation; subscriptions: DisposableStack }>()
  readonly #pendingCloses = new Map<string, Promise<void>>()
  readonly #assistant: Assistant
  readonly #list: ConversationList

  constructor(assistant: Assistant, list: ConversationList) {
    this.#assistant = assistant
    this.#list = list
  }

  get(id: string): Conversation | undefined {
    return this.#entries.get(id)?.conversation
  }

  /** Resolves when `id` can be opened: its previous process has exited. */
  async waitUntilClosed(id: string): Promise<void> {
    await this.#pendingCloses.get(id)
  }

  /** Returns conversation `id`, opened if necessary, and marks it as the most recently selected. */
  open(id: string): Conversation {
    const entry = this.#entries.get(id) ?? this.#createEntry(id)
    this.#entries.delete(id)
    this.#entries.set(id, entry)
    return entry.conversation
  }

  close(id: string): Promise<void> {
    const entry = this.#entries.get(id)
    if (!entry) return this.waitUntilClosed(id)
    this.#entries.delete(id)
    dispose(entry.subscriptions)
    const closed = this.#assistant.closeConversation(entry.conversation).finally(() => this.#pendingCloses.delete(id))
    this.#pendingCloses.set(id, closed)
    return closed
  }

  /** Closes idle conversations other than `currentId` until at most `maxWarmCount` are open. */
  async evict(currentId: string, maxWarmCount: number): Promise<void> {
    const states = [...this.#entries].reverse().map(([id, { conversation }]) => ({
      id,
      isCurrent: id === currentId,
      isBusy: isInUse(conversation),
      isWorthKeeping: conversation.warmProcess.status !== 'cold' && Boolean(this.#list.find(id)?.title),
    }))
    await Promise.all(selectEvictions(states, maxWarmCount).map((id) => this.close(id)))
  }

  #createEntry(id: string): { conversation: Conversation; subscriptions: DisposableStack } {
    const list = this.#list
    const record = list.getOrCreate(id)
    const { model, permissionMode } = record.options
    const conversation = this.#assistant.openConversation({
      id,
      forkOf: record.forkOf,
      initialOptions: { model, permissionMode },
      getDirectory: () => this.#assistant.resolveDirectory(record.options.folder),
      getOrigin: () => ({ kind: 'pet', label: this.#entries.size > 1 ? record.title || undefined : undefined }),
    })
    if (!record.title && conversation.items.isStored) record.title = readTitle(conversation)

    const subscriptions = new DisposableStack()
    subscriptions.use(
      conversation.items.changed.on((event) => {
        this.itemChanged.emit({ id, event })
        if (event.type === 'put' && event.item.kind === 'user')
          list.update(id, { title: record.title || createTitle(event.item), updatedAtMs: Date.now() })
      }),
    )
    subscriptions.use(
      conversation.stateChanged.on(() => {
        const { options } = conversation.configuration
        const mode = PERMISSION_MODES.find((candidate) => candidate === options.permissionMode) ?? 'default'
        list.updateOptions(id, { model: options.model, permissionMode: mode })
        this.stateChanged.emit(id)
      }),
    )
    subscriptions.use(conversation.catalogChanged.on((catalog) => this.catalogChanged.emit({ id, catalog })))
    subscriptions.use(
      conversation.turnEnded.on((result) => {
        const forkOf = conversation.sessionStart.mode === 'resume' ? undefined : record.forkOf
        list.update(id, { forkOf, updatedAtMs: Date.now() })
        this.turnEnded.emit({ ...result, id })
      }),
    )
    return { conversation, subscriptions }
  }
}

/** Returns an empty title if the log cannot be read. The error is reported when the chat loads its items. */
function readTitle(conversation: Conversation): string {
  try {
    const firstMessage = conversation.items.list().find((item) => item.kind === 'user')
    return firstMessage ? createTitle(firstMessage) : ''
  } catch {
    return ''
  }
}
