import { once } from 'node:events'
import { connect } from 'node:net'
import { WebSocket } from 'ws'
import { z } from 'zod'
import { Emitter } from '../../../common/emitter.ts'
import { withTimeout } from '../../../platform/timeout.ts'
import { lenient, objectSchema, parseJsonOrUndefined } from '../shared/fields.ts'

const CALL_TIMEOUT_MS = 4_000

/** Streamed output, which a subscriber would otherwise receive for every token. */
const UNUSED_NOTIFICATIONS = [
  'item/agentMessage/delta',
  'item/plan/delta',
  'item/reasoning/summaryTextDelta',
  'item/reasoning/summaryPartAdded',
  'item/reasoning/textDelta',
  'item/commandExecution/outputDelta',
  'item/fileChange/outputDelta',
  'turn/diff/updated',
]

const messageSchema = z.object({
  id: z.union([z.string(), z.number()]).optional(),
  method: z.string().optional(),
  params: objectSchema,
  result: z.unknown().optional(),
  error: lenient(z.object({ message: z.string().catch('') })),
})

type Message = z.output<typeof messageSchema>

/** A notification, or a request if it has an `id`. */
export type ServerMessage = Pick<Message, 'id' | 'params'> & { method: string }

/** The daemon answered a call with an error, so the call had no effect. */
export class CallRejectedError extends Error {}

/**
 * A JSON-RPC connection to Codex's daemon. It cannot send an error response, since Codex would reject the command in
 * question. A request that gets no response is left to the terminal.
 */
export class DaemonConnection implements Disposable {
  readonly received = new Emitter<ServerMessage>()
  readonly closed = new Emitter()
  readonly #socket: WebSocket
  readonly #pendingCalls = new Map<unknown, PromiseWithResolvers<unknown>>()
  #nextId = 1

  constructor(socketPath: string) {
    this.#socket = new WebSocket('ws://localhost/', {
      createConnection: () => connect(socketPath),
      perMessageDeflate: false,
      handshakeTimeout: CALL_TIMEOUT_MS,
    })
    this.#socket.on('error', () => {})
    this.#socket.on('message', (data) => this.#handleMessage(String(data)))
    this.#socket.on('close', () => {
      for (const { reject } of this.#pendingCalls.values()) reject(new Error('the daemon closed the connection'))
      this.closed.emit()
    })
  }

  async initialize(version: string): Promise<void> {
    await once(this.#socket, 'open')
    await this.call('initialize', {
      clientInfo: { name: 'bori', version },
      capabilities: { experimentalApi: true, optOutNotificationMethods: UNUSED_NOTIFICATIONS },
    })
    this.#send({ method: 'initialized' })
  }

  call(method: string, params: object): Promise<unknown> {
    const id = this.#nextId++
    const { promise } = this.#pendingCalls.getOrInsert(id, Promise.withResolvers())
    this.#send({ id, method, params })
    const rejectLate = (): Promise<never> =>
      Promise.reject(new Error(`${method} timed out after ${CALL_TIMEOUT_MS} ms`))
    return withTimeout(promise, CALL_TIMEOUT_MS, rejectLate).finally(() => this.#pendingCalls.delete(id))
  }

  respond(id: string | number, result: object): void {
    this.#send({ id, result })
  }

  [Symbol.dispose](): void {
    this.#socket.terminate()
  }

  #send(message: object): void {
    if (this.#socket.readyState === WebSocket.OPEN) this.#socket.send(JSON.stringify(message))
  }

  #handleMessage(source: string): void {
    const { data } = messageSchema.safeParse(parseJsonOrUndefined(source))
    if (!data) return
    const { id, method, params, result, error } = data
    if (method) this.received.emit({ id, method, params })
    else if (error) this.#pendingCalls.get(id)?.reject(new CallRejectedError(error.message))
    else this.#pendingCalls.get(id)?.resolve(result)
  }
}
