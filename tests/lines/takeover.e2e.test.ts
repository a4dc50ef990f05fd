import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { concatSamples, resampleAudio } from '../../src/voice/audio/pcm-audio.ts'
import { encodeWav } from '../../src/voice/audio/wav.ts'
import { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { ensureTestModel, installTestModels, synthesizeTestSpeech } from '../voice/models.ts'
import { startSipPeer } from './sip-peer.ts'

const LONG_TIMEOUT = { timeout: 150_000 }

let sandbox: Sandbox
let peer: Awaited<ReturnType<typeof startSipPeer>>
let panel: Page
let bubbles: Page

beforeAll(async () => {
  sandbox = await createSandbox()
  await ensureTestModel('whisper-base')
  await using engine = new SpeechEngine()
  const synthesize = (text: string) => synthesizeTestSpeech(engine, text, 'en')
  const { samples, sampleRate } = resampleAudio(await synthesize('Please stop sending me messages.'), 48_000)
  // Chromium loops this file as its fake microphone input.
  const microphonePath = join(sandbox.root, 'microphone.wav')
  const silence = new Float32Array(sampleRate)
  writeFileSync(microphonePath, encodeWav({ samples: concatSamples([silence, samples, silence, silence]), sampleRate }))
  peer = await startSipPeer({
    numbers: ['0800000101'],
    recordsAudio: true,
    prompts: [
      { wav: encodeWav(await synthesize('Hello, how can I help you today?')), keys: 'none' },
      { wav: encodeWav(await synthesize('Of course, I will take care of that today.')), keys: 'none' },
    ],
  })
  sandbox.onClose(peer.close)
  sandbox.writeSettings({ phone: { myNumber: '+821000001234' }, lines: { use: 'sip', sip: peer.settings } })
  const desktop = await startDesktop(sandbox, {
    env: { OMP_NUM_THREADS: '1' },
    flags: ['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${microphonePath}`],
  })
  panel = await desktop.openPanel()
  bubbles = await desktop.getPage('bubbles')
}, 900_000)

afterAll(() => sandbox.close())

const getCard = () => bubbles.getByRole('region', { name: 'Opt-out call' })
const clickButton = (name: string) => getCard().getByRole('button', { name, exact: true }).click()

async function requestCall(input: object) {
  const messageInput = panel.getByRole('textbox', { name: 'Message' })
  await messageInput.fill(`tool: mcp__bori__unsubscribe ${JSON.stringify(input)}`)
  await messageInput.press('Enter')
}

const confirmCall = () => bubbles.getByRole('alertdialog').getByRole('button', { name: 'Call' }).click()

test('with nothing downloaded, models are offered before consent, and the practice call succeeds as text', async () => {
  await requestCall({ practice: true })
  for (const name of ['Whisper large-v3-turbo', 'Supertonic 3'])
    await getCard()
      .getByRole('button', { name: `Download: ${name}` })
      .waitFor()
  expect(await bubbles.getByRole('alertdialog').count()).toBe(0)
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await clickButton('Practise as text')
  await confirmCall()
  await getCard().getByText('Practice, as text').waitFor()
  await getCard().getByText('This practice ran as text').waitFor(LONG_TIMEOUT)
  await getCard().getByText('Unsubscribed', { exact: true }).waitFor()
  await clickButton('Close')
})

test('the user takes a SIP call that a person answered, both sides are transcribed, and only text is kept', {
  timeout: 400_000,
}, async () => {
  await bubbles.evaluate(`{
    const { getUserMedia } = MediaDevices.prototype, { start } = AudioBufferSourceNode.prototype
    Object.assign(globalThis, { tracks: [], playedPeak: 0 })
    MediaDevices.prototype.getUserMedia = async function (constraints) {
      const stream = await getUserMedia.call(this, constraints)
      tracks.push(...stream.getTracks())
      return stream
    }
    AudioBufferSourceNode.prototype.start = function (time) {
      playedPeak = Math.max(playedPeak, ...this.buffer.getChannelData(0))
      start.call(this, time)
    }
  }`)
  await requestCall({ targets: [{ number: '0800000101' }] })
  await getCard().getByText('I need a model to hear the line').waitFor()
  await installTestModels(sandbox.paths.cache, 'whisper-base')
  await runBori(sandbox, ['setup', 'audio', '--model', 'whisper-base'])
  await confirmCall()

  await getCard().getByText('This call needs you').waitFor(LONG_TIMEOUT)
  expect(await bubbles.evaluate('tracks.length')).toBe(0)
  await clickButton('Take the call')
  const transcript = getCard().getByRole('log').getByRole('listitem')
  await transcript
    .filter({ hasText: /^You .*(stop|messages)/i })
    .first()
    .waitFor(LONG_TIMEOUT)
  peer.playNextPrompt()
  await transcript.filter({ hasText: /^Other side .*(course|care)/i }).waitFor(LONG_TIMEOUT)
  expect(await bubbles.evaluate('playedPeak')).toBeGreaterThan(0.05)
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await clickButton('Hang up')
  await expect.poll(() => peer.calls).toEqual([{ number: '0800000101', keys: '', answered: true, ended: true }])
  expect(await bubbles.evaluate('tracks.map((track) => track.readyState)')).toEqual(['ended'])
  await clickButton('Yes, they did')
  await getCard().getByRole('button', { name: 'See the calls' }).waitFor(LONG_TIMEOUT)

  const ledger = JSON.parse((await runBori(sandbox, ['ads', 'ledger', '--json'])).stdout)
  expect(ledger).toMatchObject([{ line: 'sip', outcome: 'self-reported', cause: 'person' }])
  expect(ledger[0].transcript.map(({ kind }: any) => kind).join(' ')).toMatch(/^heard .*user-speech .*heard/)
  expect((await runBori(sandbox, ['transcribe', peer.getRecordingPath()])).stdout).toMatch(/stop|messages/i)
  expect(JSON.stringify(sandbox.model.turns)).not.toMatch(/take care|stop sending me/i)
  const files = [sandbox.paths.home, sandbox.paths.cache, sandbox.env.TMPDIR!].flatMap((directory) =>
    readdirSync(directory, { recursive: true }),
  )
  expect(files.filter((name) => /\.(wav|raw|pcm|webm|ogg)$/.test(String(name)))).toEqual([])
})
