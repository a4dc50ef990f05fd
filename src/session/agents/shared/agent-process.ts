import { spawnSync } from 'node:child_process'
import { readFileSync, readlinkSync } from 'node:fs'
import { listDirectory } from '../../../platform/directory.ts'
import { isRunning } from '../../../platform/processes.ts'
import { listWin32Processes } from '../../../platform/win32-processes.ts'

const QUERY_TIMEOUT_MS = 1_000

/** Returns '' if the process has exited. */
export function readProcFile(pid: number | string, name: string): string {
  try {
    return readFileSync(`/proc/${pid}/${name}`, 'utf8')
  } catch {
    return ''
  }
}

export function querySystem(program: string, args: string[]): string {
  return spawnSync(program, args, { encoding: 'utf8', timeout: QUERY_TIMEOUT_MS }).stdout ?? ''
}

const parsePids = (output: string): number[] => (output.match(/\d+/g) ?? []).map(Number)

/** Whether `pid`, which ran `programName` at `seenAt`, still does. On macOS, pid reuse shows only after a reboot. */
export function isAgentRunning(pid: number, programName: string, seenAt: number): boolean {
  return process.platform === 'linux' ? readProcFile(pid, 'cmdline').includes(programName) : isRunning({ pid, seenAt })
}

/** Whether `parentPid` has a child that started after the process `earlierPid`, which ran at `earlierAt`. */
export function hasChildAfter(parentPid: number, earlierPid: number, earlierAt: number): boolean {
  // Windows does not allocate pids in increasing order.
  if (process.platform === 'win32')
    return listWin32Processes().some(
      (child) => child.parentPid === parentPid && child.pid !== earlierPid && child.startedAt > earlierAt,
    )
  const children =
    process.platform === 'linux'
      ? listDirectory(`/proc/${parentPid}/task`)
          .map((threadId) => readProcFile(parentPid, `task/${threadId}/children`))
          .join(' ')
      : querySystem('/usr/bin/pgrep', ['-P', String(parentPid)])
  return parsePids(children).some((pid) => pid > earlierPid)
}

/** Returns the pid that holds a lock on the file with `inode`, or undefined if none does. Linux only. */
export function findLockHolder(inode: number): number | undefined {
  const [, pid] =
    new RegExp(String.raw`^\d+: \w+ +\w+ +WRITE +(\d+) \S+:${inode} `, 'm').exec(readProcFile('', 'locks')) ?? []
  return pid ? Number(pid) : undefined
}

/** Returns the processes named `programName` whose stdin is a terminal, with their working directories. */
export function listTerminalProcesses(programName: string): { pid: number; cwd: string }[] {
  if (process.platform === 'darwin') {
    const output = querySystem('/usr/sbin/lsof', ['-a', '-c', programName, '-d', 'cwd,0', '-F', 'pn'])
    const matches = output.matchAll(/^p(\d+)\nfcwd\nn(.*)\nf0\nn\/dev\/tty/gm)
    return [...matches].map(([, pid, cwd = '']) => ({ pid: Number(pid), cwd }))
  }
  return parsePids(listDirectory('/proc').join(' ')).flatMap((pid) => {
    if (readProcFile(pid, 'comm').trim() !== programName) return []
    try {
      const hasTerminal = /^\/dev\/(pts|tty)/.test(readlinkSync(`/proc/${pid}/fd/0`))
      return hasTerminal ? { pid, cwd: readlinkSync(`/proc/${pid}/cwd`) } : []
    } catch {
      return []
    }
  })
}
