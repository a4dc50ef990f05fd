import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { DesktopController } from '../../src/host/core/desktop/desktop.ts'
import { ServiceRegistry } from '../../src/host/core/server/services.ts'
import { LiveSettings } from '../../src/host/core/settings/live-settings.ts'
import { createLinesFeature } from '../../src/host/features/lines/feature.ts'
import { createCalibrationStore } from '../../src/host/features/lines/mac/calibration-store.ts'
import { selectLine } from '../../src/host/features/lines/registry.ts'
import { spawnChild } from '../../src/platform/child-process.ts'
import { type Settings, settingsSchema } from '../../src/protocol/settings.ts'
import type { Rectangle, ShellCommand } from '../../src/protocol/shell.ts'
import type { sipLineService } from '../../src/protocol/sip-line.ts'
import { runBori, startHost } from '../kit/bori.ts'
import { createSandbox } from '../kit/sandbox.ts'
import { createAudioRecorder, createToneWav } from './audio.ts'
import { recordMuteCalibration, SCREEN_SIZE } from './drawn-screen.ts'
import { startFakeMac } from './fake-mac.ts'
import { type PeerOptions, startSipPeer } from './sip-peer.ts'
import { buildChallengeSteps, buildReplyStep, SIP_PASSWORD, startSipp } from './sipp.ts'

const neverAbortedSignal = new AbortController().signal

async function createTestSandbox(lines: object = {}) {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  sandbox.writeSettings({ language: 'en', lines })
  return sandbox
}

async function startTestPeer(options: Partial<PeerOptions> = {}) {
  const peer = await startSipPeer({ prompts: [{ wav: createToneWav(400, 20), keys: 'none' }], ...options })
  onTestFinished(() => peer.close())
  return peer
}

async function startTestMac() {
  const mac = await startFakeMac()
  onTestFinished(() => mac.close())
  return mac
}

/** Creates the feature in this process, with a fake shell that only records window bounds. */
async function openFeature(lines: object, environment: Record<string, string> = {}) {
  const { paths, env } = await createTestSandbox(lines)
  const originalEnv = process.env
  process.env = { ...env, ...environment }
  const windows: Record<string, Rectangle> = {}
  const send = (command: ShellCommand) =>
    'bounds' in command && Object.assign(windows, { [command.surface]: command.bounds })
  const desktop = new DesktopController(
    () => '',
    { value: { size: { width: 460, height: 660 } } } as any,
    { send, on: () => new DisposableStack() } as any,
  )
  const screen = { x: 0, y: 0, ...SCREEN_SIZE }
  desktop.display = { isComposited: true, screens: [{ id: 1, scale: 1, bounds: screen, workArea: screen }] }
  const voice = {
    hushed: 0,
    canTranscribe: () => true,
    mute: () => {
      voice.hushed++
      return { [Symbol.dispose]: () => voice.hushed-- }
    },
  }
  const core = {
    paths,
    desktop,
    settings: new LiveSettings(paths),
    services: new ServiceRegistry(() => {}),
    bubble: { show: vi.fn() },
  }
  const feature = createLinesFeature(core as any, { voice } as any)
  onTestFinished(async () => {
    await feature[Symbol.asyncDispose]!()
    process.env = originalEnv
  })
  return { feature, paths, desktop, windows, voice }
}

test('a SIP account is preferred, then the iPhone on a Mac, and never a line that is not set up', () => {
  const getSelectedLine = (lines: object, isMac: boolean) =>
    selectLine((settingsSchema.parse({ lines }) as Settings).lines, isMac ? ['mac', 'sip'] : ['sip'])
  const sip = { server: 'voip.test', username: 'bori' }
  expect([getSelectedLine({}, false), getSelectedLine({}, true), getSelectedLine({ sip }, true)]).toEqual([
    undefined,
    'mac',
    'sip',
  ])
  expect([getSelectedLine({ sip, use: 'mac' }, true), getSelectedLine({ sip, use: 'mac' }, false)]).toEqual([
    'mac',
    undefined,
  ])
  expect([getSelectedLine({ use: 'sip' }, true), getSelectedLine({ sip, use: 'off' }, true)]).toEqual([
    undefined,
    undefined,
  ])
})

test('the host calls over TLS in international format, and only with a certificate that it trusts', async () => {
  const { root } = await createTestSandbox()
  const [key, certificate, combinedPem] = ['key.pem', 'certificate.pem', 'both.pem'].map((name) =>
    join(root, name),
  ) as [string, string, string]
  const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=peer -addext subjectAltName=IP:127.0.0.1'.split(' ')
  execFileSync('openssl', [...request, '-keyout', key, '-out', certificate], { stdio: 'ignore' })
  writeFileSync(combinedPem, `${readFileSync(key)}${readFileSync(certificate)}`)
  const peer = await startTestPeer({ certificate: combinedPem, srtp: true, numbers: ['+82800000001'] })
  const sip = { ...peer.settings, server: `127.0.0.1:${peer.port + 1}`, transport: 'tls', international: true }
  const { feature } = await openFeature({ sip })
  const line = await feature.open('sip', { signal: neverAbortedSignal })
  const recorder = createAudioRecorder()
  expect(line.presentsCallerId).toBe(false)
  await expect(line.dial('0800000001', recorder.onAudio, neverAbortedSignal)).rejects.toThrow('SELF_SIGNED')
  process.env.NODE_EXTRA_CA_CERTS = certificate
  const call = await line.dial('0800000001', recorder.onAudio, neverAbortedSignal)
  await expect.poll(() => recorder.getToneSeconds(400)).toBeGreaterThan(0.1)
  await call.press('7')
  await call.hangUp()
  expect(await call.ended).toEqual({ reason: 'local' })
  await expect.poll(() => peer.calls).toEqual([{ number: '+82800000001', keys: '7', answered: true, ended: true }])
})

test('a call is hung up when the process that placed it is killed', async () => {
  const [peer, { env }] = [await startTestPeer(), await createTestSandbox()]
  const account = JSON.stringify({ ...peer.settings, password: '' })
  const script = `const { LineProcess } = await import(process.argv[1])
    await new LineProcess('sip-line').dial(${account}, '0800000001', new AbortController().signal)`
  const moduleUrl = new URL('../../src/host/features/lines/line-process.ts', import.meta.url).href
  const host = spawnChild(process.execPath, ['--input-type=module', '-e', script, moduleUrl], { env })
  await expect.poll(() => peer.calls[0]?.answered).toBe(true)
  host.kill('SIGKILL')
  await expect.poll(() => peer.calls[0]?.ended).toBe(true)
})

test('a call on a Mac waits for the checklist and the unlock, with speech suppressed and windows outside the panel region', async () => {
  const mac = await startTestMac()
  const { feature, paths, desktop, windows, voice } = await openFeature({}, mac.env)
  desktop.setPetBounds({ x: 1300, y: 100, width: 100, height: 100 })
  desktop.openBubbles()
  desktop.fitBubbles(200, [], 1)
  Object.assign(mac.state, { iPhone: 'mirroring', locked: true })
  await expect(feature.open('mac', { signal: neverAbortedSignal })).rejects.toMatchObject({
    code: 'line_not_ready',
    message: expect.stringMatching(/Calibrate the Mute button.*Quit iPhone Mirroring/),
  })
  expect(mac.state.opened).toEqual([])
  createCalibrationStore(paths.home).write({ mute: await recordMuteCalibration({ scale: 1, dark: false }) })
  expect(desktop.isPanelOpen).toBe(false)

  const reasons: string[] = []
  const opening = feature.open('mac', {
    signal: neverAbortedSignal,
    interactive: true,
    onWaiting: (reason) => reasons.push(reason),
  })
  await expect.poll(() => desktop.page.name).toBe('iphone')
  mac.state.iPhone = 'near'
  await expect.poll(() => reasons.join()).toMatch(/checklist.*locked/)
  mac.state.locked = false
  const call = await (await opening).dial('0800000001', () => {}, neverAbortedSignal)
  expect(voice.hushed).toBe(1)
  expect(Object.keys(windows)).toEqual(['pet', 'bubbles', 'panel'])
  for (const { x, width } of Object.values(windows)) expect(x + width).toBeLessThan(SCREEN_SIZE.width * 0.63)
  await call.hangUp()
  expect(mac.state).toMatchObject({ clicks: ['green', 'mute', 'red'], volume: 62 })
  expect(voice.hushed).toBe(0)
})

test('the SIP password authenticates, and is in no page’s state, log, setting or report', async () => {
  const peer = await startSipp([
    ...buildChallengeSteps('REGISTER', 1),
    buildReplyStep('200 OK'),
    ...buildChallengeSteps('REGISTER', 2),
    buildReplyStep('200 OK'),
  ])
  const sandbox = await createTestSandbox({ sip: { ...peer.settings, register: true } })
  const { page, output } = await startHost(sandbox)
  const sipLine = page.getService<typeof sipLineService>('sipLine')
  const states: unknown[] = []
  for (const name of ['lines', 'sipLine', 'settings']) page.getService(name).watch((state) => states.push(state))
  expect((await sipLine.call('verifyAccount')).errorMessage).toContain('refused this account')
  await sipLine.call('setPassword', { password: SIP_PASSWORD })
  expect(await sipLine.call('verifyAccount')).toMatchObject({ isAuthenticated: true })
  expect(states).toContainEqual({ hasPassword: true })
  expect(states).toContainEqual(expect.objectContaining({ preferredId: 'sip' }))

  const { home } = sandbox.paths
  const file = join(home, 'sip-password.json')
  expect(statSync(file).mode & 0o777).toBe(0o600)
  writeFileSync(file, '{"password": 비밀}')
  const { errorMessage } = await sipLine.call('verifyAccount')
  expect(errorMessage).toContain('cannot be read')
  const otherFiles = readdirSync(home, { withFileTypes: true }).filter(
    (entry) => entry.isFile() && entry.name !== 'sip-password.json',
  )
  expect(
    JSON.stringify([
      states,
      output,
      errorMessage,
      otherFiles.map(({ name }) => readFileSync(join(home, name), 'utf8')),
    ]),
  ).not.toContain('비밀')
})

test('bori doctor reports the failed checklist steps', async () => {
  const [mac, sandbox] = [await startTestMac(), await createTestSandbox()]
  mac.state.allowed.screen = false
  const env = { ...mac.env, PATH: `${mac.bin}:${sandbox.env.PATH}` }
  const checks: any[] = JSON.parse((await runBori(sandbox, ['doctor', '--json'], { env })).stdout)
  const failing = checks.filter(({ name, ok, fix }) => name.startsWith('line-') && !ok && fix).map(({ name }) => name)
  expect(failing).toEqual(['line-android', 'line-sip', 'line-mac-screen', 'line-mac-microphone', 'line-mac-speech'])
})
