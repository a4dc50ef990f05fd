import { dispose, disposeAsync } from '../../../common/disposable.ts'
import type { Emitter } from '../../../common/emitter.ts'
import type { RecentProject } from '../../../protocol/projects.ts'
import type { SessionKey } from '../../../protocol/session-status.ts'
import { type AgentId, findRegistration } from '../../../session/agents/registry.ts'
import { SessionMonitor } from '../../../session/monitor/monitor.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { ReplyDraftStore } from './draft-store.ts'
import { probeIdleSessions } from './exit-probe.ts'
import { SessionLauncher } from './launcher.ts'
import { SessionListModel } from './list-model.ts'
import { SessionNavigator } from './navigator.ts'
import { bindSessionsToPet } from './pet-binding.ts'
import { markReadOnFocus } from './read-on-focus.ts'
import { createRequestHandler } from './request-handler.ts'
import { provideSessions } from './service.ts'
import { announceTerminalRequests } from './terminal-request-notices.ts'
import { registerSessionTool } from './tools.ts'

export interface SessionsDependencies {
  /** Whether process `pid` runs in Bori's own terminal window. */
  terminal: { ownsProcess(pid: number, sessionId: string): boolean }
  /** Resolves to the directories of past conversations. */
  listPastProjects(): Promise<RecentProject[]>
}

/** The sessions on this computer, addressed by id. */
export interface LocalSessions {
  turnEnded: Pick<Emitter, 'on'>
  /** Whether a running process that is not Bori's has the session open. */
  isLive(sessionId: string): Promise<boolean>
  /** Removes the session from the pet, the Sessions page and `bori sessions`, and deletes its unsent reply. */
  deleteCard(sessionId: string): void
}

export interface SessionsFeature extends Feature {
  readonly monitor: SessionMonitor
  /** Whether every agent's integration is installed. */
  readonly connected: boolean
  /** Whether an installed integration reports to another home. `connect` would take it over. */
  readonly isConnectedElsewhere: boolean
  connect(): Promise<void>
  /** Resolves to the display names of the agents that `connect` sets up. */
  listAgentNames(): Promise<string[]>
  /** An id that no listed session has is taken to be one of `defaultAgent`. */
  getLocalSessions(defaultAgent: AgentId): LocalSessions
  /** Returns the number of sessions whose last reply the user has not seen. */
  getUnreadCount(): number
}

export function createSessions(
  core: Omit<HostCore, 'server'>,
  { terminal, listPastProjects }: SessionsDependencies,
): SessionsFeature {
  const { paths, log, assistant } = core
  const monitor = new SessionMonitor({
    paths,
    log,
    ownsProcess: (pid, sessionId) => assistant.ownsProcess(pid) || terminal.ownsProcess(pid, sessionId),
  })
  const model = new SessionListModel(monitor)
  const navigator = new SessionNavigator(core, model)
  const resources = new DisposableStack()
  const drafts = resources.use(new ReplyDraftStore(paths.home, log))
  provideSessions(core, model, navigator, new SessionLauncher(paths, monitor, listPastProjects), drafts)
  registerSessionTool(core, model)
  // The first state that a page receives includes `connected`.
  if (!core.isTemporary) void monitor.loadAgents()

  function getLocalKey(id: string, defaultAgent: string): SessionKey {
    const session = monitor.listSessions().find((candidate) => candidate.id === id && candidate.host === null)
    return { host: null, agent: session?.agent ?? defaultAgent, id }
  }

  return {
    monitor,
    get connected() {
      return model.getConnectionStatus().connected
    },
    get isConnectedElsewhere() {
      return model.getConnectionStatus().otherHome !== undefined
    },
    connect: () => model.setConnected(true),
    getUnreadCount: () => model.cards.filter(({ unread }) => unread).length,
    async listAgentNames() {
      await monitor.loadAgents()
      return [...monitor.agents].flatMap(([id, { integration }]) =>
        integration ? (findRegistration(id)?.displayName ?? id) : [],
      )
    },
    getLocalSessions: (defaultAgent) => ({
      turnEnded: {
        on: (listener) => monitor.turnEnded.on(({ session }) => session.host === null && listener()),
      },
      async isLive(id) {
        await model.refresh()
        return model.findSession(getLocalKey(id, defaultAgent))?.live === true
      },
      deleteCard(id) {
        model.deleteCard(getLocalKey(id, defaultAgent))
        drafts.deleteLocalDraft(id)
      },
    }),
    async start() {
      bindSessionsToPet(core, model)
      announceTerminalRequests(core, model)
      markReadOnFocus(model)
      resources.use(probeIdleSessions(core.settings, model, monitor))
      navigator.bindHotkey()
      await Promise.all([monitor.serveRequests((agent) => createRequestHandler(core, model, agent)), monitor.watch()])
      await monitor.updateIntegrations()
    },
    async [Symbol.asyncDispose]() {
      dispose(resources)
      await disposeAsync(monitor)
    },
  }
}
