import { loadFfi } from '../../../platform/ffi.ts'
import { getProcessAncestors, loadProcessTable, type ProcessTable } from '../../../platform/process-ancestry.ts'
import { type ActiveWindow, descendsFrom, hasSessionTitle } from './active-window.ts'

const GW_OWNER = 4
const MAX_TITLE_LENGTH = 1024
/** The classic console's window, and the hidden window of each pseudoconsole, which Windows Terminal's window owns. */
const CONSOLE_CLASS_NAMES = ['ConsoleWindowClass', 'PseudoConsoleWindow']

export interface ForegroundState {
  pid: number
  title: string
  /** `pid` is the console's first client, which Windows reports as the window's process. */
  consoles: { pid: number; isInForeground: boolean }[]
}

function loadFunctions() {
  return loadFfi().dlopen('user32.dll', {
    GetForegroundWindow: { return: 'pointer' },
    GetWindow: { arguments: ['pointer', 'u32'], return: 'pointer' },
    GetWindowTextW: { arguments: ['pointer', 'pointer', 'i32'], return: 'i32' },
    GetWindowThreadProcessId: { arguments: ['pointer', 'pointer'], return: 'u32' },
    FindWindowExW: { arguments: ['pointer', 'pointer', 'pointer', 'pointer'], return: 'pointer' },
  }).functions
}

let functions: ReturnType<typeof loadFunctions> | undefined

function readForegroundState(): ForegroundState | undefined {
  functions ??= loadFunctions()
  const user32 = functions
  const foreground = user32.GetForegroundWindow()
  if (!foreground) return undefined
  const getPid = (window: bigint): number => {
    const pid = Buffer.alloc(4)
    user32.GetWindowThreadProcessId(window, pid)
    return pid.readUInt32LE()
  }
  const consoles = CONSOLE_CLASS_NAMES.flatMap((name) => {
    const className = Buffer.from(`${name}\0`, 'utf16le')
    const findNext = (previous: bigint | null): bigint => user32.FindWindowExW(null, previous, className, null)
    // The search can cycle if the Z order changes meanwhile.
    const windows = new Set<bigint>()
    for (let window = findNext(null); window && !windows.has(window); window = findNext(window)) windows.add(window)
    return [...windows].map((window) => ({
      pid: getPid(window),
      isInForeground: window === foreground || user32.GetWindow(window, GW_OWNER) === foreground,
    }))
  })
  const title = Buffer.alloc(MAX_TITLE_LENGTH * 2)
  const titleLength = user32.GetWindowTextW(foreground, title, MAX_TITLE_LENGTH)
  return { pid: getPid(foreground), title: title.toString('utf16le', 0, titleLength * 2), consoles }
}

/** As the default terminal, Windows Terminal is no ancestor of its shells, so a process is located by its console. */
export function createWindowsActiveWindow(foreground: ForegroundState, table: ProcessTable): ActiveWindow {
  const { consoles } = foreground
  const tabCount = consoles.filter(({ isInForeground }) => isInForeground).length
  const isConsoleInForeground = (pid: number): boolean =>
    getProcessAncestors(pid, table).flatMap((ancestor) => consoles.filter((other) => other.pid === ancestor.pid))[0]
      ?.isInForeground === true
  // Explorer is an ancestor of nearly every process.
  const isDescendant = (pid: number): boolean =>
    descendsFrom(pid, foreground.pid, table) && !/explorer\.exe/i.test(table(foreground.pid)?.command ?? '')
  return {
    table,
    containsProcess: tabCount > 0 ? isConsoleInForeground : isDescendant,
    isInSelectedTab: (_pid, title) => tabCount === 1 || hasSessionTitle(foreground.title, title),
  }
}

export async function getWindowsActiveWindow(): Promise<ActiveWindow | undefined> {
  const foreground = readForegroundState()
  return foreground && createWindowsActiveWindow(foreground, await loadProcessTable())
}
