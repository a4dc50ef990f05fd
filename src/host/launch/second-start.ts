import { setTimeout as sleep } from 'node:timers/promises'
import { getErrorCode } from '../../common/errors.ts'
import type { Paths } from '../../platform/paths.ts'
import type { appService } from '../../protocol/desktop.ts'
import { connectToRunningHost, createLockedError, HOST_START_TIMEOUT_MS } from '../cli/connect-host.ts'

const RETRY_INTERVAL_MS = 100

/** Raises the running host's UI. `busy` means it has none, as with a temporary host. Rejects if it is unresponsive. */
export async function raiseRunningHost(paths: Paths): Promise<'raised' | 'busy' | 'absent'> {
  const client = await connectToRunningHost(paths)
  if (!client) return 'absent'
  try {
    return (await client.getService<typeof appService>('app').call('raise')) ? 'raised' : 'busy'
  } catch (error) {
    if (getErrorCode(error) === 'host_unresponsive') throw error
    return 'absent'
  } finally {
    client.close()
  }
}

/**
 * For a locked home: raises the host that holds the lock and resolves to undefined, or retries `open` until the lock is
 * released.
 */
export async function raiseOrOpenHost<Host>(
  paths: Paths,
  open: () => Promise<Host | undefined>,
): Promise<Host | undefined> {
  for (let respondedAt = performance.now(); performance.now() - respondedAt < HOST_START_TIMEOUT_MS;) {
    const outcome = await raiseRunningHost(paths)
    if (outcome === 'raised') return undefined
    if (outcome === 'busy') respondedAt = performance.now()
    const host = await open()
    if (host) return host
    await sleep(RETRY_INTERVAL_MS)
  }
  throw createLockedError(paths)
}
