import { readFileSync, rmSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { z } from 'zod'
import { listDirectory } from '../../../platform/directory.ts'
import { hasChildAfter, isAgentRunning } from './agent-process.ts'
import { mayHaveTerminalInput } from './process-search.ts'
import type { ProcessReport } from './status.ts'
import { RECENT_MS } from './tracker.ts'

const pidSchema = z.string().transform(Number).pipe(z.int().positive())

/** The lines of a state file. */
const stateFileSchema = z.tuple(
  [
    z.literal('1'),
    z.enum(['opened', 'working', 'waiting', 'idle', 'closed']),
    pidSchema,
    /** The hook's own pid. A plugin, which reports every change of state, leaves it empty. */
    pidSchema.or(z.literal('')),
    /** `$WINDOWID`, `$TMUX`, `headless` or nothing, and the working directory. */
    pidSchema.or(z.string().transform(() => undefined)),
    z.string(),
    z.string(),
    z.string(),
    z.string(),
  ],
  z.string(),
)

/**
 * The directory in which an agent's hook or plugin keeps one file for each session, named by its id. They are written
 * whether or not Bori runs, so a late start loses nothing.
 */
export class StateFiles {
  readonly directory: string
  readonly #programName: string
  readonly #cache = new Map<string, { at: number; lines: z.output<typeof stateFileSchema> }>()
  /** The `at` of each session's last wait that was seen to be allowed. */
  readonly #allowedTimes = new Map<string, number>()

  constructor(agentDataDirectory: string, programName: string) {
    this.directory = join(agentDataDirectory, 'sessions')
    this.#programName = programName
  }

  listIds(): string[] {
    return listDirectory(this.directory)
  }

  getSessionId(path: string): string | undefined {
    return dirname(path) === this.directory ? basename(path) : undefined
  }

  getReport(id: string): ProcessReport | undefined {
    const file = this.#readFile(id)
    if (!file) return undefined
    const { at } = file
    const [, state, pid, hookPid, windowId, tmux, mode, cwd] = file.lines
    const details = { cwd, isHeadless: mode === 'headless' || undefined }
    if (state === 'closed') return { isRunning: false, at, details }
    const isRunning = isAgentRunning(pid, this.#programName, at)
    // No hook fires when the user allows a command, but the command is a new child of the agent.
    const isAllowed = isRunning && state === 'waiting' && hookPid !== '' && hasChildAfter(pid, hookPid, at)
    const terminal = { pid, windowId, tmux: tmux || undefined }
    // The command may exit before the transcript records its result.
    if (isAllowed) this.#allowedTimes.set(id, at)
    const currentState = this.#allowedTimes.get(id) === at ? 'working' : state
    const mayBeAnswered = isRunning && currentState === 'waiting' && hookPid !== '' && mayHaveTerminalInput(pid, at)
    return { isRunning, state: currentState, at, isComplete: !hookPid, mayBeAnswered, terminal, details }
  }

  /** Deletes the files of sessions that ended more than a day ago. */
  deleteExpired(): void {
    for (const id of this.listIds()) {
      const report = this.getReport(id)
      if (!report || report.isRunning || Date.now() - report.at < RECENT_MS) continue
      rmSync(join(this.directory, id), { force: true })
      this.#cache.delete(id)
      this.#allowedTimes.delete(id)
    }
  }

  /** A file that is being rewritten reads as its previous content. */
  #readFile(id: string) {
    const path = join(this.directory, id)
    const stats = statSync(path, { throwIfNoEntry: false })
    if (!stats?.isFile()) return undefined
    const { data: lines } = stateFileSchema.safeParse(readFileSync(path, 'utf8').split('\n'))
    if (lines) this.#cache.set(id, { at: stats.mtimeMs, lines })
    return this.#cache.get(id)
  }
}
