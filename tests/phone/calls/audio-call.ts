import type { CallSessionOptions } from '../../../src/phone/agent/call-session.ts'
import { sleepOnClock } from '../../../src/phone/agent/clock.ts'
import { startCall, type TranscribeUtterance } from '../../../src/phone/agent/start-call.ts'
import type { AskClaude } from '../../../src/phone/agent/types.ts'
import type { Line } from '../../../src/phone/line.ts'
import { PracticeLine, type PracticeLineOptions } from '../../../src/phone/practice/line.ts'
import { SimulatedClock } from '../../../src/phone/practice/simulated-clock.ts'
import { decodeG711, encodeG711 } from '../../../src/phone/sip/g711.ts'
import { getLevelDb } from '../../../src/voice/audio/pcm-audio.ts'
import type { CallRunner } from './evaluation/cases.ts'
import { silenceUnexpectedEndings } from './evaluation/expected-path.ts'
import { type CallCase, USER_PHONE_NUMBER } from './flows/script.ts'

export interface AudioCallDependencies {
  synthesize: PracticeLineOptions['synthesize']
  transcribe: TranscribeUtterance
  /** The simulated duration of each transcription. Defaults to the measured duration. */
  transcribeMs?: number
  askClaude?: AskClaude | undefined
  /** The simulated duration of each model response. Defaults to the measured duration. */
  modelResponseMs?: number
  onEntry?: CallSessionOptions['onEntry']
}

/** 25 dB below the speech level. */
const NOISE_DB = -45
const SPEECH_DB = -34

const QUANTIZATION_STEPS = 4096
const inputLevels = Float32Array.from(
  { length: 2 * QUANTIZATION_STEPS + 1 },
  (_, index) => index / QUANTIZATION_STEPS - 1,
)
const g711Levels = decodeG711('PCMU', encodeG711('PCMU', inputLevels))

function applyG711(samples: Float32Array) {
  return samples.map((sample) => g711Levels[Math.round((sample + 1) * QUANTIZATION_STEPS)] ?? Math.sign(sample))
}

/** Runs a complete call as noisy 8 kHz G.711 audio. Only the clock is simulated. */
export async function runAudioCall(
  { flow, code, myNumber = USER_PHONE_NUMBER }: CallCase,
  dependencies: AudioCallDependencies,
) {
  const clock = new SimulatedClock()
  const keyDelays: { delayMs: number; usedModel: boolean }[] = []
  let usedModel = false
  let lastSpeechAt = 0
  const practiceLine = new PracticeLine({
    flow,
    clock,
    noiseDb: NOISE_DB,
    synthesize: dependencies.synthesize,
    onAudio: (samples) => {
      if (getLevelDb(samples) > SPEECH_DB) lastSpeechAt = clock.now()
    },
  })
  const line: Line = {
    presentsCallerId: true,
    dial: (number, onAudio, signal) =>
      practiceLine.dial(number, (chunk, rate) => onAudio(applyG711(chunk), rate), signal),
  }
  async function simulateDuration<Value>(operation: () => Promise<Value>, durationMs: number | undefined) {
    const startedAt = performance.now()
    const value = await clock.pauseDuring(operation())
    await sleepOnClock(clock, durationMs ?? performance.now() - startedAt)
    return value
  }
  const { transcribe, transcribeMs, askClaude, modelResponseMs, onEntry } = dependencies
  const result = await startCall({
    line,
    number: '0800000001',
    myNumber,
    code,
    transcribe: (samples, hints) => simulateDuration(() => transcribe(samples, hints), transcribeMs),
    askClaude:
      askClaude &&
      ((message) => {
        usedModel = true
        return simulateDuration(() => askClaude(message), modelResponseMs)
      }),
    clock,
    onEntry: (entry) => {
      onEntry?.(entry)
      if (entry.kind !== 'keys') return
      if (!flow.music) keyDelays.push({ delayMs: clock.now() - lastSpeechAt, usedModel })
      usedModel = false
    },
  }).result
  return { ...result, simulatedOutcome: practiceLine.simulatedOutcome, keyDelays }
}

/** Returns a runner with fixed simulated durations, so that its results do not depend on the machine's speed. */
export function createAudioCallRunner(speech: AudioCallDependencies): CallRunner {
  return (testCase, options) =>
    runAudioCall(
      { ...testCase, flow: silenceUnexpectedEndings(testCase.flow, testCase.keys) },
      { ...speech, ...options, transcribeMs: 900, modelResponseMs: 3000 },
    )
}
