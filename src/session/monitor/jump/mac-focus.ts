import { createProcessTable, getProcessAncestors, listMacProcesses } from '../../../platform/process-ancestry.ts'
import { type ActiveWindow, descendsFrom } from './active-window.ts'
import { ITERM_PROGRAM_PATTERN } from './mac.ts'
import type { CommandRunner } from './target.ts'

/** An editor is not listed, since its terminal may be hidden. */
const TERMINAL_APP_PATTERN = /\/(Terminal|iTerm2?|Ghostty|kitty|Alacritty|WezTerm|Warp)\.app\//

const BUNDLE_IDS = { Terminal: 'com.apple.Terminal', iTerm: 'com.googlecode.iterm2' }

// Prints nothing unless the Automation permission was granted earlier; the last argument suppresses its prompt.
const SELECTED_TTY_SCRIPT = `ObjC.import('CoreServices')
function run([bundleId]) {
  const anyEvent = 0x2a2a2a2a
  const target = $.NSAppleEventDescriptor.descriptorWithBundleIdentifier(bundleId)
  if ($.AEDeterminePermissionToAutomateTarget(target.aeDesc, anyEvent, anyEvent, false) !== 0) return ''
  const app = Application(bundleId)
  return bundleId === '${BUNDLE_IDS.Terminal}' ? app.windows[0].selectedTab.tty() : app.currentWindow.currentSession.tty()
}`

async function getFrontmostPid(run: CommandRunner): Promise<number> {
  const serialNumber = (await run('lsappinfo', ['front']))?.trim()
  const information = serialNumber && (await run('lsappinfo', ['info', '-only', 'pid', serialNumber]))
  return Number(/\bpid"? ?= ?(\d+)/.exec(information ?? '')?.[1])
}

/** Resolves to undefined unless a terminal app is frontmost. Window titles would need the Screen Recording permission. */
export async function getMacActiveWindow(run: CommandRunner): Promise<ActiveWindow | undefined> {
  const [appPid, processes] = await Promise.all([getFrontmostPid(run), listMacProcesses('comm', run)])
  const table = createProcessTable(processes)
  const [, appName] = TERMINAL_APP_PATTERN.exec(table(appPid)?.command ?? '') ?? []
  if (!appName) return undefined
  const isIterm = appName.startsWith('iTerm')
  const containsProcess = (pid: number): boolean =>
    isIterm
      ? getProcessAncestors(pid, table).some(({ command }) => ITERM_PROGRAM_PATTERN.test(command))
      : descendsFrom(pid, appPid, table)
  const tabTtys = new Set(processes.flatMap(({ pid, tty }) => (tty && containsProcess(pid) ? tty : [])))
  const bundleId = isIterm ? BUNDLE_IDS.iTerm : appName === 'Terminal' && BUNDLE_IDS.Terminal
  let selectedTty: Promise<string | undefined> | undefined
  return {
    table,
    containsProcess,
    async isInSelectedTab(pid) {
      if (tabTtys.size === 1 || !bundleId) return tabTtys.size === 1
      selectedTty ??= run('osascript', ['-l', 'JavaScript', '-e', SELECTED_TTY_SCRIPT, bundleId])
      return ((await selectedTty)?.trim() ?? '') === table(pid)?.tty
    },
  }
}
