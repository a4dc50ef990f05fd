import { z } from 'zod'
import { runProgram } from '../../../platform/child-process.ts'
import type { Rectangle, WindowSnapshot } from '../../../protocol/shell.ts'
import type { NativeWindows, WindowQuery } from './native-windows.ts'

const SCRIPT_TIMEOUT_MS = 2000
/** `kCGDockWindowLevel` and `kCGCursorWindowLevel`. The Dock's window spans the screen, and is transparent. */
const DOCK_LAYER = 20
const CURSOR_LAYER = 2_147_483_630

// Option 17 is `OnScreenOnly | ExcludeDesktopElements`. Owners and bounds need no Screen Recording permission.
const LIST_SCRIPT = `ObjC.import('CoreGraphics')
JSON.stringify(ObjC.deepUnwrap(ObjC.castRefToObject($.CGWindowListCopyWindowInfo(17, 0))))`

// Option 2 is `NSApplicationActivateIgnoringOtherApps`.
const ACTIVATE_SCRIPT = `ObjC.import('AppKit')
function run([pid]) { $.NSRunningApplication.runningApplicationWithProcessIdentifier(Number(pid)).activateWithOptions(2) }`

const windowSchema = z
  .object({
    kCGWindowOwnerPID: z.number(),
    kCGWindowLayer: z.number(),
    kCGWindowAlpha: z.number(),
    kCGWindowBounds: z.object({ X: z.number(), Y: z.number(), Width: z.number(), Height: z.number() }),
  })
  .transform(({ kCGWindowOwnerPID: pid, kCGWindowLayer: layer, kCGWindowAlpha: alpha, kCGWindowBounds: bounds }) => ({
    pid,
    layer,
    alpha,
    bounds: { x: bounds.X, y: bounds.Y, width: bounds.Width, height: bounds.Height },
  }))

export async function runScript(script: string, ...args: string[]): Promise<string> {
  const { stdout } = await runProgram('osascript', ['-l', 'JavaScript', '-e', script, ...args], {
    timeoutMs: SCRIPT_TIMEOUT_MS,
  })
  return stdout.toString()
}

/** The drawn windows of the current Space, front to back. */
async function listWindows(): Promise<z.output<typeof windowSchema>[]> {
  const windows = z.array(windowSchema).parse(JSON.parse(await runScript(LIST_SCRIPT)))
  return windows.filter(({ alpha, layer }) => alpha > 0 && layer !== DOCK_LAYER && layer !== CURSOR_LAYER)
}

const hasSameBounds = (a: Rectangle, b: Rectangle): boolean =>
  (['x', 'y', 'width', 'height'] as const).every((key) => Math.abs(a[key] - b[key]) <= 1)

/** Under another app's full-screen Space, the window is not in the list. */
async function getSnapshot({ pid, bounds, screens }: WindowQuery): Promise<WindowSnapshot> {
  const windows = await listWindows()
  const index = windows.findIndex((window) => window.pid === pid && hasSameBounds(window.bounds, bounds))
  return {
    bounds: windows[index]?.bounds,
    windowsAbove: windows.slice(0, index).map((window) => window.bounds),
    screens,
  }
}

async function restoreFocus(): Promise<void> {
  const target = (await listWindows()).find(({ layer }) => layer === 0)
  if (target) await runScript(ACTIVATE_SCRIPT, String(target.pid))
}

export const macWindows: NativeWindows = { getSnapshot, restoreFocus }
