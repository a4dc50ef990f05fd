import { randomBytes, randomUUID, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { rmSync } from 'node:fs'
import { type AddressInfo, createServer, type Socket } from 'node:net'
import { createInterface } from 'node:readline'
import { z } from 'zod'
import { toDisposable } from '../../../common/disposable.ts'
import { writePrivateFile } from '../../../platform/files.ts'
import type { Log } from '../../../platform/log.ts'
import { withTimeout } from '../../../platform/timeout.ts'
import type { PermissionAnswer } from '../../../protocol/permissions.ts'
import type { DeliveryResult } from '../../../protocol/session-messages.ts'
import { parseJsonOrUndefined } from './fields.ts'

const DELIVERY_TIMEOUT_MS = 5_000
const SECRET_BYTES = 24

const idSchema = z.string().regex(/^[\w-]{1,200}$/)
const messageSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('session'), sessionId: idSchema }),
  z.object({ type: z.literal('request'), id: idSchema, sessionId: idSchema, payload: z.unknown() }),
  z.object({ type: z.literal('resolved'), id: idSchema }),
  z.object({ type: z.literal('delivered'), id: idSchema, error: z.string().optional() }),
])

export interface BridgeListener {
  /** Resolves to undefined if the agent's own dialog is to decide. `signal` aborts when that dialog closes. */
  handleRequest(sessionId: string, payload: unknown, signal: AbortSignal): Promise<PermissionAnswer | undefined>
  /** Called when the result of `hasSession` changes for `sessionIds`. */
  handleSessionsChange(sessionIds: string[]): void
}

const sendTo = (socket: Socket, message: object): void => void socket.write(`${JSON.stringify(message)}\n`)

/**
 * The host's end of `bridge-client.js`: JSON lines over loopback. The secret in the address file lets a plugin report and
 * ask, never decide.
 */
export class PluginBridge {
  readonly #addressPath: string
  readonly #log: Log
  readonly #socketsBySessionId = new Map<string, Socket>()
  readonly #pendingDeliveries = new Map<string, (error: string | undefined) => void>()

  constructor(addressPath: string, log: Log) {
    this.#addressPath = addressPath
    this.#log = log
  }

  hasSession(sessionId: string): boolean {
    return this.#socketsBySessionId.has(sessionId)
  }

  async listen(listener: BridgeListener): Promise<Disposable> {
    const token = randomBytes(SECRET_BYTES).toString('hex')
    const proof = randomBytes(SECRET_BYTES).toString('hex')
    const expectedGreeting = Buffer.from(`${token}\n`)
    const sockets = new Set<Socket>()
    const server = createServer({ noDelay: true }, (socket) => {
      sockets.add(socket)
      socket.on('error', () => {}).on('close', () => sockets.delete(socket))
      socket.setTimeout(DELIVERY_TIMEOUT_MS, () => socket.destroy())
      socket.once('data', (greeting: Buffer) => {
        if (greeting.length !== expectedGreeting.length || !timingSafeEqual(greeting, expectedGreeting))
          return void socket.destroy()
        socket.setTimeout(0).write(`${proof}\n`)
        this.#serveConnection(socket, listener)
      })
    })
    await once(server.listen(0, '127.0.0.1'), 'listening')
    using resources = new DisposableStack()
    resources.defer(() => {
      server.close()
      for (const socket of sockets) socket.destroy()
    })
    const { port } = server.address() as AddressInfo
    writePrivateFile(this.#addressPath, JSON.stringify({ version: 1, port, token, proof }))
    resources.use(toDisposable(() => rmSync(this.#addressPath, { force: true })))
    return resources.move()
  }

  async sendMessage(sessionId: string, text: string, isBusy: boolean): Promise<DeliveryResult> {
    const socket = this.#socketsBySessionId.get(sessionId)
    if (!socket) return { status: 'failed', reason: 'unreachable' }
    const id = randomUUID()
    const acknowledged = new Promise<string | undefined>((resolve) => this.#pendingDeliveries.set(id, resolve))
    sendTo(socket, { type: 'message', id, sessionId, text })
    const result = acknowledged.then(
      (detail): DeliveryResult =>
        detail === undefined
          ? { status: isBusy ? 'queued' : 'delivered' }
          : { status: 'failed', reason: 'rejected', detail },
    )
    return withTimeout(result, DELIVERY_TIMEOUT_MS, (): DeliveryResult => ({ status: 'unconfirmed' })).finally(() =>
      this.#pendingDeliveries.delete(id),
    )
  }

  #serveConnection(socket: Socket, listener: BridgeListener): void {
    const requests = new Map<string, AbortController>()
    const relayRequest = async (id: string, sessionId: string, payload: unknown): Promise<void> => {
      const { signal } = requests.getOrInsert(id, new AbortController())
      const answer = await listener.handleRequest(sessionId, payload, signal)
      if (answer && !signal.aborted) sendTo(socket, { type: 'answer', id, answer })
    }
    const lines = createInterface({ input: socket }).on('error', () => {})
    lines.on('line', (line) => {
      const { data: message } = messageSchema.safeParse(parseJsonOrUndefined(line))
      if (message?.type === 'session') {
        this.#socketsBySessionId.set(message.sessionId, socket)
        listener.handleSessionsChange([message.sessionId])
      } else if (message?.type === 'request' && !requests.has(message.id)) {
        relayRequest(message.id, message.sessionId, message.payload).catch((error) =>
          this.#log('failed to relay permission request', { error }),
        )
      } else if (message?.type === 'resolved') {
        requests.get(message.id)?.abort()
        requests.delete(message.id)
      } else if (message?.type === 'delivered') this.#pendingDeliveries.get(message.id)?.(message.error)
    })
    socket.on('close', () => {
      for (const controller of requests.values()) controller.abort()
      const sessionIds = [...this.#socketsBySessionId].flatMap(([id, owner]) => (owner === socket ? id : []))
      for (const id of sessionIds) this.#socketsBySessionId.delete(id)
      listener.handleSessionsChange(sessionIds)
    })
  }
}
