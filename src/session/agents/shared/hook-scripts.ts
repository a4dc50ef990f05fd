import { quoteForPowerShell, quoteForShell, unquoteArgument } from '../../shell-quoting.ts'
import powerShellScript from './hook.ps1?raw'
import shellScript from './hook.sh?raw'

/** A script that writes state files, and the command with which an agent's hook runs it. */
export interface HookScript {
  fileName: string
  /** The timeout that the interpreter needs on a slow computer. */
  timeoutSeconds: number
  createSource(stateDirectory: string): string
  /** The command exits with 0 if `path` is missing, as in a session that outlives `bori disconnect`. */
  formatCommand(path: string, state: string): string
  /** Returns the `path` of a command in the form of `formatCommand`. */
  parseCommand(command: string): string | undefined
}

/** The agent may run this in any login shell. */
const SHELL_PREFIX = `exec /bin/sh -c '[ ! -r "$0" ] || . "$0"' `

export const shellHookScript: HookScript = {
  fileName: 'bori-hook.sh',
  timeoutSeconds: 2,
  createSource: () => shellScript,
  formatCommand: (path, state) => `${SHELL_PREFIX}${quoteForShell(path)} ${state}`,
  parseCommand: (command) =>
    command.startsWith(SHELL_PREFIX)
      ? unquoteArgument(command.slice(SHELL_PREFIX.length, command.lastIndexOf(' ')), 'sh')
      : undefined,
}

/** The default execution policy bars script files, but not script blocks. Codex cannot pass on a double quote. */
const POWERSHELL_PREFIX = 'try { & ([ScriptBlock]::Create([IO.File]::ReadAllText('

/** On Windows, Codex and Gemini CLI run hooks in PowerShell. */
export const powerShellHookScript: HookScript = {
  fileName: 'bori-hook.ps1',
  timeoutSeconds: 15,
  createSource: (stateDirectory) =>
    powerShellScript.replace("$directory = ''", () => `$directory = ${quoteForPowerShell(stateDirectory)}`),
  formatCommand: (path, state) => `${POWERSHELL_PREFIX}${quoteForPowerShell(path)}))) ${state} } catch {}; exit 0`,
  parseCommand: (command) =>
    command.startsWith(POWERSHELL_PREFIX)
      ? unquoteArgument(command.slice(POWERSHELL_PREFIX.length, command.lastIndexOf(')))')), 'powershell')
      : undefined,
}
