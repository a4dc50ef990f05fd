import { randomUUID } from 'node:crypto'
import { toDisposable } from '../../common/disposable.ts'
import { Emitter } from '../../common/emitter.ts'
import { UserError } from '../../common/errors.ts'
import type { Log } from '../../platform/log.ts'
import type {
  BackgroundTask,
  ChatActivity,
  ChatCatalog,
  ChatChange,
  RetryStatus,
  UserItem,
} from '../../protocol/chat.ts'
import type { FormRequest, FormResult, PermissionAnswer, PermissionRequest } from '../../protocol/permissions.ts'
import type { QuotaUsage } from '../../protocol/usage.ts'
import type { ChatItemStore } from './chat-item-store.ts'
import type { RequestHandlers } from './control-requests.ts'
import { failureMessages, type TurnFailure } from './failures.ts'
import type { SessionStart } from './launch.ts'
import { planReplacement } from './message-edit.ts'
import { parseRateLimitEvent } from './rate-limits.ts'
import { planRetry, type RetryPlan } from './retry.ts'
import type { SessionConfiguration } from './session-configuration.ts'
import { SessionProcess, type SessionProcessOptions } from './session-process.ts'
import type { StreamMessage } from './stream.ts'
import type { ConversationTurn, OutgoingMessage, PromptPresenter, TurnResult } from './turn.ts'
import { rewoundSchema, TurnRunner } from './turn-runner.ts'
import type { WarmProcess } from './warm-process.ts'

export interface ConversationOptions
  extends Pick<RequestHandlers, 'handleMcpMessage' | 'checkToolUse'>,
    Pick<SessionProcessOptions, 'id' | 'forkOf' | 'getLaunch' | 'getDefaults' | 'getIdleTtlMs'> {
  items: ChatItemStore
  log: Log
  getDirectory(): string
  requestPermission(
    request: PermissionRequest,
    signal: AbortSignal,
    presenter?: PromptPresenter,
  ): Promise<PermissionAnswer>
  requestForm(request: FormRequest, signal: AbortSignal, presenter?: PromptPresenter): Promise<FormResult>
}

type MessageContent = Pick<OutgoingMessage, 'content' | 'fallback'>

/** One conversation: a queue of turns, run one at a time on a process that may be replaced between them. */
export class Conversation implements AsyncDisposable {
  /** Also Claude Code's session id. */
  readonly id: string
  readonly stateChanged = new Emitter()
  readonly catalogChanged = new Emitter<ChatCatalog>()
  readonly turnEnded = new Emitter<TurnResult>()
  readonly quotaMeasured = new Emitter<QuotaUsage[]>()
  readonly items: ChatItemStore
  readonly warmProcess: WarmProcess
  readonly configuration: SessionConfiguration
  readonly #sessionProcess: SessionProcess
  readonly #log: Log
  readonly #runner: TurnRunner
  readonly #queue: ConversationTurn[] = []
  #isSuspended = false
  #isDisposed = false
  #isRewinding = false
  #pinCount = 0
  readonly #getDirectory: () => string

  constructor(options: ConversationOptions) {
    this.id = options.id
    this.items = options.items
    this.#log = options.log
    this.#getDirectory = options.getDirectory
    this.#sessionProcess = new SessionProcess({
      ...options,
      hasTranscript: !options.forkOf && this.items.isStored,
      handlers: {
        handleMcpMessage: options.handleMcpMessage,
        checkToolUse: options.checkToolUse,
        onMessage: (message) => this.#handleMessage(message),
        requestPermission: (request, signal) =>
          options.requestPermission(request, signal, this.#getPresenter(request.fromSubagent)),
        requestForm: (request, signal) => options.requestForm(request, signal, this.#getPresenter()),
      },
      isTurnActive: () => this.#runner.turn !== undefined || this.#isRewinding,
      onCatalog: (catalog) => this.catalogChanged.emit(catalog),
      onError: (message) => this.#runner.addNotice({ text: message, failure: true }, this.turnId),
      onCorrection: (reason) => {
        const hasLostContext = reason === 'transcriptMissing' && this.items.list().some(({ kind }) => kind === 'reply')
        if (hasLostContext) this.#runner.addNotice({ text: failureMessages.transcriptMissing() }, this.turnId)
        if (this.#runner.turn) void this.#runner.deliverTurn(this.#runner.turn)
        else this.warmUp()
      },
      onUnexpectedExit: (exit, wasReady) => {
        this.#log('claude exited', { code: exit.code, reason: exit.reason })
        this.#runner.handleExit(exit, wasReady)
      },
      onChange: () => this.#handleStateChange(),
    })
    this.#runner = new TurnRunner(this.#sessionProcess, this.items, (result) => {
      this.turnEnded.emit(result)
      this.#handleStateChange()
    })
    this.warmProcess = this.#sessionProcess.warmProcess
    this.configuration = this.#sessionProcess.configuration
  }

  /** The `SessionStart` with which a new `claude` process would open this conversation. */
  get sessionStart(): SessionStart {
    return this.#sessionProcess.sessionStart
  }

  /** The directory in which the next process starts. */
  get requestedDirectory(): string {
    return this.#getDirectory()
  }

  get activity(): ChatActivity {
    return this.#runner.activity
  }

  get retry(): RetryStatus | undefined {
    return this.#runner.retry
  }

  get isSuspended(): boolean {
    return this.#isSuspended
  }

  /** The id of the user item whose turn is producing output. */
  get turnId(): string | undefined {
    return this.#runner.turnId
  }

  /** Whether a reply, a queued message or a background task is in progress. */
  get isBusy(): boolean {
    return this.activity !== 'idle' || this.#queue.length > 0 || this.backgroundTasks.length > 0 || this.#pinCount > 0
  }

  /** Keeps `isBusy` true until disposed, while a message is being prepared. */
  pin(): Disposable {
    this.#pinCount++
    return toDisposable(() => {
      this.#pinCount--
      if (!this.#runner.turn) this.stateChanged.emit()
    })
  }

  get backgroundTasks(): BackgroundTask[] {
    return this.warmProcess.process?.backgroundTasks ?? []
  }

  /** Starts the process ahead of a message. A launch error is reported when a message is sent. */
  warmUp(): void {
    if (!this.#isSuspended && !this.#runner.turn) this.warmProcess.acquire().catch(() => {})
  }

  /** Applies changed settings: to the running process where possible, otherwise by a restart. */
  applySettings(): void {
    void this.configuration.synchronize()
    this.warmProcess.reconcile()
  }

  get isResettingDirectory(): boolean {
    return this.#sessionProcess.shouldLeaveWorktree
  }

  resetDirectory(): void {
    this.#sessionProcess.resetDirectory()
  }

  send(message: OutgoingMessage): Promise<TurnResult> {
    const { id = randomUUID(), text, attachments } = message
    return this.#enqueue(message, { kind: 'user', id, text, at: Date.now(), state: 'queued', attachments })
  }

  /** Retries the user item `id`. If `loadAttachments` rejects, rejects without changing any item. */
  async resend(id: string, loadAttachments: (item: UserItem) => Promise<MessageContent>): Promise<void> {
    const createPlan = (): RetryPlan | undefined =>
      [this.#runner.turn, ...this.#queue].some((turn) => turn?.item.id === id)
        ? undefined
        : planRetry(this.items.list(), id)
    let plan = createPlan()
    let source: MessageContent = this.#runner.lastFailedTurn?.item.id === id ? this.#runner.lastFailedTurn.message : {}
    if (plan?.needsAttachments && plan.item.attachments?.length && !source.content) {
      source = await loadAttachments(plan.item)
      plan = createPlan()
    }
    if (!plan) return
    this.items.apply(plan.removedIds.map((removedId) => ({ type: 'remove', id: removedId })))
    const message = { text: plan.item.text, content: source.content, fallback: source.fallback }
    void this.#enqueue(message, { ...plan.item, state: 'queued' }, { ...plan.turn, uuid: randomUUID() })
  }

  /**
   * Removes the user item `id` and all later items, from Claude's context too, and sends `createMessage(item)`. Rejects
   * without changing any item if a turn is in progress or `claude` cannot rewind.
   */
  async replaceMessage(id: string, createMessage: (item: UserItem) => Promise<OutgoingMessage>): Promise<void> {
    if (this.activity !== 'idle' || this.#queue.length > 0 || this.#isSuspended || this.#isRewinding)
      throw new UserError(failureMessages.editWhileBusy(), 'busy')
    const plan = planReplacement(this.items.list(), id)
    if (!plan) return
    this.#isRewinding = true
    try {
      const message = await createMessage(plan.item)
      if (plan.rewind) {
        const process = await this.#sessionProcess.acquireProcess()
        const response = await process?.tryRequest({ subtype: 'rewind_conversation', ...plan.rewind })
        if (!rewoundSchema.safeParse(response).success) throw new UserError(failureMessages.cannotRewind())
      }
      this.items.apply(plan.removedIds.map((removedId) => ({ type: 'remove', id: removedId })))
      // Messages that arrived during the rewind follow the replacement.
      const laterTurns = this.#queue.splice(0)
      this.#isRewinding = false
      void this.send(message)
      this.#queue.push(...laterTurns)
    } finally {
      this.#isRewinding = false
      this.#handleStateChange()
    }
  }

  /** Cancels the queued message `id` and returns its text. One with attachments stays in the chat as unsent. */
  withdraw(id: string): string | undefined {
    const turn = this.#queue.find(({ item }) => item.id === id)
    if (!turn) throw new UserError(failureMessages.alreadySent())
    this.#cancelTurn(turn)
    this.stateChanged.emit()
    if (turn.item.attachments?.length || turn.retryContent) return undefined
    this.items.apply([{ type: 'remove', id }])
    return turn.item.text
  }

  stop(): void {
    this.#runner.stopTurn()
  }

  async stopBackgroundTask(taskId: string): Promise<void> {
    const { error } = (await this.warmProcess.process?.request({ subtype: 'stop_task', task_id: taskId })) ?? {}
    if (error && this.backgroundTasks.some(({ id }) => id === taskId)) {
      throw new UserError(failureMessages.taskNotStopped({ detail: error }))
    }
  }

  /** Stops the reply and the background tasks, and applies a pending restart immediately. */
  async restart(): Promise<void> {
    if (!this.#isSuspended) (await this.#suspend())()
  }

  /**
   * Stops the process so that another `claude` can open the session. Messages are queued until the lease is disposed.
   */
  async acquireLease(): Promise<Disposable> {
    const resume = await this.#suspend()
    return toDisposable(() => {
      this.#sessionProcess.hasTranscript = true
      resume()
    })
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true
    this.#isSuspended = true
    for (const turn of [...this.#queue]) this.#cancelTurn(turn)
    await this.#suspend()
  }

  async #suspend(): Promise<() => void> {
    this.#isSuspended = true
    this.#runner.abandonTurn()
    await this.warmProcess.release()
    this.stateChanged.emit()
    return () => {
      if (this.#isDisposed) return
      this.#isSuspended = false
      this.#handleStateChange()
      this.warmUp()
    }
  }

  #getPresenter(isFromSubagent = false): PromptPresenter | undefined {
    if (!this.turnId || (isFromSubagent && this.#runner.turn?.sharesProcess)) return undefined
    return this.#runner.turn?.message.presenter
  }

  #enqueue(message: OutgoingMessage, item: UserItem, fields: Partial<ConversationTurn> = {}): Promise<TurnResult> {
    const { promise, resolve } = Promise.withResolvers<TurnResult>()
    const turn: ConversationTurn = { message, item, uuid: item.id, phase: 'starting', reply: '', resolve, ...fields }
    this.#queue.push(turn)
    message.signal?.addEventListener('abort', () => this.#cancelTurn(turn), { once: true })
    this.#startNextTurn()
    if (this.#queue.includes(turn) && !turn.keepsPosition) this.items.apply([{ type: 'put', item }], item.id)
    return promise
  }

  #cancelTurn(turn: ConversationTurn, failure?: TurnFailure): void {
    if (turn === this.#runner.turn) this.stop()
    if (!this.#queue.includes(turn)) return
    this.#queue.splice(this.#queue.indexOf(turn), 1)
    this.#runner.recordUndelivered(turn, failure)
    turn.resolve({ reply: '', isStopped: !failure, failure })
  }

  #handleStateChange(): void {
    this.stateChanged.emit()
    // Deferred, so that the warm process has finished the transition that it is reporting.
    if (this.#queue.length > 0 && !this.#runner.turn) queueMicrotask(() => this.#startNextTurn())
  }

  #startNextTurn(): void {
    if (this.#runner.turn || this.#isSuspended || this.#isRewinding || this.#queue.length === 0) return
    if (this.warmProcess.shouldDelayMessage()) {
      const tasks = this.backgroundTasks.map(({ description }) => description).join(', ')
      for (const turn of tasks ? this.#queue.filter(({ message }) => message.presenter) : []) {
        this.#cancelTurn(turn, { text: failureMessages.restartPending({ tasks }) })
      }
      return
    }
    const turn = this.#queue.shift() as ConversationTurn
    void this.#runner.deliverTurn(turn)
    // The message is sent before the items are updated. A queued item moves below the preceding reply.
    const { id } = turn.item
    const changes: ChatChange[] = [
      { type: 'remove', id },
      { type: 'put', item: { ...turn.item, state: 'sent' } },
    ]
    queueMicrotask(() => {
      if (this.#runner.turn === turn && !turn.keepsPosition) this.items.apply(changes, id)
      this.stateChanged.emit()
    })
  }

  #handleMessage(message: StreamMessage): void {
    if (message.kind === 'rate_limit_event') this.quotaMeasured.emit(parseRateLimitEvent(message, Date.now()))
    if (message.kind === 'unknown') this.#log('unknown message from claude', { name: message.name })
    this.#runner.handleMessage(message)
    this.#handleStateChange()
  }
}
