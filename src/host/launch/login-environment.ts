import type { ChildProcess } from 'node:child_process'
import { subscribe, unsubscribe } from 'node:diagnostics_channel'
import { withTimeout } from '../../platform/timeout.ts'

const SHELL_TIMEOUT_MS = 4000

/** Merges `loginEnv` into `processEnv`. `processEnv` takes precedence, except for PATH. */
export function mergeLoginEnvironment(processEnv: NodeJS.ProcessEnv, loginEnv: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return { ...loginEnv, ...processEnv, PATH: loginEnv.PATH ?? processEnv.PATH }
}

function scheduleShellKill(message: unknown): void {
  const { process: child } = message as { process: ChildProcess }
  // An interactive shell ignores SIGTERM.
  setTimeout(() => child.spawnargs.includes('-ilc') && child.kill('SIGKILL'), SHELL_TIMEOUT_MS).unref()
}

/**
 * Imports the login shell's variables. A process started from Finder or at login lacks them, and would not find
 * `claude`.
 */
export async function importLoginEnvironment(): Promise<void> {
  if (process.platform === 'win32' || process.env.TERM || process.env.BORI_CLAUDE) return
  const { shellEnv } = await import('shell-env')
  // shell-env has no timeout, does not return its child, and tries other shells when one is killed.
  subscribe('child_process', scheduleShellKill)
  const pendingEnv = shellEnv().finally(() => unsubscribe('child_process', scheduleShellKill))
  const loginEnv = await withTimeout(pendingEnv, SHELL_TIMEOUT_MS, () => ({}))
  Object.assign(process.env, mergeLoginEnvironment(process.env, loginEnv))
}
