import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { Emitter } from '../../../common/emitter.ts'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { ChatCatalog, ChatEvent } from '../../../protocol/chat.ts'
import type { Conversation } from '../../../session/chat/conversation.ts'
import type { OutgoingMessage, TurnResult } from '../../../session/chat/turn.ts'
import type { AttachmentSource, ChatApi, LocalSlashCommand, ResumeOptions } from '../../core/assistant/chat.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { ChatStore } from './chat-store.ts'
import { localizeCommand } from './command-descriptions.ts'
import { ConversationList } from './conversation-list.ts'
import { ConversationPool, isInUse } from './conversation-pool.ts'

const messages = getMessages('chat', 'controller')

type ChatDependencies = Pick<HostCore, 'paths' | 'log' | 'assistant' | 'permissions' | 'settings'>

/** Selects the pet's current conversation, and routes messages and local commands to it. */
export class ChatController implements ChatApi, Feature {
  readonly itemChanged = new Emitter<ChatEvent>()
  readonly stateChanged = new Emitter()
  readonly catalogChanged = new Emitter()
  readonly turnEnded = new Emitter<TurnResult & { id: string; isCurrent: boolean }>()
  readonly switched = new Emitter<{ previous: string; next: string }>()
  readonly closing = new Emitter<string>()
  /** The id of the last message whose reply is shown in the speech bubble whether or not the panel is open. */
  bubbleMessageId?: string
  readonly store: ChatStore
  readonly list: ConversationList
  readonly pool: ConversationPool
  readonly #core: ChatDependencies
  readonly #attachments: AttachmentSource
  readonly #commands = new Map<string, LocalSlashCommand>()
  readonly #catalogs = new WeakMap<Conversation, ChatCatalog>()
  #conversation: Conversation
  /** The current conversation's, or the previous one's until its process has started. */
  #catalog: ChatCatalog = { commands: [], models: [] }

  constructor(core: ChatDependencies, attachments: AttachmentSource) {
    this.#core = core
    this.#attachments = attachments
    this.store = new ChatStore(core.paths.home, core.log)
    this.list = new ConversationList(this.store, () => core.settings.current.chat)
    this.pool = new ConversationPool(core.assistant, this.list)
    const id = this.store.value.id ?? randomUUID()
    this.list.getOrCreate(id)
    this.list.updateOptions(id, this.list.takeChangedSettings())
    if (id !== this.store.value.id) this.list.setCurrent(id, () => false)
    this.#conversation = this.pool.open(id)
    core.settings.changed.on(() => this.#applyChangedSettings())
    this.#forwardPoolEvents()
    // Claude Code's built-in commands of these names would change the session id without updating the conversation.
    for (const name of ['new', 'clear', 'reset']) {
      const runCommand = (): Promise<undefined> => this.startConversation().then(() => undefined)
      this.addCommand({ name, isAlias: name !== 'new', description: messages.startNew, run: runCommand })
    }
  }

  get conversation(): Conversation {
    return this.#conversation
  }

  get catalog(): ChatCatalog {
    const localCommands = [...this.#commands.values()].map(({ run: _, description, ...fields }) => ({
      ...fields,
      description: description(),
    }))
    const claudeCommands = this.#catalog.commands.filter(
      ({ name }) => !this.#commands.has(name) && !name.startsWith('_'),
    )
    return { models: this.#catalog.models, commands: [...localCommands, ...claudeCommands.map(localizeCommand)] }
  }

  start(): void {
    this.#conversation.warmUp()
  }

  isOpen(id: string): boolean {
    return this.pool.get(id) !== undefined
  }

  addCommand(command: LocalSlashCommand): void {
    this.#commands.set(command.name, command)
  }

  /**
   * Enqueues `message`, or runs it if it is a local command. Rejects if it is not accepted. `done` resolves when its
   * turn ends.
   */
  async send(message: OutgoingMessage, attachmentIds: string[] = []): Promise<{ done: Promise<TurnResult> }> {
    if (!message.text.trim() && attachmentIds.length === 0) throw new UserError(messages.emptyMessage(), 'usage')
    const [, name = '', argument = ''] = /^\/(\S+)\s*(.*)$/s.exec(message.text.trim()) ?? []
    const command = this.#commands.get(name)
    if (command) {
      const output = await command.run(argument)
      if (output) this.showNotice(output, message.id)
      return { done: Promise.resolve({ reply: '', isStopped: false }) }
    }
    const conversation = this.#conversation
    using _pin = conversation.pin()
    const attachedContent =
      attachmentIds.length > 0 && (await this.#attachments.collect(message.text, attachmentIds, conversation.id))
    return { done: conversation.send({ ...message, ...attachedContent }) }
  }

  /** Runs "Try again" for the user item `id`. */
  async retry(id: string): Promise<void> {
    using _pin = this.#conversation.pin()
    await this.#conversation.resend(id, (item) => this.#attachments.reload(item.text, item.attachments ?? []))
  }

  /** Replaces the user item `id` and all that follows it with a message of `text`, or of the same text. */
  async replaceMessage(id: string, text?: string): Promise<void> {
    using _pin = this.#conversation.pin()
    await this.#conversation.replaceMessage(id, async ({ text: previousText, attachments = [] }) => {
      const messageText = text ?? previousText
      if (attachments.length > 0)
        return { text: messageText, ...(await this.#attachments.reload(messageText, attachments)) }
      if (!messageText.trim()) throw new UserError(messages.emptyMessage(), 'usage')
      return { text: messageText }
    })
  }

  showReplyInBubble(messageId: string): void {
    this.bubbleMessageId = messageId
  }

  showNotice(text: string, turnId?: string): void {
    this.#conversation.items.apply([{ type: 'put', item: { kind: 'notice', id: randomUUID(), text } }], turnId)
  }

  /** Moves conversation `id` to `folder`. An empty string selects the brain directory. */
  setDirectory(id: string, folder: string): void {
    this.list.updateOptions(id, { folder })
    this.pool.get(id)?.applySettings()
    this.pool.get(id)?.resetDirectory()
    this.stateChanged.emit()
  }

  startConversation(): Promise<void> {
    return this.#select(randomUUID())
  }

  async resumeConversation(id: string, { fork, previousItems = [], directory }: ResumeOptions = {}): Promise<void> {
    z.guid().parse(id)
    const next = fork ? randomUUID() : id
    await this.pool.waitUntilClosed(next)
    if (!this.isOpen(next)) {
      const { assistant } = this.#core
      assistant.records.fillIfEmpty(next, previousItems)
      const record = this.list.getOrCreate(next)
      if (fork) record.forkOf = id
      if (directory) record.options.folder = directory === assistant.brainDirectory ? '' : directory
    }
    await this.#select(next)
  }

  async deleteConversation(id: string): Promise<void> {
    const conversation = this.pool.get(z.guid().parse(id))
    if (conversation?.isBusy) await this.#confirmStop(conversation)
    await this.removeFromList(id)
    this.#core.assistant.records.delete(id)
  }

  /** Closes conversation `id` and discards its draft. Its items are kept. */
  async removeFromList(id: string): Promise<void> {
    if (id === this.#conversation.id) await this.startConversation()
    this.closing.emit(id)
    await this.pool.close(id)
    this.list.remove(id)
    await this.#attachments.discardDraft(id)
  }

  /** Performs the scheduled writes, and retries those that failed, as on a full disk. */
  flush(): void {
    this.store.flush()
    this.#core.assistant.records.flushUnsaved()
  }

  /** If the work finishes first, the confirmation prompt is cancelled and treated as accepted. */
  async #confirmStop(conversation: Conversation): Promise<void> {
    const idleController = new AbortController()
    using _subscription = conversation.stateChanged.on(() => conversation.isBusy || idleController.abort())
    const consent = {
      title: messages.stopTitle(),
      body: [messages.busy(), ...conversation.backgroundTasks.map(({ description }) => description)],
      confirmLabel: messages.stop(),
      cancelLabel: messages.keepRunning(),
    }
    const isConfirmed = await this.#core.permissions.confirm(consent, idleController.signal)
    if (!isConfirmed && !idleController.signal.aborted) throw new UserError(messages.deleteDeclined(), 'declined')
  }

  async #select(id: string): Promise<void> {
    const previous = this.#conversation.id
    if (id === previous) return
    const conversation = this.pool.open(id)
    this.#conversation = conversation
    this.#catalog = this.#catalogs.get(conversation) ?? this.#catalog
    this.list.setCurrent(id, (candidateId) => {
      const candidate = this.pool.get(candidateId)
      return candidate !== undefined && isInUse(candidate)
    })
    this.stateChanged.emit()
    conversation.warmUp()
    this.switched.emit({ previous, next: id })
    await Promise.all([this.#evict(), this.#attachments.switchDraft(this.list.find(previous)?.id, id)])
  }

  #evict(): Promise<void> {
    return this.pool.evict(this.#conversation.id, this.#core.settings.current.chat.warmProcesses)
  }

  /** The settings are the defaults of new conversations. A change also applies to the current one. */
  #applyChangedSettings(): void {
    const { folder, ...options } = this.list.takeChangedSettings()
    void this.#conversation.configuration.synchronize(options)
    if (folder !== undefined) this.setDirectory(this.#conversation.id, folder)
    void this.#evict()
  }

  #forwardPoolEvents(): void {
    const { pool } = this
    const isCurrent = (id: string): boolean => id === this.#conversation.id
    pool.itemChanged.on(({ id, event }) => isCurrent(id) && this.itemChanged.emit(event))
    pool.stateChanged.on((id) => {
      if (isCurrent(id)) this.stateChanged.emit()
      // Deferred, so that the conversation has finished the transition that it is reporting.
      else if (!pool.get(id)?.isBusy) setImmediate(() => this.#evict())
    })
    pool.catalogChanged.on(({ id, catalog }) => {
      this.#catalogs.set(pool.get(id) as Conversation, catalog)
      if (!isCurrent(id)) return
      this.#catalog = catalog
      this.catalogChanged.emit()
    })
    pool.turnEnded.on((result) => {
      if (!isCurrent(result.id) && !result.isStopped)
        this.list.update(result.id, { unread: result.failure ? 'failed' : 'done' })
      this.#core.assistant.records.flushUnsaved()
      this.turnEnded.emit({ ...result, isCurrent: isCurrent(result.id) })
    })
  }
}
