import type { Paths } from '../../../platform/paths.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import { hasHostsFile } from '../../../session/agents/claude/ssh/hosts-file.ts'
import { createCommandMonitor } from './create-monitor.ts'

export async function checkSessions(paths: Paths): Promise<CheckResult[]> {
  const agents = await createCommandMonitor(paths).loadAgents()
  return (await Promise.all(agents.map((agent) => agent.runChecks?.() ?? []))).flat()
}

export async function checkSshHosts(paths: Paths): Promise<CheckResult[]> {
  return hasHostsFile(paths.home)
    ? (await import('../../../session/agents/claude/ssh/checks.ts')).checkHosts(paths)
    : []
}
