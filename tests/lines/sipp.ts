import { createSocket, type RemoteInfo } from 'node:dgram'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished } from 'vitest'
import { encodeG711 } from '../../src/phone/sip/g711.ts'
import { spawnChild, stopChild } from '../../src/platform/child-process.ts'
import { readTextIfPresent } from '../../src/platform/files.ts'
import { sipSettingsSchema } from '../../src/protocol/settings/lines.ts'
import { findFreePort } from './sip-peer.ts'

export const SIP_PASSWORD = 'pass 비밀 "word"'

export const buildReceiveStep = (method: string, actions = '') =>
  `<recv request="${method}" rrs="true">${actions && `<action>${actions}</action>`}</recv>`

export function buildReplyStep(
  status: string,
  { headers = [] as string[], sdp = '', tag = true, cseq = '[last_CSeq:]' } = {},
) {
  const head = ['[last_Via:]', '[last_From:]', `[last_To:]${tag ? ';tag=peer' : ''}`, '[last_Call-ID:]', cseq]
  const type = sdp ? ['Content-Type: application/sdp'] : []
  const lines = [`SIP/2.0 ${status}`, ...head, ...headers, ...type, 'Content-Length: [len]', '', sdp]
  return `<send><![CDATA[\n${lines.join('\n')}\n]]></send>`
}

export const CONTACT_HEADER = 'Contact: <sip:peer@[local_ip]:[local_port]>'

export const buildSdp = (formats = '0 101', port = '[media_port]') =>
  ['v=0', 'o=- 1 1 IN IP4 127.0.0.1', 's=-', 'c=IN IP4 127.0.0.1', 't=0 0', `m=audio ${port} RTP/AVP ${formats}`]
    .concat(formats.includes('101') ? ['a=rtpmap:101 telephone-event/8000'] : [])
    .join('\n')

/** Plays a 400 Hz tone in a loop. */
export const PLAY_TONE_STEP = '<nop><action><exec rtp_stream="tone.ul,-1,0"/></action></nop>'

/**
 * Returns steps that challenge `method` and verify the credentials. SIPp continues if they are valid, and otherwise
 * responds with 403.
 */
export function buildChallengeSteps(method: 'REGISTER' | 'INVITE', label: number): string[] {
  const ackSteps = method === 'INVITE' ? [buildReceiveStep('ACK')] : []
  const password = SIP_PASSWORD.replaceAll('"', '&quot;')
  return [
    buildReceiveStep(method),
    buildReplyStep('401 Sign In', {
      headers: [`WWW-Authenticate: Digest realm="loopback", nonce="n${label}", qop="auth", opaque="o"`],
    }),
    ...ackSteps,
    buildReceiveStep(method, `<verifyauth assign_to="good${label}" username="bori" password="${password}"/>`),
    `<nop test="good${label}" next="signed${label}"/>`,
    buildReplyStep('403 Forbidden').replace('<send>', '<send next="end">'),
    `<label id="signed${label}"/>`,
  ]
}

/** Starts a SIPp server on loopback that runs `steps` for each Call-ID. */
export async function startSipp(steps: string[]) {
  const directory = mkdtempSync(join(tmpdir(), 'bori-sipp-'))
  onTestFinished(() => rmSync(directory, { recursive: true, force: true }))
  const tone = Float32Array.from({ length: 800 }, (_, index) => 0.5 * Math.sin((2 * Math.PI * 400 * index) / 8000))
  writeFileSync(join(directory, 'tone.ul'), encodeG711('PCMU', tone))
  const scenario = `<?xml version="1.0"?>\n<scenario name="peer">\n${steps.join('\n')}\n<label id="end"/><nop/></scenario>`
  writeFileSync(join(directory, 'scenario.xml'), scenario)
  for (let remainingAttempts = 5; ; remainingAttempts--) {
    const [port, media, control] = [await findFreePort(), await findFreePort(), await findFreePort()]
    const options = `-sf scenario.xml -i 127.0.0.1 -p ${port} -mi 127.0.0.1 -mp ${media} -ci 127.0.0.1 -cp ${control}`
    const tracing =
      '-nostdin -default_behaviors none -trace_msg -message_file messages.log -trace_stat -stf stats.csv -fd 100ms'
    const child = spawnChild('sipp', `${options} ${tracing}`.split(' '), {
      cwd: directory,
      stdio: ['ignore', 'ignore', 'pipe'],
    })
    onTestFinished(() => stopChild(child))
    let errors = ''
    child.stderr!.on('data', (chunk) => {
      errors += chunk
    })
    // SIPp writes statistics only after its sockets are open.
    const isRunning = () => (readTextIfPresent(join(directory, 'stats.csv'))?.split('\n').length ?? 0) > 2
    await expect.poll(() => child.exitCode !== null || isRunning()).toBe(true)
    if (child.exitCode !== null && remainingAttempts === 1) throw new Error(`sipp did not start: ${errors}`)
    if (child.exitCode !== null) continue
    return {
      port,
      settings: sipSettingsSchema.parse({ server: `127.0.0.1:${port}`, username: 'bori' }),
      /** Returns every message so far, in both directions. */
      readMessageLog: () => readFileSync(join(directory, 'messages.log'), 'utf8'),
    }
  }
}

/** Opens a loopback UDP socket that is closed when the test finishes. */
export async function openUdpSocket(address = '127.0.0.1') {
  const socket = createSocket('udp4').bind(0, address)
  await once(socket, 'listening')
  onTestFinished(() => void socket.close())
  return socket
}

/** Starts a UDP relay between Bori and `peerPort` that drops the messages for which `shouldDrop` returns true. */
export async function startLossyRelay(peerPort: number, shouldDrop: (message: string) => boolean) {
  const socket = await openUdpSocket()
  let caller: RemoteInfo
  socket.on('message', (packet, from) => {
    if (from.port !== peerPort) caller = from
    if (!shouldDrop(packet.toString()))
      socket.send(packet, from.port === peerPort ? caller.port : peerPort, '127.0.0.1')
  })
  return `127.0.0.1:${socket.address().port}`
}
