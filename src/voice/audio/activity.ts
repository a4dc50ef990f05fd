import { getLevelDb, SPEECH_SAMPLE_RATE, splitFrames } from './pcm-audio.ts'
import { hasVoicedSpeech } from './pitch.ts'
import { hasWhisperedSpeech } from './whispering.ts'

/** Also the frame rate of Whisper's encoder. */
export const FRAMES_PER_SECOND = 50
export const FRAME_SAMPLES = SPEECH_SAMPLE_RATE / FRAMES_PER_SECOND
/** Frames below this level are inactive regardless of the adjacent frames. */
const MIN_AUDIBLE_DB = -62
/** The minimum rise of a syllable above the local minimum level. Hiss, hum and sustained tones rise less. */
const SYLLABLE_RISE_DB = 7
const WINDOW_RADIUS_FRAMES = 20
const MIN_SPEECH_FRAMES = 6
const MARGIN_FRAMES = 15
const LONG_PAUSE_FRAMES = 150
const MAX_SEGMENT_FRAMES = 20 * FRAMES_PER_SECOND
const SPLIT_SEARCH_FRAMES = 15 * FRAMES_PER_SECOND

/** Removes frequencies below the speech band, whose slow oscillation would be misdetected as syllables and pitch. */
function applyHighPassFilter(samples: Float32Array): Float32Array {
  const filtered = new Float32Array(samples.length)
  for (let index = 1; index < samples.length; index++) {
    filtered[index] =
      0.9 * ((filtered[index - 1] as number) + (samples[index] as number) - (samples[index - 1] as number))
  }
  return filtered
}

function getFrameLevels(samples: Float32Array): number[] {
  return splitFrames(samples, FRAME_SAMPLES).map(getLevelDb)
}

/** Returns the frame in [`from`, `to`) with the lowest surrounding level, the most likely sentence boundary. */
function findQuietestFrame(levels: number[], from: number, to: number): number {
  const loudness = Array.from({ length: Math.floor(to - from) }, (_, index) => {
    const getNeighborLevels = (radius: number): number[] =>
      levels.slice(Math.max(0, from + index - radius), from + index + radius)
    return Math.max(...getNeighborLevels(2)) + getNeighborLevels(10).reduce((sum, level) => sum + level / 20, 0)
  })
  return from + loudness.indexOf(Math.min(...loudness))
}

/** Splits the frame range [`from`, `to`) at pauses into ranges of at most `maxFrames`, the limit of one model pass. */
function splitRangeAtPauses(
  levels: number[],
  from: number,
  to: number,
  maxFrames = MAX_SEGMENT_FRAMES,
): [number, number][] {
  if (to - from <= maxFrames) return [[from, to]]
  const splitFrame = findQuietestFrame(
    levels,
    from + maxFrames - SPLIT_SEARCH_FRAMES,
    Math.min(from + maxFrames, to - LONG_PAUSE_FRAMES),
  )
  return [[from, splitFrame], ...splitRangeAtPauses(levels, splitFrame, to, maxFrames)]
}

/** Splits 16 kHz `samples` at pauses into segments of at most `maxSeconds` (20 or more). All samples are retained. */
export function splitAtPauses(samples: Float32Array, maxSeconds: number): Float32Array[] {
  if (samples.length <= maxSeconds * SPEECH_SAMPLE_RATE) return [samples]
  const ranges = splitRangeAtPauses(
    getFrameLevels(samples),
    0,
    Math.ceil(samples.length / FRAME_SAMPLES),
    maxSeconds * FRAMES_PER_SECOND,
  )
  return ranges.map(([from, to]) => samples.subarray(from * FRAME_SAMPLES, to * FRAME_SAMPLES))
}

/** Splits `samples` at the quietest frame from `fromFrame` up to `toFrame`. */
export function splitAtPause(samples: Float32Array, fromFrame: number, toFrame: number): Float32Array[] {
  const splitIndex = FRAME_SAMPLES * findQuietestFrame(getFrameLevels(applyHighPassFilter(samples)), fromFrame, toFrame)
  return [samples.subarray(0, splitIndex), samples.subarray(splitIndex)]
}

function markActiveFrames(levels: number[]): boolean[] {
  return levels.map((level, frame) => {
    const windowLevels = levels.slice(Math.max(0, frame - WINDOW_RADIUS_FRAMES), frame + WINDOW_RADIUS_FRAMES)
    return level >= MIN_AUDIBLE_DB && level >= Math.min(...windowLevels) + SYLLABLE_RISE_DB
  })
}

/** Returns, for each frame of a 16 kHz clip, whether its level rises as a syllable's does. */
export function detectActiveFrames(samples: Float32Array): boolean[] {
  return markActiveFrames(getFrameLevels(applyHighPassFilter(samples)))
}

/** Returns whether frames [`fromFrame`, `toFrame`) of a 16 kHz clip contain voiced or whispered speech. */
export function hasSpeechInFrames(samples: Float32Array, fromFrame: number, toFrame: number): boolean {
  const filtered = applyHighPassFilter(samples.subarray(fromFrame * FRAME_SAMPLES, toFrame * FRAME_SAMPLES))
  return hasVoicedSpeech(filtered) || hasWhisperedSpeech(filtered)
}

/**
 * Returns the segments of 16 kHz `samples` that may be speech, each at most 20 s. Returns `[]` for silence or noise.
 */
export function detectSpeechSegments(samples: Float32Array): Float32Array[] {
  const levels = getFrameLevels(applyHighPassFilter(samples))
  const segments: { from: number; to: number; activeFrameCount: number }[] = []
  markActiveFrames(levels).forEach((isActive, frame) => {
    if (!isActive) return
    const lastSegment = segments.at(-1)
    if (lastSegment && frame - lastSegment.to < LONG_PAUSE_FRAMES)
      Object.assign(lastSegment, { to: frame + 1, activeFrameCount: lastSegment.activeFrameCount + 1 })
    else segments.push({ from: frame, to: frame + 1, activeFrameCount: 1 })
  })
  return segments
    .filter(({ activeFrameCount }) => activeFrameCount >= MIN_SPEECH_FRAMES)
    .flatMap(({ from, to }) => splitRangeAtPauses(levels, Math.max(0, from - MARGIN_FRAMES), to + MARGIN_FRAMES))
    .filter(([from, to]) => hasSpeechInFrames(samples, from, to))
    .map(([from, to]) => samples.subarray(from * FRAME_SAMPLES, to * FRAME_SAMPLES))
}
