import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { listDirectory } from '../../../platform/directory.ts'
import type { TerminalProcess } from '../../monitor/jump/target.ts'
import { findLockHolder, isAgentRunning, listTerminalProcesses } from '../shared/agent-process.ts'
import type { ProcessReport } from '../shared/status.ts'
import { codexDescriptor } from './descriptor.ts'
import { getThreadId } from './store.ts'

const PROCESS_LIST_TTL_MS = 5_000

/** The lock file that a process holds for each thread that it has open. A killed process leaves its file behind. */
export class WriterLocks {
  readonly directory: string
  readonly #holders = new Map<string, number>()

  constructor(codexDirectory: string) {
    this.directory = join(codexDirectory, 'thread-writer-locks')
  }

  listThreadIds(): string[] {
    return listDirectory(this.directory).flatMap((name) => getThreadId(join(this.directory, name)) ?? [])
  }

  /** Combines the lock of thread `id` with `hookReport`, its hooks' last report. */
  getReport(id: string, hookReport: ProcessReport | undefined): ProcessReport | undefined {
    const stats = statSync(join(this.directory, `${id}.lock`), { throwIfNoEntry: false })
    if (!stats) this.#holders.delete(id)
    if (!stats) return existsSync(this.directory) ? { isRunning: false, at: 0 } : hookReport
    if (process.platform !== 'linux') return hookReport
    const knownPid = this.#holders.get(id)
    const pid = knownPid && isAgentRunning(knownPid, codexDescriptor.id, 0) ? knownPid : findLockHolder(stats.ino)
    if (!pid) return { isRunning: false, at: 0 }
    this.#holders.set(id, pid)
    return hookReport?.terminal?.pid === pid ? hookReport : { isRunning: true, at: stats.mtimeMs, terminal: { pid } }
  }
}

/**
 * The daemon does not know which terminal displays a thread, and its hooks inherit the environment of whichever terminal
 * started it. Unless `writer` has a terminal itself, `find` returns the only Codex in `cwd` that is not in `busyPids`.
 */
export class TerminalFinder {
  #processes: ReturnType<typeof listTerminalProcesses> = []
  #listedAt = 0

  find(
    writer: TerminalProcess | undefined,
    cwd: string,
    busyPids: (number | undefined)[],
  ): TerminalProcess | undefined {
    if (Date.now() - this.#listedAt >= PROCESS_LIST_TTL_MS) {
      this.#processes = listTerminalProcesses(codexDescriptor.id)
      this.#listedAt = Date.now()
    }
    if (this.#processes.some(({ pid }) => pid === writer?.pid)) return writer
    const [candidate, ...others] = this.#processes.filter((other) => other.cwd === cwd && !busyPids.includes(other.pid))
    return candidate && others.length === 0 ? { pid: candidate.pid } : undefined
  }
}
