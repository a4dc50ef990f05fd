import { Emitter } from '../../common/emitter.ts'
import type { Log } from '../../platform/log.ts'
import type { Paths } from '../../platform/paths.ts'
import { compareSessions, type TerminalSession } from '../../protocol/session-status.ts'
import type { Agent, AgentContext, AgentRegistration, PermissionRequestHandler, TurnEndEvent } from '../agents/agent.ts'
import { AGENTS } from '../agents/registry.ts'
import { SessionFlagStore } from './flag-store.ts'

export interface MonitorDependencies extends Partial<Pick<AgentContext, 'ownsProcess'>> {
  paths: Paths
  log: Log
}

/** The sessions of every installed agent. A failure in one agent is logged and does not affect the others. */
export class SessionMonitor implements AsyncDisposable {
  readonly changed = new Emitter()
  readonly turnEnded = new Emitter<TurnEndEvent<TerminalSession>>()
  readonly flags: SessionFlagStore
  readonly #agents = new Map<string, Agent>()
  readonly #resources = new AsyncDisposableStack()
  readonly #dependencies: MonitorDependencies
  readonly #agentAdded = new Emitter<[string, Agent]>()
  readonly #attemptedIds = new Set<string>()
  #loading = Promise.resolve<Agent[]>([])

  constructor(dependencies: MonitorDependencies) {
    this.#dependencies = dependencies
    this.flags = new SessionFlagStore(dependencies.paths.home, dependencies.log)
  }

  /** The agents loaded so far by id. */
  get agents(): ReadonlyMap<string, Agent> {
    return this.#agents
  }

  /** Loads each installed agent once. One that is installed later is watched and served like the others. */
  loadAgents(): Promise<Agent[]> {
    this.#loading = this.#loading.then(() => this.#loadInstalledAgents())
    return this.#loading
  }

  /** Sorted by `compareSessions`. */
  listSessions(): TerminalSession[] {
    return [...this.#agents]
      .flatMap(([agentId, agent]) => agent.listSessions().map((snapshot) => ({ ...snapshot, agent: agentId })))
      .sort(compareSessions)
  }

  refresh(): Promise<void> {
    return this.#forEachAgent('failed to read sessions', (agent) => agent.refresh())
  }

  /** Keeps `listSessions` up to date until the monitor is disposed. */
  watch(): Promise<void> {
    return this.#acquireForEachAgent('failed to watch sessions', (agent) => agent.watch())
  }

  /** Passes each agent's permission requests to its handler until the monitor is disposed. */
  serveRequests(createHandler: (agentId: string) => PermissionRequestHandler): Promise<void> {
    // Only the host calls this, and only the host may write the flags.
    this.turnEnded.on(({ session }) => this.#clearOutdatedFlags(session))
    return this.#acquireForEachAgent('failed to serve permission requests', (agent, agentId) =>
      agent.serveRequests?.(createHandler(agentId)),
    )
  }

  /** Reinstalls the integrations that this home has installed, which an update of Bori may have changed. */
  updateIntegrations(): Promise<void> {
    return this.#forEachAgent(
      'failed to update integration',
      ({ integration }) => integration?.getStatus().isInstalled && integration.install(),
    )
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#resources.disposeAsync()
  }

  async #loadInstalledAgents(): Promise<Agent[]> {
    const { paths, log } = this.#dependencies
    for (const [agentId, { isInstalled, load }] of Object.entries<AgentRegistration>(AGENTS)) {
      try {
        if (this.#attemptedIds.has(agentId) || !isInstalled(paths)) continue
        this.#attemptedIds.add(agentId)
        this.#addAgent(agentId, (await load()).createAgent(this.#createContext(agentId)))
      } catch (error) {
        log('failed to load agent', { agentId, error })
      }
    }
    return [...this.#agents.values()]
  }

  /** After a restart `since` is recomputed and may be earlier, which would make an outdated flag apply again. */
  #clearOutdatedFlags(session: TerminalSession): void {
    const flags = this.flags.get(session)
    for (const name of ['unreadAt', 'dismissedAt'] as const) {
      if ((flags[name] ?? session.since) < session.since) this.flags.update([session], { [name]: undefined })
    }
  }

  #createContext(agent: string): AgentContext {
    const { paths, log, ownsProcess = () => false } = this.#dependencies
    const flags: AgentContext['flags'] = {
      get: ({ host, id }) => this.flags.get({ host, agent, id }),
      update: ({ host, id }, changes) => this.flags.update([{ host, agent, id }], changes),
    }
    return { paths, log, ownsProcess, flags }
  }

  #addAgent(agentId: string, agent: Agent): void {
    this.#agents.set(agentId, agent)
    agent.changed.on(() => this.changed.emit())
    agent.turnEnded.on((event) => this.turnEnded.emit({ ...event, session: { ...event.session, agent: agentId } }))
    this.#agentAdded.emit([agentId, agent])
    this.changed.emit()
  }

  async #runForAgent(failureMessage: string, agentId: string, operation: () => unknown): Promise<void> {
    await Promise.try(operation).catch((error) => this.#dependencies.log(failureMessage, { agentId, error }))
  }

  async #forEachAgent(failureMessage: string, operation: (agent: Agent) => unknown): Promise<void> {
    await this.loadAgents()
    await Promise.all(
      [...this.#agents].map(([id, agent]) => this.#runForAgent(failureMessage, id, () => operation(agent))),
    )
  }

  /** Disposal of the monitor waits for a pending `acquire`, so that its resource is not leaked. */
  async #acquireForEachAgent(
    failureMessage: string,
    acquire: (agent: Agent, agentId: string) => Promise<Disposable | AsyncDisposable> | undefined,
  ): Promise<void> {
    if (this.#resources.disposed) return
    const acquired = new AsyncDisposableStack()
    const acquisitions: Promise<void>[] = []
    const startAcquisition = ([id, agent]: [string, Agent]): void => {
      acquisitions.push(this.#runForAgent(failureMessage, id, async () => void acquired.use(await acquire(agent, id))))
    }
    this.#resources.defer(() => Promise.all(acquisitions).then(() => acquired.disposeAsync()))
    this.#resources.use(this.#agentAdded.on(startAcquisition))
    for (const entry of this.#agents) startAcquisition(entry)
    await this.loadAgents()
    await Promise.all(acquisitions)
  }
}
