import { describe, expect, onTestFinished, test } from 'vitest'
import type { SipTimeouts } from '../../src/phone/sip/call.ts'
import type { SipAccount } from '../../src/phone/sip/endpoint.ts'
import { SipLine } from '../../src/phone/sip/line.ts'
import { type SipSettings, sipSettingsSchema } from '../../src/protocol/settings/lines.ts'
import { createAudioRecorder, createToneWav } from './audio.ts'
import { type PeerOptions, startSipPeer } from './sip-peer.ts'
import {
  buildChallengeSteps,
  buildReceiveStep,
  buildReplyStep,
  buildSdp,
  CONTACT_HEADER,
  openUdpSocket,
  PLAY_TONE_STEP,
  SIP_PASSWORD,
  startLossyRelay,
  startSipp,
} from './sipp.ts'

const NUMBER = '0800000001'
const neverAbortedSignal = new AbortController().signal
const LONG_PROMPT = { wav: createToneWav(400, 20), keys: 'none' }

async function startTestPeer(options: PeerOptions) {
  const peer = await startSipPeer(options)
  onTestFinished(() => peer.close())
  return peer
}

async function dial(account: SipSettings & Partial<SipAccount>, timeouts: Partial<SipTimeouts> = {}, number = NUMBER) {
  const recorder = createAudioRecorder()
  const line = new SipLine({ password: SIP_PASSWORD, ...account }, { hangUpMs: 30_000, replyMs: 30_000, ...timeouts })
  const call = await line.dial(number, recorder.onAudio, neverAbortedSignal)
  onTestFinished(() => call.hangUp())
  return {
    call,
    waitForTone: (hertz: number) => expect.poll(() => recorder.getToneSeconds(hertz)).toBeGreaterThan(0.1),
  }
}

describe('with baresip', () => {
  test.each([
    { transport: 'udp', codec: 'PCMU', srtp: false, keys: '1100*#' },
    { transport: 'tcp', codec: 'PCMA', srtp: true, keys: '9' },
  ] as const)(
    'receives audio and sends $keys over $transport in $codec, SRTP $srtp',
    async ({ transport, keys, ...audio }) => {
      const peer = await startTestPeer({
        ...audio,
        prompts: [{ ...LONG_PROMPT, keys }, { wav: createToneWav(900, 1) }],
      })
      const { call, waitForTone } = await dial({ ...peer.settings, transport })
      await waitForTone(400)
      for (const key of keys) await call.press(key)
      await waitForTone(900)
      expect(await call.ended).toEqual({ reason: 'remote' })
      await expect.poll(() => peer.calls).toEqual([{ number: NUMBER, keys, answered: true, ended: true }])
      await expect(call.press('1')).rejects.toThrow('not connected')
    },
  )

  test('completes a call when the first copy of every message is lost', async () => {
    const peer = await startTestPeer({ prompts: [LONG_PROMPT] })
    const seen = new Set<string>()
    const proxy = await startLossyRelay(peer.port, (message) => {
      const kind = `${/^(SIP\/2.0 \d+|\w+)/.exec(message)?.[0]} ${/^CSeq: \d+ (\w+)/m.exec(message)?.[1]}`
      return seen.size < seen.add(kind).size
    })
    const { call, waitForTone } = await dial({ ...peer.settings, proxy })
    await waitForTone(400)
    await expect.poll(() => peer.calls[0]?.answered).toBe(true)
    await call.hangUp()
    await expect.poll(() => peer.calls).toEqual([{ number: NUMBER, keys: '', answered: true, ended: true }])
    expect([...seen]).toEqual(expect.arrayContaining(['INVITE INVITE', 'SIP/2.0 200 INVITE', 'ACK ACK', 'BYE BYE']))
  })

  test('cancels a call that nobody answers, and reports an unknown number', async () => {
    const peer = await startTestPeer({ prompts: [LONG_PROMPT], answer: 'manual' })
    const { call } = await dial(peer.settings, { ringMs: 200 })
    expect(await call.ended).toEqual({ reason: 'no-answer' })
    await expect.poll(() => peer.calls).toEqual([{ number: NUMBER, keys: '', answered: false, ended: true }])
    const unknown = await dial(peer.settings, {}, '0800000002')
    expect(await unknown.call.ended).toEqual({ reason: 'fault', detail: expect.stringContaining('does not know') })
  })
})

describe('with SIPp', () => {
  const registrar = [
    ...buildChallengeSteps('REGISTER', 1),
    buildReplyStep('200 OK'),
    ...buildChallengeSteps('REGISTER', 2),
    buildReplyStep('200 OK'),
  ]

  test('registers with a digest, answers the call’s own challenge, reports busy, and removes its contact', async () => {
    const peer = await startSipp([
      '<recv request="INVITE" optional="true" next="call"/>',
      ...registrar,
      '<nop next="end"/><label id="call"/>',
      ...buildChallengeSteps('INVITE', 3).slice(1),
      buildReplyStep('486 Busy Here'),
      buildReceiveStep('ACK'),
    ])
    const { call } = await dial({ ...peer.settings, register: true })
    expect(await call.ended).toEqual({ reason: 'busy' })
    await call.hangUp()
    await expect.poll(peer.readMessageLog).toMatch(/Expires: 2100[\s\S]*INVITE sip:0800000001@127[\s\S]*Expires: 0/)
    expect(peer.readMessageLog()).not.toContain('403 Forbidden')
    expect(peer.readMessageLog()).not.toContain('비밀')
  })

  test('reports rejected credentials, and sends no INVITE', async () => {
    const peer = await startSipp(registrar)
    const account = { ...peer.settings, register: true }
    await expect(dial({ ...account, password: 'wrong' })).rejects.toThrow('refused this account (403)')
    await new SipLine({ ...account, password: SIP_PASSWORD }).verify(neverAbortedSignal)
    expect(peer.readMessageLog()).not.toContain('INVITE')
  })

  test('by default the password is checked without a binding, which could sign another device out', async () => {
    const peer = await startSipp([...buildChallengeSteps('REGISTER', 1), buildReplyStep('200 OK')])
    const verify = (password: string) => new SipLine({ ...peer.settings, password }).verify(neverAbortedSignal)
    expect(await verify(SIP_PASSWORD)).toBe(true)
    await expect(verify('wrong')).rejects.toThrow('refused this account (403)')
    expect(peer.readMessageLog()).not.toMatch(/^(Contact|Expires):/im)
  })

  test.each(['200 OK', '405 Method Not Allowed'])('%s without a challenge is not a sign-in', async (status) => {
    const peer = await startSipp([buildReceiveStep('REGISTER'), buildReplyStep(status)])
    expect(await new SipLine({ ...peer.settings, password: 'any' }).verify(neverAbortedSignal)).toBe(false)
  })

  test('by default a call sends no REGISTER, and a refusal suggests the setting', async () => {
    const peer = await startSipp([buildReceiveStep('INVITE'), buildReplyStep('403 Forbidden'), buildReceiveStep('ACK')])
    const { call } = await dial(peer.settings)
    expect(await call.ended).toMatchObject({ detail: expect.stringContaining('Register before calling') })
    expect(peer.readMessageLog()).not.toContain('REGISTER')
  })

  test('receives early media, sends keys in it, and cancels', async () => {
    const peer = await startSipp([
      buildReceiveStep('INVITE'),
      buildReplyStep('183 Session Progress', { sdp: buildSdp() }),
      PLAY_TONE_STEP,
      buildReceiveStep('CANCEL'),
      buildReplyStep('200 OK'),
      buildReplyStep('487 Request Terminated', { cseq: 'CSeq: [cseq] INVITE' }),
      buildReceiveStep('ACK'),
    ])
    const { call, waitForTone } = await dial(peer.settings)
    await waitForTone(400)
    await call.press('1')
    await call.hangUp()
    await expect.poll(peer.readMessageLog).toMatch(/CANCEL sip:[\s\S]*ACK sip:/)
  })

  test('sends BYE for a 200 response that races with CANCEL', async () => {
    const peer = await startSipp([
      buildReceiveStep('INVITE'),
      buildReplyStep('180 Ringing', { headers: [CONTACT_HEADER] }),
      buildReceiveStep('CANCEL'),
      buildReplyStep('200 OK'),
      buildReplyStep('200 OK', { headers: [CONTACT_HEADER], sdp: buildSdp(), cseq: 'CSeq: [cseq] INVITE' }),
      buildReceiveStep('ACK'),
      buildReceiveStep('BYE'),
      buildReplyStep('200 OK', { tag: false }),
    ])
    const { call } = await dial(peer.settings)
    await call.hangUp()
    await expect.poll(peer.readMessageLog).toMatch(/CANCEL sip:[\s\S]*ACK sip:[\s\S]*BYE sip:/)
  })

  test('sends PRACK for a reliable 180, and sends audio to the port of a re-INVITE', async () => {
    const moved = await openUdpSocket()
    const types = new Set<number>()
    moved.on('message', (packet) => types.add(packet[1]! & 127))
    const buildInDialogStep = (method: string, body = '') => `<send><![CDATA[
      ${method} [next_url] SIP/2.0
      Via: SIP/2.0/UDP [local_ip]:[local_port];branch=[branch]
      From: [$to];tag=peer
      To: [$from]
      [last_Call-ID:]
      CSeq: 1 ${method}
      ${CONTACT_HEADER}
      Content-Type: application/sdp
      Content-Length: [len]

      ${body}]]></send>`
    const buildCaptureAction = (name: string) =>
      `<ereg regexp=".*" search_in="hdr" header="${name}:" assign_to="${name.toLowerCase()}"/>`
    const peer = await startSipp([
      buildReceiveStep('INVITE', ['From', 'To', 'Via', 'CSeq'].map(buildCaptureAction).join('')),
      buildReplyStep('180 Ringing', { headers: [CONTACT_HEADER, 'Require: 100rel', 'RSeq: 7'] }),
      '<recv request="PRACK"/>',
      buildReplyStep('200 OK', { tag: false }),
      buildReplyStep('200 OK', {
        headers: [CONTACT_HEADER],
        sdp: buildSdp(),
        tag: false,
        cseq: 'CSeq: [$cseq]',
      }).replace('[last_Via:]', 'Via: [$via]'),
      '<recv request="ACK"/>',
      buildInDialogStep('INVITE', buildSdp('8', String(moved.address().port))),
      '<recv response="100" optional="true"/><recv response="200"/>',
      buildInDialogStep('ACK'),
      buildReceiveStep('BYE'),
      buildReplyStep('200 OK', { tag: false }),
    ])
    const { call } = await dial(peer.settings)
    await expect.poll(() => [...types]).toEqual([8])
    await call.hangUp()
    await expect
      .poll(peer.readMessageLog)
      .toMatch(/RAck: 7 \d+ INVITE[\s\S]*m=audio \d+ RTP\/AVP 8\s+a=rtpmap:8 PCMA[\s\S]*BYE sip:/)
  })

  test('does not fall back to plain audio when encryption is enabled', async () => {
    const peer = await startSipp([
      buildReceiveStep('INVITE'),
      buildReplyStep('200 OK', { headers: [CONTACT_HEADER], sdp: buildSdp() }),
      buildReceiveStep('ACK'),
      buildReceiveStep('BYE'),
      buildReplyStep('200 OK', { tag: false }),
    ])
    const { call } = await dial({ ...peer.settings, srtp: true })
    expect(await call.ended).toEqual({ reason: 'fault', detail: expect.stringContaining('no common audio') })
  })

  test('never follows a redirect', async () => {
    const headers = ['Contact: <sip:0600000001@[local_ip]:[local_port]>']
    const peer = await startSipp([
      buildReceiveStep('INVITE'),
      buildReplyStep('302 Moved', { headers }),
      buildReceiveStep('ACK'),
    ])
    const { call } = await dial(peer.settings)
    expect(await call.ended).toEqual({ reason: 'fault', detail: expect.stringContaining('elsewhere (302)') })
    await call.hangUp()
    expect(peer.readMessageLog()).not.toContain('INVITE sip:06')
  })
})

test('reports a server without a valid response, aborts on the signal, and dials only digits', async () => {
  const socket = await openUdpSocket()
  const received: string[] = []
  socket.on('message', (packet, from) => {
    received.push(packet.toString())
    socket.send('SIP/2.0 200 OK\r\nVia: nonsense\r\n\r\n', from.port, from.address)
  })
  const account = {
    ...sipSettingsSchema.parse({ server: `127.0.0.1:${socket.address().port}`, username: 'bori' }),
    password: '',
  }
  await expect(dial(account, {}, '080\r\nRoute: <sip:x>')).rejects.toThrow('Only digits')
  expect(received).toEqual([])
  await expect(dial({ ...account, register: true }, { replyMs: 100 })).rejects.toThrow('cannot be reached (no reply)')
  const unregistered = dial(account, { replyMs: 300 })
  const failure = await unregistered.then(({ call }) => call.ended).catch((error) => ({ detail: error.message }))
  expect(failure).toMatchObject({ detail: expect.stringContaining('no reply') })
  const controller = new AbortController()
  const dialling = new SipLine(account).dial(NUMBER, () => {}, controller.signal)
  controller.abort()
  await expect(dialling).rejects.toThrow('stopped')
})
