import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { type ProcessIdentity, waitUntilExited } from '../../platform/processes.ts'

const messages = getMessages('host', 'terminate')

const SIGNAL_TIMEOUT_MS = 5000

/** Sends SIGTERM, then SIGKILL. Throws a UserError if the process is still running after both. */
export async function terminateProcess(identity: ProcessIdentity): Promise<void> {
  // A stopped process handles SIGTERM only after SIGCONT.
  const steps = process.platform === 'win32' ? [['SIGKILL']] : [['SIGTERM', 'SIGCONT'], ['SIGKILL']]
  for (const signals of steps) {
    try {
      for (const signal of signals) process.kill(identity.pid, signal)
    } catch {
      // The process has exited or belongs to another user; `waitUntilExited` distinguishes the two.
    }
    if (await waitUntilExited(identity, SIGNAL_TIMEOUT_MS)) return
  }
  throw new UserError(messages.stillRunning({ pid: String(identity.pid) }))
}
