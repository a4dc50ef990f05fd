import { sumTokens } from '../../../common/usage-format.ts'
import { formatSessionKey, type SessionKey } from '../../../protocol/session-status.ts'
import { type AgentQuota, type TokenCounts, usageService } from '../../../protocol/usage.ts'
import type { SessionMonitor } from '../../../session/monitor/monitor.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { QuotaNotifier } from './notifier.ts'
import { type AgentSource, readAgentQuota, readRecentTokens, sumByDay } from './read-usage.ts'

/** A session's transcript may be last written well before its `activeAt`, such as when it has just been resumed. */
const ACTIVITY_MARGIN_MS = 60 * 60_000

export interface UsageDependencies {
  monitor: AgentSource & Pick<SessionMonitor, 'turnEnded' | 'listSessions'>
}

export function createUsage(
  core: Pick<HostCore, 'paths' | 'log' | 'services' | 'settings' | 'bubble' | 'desktop'>,
  { monitor }: UsageDependencies,
): Feature {
  const resources = new DisposableStack()
  const quotaByAgent = new Map<string, AgentQuota[]>()
  const listQuota = (): AgentQuota[] => [...monitor.agents.keys()].flatMap((agentId) => quotaByAgent.get(agentId) ?? [])

  async function getSessionTokens({ agent, id }: Omit<SessionKey, 'host'>): Promise<TokenCounts | undefined> {
    const session = monitor
      .listSessions()
      .find((candidate) => formatSessionKey(candidate) === formatSessionKey({ host: null, agent, id }))
    if (!session) return undefined
    const rows = await monitor.agents.get(agent)?.readTokenUsage?.(session.activeAt - ACTIVITY_MARGIN_MS)
    const sessionRows = rows?.filter(({ sessionId }) => sessionId === id) ?? []
    return sessionRows.length > 0 ? sumTokens(sessionRows) : undefined
  }

  const service = core.services.provide(usageService, {
    state: () => ({ quota: listQuota() }),
    commands: { listDailyTokens: async () => sumByDay(await readRecentTokens(monitor, Date.now())), getSessionTokens },
  })

  const notifier = resources.use(new QuotaNotifier(core))

  async function refreshQuota(agentId: string): Promise<void> {
    const agent = monitor.agents.get(agentId)
    if (!agent?.readUsage) return
    try {
      quotaByAgent.set(agentId, await readAgentQuota(agentId, agent))
    } catch (error) {
      return core.log('failed to read quota', { agentId, error })
    }
    if (resources.disposed) return
    service.notifyChanged()
    notifier.update(listQuota())
  }

  return {
    async start() {
      await monitor.loadAgents()
      if (resources.disposed) return
      resources.use(
        monitor.turnEnded.on(({ session }) => {
          service.emit('tokensChanged', null)
          void refreshQuota(session.agent)
        }),
      )
      for (const [agentId, agent] of monitor.agents) {
        resources.use(agent.usageChanged?.on(() => void refreshQuota(agentId)))
        void refreshQuota(agentId)
      }
    },
    [Symbol.asyncDispose]: async () => resources.dispose(),
  }
}
