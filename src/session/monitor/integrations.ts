import { getErrorMessage, UserError } from '../../common/errors.ts'
import type { Agent, AgentIntegration } from '../agents/agent.ts'
import { AGENTS, type RegisteredAgent } from '../agents/registry.ts'
import type { SessionMonitor } from './monitor.ts'

export interface IntegrationChange {
  agentId: string
  agentName: string
  integration: AgentIntegration
  isChanged: boolean
  /** The other home that the integration reported to before the change. */
  otherHome?: string
  /** What the user must do now that the integration is installed. */
  nextStep?: string
}

export interface IntegrationResults {
  changes: IntegrationChange[]
  /** Set if the operation failed for any agent. */
  error?: unknown
}

export function listIntegrations(agents: Iterable<Agent>): AgentIntegration[] {
  return [...agents].flatMap(({ integration }) => integration ?? [])
}

/** Installs or uninstalls the integration of every installed agent. A failure of one does not affect the others. */
export async function setIntegrationsInstalled(
  monitor: SessionMonitor,
  isInstalled: boolean,
  options?: { isEveryProfile?: boolean },
): Promise<IntegrationResults> {
  await monitor.loadAgents()
  const changes: IntegrationChange[] = []
  const errors: unknown[] = []
  for (const [agentId, { displayName: agentName = agentId, getNextStep }] of Object.entries<RegisteredAgent>(AGENTS)) {
    const integration = monitor.agents.get(agentId)?.integration
    if (!integration) continue
    try {
      const { otherHome } = integration.getStatus()
      const isChanged = await (isInstalled ? integration.install() : integration.uninstall(options))
      const nextStep = isInstalled && isChanged ? getNextStep?.() : undefined
      changes.push({ agentId, agentName, integration, isChanged, otherHome, nextStep })
    } catch (error) {
      errors.push(error)
    }
  }
  return { changes, error: errors.length > 1 ? new UserError(errors.map(getErrorMessage).join('\n')) : errors[0] }
}
