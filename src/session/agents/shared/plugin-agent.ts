import { join } from 'node:path'
import type { PermissionRequest } from '../../../protocol/permissions.ts'
import { isActive, type SessionSnapshot } from '../../../protocol/session-status.ts'
import type { Agent, AgentContext } from '../agent.ts'
import { PluginBridge } from './bridge.ts'
import type { FileIntegration } from './integration.ts'
import type { ProcessReport } from './status.ts'
import { type AgentDefinition, createTrackedAgent } from './tracked-agent.ts'

interface PluginAgentDefinition extends AgentDefinition {
  integration: FileIntegration
  /** Returns undefined for a payload that Bori does not understand, which only the terminal then displays. */
  parseRequest(payload: unknown): PermissionRequest | undefined
}

/** Returns an agent whose plugin relays requests and messages over a `PluginBridge`. */
export function createPluginAgent(context: AgentContext, definition: PluginAgentDefinition): Agent {
  const { integration, descriptor, parseRequest } = definition
  const bridge = new PluginBridge(join(context.paths.run, `${descriptor.id}-bridge.json`), context.log)
  /** By connected session: when it connected, or undefined once the agent has reported its process. */
  const resumeTimes = new Map<string, number | undefined>()

  function getMessaging({ id, live, headless }: SessionSnapshot): NonNullable<SessionSnapshot['messaging']> {
    if (headless) return 'unsupported'
    if (!integration.getStatus().isInstalled) return 'notConnected'
    if (bridge.hasSession(id)) return 'ready'
    return live ? 'unreachable' : 'notRunning'
  }

  /** A plugin that connects after the reported process has exited belongs to a new one, which may have no lock yet. */
  function getReport(id: string): ProcessReport | undefined {
    const report = definition.getReport(id)
    if (!bridge.hasSession(id)) resumeTimes.delete(id)
    else if (report?.isRunning) resumeTimes.set(id, undefined)
    else if (!resumeTimes.has(id)) resumeTimes.set(id, Date.now())
    const at = resumeTimes.get(id)
    return at === undefined ? report : { isRunning: true, state: 'opened', at }
  }
  const { agent, tracker } = createTrackedAgent(context, { ...definition, getMessaging, getReport })

  return {
    ...agent,
    serveRequests: (handler) =>
      bridge.listen({
        handleSessionsChange: (sessionIds) => tracker.update(sessionIds),
        async handleRequest(sessionId, payload, signal) {
          tracker.update([sessionId])
          const session = tracker.sessions.get(sessionId)?.snapshot
          const request = parseRequest(payload)
          const isRelayed = session && request && !session.headless && integration.getStatus().isInstalled
          return isRelayed ? handler.ask(request, session, signal) : undefined
        },
      }),
    async sendMessage({ id }, text) {
      const session = tracker.sessions.get(id)?.snapshot
      const messaging = session ? getMessaging(session) : 'notRunning'
      if (messaging !== 'ready') return { status: 'failed', reason: messaging }
      return bridge.sendMessage(id, text, session !== undefined && isActive(session.status))
    },
  }
}
