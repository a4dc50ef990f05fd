import { readFileSync } from 'node:fs'
import { listDirectory } from '../../../platform/directory.ts'
import { getProcessAncestors, loadProcessTable, type ProcessTable } from '../../../platform/process-ancestry.ts'
import type { DesktopWindow } from './x11.ts'

/** The window that has the keyboard focus, at one instant. */
export interface ActiveWindow {
  table: ProcessTable
  /** Whether process `pid` runs in any tab of the window. */
  containsProcess(pid: number): boolean
  /** Whether the contained process `pid`, which gives its tab `title`, is certainly in the selected tab. */
  isInSelectedTab(pid: number, title: string): boolean | Promise<boolean>
}

export const descendsFrom = (pid: number, ancestorPid: number | undefined, table: ProcessTable): boolean =>
  getProcessAncestors(pid, table).some((ancestor) => ancestor.pid === ancestorPid)

/** An agent puts a status symbol before the session's title. */
export const hasSessionTitle = (windowTitle: string, sessionTitle: string): boolean =>
  sessionTitle !== '' && windowTitle.normalize().endsWith(sessionTitle)

/** A terminal emulator starts one child for each tab and window. */
function hasSingleChild(pid: number): boolean {
  try {
    const readChildren = (thread: string): string[] =>
      readFileSync(`/proc/${pid}/task/${thread}/children`, 'utf8').match(/\d+/g) ?? []
    return listDirectory(`/proc/${pid}/task`).flatMap(readChildren).length === 1
  } catch {
    return false
  }
}

export async function createX11ActiveWindow(window: DesktopWindow): Promise<ActiveWindow> {
  const table = await loadProcessTable()
  return {
    table,
    containsProcess: (pid) => descendsFrom(pid, window.pid, table),
    isInSelectedTab: (_pid, title) => hasSessionTitle(window.title, title) || hasSingleChild(window.pid ?? 0),
  }
}
