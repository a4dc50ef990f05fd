import { once } from 'node:events'
import type { AddressInfo, Server } from 'node:net'
import { join } from 'node:path'
import { AdbServer } from '../../src/phone/android/adb-server.ts'
import { spawnChild, stopChild } from '../../src/platform/child-process.ts'
import { waitUntil } from '../kit/processes.ts'
import type { Sandbox } from '../kit/sandbox.ts'
import { AdbDaemon } from './adb-daemon.ts'
import type { FakePhone } from './fake-phone.ts'

/** The arguments of `unshare` that run a command with only a loopback interface and no USB devices. */
export const ISOLATION_ARGS = [
  ...['--map-root-user', '--net', '--mount', 'sh', '-ec'],
  'PATH=$PATH:/usr/sbin ip link set lo up; [ ! -d /dev/bus/usb ] || mount -t tmpfs none /dev/bus/usb; exec "$@"',
  'sh',
]

export type TestAdbServer = Awaited<ReturnType<typeof startAdbServer>>

/** Starts the system's real adb server, isolated, on the sandbox's `ADB_SERVER_SOCKET`. */
export async function startAdbServer(sandbox: Sandbox) {
  const { PATH, HOME, TMPDIR, ADB_SERVER_SOCKET } = sandbox.env
  const child = spawnChild(
    'unshare',
    [...ISOLATION_ARGS, process.execPath, join(import.meta.dirname, 'namespace.js')],
    {
      env: { PATH, HOME, TMPDIR, ADB_SERVER_SOCKET },
      stdio: ['ignore', 'ignore', 'inherit', 'ipc'],
    },
  )
  sandbox.onClose(() => stopChild(child))
  const client = new AdbServer(sandbox.env)
  await waitUntil('the adb server', () => {
    if (child.exitCode !== null) throw new Error('unshare failed: the adb tests need user namespaces.')
    return client.sendRequest('host:version').catch(() => undefined)
  })

  /** Makes `phone` reachable by the server, without connecting it. */
  async function listen(phone: FakePhone, isAuthorized = true) {
    child.send('listen')
    const [, listener] = (await once(child, 'message')) as [string, Server]
    const daemon = new AdbDaemon(listener, phone, isAuthorized)
    const address = `127.0.0.1:${(listener.address() as AddressInfo).port}`
    const getState = async () => (await client.listTransports()).find((item) => item.address === address)?.state
    /** Resets the connection, which the server sees as it sees a pulled cable. */
    const unplug = async () => {
      daemon.close()
      await client.sendRequest(`host:disconnect:${address}`).catch(() => {})
      await waitUntil('the phone to disconnect', async () => (await getState()) === undefined)
    }
    sandbox.onClose(() => daemon.close())
    return { address, daemon, getState, unplug }
  }

  /** Connects `phone`. If it is not authorized, it stays at the prompt until `daemon.authorize()`. */
  async function plugIn(phone: FakePhone, isAuthorized = true) {
    const link = await listen(phone, isAuthorized)
    // The reply is delayed until the phone is authorized.
    client.sendRequest(`host:connect:${link.address}`).catch(() => {})
    await waitUntil('the phone', async () => (await link.getState()) === (isAuthorized ? 'device' : 'unauthorized'))
    return link
  }

  return { client, listen, plugIn }
}
