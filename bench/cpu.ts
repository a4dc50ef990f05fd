import { readdirSync, readFileSync } from 'node:fs'
import { listClaudeProcesses, listSandboxProcesses } from '../tests/kit/processes.ts'
import type { Sandbox } from '../tests/kit/sandbox.ts'
import { measureMs } from './report.ts'

const PROCESS_ROLES = { 'host.js': 'host', 'bori.js': 'command', '--type=renderer': 'pages' }

const getProcessRole = (command: string) =>
  Object.entries(PROCESS_ROLES).find(([substring]) => command.includes(substring))?.[1] ?? 'NW.js'

/** Returns the cumulative CPU time in milliseconds of each thread of Bori's processes. */
function readThreadCpuTimes(sandbox: Sandbox): Map<string, { role: string; ms: number }> {
  const claudePids = listClaudeProcesses(sandbox).map(({ pid }) => pid)
  const times = new Map()
  for (const { pid, command } of listSandboxProcesses(sandbox).filter(({ pid }) => !claudePids.includes(pid))) {
    try {
      for (const thread of readdirSync(`/proc/${pid}/task`)) {
        const nanoseconds = Number.parseInt(readFileSync(`/proc/${pid}/task/${thread}/schedstat`, 'utf8'), 10)
        times.set(thread, { role: getProcessRole(command), ms: nanoseconds / 1e6 })
      }
    } catch {
      // The process has exited.
    }
  }
  return times
}

/**
 * Returns the CPU usage of Bori's processes, excluding `claude`, during `action`: a percentage of one core and a
 * breakdown by role.
 */
export async function measureCpuUsage(
  sandbox: Sandbox,
  action: () => unknown,
): Promise<{ cpuPercent: number; profile: string }> {
  const before = readThreadCpuTimes(sandbox)
  const elapsedMs = await measureMs(action)
  const cpuMsByRole = new Map<string, number>()
  for (const [thread, { role, ms }] of readThreadCpuTimes(sandbox))
    cpuMsByRole.set(role, (cpuMsByRole.get(role) ?? 0) + ms - (before.get(thread)?.ms ?? 0))
  return {
    cpuPercent: (100 * [...cpuMsByRole.values()].reduce((sum, ms) => sum + ms)) / elapsedMs,
    profile: [...cpuMsByRole].map(([role, ms]) => `${role} ${Math.round(ms)} ms`).join(', '),
  }
}
