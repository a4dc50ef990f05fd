import { dlopen } from 'node:ffi'
import { getWindowTitle, type Rectangle, type WindowSnapshot } from '../../../protocol/shell.ts'
import type { NativeWindows, WindowQuery } from './native-windows.ts'

const GW_HWNDNEXT = 2
const GW_HWNDPREV = 3
const GWL_EXSTYLE = -20
const WS_EX_TOPMOST = 0x8
const WS_EX_TOOLWINDOW = 0x80
const WS_EX_NOACTIVATE = 0x8000000
const DWMWA_CLOAKED = 14
const MONITOR_DEFAULTTONULL = 0
const MONITORINFO_LENGTH = 10
/** `GetWindow` can cycle if the Z order changes during the walk. */
const MAX_WINDOW_COUNT = 10_000

const user32 = dlopen('user32.dll', {
  FindWindowExW: { arguments: ['pointer', 'pointer', 'pointer', 'pointer'], return: 'pointer' },
  GetWindow: { arguments: ['pointer', 'u32'], return: 'pointer' },
  GetWindowThreadProcessId: { arguments: ['pointer', 'pointer'], return: 'u32' },
  GetWindowLongW: { arguments: ['pointer', 'i32'], return: 'i32' },
  GetWindowRect: { arguments: ['pointer', 'pointer'], return: 'i32' },
  IsWindowVisible: { arguments: ['pointer'], return: 'i32' },
  IsIconic: { arguments: ['pointer'], return: 'i32' },
  MonitorFromWindow: { arguments: ['pointer', 'u32'], return: 'pointer' },
  GetMonitorInfoW: { arguments: ['pointer', 'pointer'], return: 'i32' },
  GetTopWindow: { arguments: ['pointer'], return: 'pointer' },
  GetForegroundWindow: { return: 'pointer' },
  SetForegroundWindow: { arguments: ['pointer'], return: 'i32' },
  AttachThreadInput: { arguments: ['u32', 'u32', 'i32'], return: 'i32' },
}).functions
const { GetCurrentThreadId } = dlopen('kernel32.dll', { GetCurrentThreadId: { return: 'u32' } }).functions
const { DwmGetWindowAttribute } = dlopen('dwmapi.dll', {
  DwmGetWindowAttribute: { arguments: ['pointer', 'u32', 'pointer', 'u32'], return: 'i32' },
}).functions

function findWindow({ surface, pid }: WindowQuery): bigint | undefined {
  const title = Buffer.from(`${getWindowTitle(surface)}\0`, 'utf16le')
  const ownerPid = new Uint32Array(1)
  for (
    let window = user32.FindWindowExW(null, null, null, title);
    window;
    window = user32.FindWindowExW(null, window, null, title)
  ) {
    user32.GetWindowThreadProcessId(window, ownerPid)
    if (ownerPid[0] === pid) return window
  }
  return undefined
}

/** A window on another virtual desktop, or of a suspended app, is visible but cloaked. */
function isDrawn(window: bigint): boolean {
  if (!user32.IsWindowVisible(window) || user32.IsIconic(window)) return false
  const cloaked = new Uint32Array(1)
  DwmGetWindowAttribute(window, DWMWA_CLOAKED, cloaked, cloaked.byteLength)
  return cloaked[0] === 0
}

/** The drawn windows above (`GW_HWNDPREV`) or below (`GW_HWNDNEXT`) `start`, nearest first. */
function listWindows(start: bigint, direction: number): bigint[] {
  const windows: bigint[] = []
  for (let window = user32.GetWindow(start, direction); window; window = user32.GetWindow(window, direction)) {
    if (windows.push(window) > MAX_WINDOW_COUNT) throw new Error(`Z order has more than ${MAX_WINDOW_COUNT} windows`)
  }
  return windows.filter(isDrawn)
}

/** The drawn windows that a user can switch to, front to back. */
export function listAppWindows(): bigint[] {
  const top = user32.GetTopWindow(null)
  const windows = [...(isDrawn(top) ? [top] : []), ...listWindows(top, GW_HWNDNEXT)]
  return windows.filter(
    (window) => !(user32.GetWindowLongW(window, GWL_EXSTYLE) & (WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE)),
  )
}

export function toRectangle([left = 0, top = 0, right = 0, bottom = 0]: Int32Array): Rectangle {
  return { x: left, y: top, width: right - left, height: bottom - top }
}

export function getBounds(window: bigint): Rectangle {
  const rect = new Int32Array(4)
  user32.GetWindowRect(window, rect)
  return toRectangle(rect)
}

function getMonitorBounds(window: bigint): Rectangle {
  const info = new Int32Array(MONITORINFO_LENGTH)
  info[0] = info.byteLength
  user32.GetMonitorInfoW(user32.MonitorFromWindow(window, MONITOR_DEFAULTTONULL), info)
  return toRectangle(info.subarray(1))
}

async function getSnapshot(query: WindowQuery): Promise<WindowSnapshot | undefined> {
  const window = findWindow(query)
  if (!window) return undefined
  return {
    bounds: isDrawn(window) ? getBounds(window) : undefined,
    windowsAbove: listWindows(window, GW_HWNDPREV).map(getBounds),
    screens: [getMonitorBounds(window)],
  }
}

async function restoreFocus(query: WindowQuery): Promise<void> {
  const window = findWindow(query)
  if (!window || user32.GetForegroundWindow() !== window) return
  const target = listWindows(window, GW_HWNDNEXT).find(
    (candidate) =>
      !(user32.GetWindowLongW(candidate, GWL_EXSTYLE) & (WS_EX_TOPMOST | WS_EX_TOOLWINDOW | WS_EX_NOACTIVATE)),
  )
  if (!target) return
  // Only a thread that shares the foreground window's input queue may change the foreground window.
  const threadIds = [GetCurrentThreadId(), user32.GetWindowThreadProcessId(window, null)] as const
  user32.AttachThreadInput(...threadIds, 1)
  user32.SetForegroundWindow(target)
  user32.AttachThreadInput(...threadIds, 0)
}

export const win32Windows: NativeWindows = { getSnapshot, restoreFocus }
