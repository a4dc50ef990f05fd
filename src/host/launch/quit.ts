import { setTimeout as sleep } from 'node:timers/promises'
import type { HostClient } from '../../common/client.ts'
import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { Paths } from '../../platform/paths.ts'
import { isSameProcess, waitUntilExited } from '../../platform/processes.ts'
import { withTimeout } from '../../platform/timeout.ts'
import type { appService } from '../../protocol/desktop.ts'
import { connectToHost } from '../cli/connect-host.ts'
import { printStderr } from '../cli/output.ts'
import { type HostAddress, readAddress } from '../core/server/address.ts'
import { getLockPath, getLockState } from '../core/server/lock.ts'
import { listLaunchers } from './launchers.ts'
import { terminateProcess } from './terminate.ts'

const messages = getMessages('host', 'quit')

const RESPONSE_TIMEOUT_MS = 3000
/** Longer than the host's own disposal timeout. */
const CLOSE_TIMEOUT_MS = 10_000
const LAUNCHER_EXIT_TIMEOUT_MS = 5000
const POLL_INTERVAL_MS = 100

/** Resolves to whether the host closed the connection, which it does after releasing its lock. */
async function requestQuit(client: HostClient): Promise<boolean> {
  const closed = new Promise<UserError>((resolve) => client.closed.on(resolve))
  client
    .getService<typeof appService>('app')
    .call('quit')
    .catch(() => {})
  return (await withTimeout(closed, CLOSE_TIMEOUT_MS, () => undefined))?.code === 'host_gone'
}

async function terminateHost(address: HostAddress): Promise<'terminated'> {
  printStderr(messages.forcing({ pid: String(address.pid) }))
  await terminateProcess(address)
  return 'terminated'
}

/** `unidentified`: the lock stays held by a process that has published no address. */
async function stopHost(paths: Paths): Promise<'absent' | 'quit' | 'terminated' | 'unidentified'> {
  const deadline = performance.now() + CLOSE_TIMEOUT_MS
  for (let wasLocked = false; ; wasLocked = true) {
    const address = readAddress(paths)
    const client = await connectToHost(address, RESPONSE_TIMEOUT_MS).catch(() => 'unresponsive' as const)
    if (address && client && client !== 'unresponsive')
      return (await requestQuit(client)) ? 'quit' : terminateHost(address)
    if (!client && getLockState(paths) !== 'held') return wasLocked ? 'quit' : 'absent'
    // Until `deadline`, the process that holds the lock may be starting or closing.
    if (client || performance.now() > deadline) {
      return address && (await isSameProcess(address)) ? terminateHost(address) : 'unidentified'
    }
    await sleep(POLL_INTERVAL_MS)
  }
}

/** Resolves to whether a launcher had to be terminated. Each has `graceMs` to exit by itself. */
async function stopLaunchers(paths: Paths, graceMs: number): Promise<boolean> {
  let hasTerminated = false
  for (const launcher of listLaunchers(paths)) {
    if ((await waitUntilExited(launcher, graceMs)) || !(await isSameProcess(launcher))) continue
    await terminateProcess(launcher)
    hasTerminated = true
  }
  return hasTerminated
}

/** Stops the host and its launchers, by signal if necessary. Resolves to whether any of them was running. */
export async function quitBori(paths: Paths): Promise<boolean> {
  const firstOutcome = await stopHost(paths)
  const hasTerminatedLauncher = await stopLaunchers(paths, firstOutcome === 'quit' ? LAUNCHER_EXIT_TIMEOUT_MS : 0)
  // The launcher may have started another host meanwhile.
  const lastOutcome = hasTerminatedLauncher ? await stopHost(paths) : firstOutcome
  if (lastOutcome === 'unidentified') throw new UserError(messages.unidentified({ path: getLockPath(paths) }))
  if ([firstOutcome, lastOutcome].includes('terminated')) printStderr(messages.stopped())
  return firstOutcome !== 'absent' || hasTerminatedLauncher
}
