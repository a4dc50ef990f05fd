// The fixed workload that times a recognizer. It needs no recording: a model's cost depends on the length of the clip
// and the number of tokens, not on what is said.
import type { TranscriptionUse } from '../../protocol/voice-providers.ts'
import { type PcmAudio, SPEECH_SAMPLE_RATE } from '../audio/pcm-audio.ts'

export const WORKLOAD_SECONDS = 8
const MAX_ROUND_COUNT = 3
/** No round starts after this time, except the second: the first also warms up the runtime. */
const ROUND_DEADLINE_MS = 5000

/** The processing time divided by the duration of the audio, for each use. */
export type RealTimeFactors = Record<TranscriptionUse, number>

/** Returns a tone whose pitch and level vary enough to pass speech detection. */
export function createWorkloadAudio(): PcmAudio {
  const samples = Float32Array.from({ length: WORKLOAD_SECONDS * SPEECH_SAMPLE_RATE }, (_, index) => {
    const seconds = index / SPEECH_SAMPLE_RATE
    const cycles = 350 * seconds - 40 * Math.cos(Math.PI * seconds)
    return 0.3 * Math.sin(2 * Math.PI * cycles) * (0.55 + 0.45 * Math.sin(3 * Math.PI * seconds))
  })
  return { samples, sampleRate: SPEECH_SAMPLE_RATE }
}

/** Returns the real-time factor of the fastest of several runs of `runWorkload`, the one least delayed by other load. */
export async function measureRealTimeFactor(runWorkload: () => Promise<unknown>): Promise<number> {
  const durationsMs: number[] = []
  const deadline = performance.now() + ROUND_DEADLINE_MS
  while (durationsMs.length < (performance.now() < deadline ? MAX_ROUND_COUNT : 2)) {
    const start = performance.now()
    await runWorkload()
    durationsMs.push(performance.now() - start)
  }
  return Math.min(...durationsMs) / (WORKLOAD_SECONDS * 1000)
}

/** Times a recognizer whose cost is the same for each use. */
export async function measureRecognizer(recognize: (audio: PcmAudio) => Promise<unknown>): Promise<RealTimeFactors> {
  const audio = createWorkloadAudio()
  const factor = await measureRealTimeFactor(() => recognize(audio))
  return { dictation: factor, calls: factor }
}
