// The self-test's backdrop: a plain window behind the pet that reports clicks, plays sounds and measures the microphone.
import { getErrorMessage } from '../../common/errors.ts'
import type { AudioResult, selfTestService } from '../../protocol/self-test.ts'
import { hostClient, postBytes } from '../common/host.ts'
import { openMicrophone } from '../voice/microphone.ts'

const LISTEN_DURATION_MS = 5000
const LEVEL_INTERVAL_MS = 50

const selfTestClient = hostClient.getService<typeof selfTestService>('selfTest')

async function playBeeps(): Promise<AudioResult> {
  // Without a device, Chromium plays to a null sink and reports no error.
  const devices = await navigator.mediaDevices.enumerateDevices()
  if (!devices.some(({ kind }) => kind === 'audiooutput')) return { hasOutputDevice: false }
  const bytes = await (await postBytes('beeps')).blob()
  const audio = new Audio(URL.createObjectURL(new Blob([bytes], { type: 'audio/wav' })))
  await new Promise((resolve, reject) => {
    audio.addEventListener('ended', resolve)
    audio.addEventListener('error', () => reject(new Error(audio.error?.message)))
    audio.play().catch(reject)
  })
  return { hasOutputDevice: true }
}

/** Only the peak level leaves the page. The recording is discarded. */
async function measureMicrophone(): Promise<AudioResult> {
  const microphone = await openMicrophone(() => {})
  let peakLevel = 0
  for (let elapsedMs = 0; elapsedMs < LISTEN_DURATION_MS; elapsedMs += LEVEL_INTERVAL_MS) {
    await new Promise((resolve) => setTimeout(resolve, LEVEL_INTERVAL_MS))
    peakLevel = Math.max(peakLevel, microphone.getLevel())
  }
  await microphone.finishRecording()
  return { peakLevel }
}

const ring = document.body.appendChild(document.createElement('div'))
ring.style.cssText =
  'position: absolute; width: 16px; height: 16px; translate: -50% -50%; border: 4px solid var(--accent); border-radius: 50%'

selfTestClient.watch(({ backdrop: { color, target } }) => {
  document.documentElement.style.background = `rgb(${color.join(' ')})`
  ring.hidden = !target
  if (target) Object.assign(ring.style, { left: `${target.x}px`, top: `${target.y}px` })
})
selfTestClient.on('audioRequested', async ({ kind }) => {
  const pendingResult = kind === 'play' ? playBeeps() : measureMicrophone()
  await selfTestClient.call('reportAudio', await pendingResult.catch((error) => ({ error: getErrorMessage(error) })))
})
addEventListener('pointerdown', ({ clientX: x, clientY: y }) => void selfTestClient.call('reportClick', { x, y }))
addEventListener('contextmenu', (event) => event.preventDefault())
