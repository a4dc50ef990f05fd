import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { concatSamples, resampleAudio } from '../../src/voice/audio/pcm-audio.ts'
import { encodeWav } from '../../src/voice/audio/wav.ts'
import { SpeechEngine } from '../../src/voice/engine/engine.ts'
import { findCatalogModel } from '../../src/voice/models/catalog.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { openTerminal } from '../sessions/terminal.ts'
import { startModelHub } from './hub.ts'
import { ensureTestModel, installTestModels, synthesizeTestSpeech } from './models.ts'

let sandbox: Sandbox
let desktop: TestDesktop
let panel: Page
let hub: Awaited<ReturnType<typeof startModelHub>>

beforeAll(async () => {
  sandbox = await createSandbox()
  const engine = new SpeechEngine()
  const { samples, sampleRate } = resampleAudio(await synthesizeTestSpeech(engine, 'Water the garden.', 'en'), 48_000)
  await Promise.all([engine[Symbol.asyncDispose](), ensureTestModel('whisper-base'), ensureTestModel('kokoro')])
  // Chromium loops this file as its fake microphone input. The silence is long enough to end an utterance.
  const microphoneWavPath = join(sandbox.root, 'microphone.wav')
  writeFileSync(
    microphoneWavPath,
    encodeWav({ samples: concatSamples([samples, new Float32Array(48_000)]), sampleRate }),
  )
  const files = { 'tokens.txt': Buffer.from('a'), 'model.int8.onnx': Buffer.alloc(1000) }
  hub = await startModelHub({ [findCatalogModel('sense-voice')!.repository]: files })
  sandbox.onClose(hub.close)
  desktop = await startDesktop(sandbox, {
    env: { HF_ENDPOINT: hub.url },
    flags: ['--use-fake-device-for-media-stream', `--use-file-for-fake-audio-capture=${microphoneWavPath}`],
  })
  panel = await desktop.openPanel()
}, 900_000)

afterAll(() => sandbox.close())

const modelLoadPollOptions = { timeout: 90_000 }
const getButton = (name: string) => panel.getByRole('button', { name, exact: true })
const getMessageInput = () => panel.getByRole('textbox', { name: 'Message' })

/** Waits until at least 4 s are recorded, enough for one full sentence, and the meter level exceeds 20. */
async function waitForRecordedSentence() {
  await panel.getByRole('meter', { name: 'Microphone level' }).waitFor()
  await panel.locator('bori-level-meter time:visible', { hasText: /0:0[4-9]|0:[1-5]/ }).waitFor()
  await expect
    .poll(async () => Number(await panel.getByRole('meter').getAttribute('aria-valuenow')))
    .toBeGreaterThan(20)
}

test('with no model the microphone button opens the Voice page, which suggests a fallback for a rejected download', async () => {
  await getButton('Talk').click()
  await getButton('Download: Whisper large-v3-turbo').click()
  await panel.getByRole('alert').getByText('does not give out Whisper large-v3-turbo').waitFor()
  let finishDownload = () => {}
  hub.send = (response, bytes, path) => {
    if (path === 'tokens.txt') return response.end(bytes)
    finishDownload = () => void response.end(bytes.subarray(600))
    return response.write(bytes.subarray(0, 600))
  }
  await getButton('Download SenseVoice small instead').click()
  await panel.getByText('60%').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  finishDownload()
  await panel.getByText('In use').waitFor()
  await getButton('Delete: SenseVoice small').click()
  await getButton('Cancel').click()
  await getButton('Delete: SenseVoice small').click()
  await panel.getByRole('alert').getByText('Delete SenseVoice small?').waitFor()
  expect(await panel.getByText('In use').count()).toBe(1)
  await getButton('Delete').click()
  await panel.getByText('Not set up').waitFor()
})

test('dictated text is inserted into the message input, by button and by hotkey', async () => {
  await installTestModels(sandbox.paths.cache, 'whisper-base')
  await desktop.openPanel()
  await getMessageInput().fill('Please')
  await getButton('Talk').click()
  await waitForRecordedSentence()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await getButton('Talk').click()
  await expect.poll(() => getMessageInput().inputValue(), modelLoadPollOptions).toMatch(/^Please .*the garden/i)

  await getMessageInput().fill('')
  const title = await panel.title()
  await getButton('Close').click()
  await expect.poll(() => desktop.display.run('xwininfo', '-name', title).catch(() => '')).not.toContain('IsViewable')
  await desktop.display.xdotool('key', 'ctrl+alt+m')
  await waitForRecordedSentence()
  await desktop.display.xdotool('key', 'ctrl+alt+m')
  await expect.poll(() => getMessageInput().inputValue(), modelLoadPollOptions).toMatch(/the garden/i)

  await getMessageInput().fill('/voice')
  await getMessageInput().press('Enter')
  await panel.getByRole('meter').waitFor()
  await getMessageInput().press('Escape')
  await panel.locator('bori-level-meter .strip').waitFor({ state: 'detached' })
  expect(await getMessageInput().inputValue()).toBe('')
})

test("dictated text is inserted into a session's reply box while that is displayed", async () => {
  await runBori(sandbox, ['connect'])
  await openTerminal(sandbox, sandbox.createTrustedProject('shop'))
  await desktop.openPanel('Sessions')
  await panel.getByRole('button', { name: /Claude Code shop/ }).click()
  const replyInput = panel.getByRole('textbox', { name: 'Reply to shop' })
  await replyInput.fill('Please')
  await desktop.display.xdotool('key', 'ctrl+alt+m')
  await waitForRecordedSentence()
  await getButton('Talk').click()
  await expect.poll(() => replyInput.inputValue(), modelLoadPollOptions).toMatch(/^Please .*the garden/i)
  await desktop.openPanel()
  expect(await getMessageInput().inputValue()).toBe('')
})

test('the window plays a reply, which transcribes back, and a click on the pet stops the next', async () => {
  await installTestModels(sandbox.paths.cache, 'kokoro')
  sandbox.writeSettings({ audio: { tts: { autoSpeak: true } } })
  const bubbles = await desktop.getPage('bubbles')
  await bubbles.evaluate(`{
    const { play } = HTMLMediaElement.prototype, { createObjectURL } = URL
    globalThis.sounds = []
    URL.createObjectURL = (blob) => createObjectURL(globalThis.lastBlob = blob)
    HTMLMediaElement.prototype.play = function () {
      const sound = { element: this, blob: lastBlob, paused: false }
      this.addEventListener('pause', () => Object.assign(sound, { paused: true }))
      this.loop = globalThis.endless
      sounds.push(sound)
      return play.call(this)
    }
  }`)
  const sendMessage = async (text: string) => {
    await getMessageInput().fill(text)
    await getMessageInput().press('Enter')
  }
  await sendMessage('The weather is lovely today.')
  await expect.poll(() => bubbles.evaluate('sounds[0]?.paused'), modelLoadPollOptions).toBe(true)
  const playedWavPath = join(sandbox.root, 'heard.wav')
  writeFileSync(
    playedWavPath,
    Buffer.from(
      await bubbles.evaluate<number[]>('sounds[0].blob.arrayBuffer().then((bytes) => [...new Uint8Array(bytes)])'),
    ),
  )
  expect((await runBori(sandbox, ['transcribe', playedWavPath])).stdout).toMatch(/the weather is lovely today/i)

  await bubbles.evaluate('globalThis.endless = true')
  await sendMessage('Again.')
  await expect.poll(() => bubbles.evaluate('sounds[1]?.element.currentTime > 0')).toBe(true)
  const pet = (await desktop.getPage('pet')).getByRole('button')
  await expect.poll(() => pet.getAttribute('aria-label')).toMatch(/talking/)
  const stopButton = bubbles.getByRole('button', { name: 'Stop speaking' })
  await stopButton.waitFor()
  await pet.click()
  await expect.poll(() => bubbles.evaluate('sounds[1].paused')).toBe(true)
  await stopButton.waitFor({ state: 'detached' })
})

test('hands-free sends what is said without a key, is marked while the microphone is open, and leaves a request alone', async () => {
  sandbox.writeSettings({})
  const bubbles = await desktop.getPage('bubbles')
  await bubbles.evaluate(`{
    const { getUserMedia } = MediaDevices.prototype
    MediaDevices.prototype.getUserMedia = async function (constraints) {
      return (globalThis.stream = await getUserMedia.call(this, constraints))
    }
  }`)
  const denyButton = bubbles.getByRole('button', { name: 'Deny', exact: true })
  await getMessageInput().fill('run: touch spoken.txt')
  await getMessageInput().press('Enter')
  await denyButton.waitFor()
  await getButton('Talk hands-free').click()
  await bubbles.getByText('Answer the request by hand').waitFor()
  await expect.poll(() => bubbles.evaluate('globalThis.stream?.active')).toBe(true)
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await denyButton.click()
  await bubbles.getByText('Answer the request by hand').waitFor({ state: 'detached' })
  // Records two loops of the file and then silence, since a message is sent only once its speaker has stopped.
  await bubbles.evaluate('setTimeout(() => { stream.getAudioTracks()[0].enabled = false }, 6000)')
  await panel
    .getByText(/^echo:.*garden/i)
    .first()
    .waitFor(modelLoadPollOptions)
  await bubbles.getByRole('button', { name: 'Turn off' }).click()
  await expect.poll(() => bubbles.evaluate('stream.active')).toBe(false)
  expect(await bubbles.getByText('The microphone is on').count()).toBe(0)
})
