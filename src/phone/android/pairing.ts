import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '../../common/errors.ts'
import type { AdbServer } from './adb-server.ts'
import { connectionMessages as messages } from './messages.ts'

/** adb has no notification for a discovered service. */
const POLL_INTERVAL_MS = 500
const SCAN_TIMEOUT_MS = 180_000
const CONNECT_TIMEOUT_MS = 30_000

export interface PairingCredentials {
  serviceName: string
  password: string
}

interface MdnsService {
  name: string
  type: string
  address: string
}

/** Returns false for an adb older than 30, and for a build without mDNS. */
export const supportsPairing = (server: AdbServer): Promise<boolean> =>
  server.sendRequest('host:mdns:check').then(
    (reply) => !reply.startsWith('ERROR'),
    () => false,
  )

const getHost = (address: string): string => address.replace(/:\d+$/, '')

async function waitForService(
  server: AdbServer,
  predicate: (service: MdnsService) => boolean,
  timeoutMs: number,
  signal: AbortSignal,
): Promise<MdnsService | undefined> {
  for (const deadline = performance.now() + timeoutMs; performance.now() < deadline;) {
    const rows = (await server.sendRequest('host:mdns:services')).split('\n').map((line) => line.split('\t'))
    signal.throwIfAborted()
    const service = rows.map(([name = '', type = '', address = '']) => ({ name, type, address })).find(predicate)
    if (service) return service
    await sleep(POLL_INTERVAL_MS, undefined, { signal })
  }
  return undefined
}

/**
 * Pairs and connects the phone that scans `WIFI:T:ADB;S:serviceName;P:password;;`, after which it advertises
 * `serviceName`. adb reports a failure as a normal reply, so the reply's text is checked.
 */
export async function pairPhone(
  server: AdbServer,
  { serviceName, password }: PairingCredentials,
  signal: AbortSignal,
): Promise<void> {
  if (!(await supportsPairing(server))) throw new UserError(messages.noPairing())
  const isPairingService = ({ name, type }: MdnsService): boolean =>
    name === serviceName && type.startsWith('_adb-tls-pairing')
  const pairingService = await waitForService(server, isPairingService, SCAN_TIMEOUT_MS, signal)
  if (!pairingService) throw new UserError(messages.notDiscovered())
  const pairReply = await server.sendRequest(`host:pair:${password}:${pairingService.address}`)
  if (!pairReply.startsWith('Successfully paired')) throw new UserError(messages.pairingFailed({ cause: pairReply }))

  const isConnectService = ({ type, address }: MdnsService): boolean =>
    type.startsWith('_adb-tls-connect') && getHost(address) === getHost(pairingService.address)
  const connectService = await waitForService(server, isConnectService, CONNECT_TIMEOUT_MS, signal)
  if (!connectService) throw new UserError(messages.notDiscovered())
  const connectReply = await server.sendRequest(`host:connect:${connectService.address}`)
  if (!/^(?:already )?connected/.test(connectReply))
    throw new UserError(messages.pairingFailed({ cause: connectReply }))
}
