import { execFileSync } from 'node:child_process'
import * as fc from 'fast-check'
import { expect, onTestFinished, test, vi } from 'vitest'
import { RtpPacket } from 'werift-rtp'
import { DigestAuthenticator } from '../../src/phone/sip/digest.ts'
import { SipMessageSplitter } from '../../src/phone/sip/framing.ts'
import { decodeG711, encodeG711 } from '../../src/phone/sip/g711.ts'
import { JitterBuffer, REORDER_TIMEOUT_MS } from '../../src/phone/sip/jitter-buffer.ts'
import { MediaSession } from '../../src/phone/sip/media.ts'
import { Retransmitter } from '../../src/phone/sip/retransmitter.ts'
import { parseSdp, SUPPORTED_FORMATS, serializeSdp } from '../../src/phone/sip/sdp.ts'
import { resolveDestination, type SipTransport } from '../../src/phone/sip/transport.ts'
import { sipSettingsSchema } from '../../src/protocol/settings/lines.ts'
import { createAudioPacket, createAudioRecorder, getAmplitude } from './audio.ts'
import { openUdpSocket } from './sipp.ts'

const PROPERTY_OPTIONS = { seed: 5, numRuns: 200 }
const REMOTE_STREAM = { ...SUPPORTED_FORMATS, address: '127.0.0.1', port: 4000, direction: 'sendrecv' } as const

test.each([
  ['PCMU', 'ul'],
  ['PCMA', 'al'],
] as const)('%s decodes every byte as sox does', (codec, type) => {
  const bytes = Uint8Array.from({ length: 256 }, (_, byte) => byte)
  const floats = execFileSync('sox', ['-t', type, '-r', '8000', '-c', '1', '-', '-t', 'f32', '-'], { input: bytes })
  const expected = Array.from(bytes, (byte) => floats.readFloatLE(byte * 4) + 0)
  expect(Array.from(decodeG711(codec, bytes), (sample) => sample + 0)).toEqual(expected)
  expect(Array.from(decodeG711(codec, encodeG711(codec, decodeG711(codec, bytes))), (sample) => sample + 0)).toEqual(
    expected,
  )
})

test.each([
  ['MD5', '8ca523f5e9506fed4657c9700eebdbec'],
  ['SHA-256', '753927fa0e85d155564e2e272a28d1802ca10daf4496794697cf8db5856cb6c1'],
])('the %s digest matches the example in RFC 7616', (algorithm, response) => {
  const digest = new DigestAuthenticator(
    'Mufasa',
    'Circle of Life',
    () => 'f2/wE4q74E6zIJEtWaHKaf5wv/H5QzzpXusqGemxURZJ',
  )
  const nonce = '7ypf/xlj9XXwfDPEoM4URrv/xwf94BcCAzFZH4GiTo0v'
  const challenge = `Digest realm="http-auth@example.org", qop="auth, auth-int", algorithm=${algorithm}, nonce="${nonce}"`
  expect(digest.addChallenges(`WWW-Authenticate: ${challenge}`)).toBe(true)
  expect(digest.createAuthorizationHeaders('GET', '/dir/index.html')).toEqual([
    expect.stringContaining(`response="${response}"`),
  ])
})

test('a stream yields the same messages for any chunk size, and an oversized message is rejected', async () => {
  const message = fc
    .tuple(fc.constantFrom('Content-Length: ', 'l:', 'content-length : '), fc.string({ unit: 'grapheme' }))
    .map(([header, body]) => `SIP/2.0 200 OK\r\n${header}${Buffer.byteLength(body)}\r\n\r\n${body}`)
  const property = fc.property(fc.array(message), fc.integer({ min: 1, max: 70 }), (messages, size) => {
    const stream = Buffer.from(messages.join('\r\n\r\n'))
    const splitter = new SipMessageSplitter()
    const chunks = Array.from({ length: Math.ceil(stream.length / size) }, (_, position) =>
      stream.subarray(position * size, (position + 1) * size),
    )
    expect(chunks.flatMap((chunk) => splitter.push(chunk))).toEqual(messages)
  })
  await fc.assert(property, PROPERTY_OPTIONS)
  expect(() => new SipMessageSplitter().push(Buffer.alloc(70_000, 'a'))).toThrow('too large')
})

test('packets are output once and in order, with losses concealed, across a sequence number wraparound', async () => {
  const delivery = fc.record({
    lost: fc.boolean(),
    delay: fc.nat(REORDER_TIMEOUT_MS - 1),
    copies: fc.integer({ min: 1, max: 2 }),
  })
  const property = fc.property(fc.array(delivery, { maxLength: 40 }), (middle) => {
    const reliableDelivery = { lost: false, delay: 0, copies: 1 }
    const deliveries = [reliableDelivery, ...middle, reliableDelivery]
    const arrivals = deliveries
      .flatMap(({ lost, delay, copies }, index) =>
        Array(lost ? 0 : copies).fill({ index, arrivalMs: index * 20 + delay }),
      )
      .sort((a, b) => a.arrivalMs - b.arrivalMs)
    const jitterBuffer = new JitterBuffer()
    const frames = arrivals.flatMap(({ index, arrivalMs }) =>
      jitterBuffer.push(
        { ssrc: 1, sequence: (65_520 + index) & 0xffff, samples: Float32Array.of(index + 1) },
        arrivalMs,
      ),
    )
    const output = [...frames, ...jitterBuffer.drain(Number.POSITIVE_INFINITY)].map(([sample]) => sample)
    expect(output).toEqual(deliveries.map(({ lost }, index) => (lost ? output[index - 1]! / 2 : index + 1)))
  })
  await fc.assert(property, PROPERTY_OPTIONS)
})

test('SDP round-trips, and the parser never throws', async () => {
  const stream = { ...REMOTE_STREAM, crypto: { tag: 2, key: Buffer.alloc(30, 7) } }
  const lines = serializeSdp(stream, 1, 1).split('\r\n')
  expect(parseSdp(lines.join('\r\n'))).toMatchObject(stream)
  expect(parseSdp('v=0\nc=IN IP4 127.0.0.1\nm=audio 4000 RTP/AVP 18\n')).toBeUndefined()
  const line = fc.oneof(
    fc.constantFrom(...lines),
    fc.string(),
    fc.tuple(fc.constantFrom(...lines), fc.nat(30)).map(([text, end]) => text.slice(0, end)),
  )
  const property = fc.property(fc.array(line, { maxLength: 20 }), (mixed) => {
    expect(parseSdp(mixed.join('\r\n'))?.codecs.length ?? 1).toBeGreaterThan(0)
  })
  await fc.assert(property, PROPERTY_OPTIONS)
})

test('a request is retransmitted until a response arrives, and a retransmitted rejection is acknowledged again', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const message = (start: string, method: string) =>
    `${start}\r\nVia: SIP/2.0/UDP a;branch=b1\r\nCSeq: 1 ${method}\r\n\r\n`
  const sent: string[] = []
  const retransmitter = new Retransmitter((text) => sent.push(text.split(' ')[0]!))
  retransmitter.send(message('INVITE sip:a SIP/2.0', 'INVITE'))
  vi.advanceTimersByTime(1500)
  retransmitter.handleIncoming(message('SIP/2.0 486 Busy', 'INVITE'))
  retransmitter.send(message('ACK sip:a SIP/2.0', 'ACK'))
  vi.advanceTimersByTime(60_000)
  retransmitter.handleIncoming(message('SIP/2.0 486 Busy', 'INVITE'))
  expect(sent).toEqual(['INVITE', 'INVITE', 'INVITE', 'ACK', 'ACK'])
})

test('a name without a port is looked up by its SRV records', async () => {
  const createSrvRecord = (name: string, priority: number) => ({ name, priority, port: 5070, weight: 0 })
  const resolve = vi.fn(async () => [createSrvRecord('spare.test', 20), createSrvRecord('main.test', 10)])
  expect(await resolveDestination('voip.test', 'tls', resolve)).toEqual({ host: 'main.test', port: 5070 })
  expect(await resolveDestination('voip.test:5080', 'udp', resolve)).toEqual({ host: 'voip.test', port: 5080 })
  expect(await resolveDestination('[::1]', 'tls', resolve)).toEqual({ host: '::1', port: 5061 })
  expect(resolve.mock.calls).toEqual([['_sips._tcp.voip.test']])
  expect(await resolveDestination('voip.test', 'udp', () => Promise.reject(new Error()))).toEqual({
    host: 'voip.test',
    port: 5060,
  })
})

test('settings that would inject into a SIP header are rejected', () => {
  const invalidSettings = [
    { server: 'a.test\r\nX: y' },
    { server: 'a.test:70000' },
    { username: 'a>b' },
    { authName: 'a"b' },
  ]
  for (const settings of invalidSettings) expect(sipSettingsSchema.safeParse(settings).success).toBe(false)
})

// Only Linux has a second loopback address.
test.runIf(process.platform === 'linux')(
  'keys are sent as in-band tones if events are unsupported, and packets from other addresses are dropped',
  async () => {
    const [peer, foreignSocket] = [await openUdpSocket(), await openUdpSocket('127.0.0.2')]
    const recorder = createAudioRecorder()
    const media = await MediaSession.open(
      { localAddress: '127.0.0.1', remoteAddress: '127.0.0.1' } as SipTransport,
      false,
      recorder.onAudio,
    )
    onTestFinished(() => media[Symbol.dispose]())
    const frames: Float32Array[] = []
    peer.on('message', (packet) => frames.push(decodeG711('PCMU', RtpPacket.deSerialize(packet).payload)))
    media.applyRemoteSdp(
      serializeSdp({ ...REMOTE_STREAM, port: peer.address().port, eventPayloadType: undefined }, 1, 1),
    )
    await media.press('#')
    const isPound = (frame: Float32Array) => getAmplitude(frame, 941) > 0.18 && getAmplitude(frame, 1477) > 0.18
    await expect.poll(() => frames.filter(isPound).length).toBe(7)

    const { port } = parseSdp(media.createSdp('offer'))!
    await new Promise((resolve) => foreignSocket.send(createAudioPacket(0, 1, 100), port, '127.0.0.1', resolve))
    for (const bytes of [Buffer.from([128]), createAudioPacket(0, 2)]) peer.send(bytes, port, '127.0.0.1')
    await expect.poll(() => recorder.chunks.map(({ samples }) => samples.length)).toEqual([160])
  },
)
