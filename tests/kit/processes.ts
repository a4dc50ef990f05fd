import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Sandbox } from './sandbox.ts'

/** Polls `predicate` and resolves to its first truthy result. Rejects after `timeoutMs`. Does not depend on vitest. */
export async function waitUntil<T>(
  description: string,
  predicate: () => T | Promise<T>,
  timeoutMs = 60_000,
): Promise<NonNullable<T>> {
  for (const deadline = Date.now() + timeoutMs; Date.now() < deadline; await sleep(20)) {
    const result = await predicate()
    if (result) return result
  }
  throw new Error(`Timed out after ${timeoutMs} ms waiting for ${description}.`)
}

export interface SandboxProcess {
  pid: number
  parentPid: number
  command: string
}

/** Returns the running processes that have the sandbox's BORI_HOME, and their descendants. Linux only. */
export function listSandboxProcesses(sandbox: Sandbox): SandboxProcess[] {
  const processes = readdirSync('/proc').flatMap((name) => {
    try {
      const [state, parentPid] = readFileSync(`/proc/${Number(name)}/stat`, 'utf8')
        .split(') ')
        .at(-1)!
        .split(' ')
      const command = readFileSync(`/proc/${name}/cmdline`, 'utf8').replaceAll('\0', ' ')
      // Chromium overwrites its environment block with its process title.
      const hasSandboxHome = (command + readFileSync(`/proc/${name}/environ`, 'utf8')).includes(sandbox.env.BORI_HOME!)
      return state === 'Z' ? [] : [{ pid: Number(name), parentPid: Number(parentPid), command, marked: hasSandboxHome }]
    } catch {
      return []
    }
  })
  const isInSandbox = (process?: (typeof processes)[number]): boolean =>
    Boolean(process && (process.marked || isInSandbox(processes.find(({ pid }) => pid === process.parentPid))))
  return processes.filter(isInSandbox)
}

/** Returns the warm `claude` processes in `sandbox`. */
export const listClaudeProcesses = (sandbox: Sandbox) =>
  listSandboxProcesses(sandbox).filter(({ command }) => /^\S*claude\S* -p --input-format/.test(command))

/** Returns the total proportional set size of `processes`, which divides shared pages among their users. */
export function getPssMegabytes(processes: SandboxProcess[]): number {
  const getPssKilobytes = ({ pid }: SandboxProcess) => {
    try {
      return Number(/^Pss:\s+(\d+)/m.exec(readFileSync(`/proc/${pid}/smaps_rollup`, 'utf8'))?.[1] ?? 0)
    } catch {
      return 0
    }
  }
  return processes.reduce((sum, process) => sum + getPssKilobytes(process), 0) / 1024
}
