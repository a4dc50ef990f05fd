import type { HostClient } from '../../common/client.ts'
import { dispose } from '../../common/disposable.ts'
import type { Paths } from '../../platform/paths.ts'
import type { temporaryHostService } from '../../protocol/temporary-host.ts'
import { readAddress } from '../core/server/address.ts'
import { connectToHost } from './connect-host.ts'

/** `ownTemporary` asks for consent on this command's terminal, `sharedTemporary` on that of the command that started it. */
export type HostKind = 'pet' | 'ownTemporary' | 'sharedTemporary'

/** If this is the last client, waits until the host has flushed its data and finished speech playback. */
async function leaveTemporaryHost(client: HostClient): Promise<void> {
  const closed = new Promise((resolve) => client.closed.on(resolve))
  const service = client.getService<typeof temporaryHostService>('temporaryHost')
  if (await service.call('leave').catch(() => false)) await closed
}

/** Runs `action` against the running host, or against a temporary host that runs while any command uses it. */
export async function withHost<T>(paths: Paths, action: (host: HostClient, kind: HostKind) => Promise<T>): Promise<T> {
  const firstAddress = readAddress(paths)
  let client = await connectToHost(firstAddress)
  const temporaryHost = client ? undefined : new (await import('./temporary-host.ts')).TemporaryHost(paths)
  let kind: HostKind = 'pet'
  try {
    client = temporaryHost ? await temporaryHost.connect() : (client as HostClient)
    const address = temporaryHost ? readAddress(paths) : firstAddress
    if (address?.isTemporary) kind = address.pid === temporaryHost?.pid ? 'ownTemporary' : 'sharedTemporary'
    return await action(client, kind)
  } finally {
    dispose(temporaryHost)
    if (client && kind !== 'pet') await leaveTemporaryHost(client)
    client?.close()
  }
}
