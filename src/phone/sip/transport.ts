import { createSocket } from 'node:dgram'
import type { SrvRecord } from 'node:dns'
import { lookup, Resolver } from 'node:dns/promises'
import { once } from 'node:events'
import { connect as connectTcp, isIP } from 'node:net'
import { connect as connectTls } from 'node:tls'
import type { SipSettings } from '../../protocol/settings/lines.ts'
import { SipMessageSplitter } from './framing.ts'

type TransportProtocol = SipSettings['transport']

export interface SipDestination {
  host: string
  port: number
}

/** A connection that exchanges messages with the SIP server only. */
export interface SipTransport extends Disposable {
  localAddress: string
  localPort: number
  remoteAddress: string
  send(message: string): void
}

export interface SipTransportListener {
  onMessage(message: string): void
  onError(error: Error): void
}

const SRV_PREFIXES = { udp: '_sip._udp', tcp: '_sip._tcp', tls: '_sips._tcp' }

const resolveSrvRecords = (name: string): Promise<SrvRecord[]> =>
  new Resolver({ timeout: 1500, tries: 1 }).resolveSrv(name)

/** Resolves `address` to a host and port, using SRV records if it is a name without a port (RFC 3263). */
export async function resolveDestination(
  address: string,
  transport: TransportProtocol,
  resolve = resolveSrvRecords,
): Promise<SipDestination> {
  const { host, port } = splitAddress(address)
  if (port) return { host, port }
  const records = isIP(host) ? [] : await resolve(`${SRV_PREFIXES[transport]}.${host}`).catch(() => [])
  const [best] = records.filter((record) => record.name).sort((a, b) => a.priority - b.priority || b.weight - a.weight)
  return best ? { host: best.name, port: best.port } : { host, port: transport === 'tls' ? 5061 : 5060 }
}

function splitAddress(address: string): { host: string; port?: number } {
  const [, host = address, port] = /^(.*):(\d+)$/.exec(address) ?? []
  return { host: host.replace(/^\[|\]$/g, ''), port: port ? Number(port) : undefined }
}

export async function openSipTransport(
  address: string,
  transport: TransportProtocol,
  listener: SipTransportListener,
  signal: AbortSignal,
): Promise<SipTransport> {
  const destination = await resolveDestination(address, transport)
  if (transport === 'udp') return openUdpTransport(destination, listener, signal)
  const { host } = splitAddress(address)
  // The certificate must match the configured name, not the SRV target (RFC 5922).
  const socket =
    transport === 'tls'
      ? connectTls({ ...destination, servername: isIP(host) ? undefined : host })
      : connectTcp(destination)
  socket.on('error', listener.onError)
  try {
    await once(socket, transport === 'tls' ? 'secureConnect' : 'connect', { signal })
  } catch (error) {
    socket.destroy()
    throw error
  }
  const splitter = new SipMessageSplitter()
  socket.setNoDelay().setKeepAlive(true, 20_000)
  socket.on('end', () => listener.onError(new Error('connection closed')))
  socket.on('data', (chunk: Buffer) => {
    try {
      for (const message of splitter.push(chunk)) listener.onMessage(message)
    } catch (error) {
      // The socket stays writable, so that a BYE can be sent.
      socket.removeAllListeners('data')
      listener.onError(error as Error)
    }
  })
  return {
    localAddress: socket.localAddress ?? '',
    localPort: socket.localPort ?? 0,
    remoteAddress: socket.remoteAddress ?? '',
    send: (message) => void socket.write(message),
    [Symbol.dispose]: () => socket.destroySoon(),
  }
}

async function openUdpTransport(
  { host, port }: SipDestination,
  listener: SipTransportListener,
  signal: AbortSignal,
): Promise<SipTransport> {
  const { address, family } = await lookup(host, { verbatim: false })
  const socket = createSocket(family === 6 ? 'udp6' : 'udp4')
  socket.on('error', listener.onError)
  socket.on('message', (packet) => listener.onMessage(packet.toString()))
  // A connected socket receives only from the server, exposes its local address, and reports ICMP port unreachable
  // errors.
  socket.connect(port, address)
  try {
    await once(socket, 'connect', { signal })
  } catch (error) {
    socket.close()
    throw error
  }
  const sendMessage = (message: string): void => socket.send(message, (error) => error && listener.onError(error))
  // NAT mappings for idle UDP expire in as little as 30 s, after which a remote BYE would be lost.
  const keepAlive = setInterval(() => sendMessage('\r\n\r\n'), 20_000)
  return {
    localAddress: socket.address().address,
    localPort: socket.address().port,
    remoteAddress: address,
    send: sendMessage,
    [Symbol.dispose]: () => {
      clearInterval(keepAlive)
      // Sends are queued for the next tick, so the socket closes after the last reply is sent.
      setImmediate(() => socket.close())
    },
  }
}
