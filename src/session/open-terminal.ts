import { type SpawnOptions, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { chmodSync } from 'node:fs'
import { basename, join } from 'node:path'
import which from 'which'
import { UserError } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import { writePrivateFile } from '../platform/files.ts'
import { withTimeout } from '../platform/timeout.ts'
import { quoteForShell } from './shell-quoting.ts'

const messages = getMessages('sessions', 'openTerminal')

/** A launcher that is still running after this long is the terminal itself. */
const LAUNCH_TIMEOUT_MS = 1500

/** The arguments that precede a command, in order of preference. Any other terminal takes `-e`. */
const LINUX_TERMINALS = new Map([
  ['xdg-terminal-exec', []],
  ['x-terminal-emulator', ['-e']],
  ['ptyxis', ['--']],
  ['gnome-terminal', ['--']],
  ['konsole', ['-e']],
  ['xfce4-terminal', ['-x']],
  ['ghostty', ['-e']],
  ['kitty', []],
  ['wezterm', ['start', '--']],
  ['alacritty', ['-e']],
  ['foot', []],
  ['xterm', ['-e']],
])

export interface TerminalRequest {
  /** The path of an interactive program. */
  program: string
  directory: string
  environment: NodeJS.ProcessEnv
  platform: NodeJS.Platform
  /** A private directory for the script that macOS needs. */
  scriptDirectory: string
}

function getLauncher(request: TerminalRequest): [program: string, args: string[], variables?: Record<string, string>] {
  const { program, directory, environment, platform } = request
  if (platform === 'win32') {
    const script = 'Start-Process -FilePath $env:BORI_PROGRAM'
    return ['powershell.exe', ['-NoProfile', '-NonInteractive', '-Command', script], { BORI_PROGRAM: program }]
  }
  // Some terminals run the command in a server process, which has another working directory.
  const command = `cd ${quoteForShell(directory)} && exec ${quoteForShell(program)}`
  if (platform === 'darwin') {
    // A `.command` file opens in the user's terminal and needs no Automation permission.
    const scriptPath = join(request.scriptDirectory, `${randomUUID()}.command`)
    writePrivateFile(scriptPath, `#!/bin/sh\nrm -f "$0"\n${command}\n`)
    chmodSync(scriptPath, 0o700)
    return ['open', [scriptPath]]
  }
  const terminal = [environment.TERMINAL, ...LINUX_TERMINALS.keys()].find(
    (name) => name && which.sync(name, { path: environment.PATH, nothrow: true }),
  )
  if (!terminal) throw new UserError(messages.notFound())
  return [terminal, [...(LINUX_TERMINALS.get(basename(terminal)) ?? ['-e']), '/bin/sh', '-c', command]]
}

/** Runs `request.program` in a new window of the user's terminal, which outlives Bori. Rejects if none opens. */
export async function openInTerminal(request: TerminalRequest): Promise<void> {
  const [launcher, args, variables] = getLauncher(request)
  const env = { ...request.environment, ...variables }
  // On Windows a detached PowerShell has no console and exits without running its command.
  const options: SpawnOptions = {
    cwd: request.directory,
    env,
    stdio: 'ignore',
    windowsHide: true,
    detached: request.platform !== 'win32',
  }
  const child = spawn(launcher, args, options)
  child.unref()
  const failure = new Promise<string | undefined>((resolve) => {
    child.on('error', (error) => resolve(error.message))
    child.on('exit', (code, signal) => resolve(code === 0 ? undefined : (signal ?? `exit ${code}`)))
  })
  const cause = await withTimeout(failure, LAUNCH_TIMEOUT_MS, () => undefined)
  if (cause) throw new UserError(messages.failed({ launcher, cause }))
}
