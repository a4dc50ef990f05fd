import { readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { createPcm16Decoder } from '../../src/common/pcm.ts'
import { getNoAudioHint, runMacChecks, showFix } from '../../src/phone/mac/checklist.ts'
import { MacLine } from '../../src/phone/mac/line.ts'
import { listTapCandidates } from '../../src/phone/mac/tap.ts'
import { MacTools } from '../../src/phone/mac/tools.ts'
import { createAudioRecorder } from './audio.ts'
import { recordMuteCalibration, type ScreenAppearance } from './drawn-screen.ts'
import { CALL_PID, type FakeMac, startFakeMac } from './fake-mac.ts'

const FAST_POLLING = { pollIntervalMs: 1, maxPolls: 3, monitorIntervalMs: 30 }

async function createFixture(
  stateOverrides: Partial<FakeMac['state']> = {},
  appearance: ScreenAppearance = { scale: 1, dark: false },
  calibratedAppearance = appearance,
) {
  const mac = await startFakeMac(appearance)
  onTestFinished(() => mac.close())
  Object.assign(mac.state, stateOverrides)
  const tools = new MacTools(mac.env)
  const mute = await recordMuteCalibration(calibratedAppearance)
  const recorder = createAudioRecorder()
  const dial = async (signal = new AbortController().signal) => {
    const call = await new MacLine(tools, { mute }, FAST_POLLING).dial('0800000001', recorder.onAudio, signal)
    onTestFinished(() => call.hangUp())
    return call
  }
  return { mac, state: mac.state, tools, recorder, dial }
}

test('mutes, confirms, taps only the call, presses keys, hangs up and restores the volume and the pointer', async () => {
  const { mac, state, recorder, dial } = await createFixture(
    { playbackPids: [900] },
    { scale: 2, dark: true, shift: { x: -9, y: 12 } },
  )
  const call = await dial()
  await expect.poll(() => recorder.getToneSeconds(400)).toBeGreaterThan(0.4)
  for (const key of '10#') await call.press(key)
  await call.hangUp()
  expect(await call.ended).toEqual({ reason: 'local' })
  expect(state.eventLog.join(', ')).toBe(
    'volume 0, open tel://0800000001, click green, click mute, tap, click toggle, click 1, click 0, click #, click red, volume 62',
  )
  expect(state.taps).toEqual([String(CALL_PID)])
  expect(state.pointer).toEqual({ x: -300, y: 400 })
  expect(() => process.kill(Number(readFileSync(join(mac.directory, 'tap.pid'), 'utf8')), 0)).toThrow('ESRCH')
  await expect.poll(() => readdirSync(mac.env.TMPDIR)).toEqual([])
})

test('detects a remote hang-up, and performs no further clicks', async () => {
  const { state, recorder, dial } = await createFixture()
  const call = await dial()
  await expect.poll(() => recorder.chunks.length).toBeGreaterThan(0)
  state.stage = 'idle'
  expect(await call.ended).toEqual({ reason: 'remote' })
  await expect(call.press('1')).rejects.toThrow('not connected')
  expect(state).toMatchObject({ clicks: ['green', 'mute'], volume: 62 })
})

test.each([
  [{ iPhone: 'away' }, 'green call button did not appear', []],
  [{ iPhone: 'mirroring' }, 'iPhone Mirroring', ['green']],
  [{ allowed: { accessibility: false, screen: true, audio: true } }, 'Accessibility', []],
  [{ hasSeparateCallProcess: false, playbackPids: [900] }, 'Another app is playing', ['green', 'mute', 'red']],
  [{ isMuteResponsive: false }, 'Mute turn on', ['green', 'mute', 'red']],
  [{ locked: true }, 'screen is locked', []],
] as [Partial<FakeMac['state']>, string, string[]][])(
  'with %j dial rejects with the cause and leaves no active call',
  async (stateOverrides, cause, clicks) => {
    const { state, dial } = await createFixture(stateOverrides)
    const { volume } = state
    await expect(dial()).rejects.toThrow(cause)
    expect(state).toMatchObject({ clicks, volume, taps: [] })
    expect(['idle', 'confirm']).toContain(state.stage)
  },
)

test('hangs up without clicking Mute if it was calibrated in the other colour scheme', async () => {
  const { state, dial } = await createFixture({}, { scale: 1, dark: true }, { scale: 1, dark: false })
  await expect(dial()).rejects.toThrow('Calibrate the Mute button again')
  expect(state).toMatchObject({ clicks: ['green', 'red'], taps: [], volume: 62 })
})

test('keeps Mute on until `unmute`, which also restores the volume', async () => {
  const { state, dial } = await createFixture()
  const call = await dial()
  state.isMuted = false
  await expect.poll(() => state.isMuted).toBe(true)
  await call.unmute!()
  const { screenshotCount } = state
  await expect.poll(() => state.screenshotCount).toBeGreaterThan(screenshotCount + 2)
  expect(state).toMatchObject({ isMuted: false, volume: 62, clicks: ['green', 'mute', 'mute', 'mute'] })
})

test('mutes a microphone that has no volume control, and reports a failure to unmute', async () => {
  const { state, dial } = await createFixture({ volume: 'missing value' })
  const call = await dial()
  expect(state).toMatchObject({ isMuted: true, volume: 'missing value' })
  state.isMuteResponsive = false
  await expect(call.unmute!()).rejects.toThrow('Turn Mute off')
})

test('taps all system audio only while no other process plays', async () => {
  const { state, dial } = await createFixture({ hasSeparateCallProcess: false })
  const call = await dial()
  state.playbackPids = [900]
  expect(await call.ended).toEqual({ reason: 'fault', detail: expect.stringContaining('Another app') })
  expect(state).toMatchObject({ taps: ['all'], clicks: ['green', 'mute', 'red'] })
})

test('delays a key while the screen is locked, and quits FaceTime if it cannot click the red button', async () => {
  const { state, dial } = await createFixture()
  const call = await dial()
  state.locked = true
  const pressed = call.press('2')
  const { screenshotCount } = state
  await expect.poll(() => state.screenshotCount).toBeGreaterThan(screenshotCount + 3)
  expect(state.clicks).toEqual(['green', 'mute'])
  state.locked = false
  await pressed
  state.locked = true
  await call.hangUp()
  expect(await call.ended).toEqual({
    reason: 'fault',
    code: 'call_still_active',
    detail: expect.stringContaining('Check on your iPhone'),
  })
  expect(state).toMatchObject({ clicks: ['green', 'mute', 'toggle', '2'], stage: 'idle', volume: 62 })
})

test('does not click an unrecognized keypad, and requests calibration', async () => {
  const { state, dial } = await createFixture({}, { scale: 1, dark: false, keys: 'odd' })
  await expect((await dial()).press('1')).rejects.toThrow('Calibrate')
  expect(state.clicks).toEqual(['green', 'mute'])
})

test('an abort before the confirmation places no call', async () => {
  const { state, dial } = await createFixture()
  await expect(dial(AbortSignal.abort())).rejects.toThrow('stopped')
  expect(state.eventLog).toEqual([])
})

test('the checklist reports each failed step with a fix, and opens the matching pane', async () => {
  const { mac, state, tools } = await createFixture()
  const getFailedChecks = async (isSetUp = true) =>
    (await runMacChecks(tools, { canTranscribe: isSetUp, canMute: isSetUp })).filter(({ ok }) => !ok)
  expect(await getFailedChecks()).toEqual([])
  const allowed = { accessibility: false, screen: false, audio: false }
  Object.assign(state, { version: '14.1.2', allowed, iPhone: 'mirroring' })
  const checks = await getFailedChecks(false)
  expect(checks.map(({ step }) => step).join(' ')).toBe('system accessibility screen audio microphone mirroring speech')
  expect(checks.filter(({ fix }) => !fix)).toEqual([])
  expect(state.taps).toEqual([])
  await showFix(tools, 'accessibility')
  expect(state.opened).toEqual(['x-apple.systempreferences:com.apple.preference.security?Privacy_Accessibility'])

  Object.assign(state, { version: '14.10', allowed: { screen: true, audio: null }, iPhone: 'off' })
  rmSync(join(mac.bin, 'cliclick'))
  if (!tools.hasProgram('cliclick'))
    expect((await getFailedChecks()).map(({ step }) => step)).toEqual(['cliclick', 'accessibility', 'calling'])
})

test.each([
  ['15.3.1', null, /^[^.]*silence\. Allow it.*again\.$/],
  ['15.3.1', true, /^macOS allows.*speakers[^.]*\.$/],
  ['26.1', true, /^macOS allows.*audiotee/],
])(
  'on macOS %s with the permission %s, the no-audio hint lists the possible causes',
  async (version, audio, expectedHint) => {
    const { tools } = await createFixture({ version, allowed: { accessibility: true, screen: true, audio } })
    expect(await getNoAudioHint(tools)).toMatch(expectedHint)
  },
)

test('a process that opens audio input and output during the call is selected for the tap', () => {
  const siri = { pid: 50, isDuplex: true }
  const current = [siri, { pid: 60, isDuplex: false }, { pid: 70, isDuplex: true }]
  expect(listTapCandidates([], [siri, current[1]!], current)).toEqual([[70]])
})

test('the tap’s output decodes identically for any chunk size', async () => {
  const property = fc.property(fc.int16Array(), fc.integer({ min: 1, max: 9 }), (values, size) => {
    const decoded: number[] = []
    const decodeChunk = createPcm16Decoder((samples) => decoded.push(...samples))
    const bytes = Buffer.from(values.buffer)
    for (let offset = 0; offset < bytes.length; offset += size) decodeChunk(bytes.subarray(offset, offset + size))
    expect(decoded).toEqual(Array.from(values, (value) => value / 32_768))
  })
  await fc.assert(property, { seed: 3 })
})
