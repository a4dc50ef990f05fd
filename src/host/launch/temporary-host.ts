import { setTimeout as sleep } from 'node:timers/promises'
import { disposeAsync } from '../../common/disposable.ts'
import { describeError } from '../../common/errors.ts'
import { resolvePaths } from '../../platform/paths.ts'
import { temporaryHostService } from '../../protocol/temporary-host.ts'
import { ParentTerminal, sendToParent } from '../cli/parent-terminal.ts'
import { type Host, openHost } from '../host.ts'
import { installCrashHandlers, installSignalHandlers } from './signals.ts'

const LOCK_RETRY_MS = 50

/** Resolves to undefined if the parent disconnects first, as it does after connecting to another host. */
async function openWhenUnlocked(): Promise<Host | undefined> {
  const options = { paths: resolvePaths(), isTemporary: true, parentTerminal: new ParentTerminal() }
  while (process.connected) {
    const host = await openHost(options)
    if (host) return host
    await sleep(LOCK_RETRY_MS)
  }
  return undefined
}

async function runHost(): Promise<void> {
  const host = await openWhenUnlocked()
  if (!host) return
  const { services, log } = host.core
  installCrashHandlers(log)
  installSignalHandlers(() => disposeAsync(host))
  services.provide(temporaryHostService, {
    commands: {
      leave: () => {
        const isLastClient = services.clients.size === 1
        if (isLastClient) void disposeAsync(host)
        return isLastClient
      },
    },
  })
  const closeIfUnused = (): void => {
    if (services.clients.size === 0 && !process.connected) void disposeAsync(host)
  }
  services.clientsChanged.on(closeIfUnused)
  process.once('disconnect', closeIfUnused)
  closeIfUnused()
  void sendToParent({ type: 'ready' })
  await host.closed
}

/** Runs a host until its last client disconnects. An error is sent to the parent as a `failed` message. */
export const runTemporaryHost = (): Promise<unknown> =>
  runHost().catch((error) => sendToParent({ type: 'failed', message: describeError(error).message }))
