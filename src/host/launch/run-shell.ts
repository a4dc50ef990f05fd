import { once } from 'node:events'
import { join, resolve } from 'node:path'
import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { CrashLoopDetector } from '../../common/crash-loop.ts'
import { disposeAsync } from '../../common/disposable.ts'
import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { spawnChild, stopChild } from '../../platform/child-process.ts'
import { getPackagePath, type Paths } from '../../platform/paths.ts'
import { isRunning } from '../../platform/processes.ts'
import { getTransparencyFlags, SHELL_QUIT_MARKER, SHELL_START_MARKER } from '../../protocol/shell.ts'
import { assertWritableHome } from '../core/server/home.ts'
import { startEarlyHost } from './early-host.ts'
import { registerLauncher } from './launchers.ts'
import { getShellExitAction, type ShellExit, type ShellStderrStatus, wasShellTerminated } from './shell-exit.ts'
import { installSignalHandlers } from './signals.ts'

const messages = getMessages('host', 'runShell')

const QUIT_TIMEOUT_MS = 5000
const FIRST_WINDOW_TIMEOUT_MS = 10_000
const START_TIMEOUT_SECONDS = 90

const getProfileDirectory = (paths: Paths): string => join(paths.home, 'shell')

function getShellArguments(paths: Paths): string[] {
  // Chromium cannot run as root with its sandbox enabled.
  const rootFlags = process.getuid?.() === 0 ? ['--no-sandbox'] : []
  // From an elevated terminal Chromium would start an unelevated copy and exit, which `runShell` reads as a quit.
  const windowsFlags = process.platform === 'win32' ? ['--do-not-de-elevate'] : []
  return [
    `--user-data-dir=${getProfileDirectory(paths)}`,
    ...getTransparencyFlags(process.platform),
    ...rootFlags,
    ...windowsFlags,
    getPackagePath('dist', 'app'),
  ]
}

function getShellEnvironment(program: string, paths: Paths): NodeJS.ProcessEnv {
  const { BORI_HOME, CLAUDE_CONFIG_DIR, BORI_CLAUDE } = process.env
  return {
    ...process.env,
    // NW.js changes the working directory, so paths must be absolute.
    ...(BORI_HOME && { BORI_HOME: paths.home }),
    ...(CLAUDE_CONFIG_DIR && { CLAUDE_CONFIG_DIR: paths.claudeConfig }),
    ...(BORI_CLAUDE && /[/\\]/.test(BORI_CLAUDE) && { BORI_CLAUDE: resolve(BORI_CLAUDE) }),
    // By default Chromium writes crash dumps outside `paths.home`.
    BREAKPAD_DUMP_LOCATION: join(getProfileDirectory(paths), 'Crash Reports'),
    BORI_NW: program,
    BORI_NODE: process.execPath,
  }
}

/** Parses the shell's status markers from `stderr`. The last other line is kept as the cause of a crash. */
function watchShellStderr(stderr: Readable, onStart: (rendererPid: number) => void): ShellStderrStatus {
  const stderrStatus: ShellStderrStatus = { hasStarted: false }
  createInterface({ input: stderr }).on('line', (line) => {
    if (line.startsWith(SHELL_QUIT_MARKER)) stderrStatus.quitError = line.slice(SHELL_QUIT_MARKER.length).trim()
    else if (!line.startsWith(SHELL_START_MARKER)) stderrStatus.lastLine = line
    else {
      stderrStatus.hasStarted = true
      onStart(Number(line.slice(SHELL_START_MARKER.length)))
    }
  })
  return stderrStatus
}

/** Runs NW.js once. Terminates it when `abortSignal` aborts. */
async function runShellOnce(program: string, paths: Paths, abortSignal: AbortSignal): Promise<ShellExit> {
  const env = getShellEnvironment(program, paths)
  const earlyHost = startEarlyHost(paths, env)
  const shell = spawnChild(program, getShellArguments(paths), {
    stdio: ['ignore', 'ignore', 'pipe'],
    windowsHide: false,
    env: { ...env, BORI_EARLY_HOST: earlyHost?.socketPath },
  })
  let hasLostRenderer = false
  const handleStart = async (rendererPid: number): Promise<void> => {
    earlyHost?.startConnectTimeout()
    // NW.js exits when its renderer crashes, but only after it has opened a window.
    await sleep(FIRST_WINDOW_TIMEOUT_MS, undefined, { ref: false })
    if (shell.exitCode !== null || shell.signalCode !== null || isRunning({ pid: rendererPid })) return
    hasLostRenderer = true
    await stopChild(shell)
  }
  const stderrStatus: ShellStderrStatus = shell.stderr
    ? watchShellStderr(shell.stderr, handleStart)
    : { hasStarted: false }
  const stopShell = async (): Promise<void> => {
    // Windows kills a process tree without a signal, so quit first to hang up any active call.
    if (process.platform === 'win32') {
      const pendingQuit = import('./quit.ts').then(({ quitBori }) => quitBori(paths)).catch(() => {})
      await Promise.race([pendingQuit, sleep(QUIT_TIMEOUT_MS)])
    }
    await stopChild(shell)
  }
  abortSignal.addEventListener('abort', stopShell)
  const startTimer = setTimeout(() => {
    // On Windows the shell has no usable stderr on which to report its start.
    if (stderrStatus.hasStarted || process.platform === 'win32') return
    stderrStatus.quitError = messages.neverStarted({ seconds: START_TIMEOUT_SECONDS })
    void stopChild(shell)
  }, START_TIMEOUT_SECONDS * 1000)
  const [code, signal] = await once(shell, 'exit').finally(() => disposeAsync(earlyHost))
  clearTimeout(startTimer)
  abortSignal.removeEventListener('abort', stopShell)
  // The last stderr line may still be in the pipe.
  await setImmediate()
  return {
    ...stderrStatus,
    code,
    signal,
    hasLostRenderer,
    wasTerminated: code === 0 && wasShellTerminated(join(getProfileDirectory(paths), 'Default')),
  }
}

/** Runs NW.js until Bori quits, restarting it after a crash. */
export async function runShell(program: string, paths: Paths): Promise<void> {
  // On a full disk NW.js would hang without an error message.
  assertWritableHome(paths)
  const abortController = new AbortController()
  installSignalHandlers(() => abortController.abort())
  registerLauncher(paths, process.pid)
  for (const crashLoopDetector = new CrashLoopDetector(); ;) {
    const shellExit = await runShellOnce(program, paths, abortController.signal)
    if (shellExit.quitError) throw new UserError(shellExit.quitError)
    const action = getShellExitAction(shellExit)
    if (action === 'exit' || abortController.signal.aborted) return
    if (action === 'fail' || crashLoopDetector.recordCrash())
      throw new UserError(
        messages.crashed({ cause: shellExit.signal ?? shellExit.lastLine ?? `exit ${shellExit.code}` }),
      )
  }
}
