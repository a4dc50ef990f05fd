import { getLevelDb, SPEECH_SAMPLE_RATE, splitFrames } from './pcm-audio.ts'
import { isPeriodic } from './pitch.ts'

const BLOCK_SAMPLES = 0.08 * SPEECH_SAMPLE_RATE
const LEVEL_RANGE_DB = 18
/** A keystroke or a knock decays by more than this within one block. */
const MAX_DECAY_DB = 9
const MIN_BLOCK_COUNT = 5
const MAX_PERIODIC_RATIO = 0.4
const SHAPE_LAGS = [1, 2, 3, 4, 5, 6, 7, 8]
const MIN_SHAPE_DEVIATION = 0.13

function isSustained(block: Float32Array): boolean {
  const quarter = BLOCK_SAMPLES / 4
  const levels = [0, 1, 2, 3].map((index) => getLevelDb(block.subarray(index * quarter, (index + 1) * quarter)))
  return Math.max(...levels) - Math.min(...levels) < MAX_DECAY_DB
}

/** The normalized autocorrelation at short lags describes the spectral envelope. */
function getAutocorrelation(block: Float32Array, lag: number): number {
  let [product, energy] = [0, 1e-12]
  for (let index = lag; index < block.length; index++) {
    product += (block[index] as number) * (block[index - lag] as number)
    energy += (block[index] as number) ** 2
  }
  return product / energy
}

function getVariance(values: number[]): number {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length
  return values.reduce((sum, value) => sum + (value - mean) ** 2, 0) / values.length
}

/**
 * Returns whether a 16 kHz clip contains whispered speech: a sustained aperiodic signal with a varying spectral
 * envelope. Noise bursts have a constant envelope, typing is not sustained, and tones and music are periodic.
 */
export function hasWhisperedSpeech(samples: Float32Array): boolean {
  const blocks = splitFrames(samples, BLOCK_SAMPLES)
  const levels = blocks.map(getLevelDb)
  const [floorDb, peakDb] = [Math.min(...levels), Math.max(...levels)]
  const minLevelDb = Math.max(peakDb - LEVEL_RANGE_DB, (floorDb + peakDb) / 2)
  const sustained = blocks.filter((block, index) => (levels[index] as number) > minLevelDb && isSustained(block))
  const aperiodic = sustained.filter((block) => !isPeriodic(block))
  if (aperiodic.length < Math.max(MIN_BLOCK_COUNT, sustained.length * (1 - MAX_PERIODIC_RATIO))) return false
  const variances = SHAPE_LAGS.map((lag) => getVariance(aperiodic.map((block) => getAutocorrelation(block, lag))))
  return Math.sqrt(variances.reduce((sum, variance) => sum + variance, 0) / SHAPE_LAGS.length) > MIN_SHAPE_DEVIATION
}
