import { runProgram } from '../../../platform/child-process.ts'
import { getProcessAncestors, loadProcessTable } from '../../../platform/process-ancestry.ts'
import { raiseMacWindow } from './mac.ts'
import type { AncestorProcess, CommandRunner, JumpTarget } from './target.ts'
import { selectPane } from './tmux.ts'
import { raiseWindowsWindow } from './windows.ts'
import { raiseX11Window } from './x11.ts'

const TIMEOUT_MS = 5000
/** macOS may prompt for the Automation permission, and PowerShell compiles its helper first. */
const SLOW_PROGRAM_TIMEOUTS_MS: Record<string, number> = { osascript: 30_000, 'powershell.exe': 30_000 }

export function createCommandRunner(environment: NodeJS.ProcessEnv): CommandRunner {
  return async (program, args, variables) => {
    const options = {
      env: { ...environment, ...variables },
      timeoutMs: SLOW_PROGRAM_TIMEOUTS_MS[program] ?? TIMEOUT_MS,
    }
    const result = await runProgram(program, args, options).catch(() => undefined)
    return result?.code === 0 ? result.stdout.toString() : undefined
  }
}

export interface DesktopSystem {
  platform: NodeJS.Platform
  display?: string
  run: CommandRunner
}

export const getDesktopSystem = (): DesktopSystem => ({
  platform: process.platform,
  display: process.env.DISPLAY,
  run: createCommandRunner(process.env),
})

async function listAncestors(
  pid: number,
  platform: NodeJS.Platform,
  runCommand: CommandRunner,
): Promise<AncestorProcess[]> {
  return getProcessAncestors(pid, await loadProcessTable({ platform, commandColumn: 'comm', runCommand }))
}

/** Focuses the terminal of `target`. Resolves to false if it cannot be found or raised. */
export async function jumpToTerminal(target: JumpTarget, { platform, display, run }: DesktopSystem): Promise<boolean> {
  if (platform === 'win32') return raiseWindowsWindow(target, run)
  const raiseWindow = async (pid: number, windowTarget: JumpTarget): Promise<boolean> => {
    const ancestors = await listAncestors(pid, platform, run)
    if (platform === 'darwin') return raiseMacWindow(ancestors, windowTarget, run)
    return display ? raiseX11Window(display, ancestors, windowTarget).catch(() => false) : false
  }
  const pane = await selectPane(await listAncestors(target.pid, platform, run), target.tmux, run)
  if (!pane) return raiseWindow(target.pid, target)
  if (!pane.clientPid) return false
  // Inside tmux, $WINDOWID is that of whichever terminal first started the server.
  await raiseWindow(pane.clientPid, { ...target, windowId: undefined })
  return true
}
