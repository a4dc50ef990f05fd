import { afterAll, afterEach, beforeAll, beforeEach, describe, expect, test } from 'vitest'
import { calibratePhone } from '../../src/phone/android/calibration.ts'
import { createCaptureOptions } from '../../src/phone/android/capture.ts'
import { AndroidLine } from '../../src/phone/android/line.ts'
import { connectPhone } from '../../src/phone/android/phones.ts'
import { androidSettingsSchema } from '../../src/protocol/settings/android.ts'
import { getLevelDb } from '../../src/voice/audio/pcm-audio.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { startAdbServer, type TestAdbServer } from './adb-server.ts'
import { DIALERS } from './fake-dialer.ts'
import { FakePhone, installScrcpy } from './fake-phone.ts'

const NUMBER = '0800000101'
const SETTINGS = androidSettingsSchema.parse({})
/** For a test in which no source carries audio, so that a short timeout cannot change the result. */
const SHORT_SILENCE = { silenceTimeoutMs: 50 }

let sandbox: Sandbox
let adb: TestAdbServer
let phone: FakePhone
let link: Awaited<ReturnType<TestAdbServer['plugIn']>>

beforeAll(async () => {
  sandbox = await createSandbox()
  installScrcpy(sandbox)
  adb = await startAdbServer(sandbox)
})
afterAll(() => sandbox.close())
beforeEach(async () => {
  phone = new FakePhone()
  link = await adb.plugIn(phone)
})
afterEach(async () => {
  for (const call of phone.currentCalls) phone.endCall(call)
  await link.unplug()
})

async function dial({ silenceTimeoutMs = 60_000, isAssisted = false, signal = new AbortController().signal } = {}) {
  const capture = isAssisted ? undefined : { ...(await createCaptureOptions(sandbox.env, SETTINGS)), silenceTimeoutMs }
  const audio = { peakDb: Number.NEGATIVE_INFINITY, sampleRate: 0 }
  const call = await new AndroidLine(sandbox.env, { phone: SETTINGS, capture }).dial(
    NUMBER,
    (samples, sampleRate) => Object.assign(audio, { sampleRate, peakDb: Math.max(audio.peakDb, getLevelDb(samples)) }),
    signal,
  )
  return { call, audio }
}

/** Resolves when the prompt has been heard and the keypad is ready. */
async function dialUntilPrompt() {
  const { call, audio } = await dial()
  await waitUntil('the prompt', () => audio.peakDb > -30)
  expect(phone).toMatchObject({ isMuted: true, isKeypadOpen: true })
  await call.press('2')
  return { call, audio }
}

describe('a call', () => {
  test.each(['samsung', 'google'])(
    'on the %s dialer is heard, muted and keyed, and leaves nothing behind',
    async (name) => {
      phone.dialer = DIALERS[name]
      const { call, audio } = await dialUntilPrompt()
      for (const key of '0#') await call.press(key)
      expect(await call.ended).toEqual({
        reason: 'remote',
        findings: { audioSource: 'voice-call-downlink', callSupport: 'automatic' },
      })
      expect(audio.sampleRate).toBe(16_000)
      expect(phone.calls).toMatchObject([{ number: NUMBER, wasMuted: true, line: { simulatedOutcome: 'registered' } }])
      expect(phone.inputs).toEqual(['mute', 'keypad', '2', '0', '#'])
      await expect.poll(() => [phone.files.size, phone.captures.size]).toEqual([0, 0])
    },
  )

  test('is unmuted for the user behind a keypad that covers Mute, and is hung up once', async () => {
    const { call } = await dialUntilPrompt()
    await call.unmute()
    expect(phone.isMuted).toBe(false)
    await Promise.all([call.hangUp(), call.hangUp()])
    expect(await call.ended).toMatchObject({ reason: 'local' })
    expect(phone.inputs).toEqual(['mute', 'keypad', '2', 'KEYCODE_BACK', 'mute', 'KEYCODE_ENDCALL'])
  })

  test('that is aborted while the phone dials is still ended', async () => {
    const controller = new AbortController()
    phone.onCommand = ([program]) => program === 'am' && controller.abort()
    await expect(dial({ signal: controller.signal })).rejects.toMatchObject({ code: 'stopped' })
    expect(phone.calls).toMatchObject([{ disconnectCause: 'LOCAL' }])
  })

  test.each([
    ['BUSY', 'busy'],
    ['REMOTE', 'no-answer'],
    ['ERROR', 'fault'],
  ])('that ends unanswered with the cause %s is reported as %s, and no End key is sent', async (cause, reason) => {
    phone.answerMode = 'never'
    const { call } = await dial()
    phone.endCall(phone.calls[0]!, cause)
    expect(await call.ended).toMatchObject({ reason })
    expect(phone.inputs).not.toContain('KEYCODE_ENDCALL')
  })

  test('that asks for a SIM is cancelled, and the message names the setting', async () => {
    phone.answerMode = 'sim-chooser'
    const { call } = await dial()
    expect(await call.ended).toMatchObject({ reason: 'fault', detail: expect.stringContaining('default for calls') })
    expect(phone.currentCalls).toEqual([])
  })

  test('that is assisted gets no capture, Mute or key', async () => {
    Object.assign(phone, { answerMode: 'immediate', audioRoute: 'bt_sco' })
    const { call } = await dial({ isAssisted: true })
    await call.hangUp()
    expect(phone.inputs).toEqual(['KEYCODE_ENDCALL'])
    expect(phone.commands.filter(([program]) => program === 'env' || program === 'uiautomator')).toEqual([])
  })
})

test.each([
  ['locked', () => Object.assign(phone, { isLocked: true }), 'Unlock'],
  ['asleep', () => Object.assign(phone, { isAwake: false }), 'Unlock'],
  ['on a call', () => phone.addCall('ACTIVE'), 'is on a call'],
  ['ringing', () => phone.addCall('RINGING'), 'is on a call'],
  ['on a headset', () => Object.assign(phone, { audioRoute: 'bt_sco' }), 'Bluetooth'],
])('a phone that is %s is not dialled on', async (_, arrange, message) => {
  arrange()
  await expect(dial()).rejects.toThrow(message)
  expect(phone.commands.filter(([program]) => program === 'am' || program === 'input')).toEqual([])
})

describe('silence', () => {
  test('on the downlink switches to the mixed source', async () => {
    phone.audibleSources = ['voice-call']
    const { call, audio } = await dial({ silenceTimeoutMs: 2500 })
    await waitUntil('audio', () => audio.sampleRate)
    await call.hangUp()
    expect((await call.ended).findings).toEqual({ audioSource: 'voice-call' })
  })

  test('on both sources hangs up and marks the phone, even after an audible ringback tone', async () => {
    Object.assign(phone, { audibleSources: [], answerMode: 'never', dialer: DIALERS.google })
    const { call, audio } = await dial(SHORT_SILENCE)
    const stream = await waitUntil('the capture', () => [...phone.captures.values()][0]?.stream)
    stream.write(Buffer.alloc(1200, 0x10))
    await waitUntil('the tone', () => audio.sampleRate)
    await phone.answerCall(phone.calls[0]!)
    expect(await call.ended).toMatchObject({ reason: 'fault', findings: { callSupport: 'no-audio' } })
    expect(phone.calls).toMatchObject([{ keys: '', disconnectCause: 'LOCAL' }])
  })
})

describe('the keypad', () => {
  test('whose keys cannot be identified is never tapped', async () => {
    phone.dialer = DIALERS.unlabelled
    const { call } = await dial()
    await expect(call.press('2')).rejects.toThrow('could not find the keypad')
    expect(await call.ended).toMatchObject({ findings: { callSupport: 'no-keypad' } })
    expect(phone.inputs).toEqual(['mute', 'keypad', 'KEYCODE_ENDCALL'])
  })

  test('that was closed during the call gets one tap, which is not repeated', async () => {
    const { call } = await dialUntilPrompt()
    phone.isKeypadOpen = false
    await expect(call.press('1')).rejects.toThrow('did not confirm a key')
    expect(phone.inputs.slice(3)).toEqual(['nothing', 'KEYCODE_ENDCALL'])
  })

  test('is read again before an entry if the phone logs no keys', async () => {
    phone.logsCallEvents = false
    const { call, audio } = await dial()
    await waitUntil('audio', () => audio.sampleRate)
    phone.isKeypadOpen = false
    await call.press('2')
    expect(phone.inputs).toEqual(['mute', 'keypad', 'keypad', '2'])
    await call.hangUp()
  })

  test('is woken if the screen has locked, and is not tapped under another window', async () => {
    const { call } = await dialUntilPrompt()
    Object.assign(phone, { isAwake: false, isLocked: true })
    await call.press('0')
    phone.coveringWindow = 'com.example.bank/com.example.bank.TransferActivity'
    await expect(call.press('#')).rejects.toThrow('covered the call screen')
    expect(phone.inputs.slice(3)).toEqual(['KEYCODE_WAKEUP', '0', 'KEYCODE_ENDCALL'])
    expect((await call.ended).findings?.callSupport).toBe('automatic')
  })
})

describe('an incoming call', () => {
  test('stops the capture and all input, and Bori’s call is ended only after it', async () => {
    const { call } = await dialUntilPrompt()
    const incoming = phone.addCall('RINGING')
    await expect(call.press('0')).rejects.toThrow('Another call')
    expect(await call.ended).toMatchObject({ reason: 'fault', code: 'call_still_active' })
    await expect.poll(() => phone.captures.size).toBe(0)
    const hangUp = call.hangUp()
    incoming.state = 'ACTIVE'
    const commandCount = phone.commands.length
    await waitUntil('two more polls', () => phone.commands.length >= commandCount + 2)
    expect(phone.inputs.slice(3)).toEqual([])
    phone.endCall(incoming, 'REMOTE')
    await hangUp
    expect(phone.calls.map(({ disconnectCause }) => disconnectCause)).toEqual(['LOCAL', 'REMOTE'])
  })

  test('that replaces Bori’s call is left alone', async () => {
    const { call } = await dialUntilPrompt()
    phone.endCall(phone.calls[0]!, 'REMOTE')
    phone.addCall('ACTIVE')
    await call.hangUp()
    expect(phone.inputs.slice(3)).toEqual([])
  })

  test('that arrives while Bori dials is not taken for its own', async () => {
    phone.onCommand = ([program]) => program === 'am' && phone.addCall('ACTIVE', true, '01000009901')
    const { call } = await dial()
    expect(await call.ended).toMatchObject({ code: 'call_still_active' })
    phone.endCall(phone.calls[1]!, 'REMOTE')
    await call.hangUp()
    expect([phone.inputs, phone.calls[0]!.disconnectCause]).toEqual([[], undefined])
  })
})

test('unplugging the phone ends the call as still active, and is not blamed on the phone’s audio', async () => {
  const { call } = await dialUntilPrompt()
  await link.unplug()
  expect(await call.ended).toMatchObject({ code: 'call_still_active', detail: expect.stringContaining('disconnected') })
  expect((await call.ended).findings?.callSupport).toBe('automatic')
  await expect(call.press('0')).rejects.toThrow('disconnected')
})

test('calibration tests the user’s own call, and sends no input', async () => {
  await using connection = await connectPhone(sandbox.env, SETTINGS)
  const options = { ...(await createCaptureOptions(sandbox.env, SETTINGS)), silenceTimeoutMs: 60_000 }
  const calibrate = (overrides = {}) => calibratePhone(connection.device, { ...options, ...overrides })
  await expect(calibrate()).rejects.toThrow('not on a call')
  await phone.answerCall(phone.addCall('DIALING', false))
  await expect(calibrate()).rejects.toThrow('Tap Mute')
  phone.isMuted = true
  await expect(calibrate()).rejects.toThrow('Open the keypad')
  phone.isKeypadOpen = true
  expect(await calibrate()).toEqual({ audioSource: 'voice-call-downlink', callSupport: 'automatic' })
  phone.dialer = DIALERS.unlabelled
  expect(await calibrate()).toMatchObject({ callSupport: 'no-keypad' })
  phone.audibleSources = []
  expect(await calibrate(SHORT_SILENCE)).toEqual({ callSupport: 'no-audio' })
  expect(phone.inputs).toEqual([])
})
