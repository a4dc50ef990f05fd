import { formatLocalDate } from '../../../common/local-time.ts'
import { sumTokens } from '../../../common/usage-format.ts'
import type { AgentQuota, DailyTokens, TokenUsage } from '../../../protocol/usage.ts'
import type { Agent, AgentRegistration } from '../../../session/agents/agent.ts'
import { AGENTS } from '../../../session/agents/registry.ts'
import type { SessionMonitor } from '../../../session/monitor/monitor.ts'

const DAY_COUNT = 7

export type AgentSource = Pick<SessionMonitor, 'agents' | 'loadAgents'>

export interface AgentTokenUsage extends TokenUsage {
  agent: string
}

/** Returns the windows of `agent` as last seen, by profile and then by name. */
export async function readAgentQuota(agentId: string, agent: Agent): Promise<AgentQuota[]> {
  const registrations: Record<string, AgentRegistration> = AGENTS
  return ((await agent.readUsage?.()) ?? [])
    .map((usage) => ({ ...usage, agent: agentId, agentName: registrations[agentId]?.displayName ?? agentId }))
    .sort((a, b) => (a.profile ?? '').localeCompare(b.profile ?? '') || a.window.localeCompare(b.window))
}

/** Returns the tokens of each session on each of the last seven local days, newest day first. */
export async function readRecentTokens(monitor: AgentSource, now: number): Promise<AgentTokenUsage[]> {
  await monitor.loadAgents()
  const firstDay = new Date(now)
  firstDay.setDate(firstDay.getDate() - DAY_COUNT + 1)
  const startedAt = firstDay.setHours(0, 0, 0, 0)
  const results = [...monitor.agents].map(async ([agentId, agent]) =>
    ((await agent.readTokenUsage?.(startedAt)) ?? []).map((row) => ({ ...row, agent: agentId })),
  )
  const firstDate = formatLocalDate(startedAt)
  const rows = (await Promise.all(results)).flat().filter(({ date }) => date >= firstDate)
  return rows.sort((a, b) => b.date.localeCompare(a.date))
}

/** Returns one row for each date of `rows`, in their order. */
export function sumByDay(rows: TokenUsage[]): DailyTokens[] {
  return [...Map.groupBy(rows, ({ date }) => date)].map(([date, dayRows]) => ({ date, ...sumTokens(dayRows) }))
}
