import { randomUUID } from 'node:crypto'
import { z } from 'zod'
import { toDisposable } from '../../../../common/disposable.ts'
import { Emitter } from '../../../../common/emitter.ts'
import { toSingleLine } from '../../../../common/single-line.ts'
import type { DeliveryResult } from '../../../../protocol/session-messages.ts'
import type { QuotaUsage } from '../../../../protocol/usage.ts'

const ACKNOWLEDGEMENT_TIMEOUT_MS = 8000
const MAX_DETAIL_LENGTH = 300
/** Claude Code's reasons for dropping a prompt after Esc. */
const INTERRUPTION_DETAIL = /^the (?:session was stopped|prompt was removed from the queue)/

export const modClientSchema = z.object({ clientId: z.string().max(64) })

const quotaWindowSchema = z.object({
  kind: z.string().regex(/^\w{1,64}$/),
  percentUsed: z.number().nonnegative(),
  resetsAt: z.string().optional(),
})

export const modReportSchema = modClientSchema.extend({
  sessionId: z.string().max(128),
  isInterrupted: z.boolean(),
  /** An age and not a timestamp, since the clock of another machine may differ. */
  quota: z
    .object({ windows: z.array(quotaWindowSchema).max(16), ageMs: z.number() })
    .optional()
    .catch(undefined),
  delivery: z
    .object({
      id: z.string(),
      status: z.enum(['delivered', 'queued', 'dropped', 'otherSession']),
      detail: z.string().optional(),
    })
    .optional(),
})

export type ModReport = z.output<typeof modReportSchema>
export type ModCommand = { type: 'report' } | { type: 'submit'; id: string; sessionId: string; text: string }

interface ModClient {
  sendCommand(command: ModCommand): void
  /** Undefined until the first report. */
  state?: Pick<ModReport, 'sessionId' | 'isInterrupted'>
  /** The listener of each message that has no final result yet, by message id. */
  deliveries: Map<string, (result: DeliveryResult) => void>
}

function toDeliveryResult({ status, detail = '' }: NonNullable<ModReport['delivery']>): DeliveryResult {
  if (status === 'otherSession') return { status: 'failed', reason: 'notRunning' }
  if (status !== 'dropped') return { status }
  return INTERRUPTION_DETAIL.test(detail)
    ? { status: 'failed', reason: 'interrupted' }
    : { status: 'failed', reason: 'rejected', detail: toSingleLine(detail, MAX_DETAIL_LENGTH) }
}

/**
 * The host's end of `mod.js`, independent of the transport. A mod receives commands on a stream and answers with
 * reports. No request can cause a message: only `sendMessage` does.
 */
export class ModChannel {
  /** Emitted with a session id when the result of `getMessaging` may have changed. */
  readonly changed = new Emitter<string>()
  /** `quota` is empty if the session uses an API key. */
  readonly quotaMeasured = new Emitter<{ sessionId: string; quota: QuotaUsage[] }>()
  readonly #clients = new Map<string, ModClient>()

  /** Registers a mod's stream until the result is disposed. */
  addClient(clientId: string, sendCommand: ModClient['sendCommand']): Disposable {
    const client: ModClient = { sendCommand, deliveries: new Map() }
    this.#clients.set(clientId, client)
    sendCommand({ type: 'report' })
    return toDisposable(() => {
      if (this.#clients.get(clientId) === client) this.#clients.delete(clientId)
      for (const listener of client.deliveries.values()) listener({ status: 'unconfirmed' })
      if (client.state) this.changed.emit(client.state.sessionId)
    })
  }

  handleReport({ clientId, sessionId, isInterrupted, quota, delivery }: ModReport): void {
    const client = this.#clients.get(clientId)
    if (!client) return
    const previous = client.state
    client.state = { sessionId, isInterrupted }
    if (previous?.sessionId !== sessionId || previous.isInterrupted !== isInterrupted) this.changed.emit(sessionId)
    if (delivery) client.deliveries.get(delivery.id)?.(toDeliveryResult(delivery))
    if (!quota) return
    const measuredAt = Date.now() - Math.max(0, quota.ageMs)
    const windows = quota.windows.map(({ kind, percentUsed, resetsAt }) => ({
      window: kind,
      percent: Math.min(percentUsed, 100),
      resetsAt: Date.parse(resetsAt ?? '') || null,
      measuredAt,
    }))
    this.quotaMeasured.emit({ sessionId, quota: windows })
  }

  /** Returns undefined if no mod of `sessionId` is connected. */
  getMessaging(sessionId: string): 'ready' | 'interrupted' | undefined {
    const state = this.#findClient(sessionId)?.state
    return state && (state.isInterrupted ? 'interrupted' : 'ready')
  }

  /**
   * Implements `Agent.sendMessage`. Unless `isBusy`, a report that the message is queued only means that the session
   * is slow, so the result waits for the next report or the timeout.
   */
  sendMessage(
    sessionId: string,
    text: string,
    { isBusy, onLateResult }: { isBusy: boolean; onLateResult?(result: DeliveryResult): void },
  ): Promise<DeliveryResult> {
    const client = this.#findClient(sessionId)
    if (!client) return Promise.resolve({ status: 'failed', reason: 'unreachable' })
    // Claude Code does not let a plugin submit a command.
    if (text.trimStart().startsWith('/')) return Promise.resolve({ status: 'failed', reason: 'slashCommand' })
    const id = randomUUID()
    const { promise, resolve } = Promise.withResolvers<DeliveryResult>()
    let latestResult: DeliveryResult = { status: 'unconfirmed' }
    let isResolved = false
    const publishResult = (): void => {
      clearTimeout(timer)
      if (isResolved) onLateResult?.(latestResult)
      isResolved = true
      resolve(latestResult)
    }
    const timer = setTimeout(publishResult, ACKNOWLEDGEMENT_TIMEOUT_MS)
    client.deliveries.set(id, (result) => {
      latestResult = result
      if (result.status !== 'queued') client.deliveries.delete(id)
      if (result.status !== 'queued' || isBusy || isResolved) publishResult()
    })
    client.sendCommand({ type: 'submit', id, sessionId, text })
    return promise
  }

  /** If the session is open in several processes, returns the one that connected last. */
  #findClient(sessionId: string): ModClient | undefined {
    return [...this.#clients.values()].findLast(({ state }) => state?.sessionId === sessionId)
  }
}
