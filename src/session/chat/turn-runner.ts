import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { z } from 'zod'
import type { ChatActivity, ChatChange, NoticeItem, RetryStatus } from '../../protocol/chat.ts'
import type { ChatItemStore } from './chat-item-store.ts'
import type { ClaudeProcess, ProcessExit } from './claude-process.ts'
import { createExitFailure, createLaunchFailure, failureMessages, type TurnFailure } from './failures.ts'
import { ReplyReader } from './reply-reader.ts'
import type { SessionProcess } from './session-process.ts'
import type { StreamMessage, StreamMessageByKind, UserMessageContent } from './stream.ts'
import type { ConversationTurn, TurnResult } from './turn.ts'

/** The statuses with which the API, and gateways to other models, reject a message for its content. */
const CONTENT_REJECTION_STATUSES = [400, 404, 413, 415, 422]
/** After Stop, the process is killed unless it acknowledges and then ends the turn within these times. */
const INTERRUPT_TIMEOUT_MS = { acknowledge: 5000, endTurn: 15_000 }

export const rewoundSchema = z.object({ rewound: z.literal(true) })
const rewindResponseSchema = z.union([rewoundSchema, z.object({ reason: z.literal('target_not_found') })])

/** Runs one turn at a time on a session's process, and records its output and outcome as chat items. */
export class TurnRunner {
  /** Retained for a retry, since a temporary attachment file may be deleted by then. */
  lastFailedTurn?: ConversationTurn
  #turn?: ConversationTurn
  readonly #reader = new ReplyReader()
  readonly #session: SessionProcess
  readonly #items: ChatItemStore
  readonly #onTurnEnd: (result: TurnResult) => void

  /** `onTurnEnd` is also called for a turn that a finished background task has started. */
  constructor(session: SessionProcess, items: ChatItemStore, onTurnEnd: (result: TurnResult) => void) {
    this.#session = session
    this.#items = items
    this.#onTurnEnd = onTurnEnd
  }

  get turn(): ConversationTurn | undefined {
    return this.#turn
  }

  /** The id of the user item whose turn is producing output. */
  get turnId(): string | undefined {
    return this.#turn?.phase === 'queued' ? undefined : this.#turn?.item.id
  }

  get activity(): ChatActivity {
    return this.#reader.activity === 'idle' && this.#turn ? 'thinking' : this.#reader.activity
  }

  get retry(): RetryStatus | undefined {
    return this.#reader.retry
  }

  /** Makes `turn` current and writes its message. Call it again to deliver the same turn to a new process. */
  async deliverTurn(turn: ConversationTurn): Promise<void> {
    this.#turn = turn
    turn.phase = 'starting'
    try {
      const process = await this.#session.acquireProcess()
      if (!process) return
      await this.#session.configuration.synchronize()
      if (turn.rewindUuid && this.#turn === turn) await rewindFailedAttempt(process, turn)
      if (this.#turn !== turn || process !== this.#session.warmProcess.process) return
      turn.phase = 'written'
      turn.sharesProcess = process.hasBackgroundTasks
      process.send(turn.uuid, selectContent(turn))
    } catch (error) {
      if (this.#turn === turn) this.#endTurn({ failure: createLaunchFailure(error) })
    }
  }

  stopTurn(): void {
    const { process } = this.#session.warmProcess
    if (this.#turn?.phase === 'starting') this.#endTurn({ isStopped: true })
    else if (process && this.activity !== 'idle') void this.#interruptTurn(process, this.#turn)
  }

  /** Ends the turn without waiting for the process, which the caller stops. */
  abandonTurn(): void {
    this.#applyOutput(this.#reader.finalizeOpenItems())
    this.#endTurn({ isStopped: true })
  }

  handleMessage(message: StreamMessage): void {
    const turn = this.#turn
    if (message.kind === 'command_lifecycle' && turn?.uuid === message.command_uuid) {
      if (message.state === 'queued') turn.phase = 'queued'
      else if (message.state === 'started') turn.phase = 'running'
      else if (message.state === 'cancelled' && turn.phase === 'queued') this.#endTurn({ isStopped: true })
    }
    this.#applyOutput(this.#reader.read(message))
    if (message.kind === 'result') this.#handleResult(message)
  }

  handleExit(exit: ProcessExit, wasReady: boolean): void {
    const wasReplying = this.#reader.activity !== 'idle'
    this.#applyOutput(this.#reader.finalizeOpenItems())
    if (this.#turn?.isInterrupted) {
      this.addNotice({ text: failureMessages.interruptTimeout() }, this.turnId)
      this.#endTurn({ isStopped: true })
    } else if (this.#turn) this.#endTurn({ failure: createExitFailure(exit, wasReady) })
    else if (wasReplying) this.addNotice({ ...createExitFailure(exit, wasReady), failure: true })
  }

  addNotice(notice: Omit<NoticeItem, 'kind' | 'id'>, turnId?: string): void {
    this.#items.apply([{ type: 'put', item: { kind: 'notice', id: randomUUID(), ...notice } }], turnId)
  }

  /** Records a `turn` that was not delivered to Claude, so that "Try again" remains available. */
  recordUndelivered({ item, retryContent }: ConversationTurn, failure?: TurnFailure): void {
    // An earlier attempt is still in Claude's context if there is `retryContent`.
    this.#items.apply([{ type: 'put', item: { ...item, state: retryContent ? 'sent' : 'unsent' } }], item.id)
    const notice = failure ?? (retryContent && { text: failureMessages.stopped() })
    if (notice) this.addNotice({ ...notice, failure: true, retry: item.id })
  }

  async #interruptTurn(process: ClaudeProcess, turn: ConversationTurn | undefined): Promise<void> {
    if (turn) turn.isInterrupted = true
    const { error } = await process.request(
      { subtype: 'interrupt', cancel_queued: true },
      INTERRUPT_TIMEOUT_MS.acknowledge,
    )
    if (!error) await sleep(INTERRUPT_TIMEOUT_MS.endTurn, undefined, { ref: false })
    if (error || (turn && this.#turn === turn)) process.terminate('unresponsive')
  }

  #handleResult(result: StreamMessageByKind<'result'>): void {
    const { failure, isStopped, isUndelivered } = this.#reader.outcome
    if (failure?.cure === 'signIn') this.#session.warmProcess.markStale()
    const turn = this.#turn
    if (turn?.phase !== 'running' && turn?.phase !== 'written') {
      // A finished background task has started this turn.
      if (failure) this.addNotice({ ...failure, failure: true })
      this.#onTurnEnd({ reply: result.result ?? '', failure, isStopped })
      return
    }
    turn.phase = 'running'
    const { fallback } = turn.message
    const isContentRejected = !turn.hasOutput && CONTENT_REJECTION_STATUSES.includes(result.api_error_status ?? 0)
    if (fallback && !turn.usesFallback && isContentRejected) {
      // A rejected image would stay in the context and fail every later turn.
      Object.assign(turn, { usesFallback: true, rewindUuid: turn.uuid, uuid: randomUUID() })
      void this.deliverTurn(turn)
      return
    }
    if (fallback && turn.usesFallback && !result.is_error) this.addNotice({ text: fallback.notice }, this.turnId)
    this.#endTurn({ failure, isStopped }, isUndelivered)
  }

  #applyOutput(changes: ChatChange[]): void {
    this.#items.apply(changes, this.turnId)
    const turn = this.#turn
    if (!turn || !this.turnId) return
    for (const change of changes) {
      if (change.type !== 'put' || change.item.kind === 'notice') continue
      turn.hasOutput = true
      if (change.item.kind === 'reply') turn.reply = change.item.text
    }
  }

  #endTurn({ failure, isStopped = false }: Partial<TurnResult>, isUndelivered = false): void {
    const turn = this.#turn
    if (!turn) return
    this.#turn = undefined
    const { item } = turn
    const isDelivered = !isUndelivered && turn.phase === 'running'
    if (isDelivered && turn.uuid !== item.id)
      this.#items.apply([{ type: 'put', item: { ...item, state: 'sent', uuid: turn.uuid } }])
    this.lastFailedTurn = !isDelivered || failure ? turn : undefined
    if (!isDelivered) this.recordUndelivered(turn, failure)
    else if (failure) this.addNotice({ ...failure, failure: true, retry: item.id })
    else if (isStopped) this.addNotice({ text: failureMessages.stopped() })
    const result = { reply: turn.reply, isStopped, failure }
    turn.resolve(result)
    this.#onTurnEnd(result)
  }
}

/** `claude` rejects the rewind if another message has followed the target. */
async function rewindFailedAttempt(process: ClaudeProcess, turn: ConversationTurn): Promise<void> {
  const response = await process.tryRequest({ subtype: 'rewind_conversation', target_message_uuid: turn.rewindUuid })
  if (rewindResponseSchema.safeParse(response).success) turn.retryContent = undefined
  turn.rewindUuid = undefined
}

function selectContent({ message, retryContent, usesFallback }: ConversationTurn): UserMessageContent {
  if (usesFallback && message.fallback) return message.fallback.content
  return retryContent ?? message.content ?? message.text
}
