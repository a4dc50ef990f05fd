import { join } from 'node:path'
import { readTextIfPresent } from '../../platform/files.ts'

/** The status that the shell reported on stderr. */
export interface ShellStderrStatus {
  hasStarted: boolean
  /** Empty after a normal quit, the error message after a fatal error, and undefined if the shell did not quit. */
  quitError?: string
  lastLine?: string
}

export interface ShellExit extends ShellStderrStatus {
  code: number | null
  signal: string | null
  wasTerminated: boolean
  /** The renderer crashed before the first window, and the launcher stopped NW.js. */
  hasLostRenderer?: boolean
}

/** Any other signal is treated as a deliberate termination. */
const CRASH_SIGNALS = ['SIGSEGV', 'SIGBUS', 'SIGILL', 'SIGFPE', 'SIGABRT', 'SIGTRAP']

/**
 * NW.js exits with code 0 both on a termination request and on a renderer crash. The profile's `exit_type`
 * distinguishes them.
 */
export function wasShellTerminated(profileDirectory: string): boolean {
  return readTextIfPresent(join(profileDirectory, 'Preferences'))?.includes('"exit_type":"SessionEnded"') ?? false
}

/** Returns what the launcher does after NW.js has exited. */
export function getShellExitAction({
  hasStarted,
  quitError,
  code,
  signal,
  wasTerminated,
  hasLostRenderer,
}: ShellExit): 'exit' | 'restart' | 'fail' {
  if (quitError !== undefined) return 'exit'
  if (hasLostRenderer) return 'restart'
  // Code 0 without a start marker means that NW.js delegated to an instance that was already running.
  if (code === 0) return hasStarted && !wasTerminated ? 'restart' : 'exit'
  return hasStarted && CRASH_SIGNALS.includes(signal ?? '') ? 'restart' : 'fail'
}
