// `query.ts NAME JSON...` runs a query inside Wine, and prints its result as JSON.
import { spawnSync } from 'node:child_process'
import { loadFfi } from '../../../src/platform/ffi.ts'
import { isRunning } from '../../../src/platform/processes.ts'
import { listWin32Processes, readWin32CommandLine } from '../../../src/platform/win32-processes.ts'

const QUERIES: Record<string, (...args: any[]) => unknown> = {
  /** `seenOffsetMs` is relative to the start of this process. */
  isRunning: (seenOffsetMs) => isRunning({ pid: process.pid, seenAt: performance.timeOrigin + seenOffsetMs }),

  listCommands: () => listWin32Processes().map(({ pid }) => readWin32CommandLine(pid)),

  /** The pid of a process that outlives this one. */
  getServicePid: () => listWin32Processes().toSorted((a, b) => a.startedAt - b.startedAt)[0]?.pid,

  /** `modifiers` is a mask of Alt 1, Ctrl 2 and Shift 4. */
  isHotkeyFree(modifiers, virtualKey) {
    const { RegisterHotKey } = loadFfi().dlopen('user32.dll', {
      RegisterHotKey: { arguments: ['pointer', 'i32', 'u32', 'u32'], return: 'i32' },
    }).functions
    return RegisterHotKey(null, 1, modifiers, virtualKey) !== 0
  },

  /** PowerShell does nothing without a console, which `windowsHide` creates. */
  runWithConsole(program, args, input) {
    const { status, stdout, stderr } = spawnSync(program, args, {
      input,
      windowsHide: true,
      encoding: 'utf8',
      timeout: 60_000,
    })
    return { code: status, stdout, stderr }
  },
}

const [name, ...args] = process.argv.slice(2)
console.log(JSON.stringify(await QUERIES[name!]!(...args.map((argument) => JSON.parse(argument)))))
