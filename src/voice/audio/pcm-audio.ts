/** Mono PCM audio with samples in [-1, 1]. */
export interface PcmAudio {
  samples: Float32Array
  sampleRate: number
}

/** The input sample rate of every speech recognizer, in Hz. */
export const SPEECH_SAMPLE_RATE = 16_000

export function getDurationSeconds({ samples, sampleRate }: PcmAudio): number {
  return samples.length / sampleRate
}

export function concatSamples(chunks: readonly Float32Array[]): Float32Array {
  const joined = new Float32Array(chunks.reduce((length, chunk) => length + chunk.length, 0))
  let offset = 0
  for (const chunk of chunks) {
    joined.set(chunk, offset)
    offset += chunk.length
  }
  return joined
}

/** Returns consecutive views of `samples`, each of `frameLength`. A shorter remainder is dropped. */
export function splitFrames(samples: Float32Array, frameLength: number): Float32Array[] {
  return Array.from({ length: Math.floor(samples.length / frameLength) }, (_, index) =>
    samples.subarray(index * frameLength, (index + 1) * frameLength),
  )
}

/** Returns the RMS level of `samples` in dBFS. Digital silence is -100. */
export function getLevelDb(samples: Float32Array): number {
  let sum = 0
  for (const sample of samples) sum += sample * sample
  return 10 * Math.log10(sum / Math.max(samples.length, 1) + 1e-10)
}

const ZERO_CROSSINGS = 12
const PHASE_COUNT = 256

/** Resamples a clip to `targetRate` with a windowed sinc filter, which prevents aliasing. */
export function resampleAudio({ samples, sampleRate }: PcmAudio, targetRate: number): PcmAudio {
  if (sampleRate === targetRate) return { samples, sampleRate }
  const step = sampleRate / targetRate
  const cutoff = 0.96 * Math.min(1, 1 / step)
  const radius = Math.ceil(ZERO_CROSSINGS / cutoff)
  const tapCount = 2 * radius
  const kernel = Float32Array.from({ length: PHASE_COUNT * tapCount }, (_, index) => {
    const distance = (index % tapCount) - radius + 1 - Math.floor(index / tapCount) / PHASE_COUNT
    const angle = Math.PI * cutoff * distance
    return cutoff * (angle === 0 ? 1 : Math.sin(angle) / angle) * Math.cos((Math.PI * distance) / tapCount) ** 2
  })
  const output = new Float32Array(Math.round(samples.length / step))
  for (let index = 0; index < output.length; index++) {
    const position = index * step
    const firstIndex = Math.floor(position) - radius + 1
    const row = Math.floor((position % 1) * PHASE_COUNT) * tapCount
    const end = Math.min(tapCount, samples.length - firstIndex)
    let sum = 0
    for (let tap = Math.max(0, -firstIndex); tap < end; tap++) {
      sum += (samples[firstIndex + tap] as number) * (kernel[row + tap] as number)
    }
    output[index] = sum
  }
  return { samples: output, sampleRate: targetRate }
}
