import { once } from 'node:events'
import { createServer } from 'node:net'
import { expect, onTestFinished } from 'vitest'
import { SipMessageSplitter } from '../../src/phone/sip/framing.ts'
import { SipLine } from '../../src/phone/sip/line.ts'
import { parseSdp, SUPPORTED_FORMATS, serializeSdp } from '../../src/phone/sip/sdp.ts'
import { sipSettingsSchema } from '../../src/protocol/settings/lines.ts'
import { createAudioRecorder } from './audio.ts'
import { openUdpSocket } from './sipp.ts'

export const getHeader = (message: string, name: string) => new RegExp(`^${name}: *(.*)`, 'im').exec(message)?.[1] ?? ''

export type ScriptedPeer = Awaited<ReturnType<typeof callScriptedPeer>>

/** Places a call to a loopback peer that sends exactly the bytes that the test provides, valid or not. */
export async function callScriptedPeer(transport: 'udp' | 'tcp', hangUpMs = 30_000) {
  const received: string[] = []
  const deferredMethods = new Set<string>()
  const [signalingSocket, media] = [await openUdpSocket(), await openUdpSocket()]
  let send = (_bytes: string | Buffer) => {}
  const handleMessage = (message: string) => {
    received.push(message)
    if (deferredMethods.has(message.split(' ')[0]!)) return
    if (/^(BYE|CANCEL) /.test(message)) send(buildResponse(message, '200 OK'))
    if (message.startsWith('CANCEL ')) send(buildResponse(getLastInvite(), '487 Request Terminated'))
  }
  signalingSocket.on('message', (packet, from) => {
    send = (bytes) => signalingSocket.send(bytes, from.port, from.address)
    handleMessage(packet.toString())
  })
  const server = createServer((socket) => {
    const splitter = new SipMessageSplitter()
    send = (bytes) => void socket.write(bytes)
    socket.on('error', () => {}).on('data', (chunk) => splitter.push(chunk).forEach(handleMessage))
  }).listen(0, '127.0.0.1')
  await once(server, 'listening')
  onTestFinished(() => void server.close())
  const { port } = (transport === 'udp' ? signalingSocket : server).address() as { port: number }

  const getLastInvite = () => received.findLast((message) => message.startsWith('INVITE '))!
  const buildMessage = (lines: string[], body: string) =>
    [
      ...lines,
      `Contact: <sip:peer@127.0.0.1:${port}>`,
      ...(body ? ['Content-Type: application/sdp'] : []),
      `Content-Length: ${Buffer.byteLength(body)}`,
      '',
      body,
    ].join('\r\n')
  const addTag = (to: string) => (to.includes(';tag=') ? to : `${to};tag=peer`)
  const buildResponse = (to: string, status: string, headers: string[] = [], body = '') => {
    const copied = ['Via', 'From', 'Call-ID', 'CSeq'].map((name) => `${name}: ${getHeader(to, name)}`)
    return buildMessage([`SIP/2.0 ${status}`, ...copied, `To: ${addTag(getHeader(to, 'To'))}`, ...headers], body)
  }
  const waitForMessage = (prefix: string) =>
    expect.poll(() => received.some((message) => message.startsWith(prefix)), { interval: 5 }).toBe(true)

  const recorder = createAudioRecorder()
  const account = sipSettingsSchema.parse({ server: `127.0.0.1:${port}`, username: 'bori', transport })
  const line = new SipLine({ ...account, password: 'secret' }, { hangUpMs })
  const call = await line.dial('0800000001', recorder.onAudio, new AbortController().signal)
  onTestFinished(() => call.hangUp())
  await waitForMessage('INVITE ')
  const invite = getLastInvite()
  let sequence = 0
  return {
    call,
    recorder,
    received,
    media,
    /** The methods to which the peer does not respond automatically. */
    deferredMethods,
    buildResponse,
    /** Waits for a received message that begins with `prefix`. */
    waitForMessage,
    send: (bytes: string | Buffer) => send(bytes),
    sendAudio: (packet: Buffer) => media.send(packet, parseSdp(invite)!.port, '127.0.0.1'),
    sdp: serializeSdp({ ...SUPPORTED_FORMATS, ...media.address(), direction: 'sendrecv' }, 1, 1),
    /** Builds a response to Bori's latest INVITE. */
    buildInviteResponse: (status: string, headers: string[] = [], body = '') =>
      buildResponse(getLastInvite(), status, headers, body),
    /** Builds an in-dialog request. */
    buildRequest: (method: string, body = '') =>
      buildMessage(
        [
          `${method} ${/<(.*)>/.exec(getHeader(invite, 'Contact'))![1]} SIP/2.0`,
          `Via: SIP/2.0/${transport.toUpperCase()} 127.0.0.1:${port};branch=z9hG4bK${method}${sequence}`,
          `From: ${addTag(getHeader(invite, 'To'))}`,
          `To: ${getHeader(invite, 'From')}`,
          `Call-ID: ${getHeader(invite, 'Call-ID')}`,
          `CSeq: ${method === 'ACK' ? sequence : ++sequence} ${method}`,
        ],
        body,
      ),
  }
}

export async function startAnsweredCall(...options: Parameters<typeof callScriptedPeer>) {
  const peer = await callScriptedPeer(...options)
  peer.send(peer.buildInviteResponse('200 OK', [], peer.sdp))
  await peer.waitForMessage('ACK ')
  return peer
}
