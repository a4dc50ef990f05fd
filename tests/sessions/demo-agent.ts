import { join } from 'node:path'
import { Emitter } from '../../src/common/emitter.ts'
import type { SessionSnapshot } from '../../src/protocol/session-status.ts'
import type { Agent, AgentContext, PermissionRequestHandler, TurnEndEvent } from '../../src/session/agents/agent.ts'

/** An in-memory stand-in for an agent's daemon. It has no hooks, files or processes. */
export const daemon = {
  sessions: [] as SessionSnapshot[],
  changed: new Emitter(),
  turnEnded: new Emitter<TurnEndEvent>(),
  requestHandler: undefined as PermissionRequestHandler | undefined,
  isPluginInstalled: false,
  isUnreachable: false,
  watcherCount: 0,
}

export function createAgent({ paths }: AgentContext): Agent {
  let sessions: SessionSnapshot[] = []
  const changed = new Emitter()
  const refresh = async () => {
    if (daemon.isUnreachable) throw new Error('connection refused')
    sessions = daemon.sessions
    changed.emit()
  }
  const setInstalled = async (isInstalled: boolean) => {
    const isChanged = daemon.isPluginInstalled !== isInstalled
    daemon.isPluginInstalled = isInstalled
    return isChanged
  }
  return {
    changed,
    turnEnded: daemon.turnEnded,
    listSessions: () => sessions,
    refresh,
    async watch() {
      await refresh()
      const resources = new AsyncDisposableStack()
      resources.use(daemon.changed.on(refresh))
      daemon.watcherCount++
      resources.defer(() => void daemon.watcherCount--)
      return resources
    },
    async serveRequests(handler) {
      daemon.requestHandler = handler
      return { [Symbol.dispose]: () => (daemon.requestHandler = undefined) }
    },
    getResumeCommand: ({ id }) => `demo resume ${id}`,
    integration: {
      directory: join(paths.home, 'demo-plugin'),
      getStatus: () => ({ isInstalled: daemon.isPluginInstalled }),
      install: () => setInstalled(true),
      uninstall: () => setInstalled(false),
    },
    runChecks: async () => [{ name: 'demo', ok: true, detail: 'reachable', fix: '' }],
  }
}
