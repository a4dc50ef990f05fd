import type { HostClient } from '../../common/client.ts'
import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { Paths } from '../../platform/paths.ts'
import { isRunning, isStopped } from '../../platform/processes.ts'
import { type HostAddress, readAddress } from '../core/server/address.ts'

const messages = getMessages('host', 'connectHost')

/** How long a command waits for a host that is starting or closing. */
export const HOST_START_TIMEOUT_MS = 30_000
const RESPONSE_TIMEOUT_MS = 10_000

export const createLockedError = ({ home }: Paths): UserError => new UserError(messages.locked({ home }))

export const loadClientModules = (): Promise<[typeof import('ws'), typeof import('../../common/client.ts')]> =>
  Promise.all([import('ws'), import('../../common/client.ts')])

/**
 * Connects to the host at `address`. Resolves to undefined if there is none, if it is closing, or if the server does
 * not present `hostKey`. If the host sends nothing for `timeoutMs`, now or later, fails with the code
 * `host_unresponsive`.
 */
export async function connectToHost(
  address: HostAddress | undefined,
  timeoutMs = RESPONSE_TIMEOUT_MS,
): Promise<HostClient | undefined> {
  if (!address) return undefined
  const createUnresponsiveError = (): UserError =>
    new UserError(messages.unresponsive({ pid: String(address.pid) }), 'host_unresponsive')
  if (isStopped(address)) throw createUnresponsiveError()
  const [{ WebSocket }, { HostClient }] = await loadClientModules()
  const socket = new WebSocket(`ws://127.0.0.1:${address.port}/rpc`, {
    headers: { authorization: `Bearer ${address.clientKey}` },
    handshakeTimeout: timeoutMs,
  })
  const client = await new Promise<HostClient | undefined>((resolve, reject) => {
    socket.on('upgrade', ({ headers }) => headers['x-bori-host'] !== address.hostKey && socket.terminate())
    socket.on('open', () => resolve(new HostClient(socket, timeoutMs)))
    socket.on('error', ({ message }) =>
      message.includes('timed out') && isRunning(address) ? reject(createUnresponsiveError()) : resolve(undefined),
    )
  })
  // A command also waits on events, so its heartbeat runs for as long as the connection.
  void client?.runWithHeartbeat(new Promise((resolve) => client.closed.on(resolve)))
  client?.responsiveChanged.on((isResponsive) => isResponsive || client.close(createUnresponsiveError()))
  return client
}

/** Calls `connectToHost` with the address published in `paths.run`. */
export const connectToRunningHost = (paths: Paths, timeoutMs?: number): Promise<HostClient | undefined> =>
  connectToHost(readAddress(paths), timeoutMs)
