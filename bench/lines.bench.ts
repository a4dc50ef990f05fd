import { LineProcess } from '../src/host/features/lines/line-process.ts'
import { findEndButton } from '../src/phone/mac/buttons.ts'
import { findKeypad } from '../src/phone/mac/keypad.ts'
import { getCallPanelRegion } from '../src/phone/mac/region.ts'
import { Screenshot } from '../src/phone/mac/screenshot.ts'
import { waitUntil } from '../tests/kit/processes.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { createToneWav, getAmplitude } from '../tests/lines/audio.ts'
import { drawScreen, getControlPositions, SCREEN_SIZE } from '../tests/lines/drawn-screen.ts'
import { startSipPeer } from '../tests/lines/sip-peer.ts'
import { type BenchmarkRow, measureMs } from './report.ts'

const RUN_COUNT = 10

async function measureSipLine(): Promise<BenchmarkRow[]> {
  const [sandbox, originalEnv] = [await createSandbox(), process.env]
  const peer = await startSipPeer({ prompts: [{ wav: createToneWav(400, 5), keys: 'none' }] })
  const account = { ...peer.settings, password: '' }
  const [dialSamples, keySamples]: [number[], number[]] = [[], []]
  process.env = sandbox.env
  try {
    for (let run = 0; run < RUN_COUNT; run++) {
      const startTime = performance.now()
      const call = new LineProcess('sip-line', () => {
        dialSamples[run] ??= performance.now() - startTime
      })
      await call.dial(account, '0800000001', new AbortController().signal)
      await waitUntil('sound', () => dialSamples[run])
      keySamples.push(await measureMs(() => call.press('1')))
      await call.hangUp()
    }
  } finally {
    process.env = originalEnv
    await Promise.all([peer.close(), sandbox.close()])
  }
  return [
    {
      label: 'SIP: dial → first sound from baresip on loopback, with the start of the line’s process',
      unit: 'ms',
      samples: dialSamples,
    },
    { label: 'SIP: one key, with its 280 ms of tone and gap', unit: 'ms', samples: keySamples },
  ]
}

async function measureVoiceRoundTrip(): Promise<BenchmarkRow> {
  const [sandbox, originalEnv] = [await createSandbox(), process.env]
  const peer = await startSipPeer({ prompts: [{ wav: createToneWav(400, 1), keys: 'none' }], echoes: true })
  const tone = Float32Array.from({ length: 960 }, (_, index) => 0.5 * Math.sin((2 * Math.PI * 400 * index) / 8000))
  const samples: number[] = []
  let onChunk = (_isTone: boolean): void => {}
  const waitForChunk = (isTone: boolean) =>
    new Promise<void>((resolve) => {
      onChunk = (isChunkTone) => isChunkTone === isTone && resolve()
    })
  process.env = sandbox.env
  const call = new LineProcess('sip-line', (chunk) => onChunk(getAmplitude(chunk, 400) > 0.2))
  try {
    await call.dial({ ...peer.settings, password: '' }, '0800000001', new AbortController().signal)
    for (let run = 0; run < RUN_COUNT; run++) {
      for (let count = 0; count < 15; count++) await waitForChunk(false)
      call.sendAudio(tone)
      samples.push(await measureMs(() => waitForChunk(true)))
    }
  } finally {
    process.env = originalEnv
    await call.hangUp()
    await Promise.all([peer.close(), sandbox.close()])
  }
  return { label: 'SIP: the user’s voice → its echo from baresip on loopback', unit: 'ms', samples }
}

async function measureKeypadDetection(scale: number): Promise<BenchmarkRow> {
  const [appearance, region] = [{ scale, dark: false }, getCallPanelRegion(SCREEN_SIZE)]
  const idleScreenshot = await Screenshot.decode(await drawScreen(appearance, 'idle', region), region)
  const png = await drawScreen(appearance, 'keypad', region)
  const detectKeypad = async () => {
    const screenshot = await Screenshot.decode(png, region)
    const red = findEndButton(screenshot, getControlPositions(appearance, 'call').red!, idleScreenshot)
    if (!red || !findKeypad(screenshot, idleScreenshot, red)) throw new Error('The keypad was not found.')
  }
  const samples: number[] = []
  for (let run = 0; run < RUN_COUNT; run++) samples.push(await measureMs(detectKeypad))
  return { label: `Mac: screenshot → keypad found, drawn screen at ${scale}×`, unit: 'ms', samples }
}

export default async function (): Promise<BenchmarkRow[]> {
  return [
    ...(await measureSipLine()),
    await measureVoiceRoundTrip(),
    await measureKeypadDetection(1),
    await measureKeypadDetection(2),
  ]
}
