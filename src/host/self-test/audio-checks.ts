import { randomInt } from 'node:crypto'
import { getMessages } from '../../common/localization.ts'
import { SPEECH_SAMPLE_RATE } from '../../voice/audio/pcm-audio.ts'
import { encodeWav } from '../../voice/audio/wav.ts'
import { isYes } from '../cli/output.ts'
import type { SelfTestCheck } from './context.ts'
import { createOutcome, skipCheck } from './outcome.ts'

const messages = getMessages('selfTest', 'questions')

const BEEP = { frequencyHz: 660, seconds: 0.25, amplitude: 0.25 }
/** About -48 dBFS, which speech exceeds and a muted device does not. */
const MIN_PEAK_LEVEL = 0.25

/** Returns a WAV of `count` beeps. The leading silence lets a Bluetooth device wake. */
function createBeeps(count: number): Buffer {
  const slotLength = BEEP.seconds * SPEECH_SAMPLE_RATE
  const samples = Float32Array.from({ length: (2 * count + 3) * slotLength }, (_, index) => {
    const slot = Math.floor(index / slotLength)
    const envelope = slot >= 3 && slot % 2 === 1 ? Math.sin((Math.PI * (index % slotLength)) / slotLength) : 0
    return BEEP.amplitude * envelope * Math.sin((2 * Math.PI * BEEP.frequencyHz * index) / SPEECH_SAMPLE_RATE)
  })
  return encodeWav({ samples, sampleRate: SPEECH_SAMPLE_RATE })
}

/** Plays silence, which shows that a device accepts audio but not that it is audible. */
export const checkAudioPlayback: SelfTestCheck = async ({ playSound }) =>
  (await playSound(createBeeps(0))).hasOutputDevice ? createOutcome(undefined) : skipCheck('noOutputDevice')

export const checkSpeaker: SelfTestCheck = async ({ user, playSound }) => {
  if (!user) return skipCheck('unattended')
  if (!isYes(await user.askQuestion(messages.speaker()))) return skipCheck('noAnswer')
  const beepCount = randomInt(2, 5)
  if (!(await playSound(createBeeps(beepCount))).hasOutputDevice) return skipCheck('noOutputDevice')
  const heardCount = Number.parseInt(await user.askQuestion(messages.beepCount()), 10)
  if (Number.isNaN(heardCount)) return skipCheck('noAnswer')
  return createOutcome(heardCount === beepCount ? undefined : 'notHeard', { measurements: { beepCount, heardCount } })
}

export const checkMicrophone: SelfTestCheck = async ({ user, measureMicrophone }) => {
  if (!user) return skipCheck('unattended')
  if (!isYes(await user.askQuestion(messages.microphone()))) return skipCheck('noAnswer')
  const { peakLevel = 0 } = await measureMicrophone()
  return createOutcome(peakLevel >= MIN_PEAK_LEVEL ? undefined : 'silentMicrophone', {
    measurements: { peakLevel: Math.round(peakLevel * 100) / 100 },
  })
}
