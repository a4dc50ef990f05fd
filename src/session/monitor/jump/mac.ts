import { isAbsolute } from 'node:path'
import { findAncestorContaining } from '../../../platform/containment.ts'
import type { AncestorProcess, CommandRunner, JumpTarget } from './target.ts'

// `eachWindow` is an index into the window stack, which unminimizing changes, so the script uses the window id.
const TERMINAL_SCRIPT = `on run argv
  tell application id "com.apple.Terminal"
    repeat with eachWindow in windows
      try
        repeat with eachTab in tabs of eachWindow
          if tty of eachTab is item 1 of argv then
            set selected of eachTab to true
            set windowId to id of eachWindow
            set miniaturized of window id windowId to false
            set frontmost of window id windowId to true
            activate
            return "found"
          end if
        end repeat
      end try
    end repeat
  end tell
end run`

const ITERM_SCRIPT = `on run argv
  tell application id "com.googlecode.iterm2"
    repeat with eachWindow in windows
      repeat with eachTab in tabs of eachWindow
        repeat with eachSession in sessions of eachTab
          if tty of eachSession is item 1 of argv then
            select eachSession
            select eachTab
            select eachWindow
            activate
            return "found"
          end if
        end repeat
      end repeat
    end repeat
  end tell
end run`

/** iTerm2 runs its shells under a server process outside its bundle. */
export const ITERM_PROGRAM_PATTERN = /\/iTerm(?:Server[^/]*$|2?\.app\/)/

const EDITORS = /\/(?:Visual Studio Code[^/]*|VSCodium|Cursor|Windsurf)\.app$/

/** Returns the repository root, which an editor most likely has open. Any other directory would open a new window. */
function findWorkspaceRoot(directory: string): string | undefined {
  return isAbsolute(directory) ? findAncestorContaining('.git', directory) : undefined
}

export async function raiseMacWindow(
  ancestors: AncestorProcess[],
  target: JumpTarget,
  run: CommandRunner,
): Promise<boolean> {
  const programs = ancestors.slice(1).map(({ command }) => command ?? '')
  // The outermost bundle of the furthest ancestor: helpers are bundles inside their app.
  const app = programs.map((program) => /^\/.*?\.app(?=\/)/.exec(program)?.[0]).findLast(Boolean)
  const isInIterm = programs.some((program) => ITERM_PROGRAM_PATTERN.test(program))
  const script = isInIterm ? ITERM_SCRIPT : app?.endsWith('/Terminal.app') ? TERMINAL_SCRIPT : undefined
  const tty = ancestors[0]?.tty
  if (script && tty && (await run('osascript', ['-e', script, tty]))?.includes('found')) return true
  // Without the Automation permission, the app can still be brought forward.
  if (!app) return isInIterm && (await run('open', ['-b', 'com.googlecode.iterm2'])) !== undefined
  const workspace = EDITORS.test(app) ? findWorkspaceRoot(target.cwd) : undefined
  return (await run('open', ['-a', app, ...(workspace ? [workspace] : [])])) !== undefined
}
