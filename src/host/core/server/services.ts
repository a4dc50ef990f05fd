import { createBirpc } from 'birpc'
import type { WebSocket } from 'ws'
import { Emitter } from '../../../common/emitter.ts'
import { describeError, describeIssues, UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { Log } from '../../../platform/log.ts'
import { MessageBatcher } from './message-batcher.ts'
import '../../../common/schema-issues.ts'
import type {
  ClientFunctions,
  CommandName,
  CommandOutput,
  CommandResponse,
  EventName,
  HostFunctions,
  ServiceDefinition,
  ValidatedCommandInput,
} from '../../../protocol/service.ts'

const BIRPC_RESPONSE_TYPE = 's'

const messages = getMessages('host', 'services')

const ABNORMAL_CLOSE_CODE = 1006

export interface ConnectedClient {
  /**
   * A `page` client can call every command. A `cli` client has only the secret on disk, and can call only `cli`
   * commands.
   */
  kind: 'page' | 'cli'
  /** The page key. Undefined for a `cli` client. */
  key?: string
  /** Aborts when the client disconnects, with the reason `crashed` or `closed`. */
  signal: AbortSignal
}

export type CommandHandlers<S extends ServiceDefinition> = {
  [C in CommandName<S>]: (
    input: ValidatedCommandInput<S, C>,
    client: ConnectedClient,
  ) => CommandOutput<S, C> | Promise<CommandOutput<S, C>>
}

export interface ServiceHandle<S extends ServiceDefinition> {
  /** Sends `event` to every subscriber, or only to `targetClient`. */
  emit<E extends EventName<S>>(event: E, payload: S['events'][E], targetClient?: ConnectedClient): void
  /** Publishes the state to subscribers if it has changed. Calls in the same tick are coalesced. */
  notifyChanged(): void
}

interface ServiceEntry {
  service: ServiceDefinition
  state?(): unknown
  commands: Record<string, (input: never, client: ConnectedClient) => unknown>
  subscribers: Map<ConnectedClient, ClientFunctions>
  lastSentJson?: string
}

/** Routes client commands to the services that features provide, and publishes their state and events. */
export class ServiceRegistry {
  readonly clients = new Set<ConnectedClient>()
  readonly clientsChanged = new Emitter()
  readonly #entries = new Map<string, ServiceEntry>()
  readonly #log: Log

  constructor(log: Log) {
    this.#log = log
  }

  provide<S extends ServiceDefinition>(
    service: S,
    provider: { state?(): S['state']; commands: CommandHandlers<S> },
  ): ServiceHandle<S> {
    const entry: ServiceEntry = { service, ...provider, subscribers: new Map() }
    this.#entries.set(service.name, entry)
    let isPublishScheduled = false
    const publishState = (): void => {
      isPublishScheduled = false
      const state = entry.state?.()
      const json = JSON.stringify(state)
      if (json === entry.lastSentJson) return
      entry.lastSentJson = json
      for (const remote of entry.subscribers.values()) remote.state(service.name, state)
    }
    return {
      emit: (event, payload, targetClient) => {
        for (const [client, remote] of entry.subscribers) {
          if (!targetClient || targetClient === client) remote.event(service.name, event, payload)
        }
      },
      notifyChanged: () => {
        if (isPublishScheduled || entry.subscribers.size === 0) return
        isPublishScheduled = true
        queueMicrotask(publishState)
      },
    }
  }

  /** Whether a page client subscribes to `service`. */
  hasPageSubscriber(service: ServiceDefinition): boolean {
    return [...(this.#entries.get(service.name)?.subscribers.keys() ?? [])].some((client) => client.kind === 'page')
  }

  async waitUntilNoClients(): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>()
    using _subscription = this.clientsChanged.on(() => this.clients.size === 0 && resolve())
    if (this.clients.size > 0) await promise
  }

  attach(socket: WebSocket, identity: Omit<ConnectedClient, 'signal'>): void {
    const disconnectController = new AbortController()
    const client: ConnectedClient = { ...identity, signal: disconnectController.signal }
    const batcher = new MessageBatcher((frame) => socket.send(frame))
    const remote = createBirpc<ClientFunctions, HostFunctions>(
      {
        call: (service, command, input) => this.#handleCall(client, service, command, input),
        ping: () => {},
        subscribe: (service) => {
          const entry = this.#entries.get(service)
          if (!entry) return
          entry.subscribers.set(client, remote)
          entry.lastSentJson = undefined
          if (entry.state) void remote.state(service, entry.state())
          this.clientsChanged.emit()
        },
      },
      {
        post: (message) => batcher.addMessage(message, message.t === BIRPC_RESPONSE_TYPE),
        on: (receive) =>
          socket.on('message', (data) => Promise.resolve(receive(String(data))).catch(() => socket.close(1007))),
        deserialize: JSON.parse,
        eventNames: ['state', 'event'],
        onGeneralError: () => {
          socket.close(1007)
          return true
        },
      },
    )
    this.clients.add(client)
    socket.on('error', () => {})
    socket.once('close', (code) => {
      this.clients.delete(client)
      for (const entry of this.#entries.values()) entry.subscribers.delete(client)
      disconnectController.abort(code === ABNORMAL_CLOSE_CODE ? 'crashed' : 'closed')
      this.clientsChanged.emit()
    })
  }

  async #handleCall(client: ConnectedClient, service: string, name: string, input: unknown): Promise<CommandResponse> {
    try {
      const entry = this.#entries.get(service)
      const command = entry && Object.hasOwn(entry.service.commands, name) ? entry.service.commands[name] : undefined
      if (!entry || !command) throw new UserError(messages.unknown({ name: `${service}.${name}` }), 'unknown_command')
      if (client.kind !== 'page' && !command.cli) throw new UserError(messages.pagesOnly(), 'forbidden')
      // JSON turns a missing argument into null.
      const parsedInput = command.input.safeParse(input ?? undefined)
      if (!parsedInput.success)
        throw new UserError(messages.invalid({ cause: describeIssues(parsedInput.error) }), 'usage')
      return { value: await entry.commands[name]?.(parsedInput.data as never, client) }
    } catch (error) {
      if (!(error instanceof UserError)) this.#log('command failed', { service, command: name, error })
      return { error: describeError(error) }
    }
  }
}
