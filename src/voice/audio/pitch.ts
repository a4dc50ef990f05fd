import { SPEECH_SAMPLE_RATE } from './pcm-audio.ts'

const HOP_SAMPLES = SPEECH_SAMPLE_RATE / 100
const WINDOW_SAMPLES = 400
const MIN_PERIOD_SAMPLES = Math.floor(SPEECH_SAMPLE_RATE / 500)
const MAX_PERIOD_SAMPLES = Math.ceil(SPEECH_SAMPLE_RATE / 60)
const MIN_CORRELATION = 0.5
const GLIDE_STEPS = 4
const MIN_GLIDE = 0.012
const MAX_STEP = 0.08

/** Returns the pitch period in samples of the window at `start`, or NaN if the window is aperiodic. */
function estimatePeriod(samples: Float32Array, start: number): number {
  const correlations = Array.from({ length: MAX_PERIOD_SAMPLES + 2 }, (_, lag) => {
    let product = 0
    let energy = 1e-9
    for (let index = start; index < start + WINDOW_SAMPLES; index += 2) {
      const [sample, laggedSample] = [samples[index] as number, samples[index + lag] as number]
      product += sample * laggedSample
      energy += sample * sample + laggedSample * laggedSample
    }
    return (2 * product) / energy
  })
  const threshold = Math.max(MIN_CORRELATION, 0.9 * Math.max(...correlations.slice(MIN_PERIOD_SAMPLES)))
  for (let lag = MIN_PERIOD_SAMPLES; lag <= MAX_PERIOD_SAMPLES; lag++) {
    const [previous = 0, peak = 0, next = 0] = correlations.slice(lag - 1, lag + 2)
    if (peak >= threshold && peak > previous && peak >= next)
      return lag + (next - previous) / (4 * peak - 2 * (previous + next))
  }
  return Number.NaN
}

/** Whether the first 42 ms of a 16 kHz clip have a pitch. */
export function isPeriodic(samples: Float32Array): boolean {
  return !Number.isNaN(estimatePeriod(samples, 0))
}

/**
 * Returns whether a 16 kHz clip contains a pitch glide. Voiced speech always does; typing and knocks are aperiodic, and
 * beeps, ringtones and notes have a constant pitch. Whisper cannot classify these: it outputs "Thank you" for all.
 */
export function hasVoicedSpeech(samples: Float32Array): boolean {
  const periods: number[] = []
  for (let start = 0; start + WINDOW_SAMPLES + MAX_PERIOD_SAMPLES + 2 < samples.length; start += HOP_SAMPLES) {
    periods.push(estimatePeriod(samples, start))
    const recentPeriods = periods.slice(-GLIDE_STEPS - 1)
    const steps = recentPeriods.slice(1).map((period, index) => Math.log(period / (recentPeriods[index] as number)))
    const totalGlide = steps.reduce((sum, step) => sum + step, 0)
    const isSmooth = steps.every((step) => step / totalGlide > 0.05 && Math.abs(step) < MAX_STEP)
    if (steps.length === GLIDE_STEPS && isSmooth && Math.abs(totalGlide) > MIN_GLIDE) return true
  }
  return false
}
