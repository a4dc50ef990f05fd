import { readFileSync } from 'node:fs'
import { uptime } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'
import { getErrorCode } from '../common/errors.ts'
import { runProgram } from './child-process.ts'
import { getWin32StartTime } from './win32-processes.ts'

const POLL_INTERVAL_MS = 25
/** Allows for a correction of the system clock between a process's start and `seenAt`. */
const CLOCK_TOLERANCE_MS = 2000

/** Identifies a process despite pid reuse. The keys are stored in the run directory. */
export interface ProcessIdentity {
  pid: number
  /** Linux only: the start time in clock ticks since boot. */
  procStart?: string
  /** A timestamp at which the process was running. */
  seenAt?: number
}

/** Parses `/proc/PID/stat`. Returns undefined if the process has exited or is a zombie. */
export function readProcStat(pid: number): { parentPid: number; state?: string; startTick?: string } | undefined {
  try {
    const stat = readFileSync(`/proc/${pid}/stat`, 'latin1')
    const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
    return fields[0] === 'Z' ? undefined : { parentPid: Number(fields[1]), state: fields[0], startTick: fields[19] }
  } catch {
    return undefined
  }
}

export function identifyProcess(pid: number): ProcessIdentity {
  return { pid, procStart: readProcStat(pid)?.startTick, seenAt: Date.now() }
}

function isPidInUse(pid: number): boolean {
  try {
    return process.kill(pid, 0)
  } catch (error) {
    // On Windows EPERM means an elevated process. Elsewhere it means that another user's process has reused `pid`.
    return process.platform === 'win32' && getErrorCode(error) === 'EPERM'
  }
}

/** On macOS, detects pid reuse only across a reboot; `isSameProcess` detects all of it. */
export function isRunning({ pid, procStart, seenAt }: ProcessIdentity): boolean {
  if (process.platform === 'linux') {
    const stat = readProcStat(pid)
    return stat !== undefined && (!procStart || !/^\d+$/.test(procStart) || procStart === stat.startTick)
  }
  if (!isPidInUse(pid)) return false
  if (!seenAt) return true
  // Fast Startup does not reset the uptime of Windows.
  if (process.platform === 'win32') return (getWin32StartTime(pid) ?? Infinity) <= seenAt + CLOCK_TOLERANCE_MS
  return seenAt >= Date.now() - uptime() * 1000
}

/** Whether a signal such as SIGSTOP has suspended the process. Always false outside Linux. */
export function isStopped(identity: ProcessIdentity): boolean {
  return readProcStat(identity.pid)?.state === 'T' && isRunning(identity)
}

/** Resolves to whether the process exited within `timeoutMs`. */
export async function waitUntilExited(identity: ProcessIdentity, timeoutMs: number): Promise<boolean> {
  const deadline = performance.now() + timeoutMs
  while (isRunning(identity) && performance.now() < deadline) await sleep(POLL_INTERVAL_MS)
  return !isRunning(identity)
}

/** Resolves to NaN if the query fails. */
async function getMacStartTime(pid: number): Promise<number> {
  return runProgram('/bin/ps', ['-o', 'lstart=', '-p', String(pid)], { env: { ...process.env, LC_ALL: 'C' } }).then(
    ({ stdout }) => Date.parse(String(stdout).trim()),
    () => Number.NaN,
  )
}

/** Whether `identity.pid` is running and has not been reused. On macOS this spawns a process. */
export async function isSameProcess(identity: ProcessIdentity): Promise<boolean> {
  if (!isRunning(identity)) return false
  return process.platform !== 'darwin' || !identity.seenAt || (await getMacStartTime(identity.pid)) <= identity.seenAt
}
