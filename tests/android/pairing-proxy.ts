import { once } from 'node:events'
import { connect, createServer } from 'node:net'
import { join } from 'node:path'
import type { Sandbox } from '../kit/sandbox.ts'

/**
 * Adds the requests `mdns` and `pair`, which Debian 12's adb lacks, in front of the real server. The replies have the
 * format of adb 35. `connectAddress` is where the phone listens once it is paired.
 */
export async function startPairingProxy(sandbox: Sandbox, connectAddress: string) {
  const pairingAddress = '127.0.0.1:37001'
  let scanned: { name: string; password: string } | undefined
  let isPaired = false

  function getReply(request: string) {
    if (request === 'host:mdns:check') return 'mdns daemon version [Openscreen discovery 0.0.0]'
    if (request === 'host:mdns:services') {
      return [
        'someone-else\t_adb-tls-pairing._tcp\t127.0.0.2:37002\n',
        'adb-OTHER-x\t_adb-tls-connect._tcp\t127.0.0.2:37003\n',
        scanned && `${scanned.name}\t_adb-tls-pairing._tcp\t${pairingAddress}\n`,
        isPaired ? `adb-FAKE-x\t_adb-tls-connect._tcp\t${connectAddress}\n` : '',
      ].join('')
    }
    if (!request.startsWith('host:pair:')) return undefined
    isPaired = request === `host:pair:${scanned?.password}:${pairingAddress}`
    return isPaired
      ? `Successfully paired to ${pairingAddress} [guid=adb-FAKE-x]`
      : 'Failed: Wrong password or connection was dropped.'
  }

  const path = join(sandbox.root, 'adb-proxy.sock')
  const server = createServer((client) => {
    client
      .on('error', () => {})
      .once('data', (data: Buffer) => {
        const reply = getReply(data.toString().slice(4))
        if (reply !== undefined) return void client.end(`OKAY${reply.length.toString(16).padStart(4, '0')}${reply}`)
        const upstream = connect(sandbox.env.ADB_SERVER_SOCKET!.replace('localfilesystem:', ''))
        upstream.on('error', () => client.destroy()).write(data)
        client.pipe(upstream).pipe(client)
      })
  })
  await once(server.listen(path), 'listening')
  sandbox.onClose(() => server.close())
  return {
    env: { ADB_SERVER_SOCKET: `localfilesystem:${path}` },
    /** Does what the phone does when its camera reads `text`. */
    scanQrCode(text: string) {
      const [, name, password] = /^WIFI:T:ADB;S:([^;]+);P:([^;]+);;$/.exec(text)!
      scanned = { name: name!, password: password! }
    },
  }
}
