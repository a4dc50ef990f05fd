import { existsSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { uptime } from 'node:os'
import { sep } from 'node:path'
import { listDirectory } from '../../../platform/directory.ts'
import { identifyProcess, isRunning, type ProcessIdentity, readProcStat } from '../../../platform/processes.ts'
import type { AgentDescriptor } from '../descriptor.ts'
import { querySystem, readProcFile } from './agent-process.ts'

const MS_PER_CLOCK_TICK = 10
/** `ps` reports whole seconds. */
const START_TIME_TOLERANCE_MS = 1_000
/** Linux updates a terminal's access time only when the current time is in a later interval of this length. */
const TERMINAL_TIME_RESOLUTION_MS = 8_000
/** A subcommand that serves the sessions of any directory. */
const SERVER_ARGUMENT = /^(?:serve|web|acp|--acp|app-server)$/

interface AgentProcess {
  identity: ProcessIdentity
  args: string[]
  startedAt: number
  /** Undefined if it cannot be read. */
  cwd?: string
}

function readProcLink(pid: number, name: string): string | undefined {
  try {
    return readlinkSync(`/proc/${pid}/${name}`)
  } catch {
    return undefined
  }
}

const readArguments = (pid: number): string[] => readProcFile(pid, 'cmdline').split('\0')

/** The program may be a script that follows its interpreter and that interpreter's options. */
const runsProgram = (args: string[], programName: string): boolean =>
  args
    .filter((argument) => !argument.startsWith('-'))
    .slice(0, 2)
    .some((argument) => argument.includes(programName))

/** Parses lines of `PID [[DAYS-]HOURS:]MINUTES:SECONDS COMMAND`. */
export function parseProcessList(output: string, nowMs: number): AgentProcess[] {
  const matches = output.matchAll(/^ *(\d+) +(?:(\d+)-)?(?:(\d+):)?(\d+):(\d+) +(.*)$/gm)
  return [...matches].map(([, pid, days = 0, hours = 0, minutes, seconds, command = '']) => ({
    identity: { pid: Number(pid), seenAt: nowMs },
    args: command.split(' '),
    startedAt: nowMs - (((Number(days) * 24 + Number(hours)) * 60 + Number(minutes)) * 60 + Number(seconds)) * 1000,
  }))
}

/** Returns undefined if the processes cannot be listed. */
function listAgentProcesses(programName: string): AgentProcess[] | undefined {
  if (process.platform === 'darwin') {
    const processes = parseProcessList(querySystem('/bin/ps', ['-xww', '-o', 'pid=,etime=,command=']), Date.now())
    // A path that contains spaces is split into several arguments.
    return processes.length > 0 ? processes.filter(({ args }) => args.join(' ').includes(programName)) : undefined
  }
  if (process.platform !== 'linux') return undefined
  const bootedAt = Date.now() - uptime() * 1000
  return listDirectory('/proc')
    .map(Number)
    .filter(Boolean)
    .flatMap((pid) => {
      const args = readArguments(pid)
      const startTick = runsProgram(args, programName) && readProcStat(pid)?.startTick
      if (!startTick) return []
      return {
        identity: identifyProcess(pid),
        args,
        startedAt: bootedAt + Number(startTick) * MS_PER_CLOCK_TICK,
        cwd: readProcLink(pid, 'cwd'),
      }
    })
}

const hasHeadlessArgument = (args: string[], { headlessArgument }: AgentDescriptor): boolean =>
  args.some((argument) => headlessArgument?.test(argument))

/** Whether the running process `pid` is a non-interactive run. Undefined outside Linux. */
export function isHeadlessProcess(pid: number, descriptor: AgentDescriptor): boolean | undefined {
  return process.platform === 'linux' ? hasHeadlessArgument(readArguments(pid), descriptor) : undefined
}

/** Returns false only if the terminal of `pid` has certainly had no input since the timestamp `since`. */
export function mayHaveTerminalInput(pid: number, since: number): boolean {
  const path = readProcLink(pid, 'fd/0')
  const readAt = path?.startsWith('/dev/pts/') ? statSync(path, { throwIfNoEntry: false })?.atimeMs : undefined
  return readAt === undefined || readAt >= since - (since % TERMINAL_TIME_RESOLUTION_MS)
}

/** The processes that may be running one session, for which no hook, plugin or lock names a process. */
export class ProcessCandidates {
  /** Whether every candidate was a non-interactive run. Stays set after they exit. */
  isHeadless: boolean | undefined
  #processes: AgentProcess[] | undefined
  #searchedFor: number | undefined
  readonly #descriptor: AgentDescriptor
  readonly #sessionId: string

  constructor(descriptor: AgentDescriptor, sessionId: string) {
    this.#descriptor = descriptor
    this.#sessionId = sessionId
  }

  /** Whether every process that could have written a record at `recordedAt`, for a session in `cwd`, has exited. */
  haveExited(cwd: string, recordedAt: number): boolean {
    if (this.#processes?.some(({ identity }) => isRunning(identity))) return false
    if (this.#searchedFor !== recordedAt) this.#searchProcesses(cwd, recordedAt)
    return this.#processes?.every(({ identity }) => !isRunning(identity)) === true
  }

  #searchProcesses(recordedCwd: string, recordedAt: number): void {
    // A session whose directory is absent may run in a container, whose processes are not visible.
    const isLocal = existsSync(recordedCwd)
    const cwd = isLocal ? realpathSync(recordedCwd) : recordedCwd
    const containsPath = (parent: string, child: string): boolean => (child + sep).startsWith(parent + sep)
    const isCandidate = ({ args, startedAt, cwd: directory = cwd }: AgentProcess): boolean =>
      startedAt <= recordedAt + START_TIME_TOLERANCE_MS &&
      (containsPath(directory, cwd) ||
        containsPath(cwd, directory) ||
        args.some((argument) => argument.includes(this.#sessionId) || SERVER_ARGUMENT.test(argument)))
    this.#searchedFor = recordedAt
    this.#processes = isLocal ? listAgentProcesses(this.#descriptor.id)?.filter(isCandidate) : undefined
    if (this.#processes?.length)
      this.isHeadless = this.#processes.every(
        (candidate) => candidate.cwd && hasHeadlessArgument(candidate.args, this.#descriptor),
      )
  }
}
