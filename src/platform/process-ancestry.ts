import { readFileSync } from 'node:fs'
import { runProgram } from './child-process.ts'
import { readProcStat } from './processes.ts'
import { listWin32Processes, readWin32CommandLine } from './win32-processes.ts'

export interface ProcessInfo {
  pid: number
  parentPid: number
  /** The command line, or the executable's path if the table was loaded with the `comm` column. */
  command: string
  /** macOS only: the path of the controlling terminal. */
  tty?: string
}

export type ProcessTable = (pid: number) => ProcessInfo | undefined

export interface ProcessTableOptions {
  platform?: NodeJS.Platform
  /** The `ps` column that fills `ProcessInfo.command` on macOS. */
  commandColumn?: 'command' | 'comm'
  /** Resolves to the program's stdout. */
  runCommand?(program: string, args: string[]): Promise<string | undefined>
}

/** Consent checks use the result, so `ps` is not resolved through PATH. */
async function runSystemCommand(program: string, args: string[]): Promise<string> {
  return String((await runProgram(program === 'ps' ? '/bin/ps' : program, args)).stdout)
}

function readLinuxProcess(pid: number): ProcessInfo | undefined {
  const stat = readProcStat(pid)
  if (!stat) return undefined
  try {
    const command = readFileSync(`/proc/${pid}/cmdline`, 'utf8').replaceAll('\0', ' ')
    return { pid, parentPid: stat.parentPid, command }
  } catch {
    return undefined
  }
}

/** Parses lines of `PID PPID TTY COMMAND`. */
export function parseProcessList(output: string): ProcessInfo[] {
  return Array.from(
    output.matchAll(/^ *(\d+) +(\d+) +(\S+) *(.*)$/gm),
    ([, pid, parentPid, ttyName, command = '']) => ({
      pid: Number(pid),
      parentPid: Number(parentPid),
      command,
      tty: ttyName?.startsWith('tty') ? `/dev/${ttyName}` : undefined,
    }),
  )
}

export function createProcessTable(processes: ProcessInfo[]): ProcessTable {
  const processesByPid = new Map(processes.map((info) => [info.pid, info]))
  return (pid) => processesByPid.get(pid)
}

export async function listMacProcesses(
  commandColumn: ProcessTableOptions['commandColumn'] = 'command',
  runCommand: ProcessTableOptions['runCommand'] = runSystemCommand,
): Promise<ProcessInfo[]> {
  const args = ['-axww', '-o', 'pid=', '-o', 'ppid=', '-o', 'tty=', '-o', `${commandColumn}=`]
  return parseProcessList((await runCommand('ps', args)) ?? '')
}

function listWindowsProcesses(): ProcessInfo[] {
  return listWin32Processes().map(({ pid, parentPid }) => ({
    pid,
    parentPid,
    get command() {
      return readWin32CommandLine(pid)
    },
  }))
}

/** On Linux the table reads `/proc` on demand, once for each pid. Elsewhere it is a snapshot. */
export async function loadProcessTable({
  platform = process.platform,
  commandColumn,
  runCommand,
}: ProcessTableOptions = {}): Promise<ProcessTable> {
  if (platform === 'linux') {
    const processes = new Map<number, ProcessInfo | undefined>()
    return (pid) => processes.getOrInsertComputed(pid, readLinuxProcess)
  }
  return createProcessTable(
    platform === 'win32' ? listWindowsProcesses() : await listMacProcesses(commandColumn, runCommand),
  )
}

/** Returns the process `pid` followed by its ancestors, nearest first. Empty if `pid` is not in `table`. */
export function getProcessAncestors(pid: number, table: ProcessTable): ProcessInfo[] {
  const ancestors = new Map<number, ProcessInfo>()
  // Pid 0 is its own parent on Windows.
  for (let info = table(pid); info && !ancestors.has(info.pid); info = table(info.parentPid)) {
    ancestors.set(info.pid, info)
  }
  return [...ancestors.values()]
}
