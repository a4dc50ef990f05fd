import { setImmediate } from 'node:timers/promises'
import * as fc from 'fast-check'
import { parse } from 'sdp-transform'
import { expect, test } from 'vitest'
import { createAudioPacket } from './audio.ts'
import { callScriptedPeer, type ScriptedPeer, startAnsweredCall } from './scripted-peer.ts'

/** The peer may never confirm the hang-up of a call with corrupt messages. */
const HANG_UP_TIMEOUT_MS = 500
const CALL_COUNT = 12
const FUZZ_TOKENS = [
  '\r\n',
  '\r\n\r\n',
  ' ',
  ':',
  ';',
  ',',
  '"',
  '<',
  '%',
  '\0',
  '\xff',
  '-1',
  '9'.repeat(20),
  '('.repeat(40),
]

const mutationArbitrary = fc.record({
  offset: fc.nat(2000),
  deleteCount: fc.oneof(fc.nat(3), fc.nat(60)),
  insertion: fc.constantFrom('', ...FUZZ_TOKENS),
})
const mutationsArbitrary = fc.array(mutationArbitrary, { minLength: 1, maxLength: 3 })
type Mutations = typeof mutationsArbitrary extends fc.Arbitrary<infer Value> ? Value : never

function applyMutations(original: string | Buffer, mutations: Mutations) {
  return mutations.reduce((bytes, { offset, deleteCount, insertion }) => {
    const start = offset % (bytes.length + 1)
    return Buffer.concat([
      bytes.subarray(0, start),
      Buffer.from(insertion, 'latin1'),
      bytes.subarray(start + deleteCount),
    ])
  }, Buffer.from(original))
}

/** Returns whether the SDP in `text` directs audio only to `peer`. Other mutations must not be sent. */
function targetsOnlyPeer(peer: ScriptedPeer, text: string) {
  const { connection, media } = parse(text)
  return (
    [connection, ...media.map((stream) => stream.connection)].every((to) => !to || to.ip === '127.0.0.1') &&
    media.every(({ port }) => !port || port === peer.media.address().port)
  )
}

/** Sends a packet of a new stream, and returns whether such a packet has been delivered. */
function probeAudioPath(peer: ScriptedPeer) {
  peer.sendAudio(createAudioPacket(1, 2, 777))
  return peer.recorder.chunks.some(({ samples }) => samples.length === 777)
}

test.each(['udp', 'tcp'] as const)(
  'over %s, a call that receives corrupt messages continues or ends',
  async (transport) => {
    const script = fc.array(fc.record({ kind: fc.nat(4), mutations: mutationsArbitrary }), {
      minLength: 6,
      maxLength: 6,
    })
    const property = fc.property(script, fc.boolean(), async (steps, isEarlyDialog) => {
      const peer = await (isEarlyDialog ? callScriptedPeer : startAnsweredCall)(transport, HANG_UP_TIMEOUT_MS)
      const { buildInviteResponse, buildRequest, sdp, call } = peer
      const messages = isEarlyDialog
        ? [
            () => buildInviteResponse('100 Trying'),
            () => buildInviteResponse('183 Session Progress', ['Require: 100rel', 'RSeq: 1'], sdp),
            () => buildInviteResponse('200 OK', ['Record-Route: <sip:127.0.0.1;lr>'], sdp),
            () => buildInviteResponse('180 Ringing'),
            () => buildInviteResponse('401 Sign In', ['WWW-Authenticate: Digest realm="a", nonce="b", qop="auth"']),
          ]
        : ['INVITE', 'ACK', 'OPTIONS', 'INFO', 'NOTIFY'].map((method) => () => buildRequest(method, sdp))
      for (const { kind, mutations } of steps) {
        const bytes = applyMutations(messages[kind]!(), mutations)
        if (targetsOnlyPeer(peer, bytes.toString())) peer.send(bytes)
      }
      let isEnded = false
      void call.ended.then(() => {
        isEnded = true
      })
      const isSettled = () => {
        // Retransmits the response until it is acknowledged, as a server does.
        peer.send(buildInviteResponse('200 OK', [], sdp))
        return isEnded || probeAudioPath(peer)
      }
      await expect.poll(isSettled, { interval: 5 }).toBe(true)
      await call.hangUp()
      if (!isEarlyDialog) await peer.waitForMessage('BYE ')
    })
    await fc.assert(property, { seed: 8, numRuns: CALL_COUNT, endOnFailure: true })
  },
)

test('corrupt RTP packets neither end a call nor stop its audio, and none yields an oversized chunk', async () => {
  const peer = await startAnsweredCall('udp')
  const packets = await fc.sample(fc.tuple(fc.nat(300), mutationsArbitrary), { seed: 8, numRuns: CALL_COUNT * 20 })
  for (const [index, [sequence, mutations]] of packets.entries()) {
    const headerMutations = mutations.map((mutation) => ({ ...mutation, offset: mutation.offset % 16 }))
    peer.sendAudio(applyMutations(createAudioPacket(sequence, 1, index % 50 === 0 ? 60_000 : 160), headerMutations))
    await setImmediate()
  }
  await expect.poll(() => probeAudioPath(peer)).toBe(true)
  expect(peer.recorder.chunks.filter(({ samples }) => samples.length > 2000)).toHaveLength(0)
  await peer.call.press('1')
  await peer.call.hangUp()
  expect(await peer.call.ended).toEqual({ reason: 'local' })
})

test('an unparsable TCP stream ends the call with a BYE, which the remote side may still receive', async () => {
  const peer = await startAnsweredCall('tcp', HANG_UP_TIMEOUT_MS)
  peer.send('SIP/2.0 200 OK\r\nContent-Length: 99999\r\n\r\n')
  expect(await peer.call.ended).toEqual({ reason: 'fault', detail: expect.stringContaining('too large') })
  await peer.waitForMessage('BYE ')
})

test('an incomplete 200 response does not prevent the acknowledgement of its retransmission', async () => {
  const peer = await callScriptedPeer('udp')
  const original = peer.buildInviteResponse('200 OK', [], peer.sdp)
  for (const part of [/^Contact.*\r\n/m, /^Content-Type.*\r\n/m, ';tag=peer']) peer.send(original.replace(part, ''))
  peer.send(original)
  await peer.waitForMessage('ACK ')
})
