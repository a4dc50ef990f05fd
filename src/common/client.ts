import { type BirpcReturn, createBirpc } from 'birpc'
import type {
  ClientFunctions,
  CommandInput,
  CommandName,
  CommandOutput,
  EventName,
  HostFunctions,
  ServiceDefinition,
} from '../protocol/service.ts'
import { Emitter } from './emitter.ts'
import { UserError } from './errors.ts'
import { Heartbeat } from './heartbeat.ts'
import { getMessages } from './localization.ts'

const messages = getMessages('common', 'client')

const PING_INTERVAL_MS = 1000

/** The subset shared by the browser's WebSocket and the `ws` package. */
export interface ClientSocket {
  send(data: string): void
  close(): void
  addEventListener(type: 'message', listener: (event: { data: unknown }) => void): void
  addEventListener(type: 'close', listener: () => void): void
}

export interface ServiceClient<S extends ServiceDefinition> {
  call<C extends CommandName<S>>(
    command: C,
    ...input: undefined extends CommandInput<S, C> ? [input?: CommandInput<S, C>] : [input: CommandInput<S, C>]
  ): Promise<CommandOutput<S, C>>
  on<E extends EventName<S>>(event: E, listener: (payload: S['events'][E]) => void): Disposable
  /** Calls `listener` with the current state once it is available, and after every change. */
  watch(listener: (state: S['state']) => void): Disposable
}

interface Subscription {
  state?: unknown
  stateChanged: Emitter<unknown>
  eventReceived: Emitter<{ name: string; payload: unknown }>
}

/** The RPC client of a page or the CLI. It never reconnects, since another process may have bound the port by then. */
export class HostClient {
  readonly closed = new Emitter<UserError>()
  /** Emits false after `timeoutMs` without a host message while a call is pending, and true at the next message. */
  readonly responsiveChanged: Emitter<boolean>
  readonly #heartbeat: Heartbeat
  readonly #socket: ClientSocket
  readonly #host: BirpcReturn<HostFunctions, ClientFunctions>
  readonly #subscriptions = new Map<string, Subscription>()
  #closeError?: UserError
  #pendingCount = 0

  constructor(socket: ClientSocket, timeoutMs = 4000) {
    this.#socket = socket
    this.#heartbeat = new Heartbeat({
      intervalMs: PING_INTERVAL_MS,
      maxMissCount: Math.ceil(timeoutMs / PING_INTERVAL_MS),
      sendPing: () => void this.#host.ping().catch(() => {}),
    })
    this.responsiveChanged = this.#heartbeat.responsiveChanged
    socket.addEventListener('message', () => this.#heartbeat.recordActivity())
    this.#host = createBirpc<HostFunctions, ClientFunctions>(
      {
        state: (service, state) => {
          const subscription = this.#getSubscription(service)
          subscription.state = state
          subscription.stateChanged.emit(state)
        },
        event: (service, name, payload) => this.#getSubscription(service).eventReceived.emit({ name, payload }),
      },
      {
        post: (data) => socket.send(data),
        // A frame holds one message per line.
        on: (receive) =>
          socket.addEventListener('message', (event) => {
            for (const line of String(event.data).split('\n')) receive(line)
          }),
        serialize: JSON.stringify,
        deserialize: JSON.parse,
        eventNames: ['subscribe'],
        timeout: -1,
      },
    )
    socket.addEventListener('close', () => this.#handleClose(new UserError(messages.hostStopped(), 'host_gone')))
  }

  getService<S extends ServiceDefinition>(name: S['name']): ServiceClient<S> {
    return {
      call: async (command, ...[input]) => {
        if (this.#closeError) throw this.#closeError
        const reply = await this.runWithHeartbeat(this.#host.call(name, command, input))
        if ('error' in reply) throw new UserError(reply.error.message, reply.error.code, reply.error.details)
        return reply.value as never
      },
      on: (event, listener) =>
        this.#getSubscription(name).eventReceived.on(
          (received) => received.name === event && listener(received.payload as never),
        ),
      watch: (listener) => {
        const { state, stateChanged } = this.#getSubscription(name)
        if (state !== undefined) listener(state)
        return stateChanged.on(listener)
      },
    }
  }

  /** Runs the heartbeat until `operation` settles. An idle client sends nothing. */
  async runWithHeartbeat<Result>(operation: Promise<Result>): Promise<Result> {
    this.#pendingCount++
    this.#heartbeat.start()
    try {
      return await operation
    } finally {
      if (--this.#pendingCount === 0) this.#heartbeat.stop()
    }
  }

  /** If `error` is given, pending calls reject with it immediately, before the host closes the socket. */
  close(error?: UserError): void {
    this.#socket.close()
    if (error) this.#handleClose(error)
  }

  #handleClose(error: UserError): void {
    if (this.#closeError) return
    this.#closeError = error
    this.#host.$rejectPendingCalls(({ reject }) => reject(error))
    this.closed.emit(error)
  }

  #getSubscription(service: string): Subscription {
    let subscription = this.#subscriptions.get(service)
    if (!subscription) {
      subscription = { stateChanged: new Emitter(), eventReceived: new Emitter() }
      this.#subscriptions.set(service, subscription)
      void this.#host.subscribe(service)
    }
    return subscription
  }
}
