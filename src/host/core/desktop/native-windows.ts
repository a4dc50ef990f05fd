import type { Rectangle, Surface, WindowSnapshot } from '../../../protocol/shell.ts'

/** Identifies one of the shell's windows on any platform. */
export interface WindowQuery {
  surface: Surface
  /** The process that owns the shell's windows. */
  pid: number
  /** The current bounds, in points. */
  bounds: Rectangle
  screens: Rectangle[]
}

/** Window operations that NW.js lacks on macOS and Windows. On X11 the shell implements them. */
export interface NativeWindows {
  getSnapshot(query: WindowQuery): Promise<WindowSnapshot | undefined>
  /** Activates the topmost normal window, which had keyboard focus before an overlay took it. */
  restoreFocus(query: WindowQuery): Promise<void>
}
