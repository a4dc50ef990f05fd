// Validates a transcript against its audio. While Whisper predicts a token, its alignment heads attend to the frames in
// which that token is spoken. Skipped speech is never attended to, and duplicated text attends to the same frames
// twice.
import { FRAMES_PER_SECOND } from '../audio/activity.ts'

export interface AlignedToken {
  id: number
  /**
   * The token's bytes without spaces and punctuation. If empty, the token attends to later audio and `frame` is
   * ignored.
   */
  letters: string
  frame: number
}

/** A range of speech frames that no token covers. */
export interface CoverageGap {
  startFrame: number
  endFrame: number
  activeFrameCount: number
}

export interface AlignedTranscript {
  /** The tokens without repeats. Empty if the text was a hallucination. */
  tokens: AlignedToken[]
  gaps: CoverageGap[]
  /** False if decoding stopped at the token limit, or in a loop before it had covered the speech. */
  isComplete: boolean
  frameCount: number
}

const PEAK_RADIUS_FRAMES = 5
const REWIND_FRAMES = FRAMES_PER_SECOND
const SAME_POSITION_FRAMES = 4
/** Three Hangul syllables, or about two English words. */
const MIN_REPEAT_BYTES = 9
const COVERAGE_RADIUS_FRAMES = 0.8 * FRAMES_PER_SECOND
/** The extra radius per digit: one token can contain several digits, which an IVR pronounces separately. */
const DIGIT_RADIUS_FRAMES = 0.6 * FRAMES_PER_SECOND
/** The extra radius for a long, slowly spoken token, applied if the base radius contains no pause. */
const CONTINUOUS_SPEECH_FRAMES = 0.4 * FRAMES_PER_SECOND
const PAUSE_FRAMES = 0.2 * FRAMES_PER_SECOND
const MIN_GAP_FRAMES = 0.3 * FRAMES_PER_SECOND
/** A shorter clip may have no pause to split at. */
export const MIN_BISECTION_FRAMES = 4 * FRAMES_PER_SECOND
const MIN_SEGMENT_FRAMES = 0.5 * FRAMES_PER_SECOND

/** Returns the frame with the most attention under a triangular window. */
export function findPeakFrame(attention: Float32Array): number {
  let [peakFrame, peakWeight] = [0, 0]
  for (let frame = 0; frame < attention.length; frame++) {
    let weight = 0
    for (let offset = -PEAK_RADIUS_FRAMES; offset <= PEAK_RADIUS_FRAMES; offset++) {
      weight += (attention[frame + offset] ?? 0) * (2 * PEAK_RADIUS_FRAMES - Math.abs(offset))
    }
    if (weight > peakWeight) [peakFrame, peakWeight] = [frame, weight]
  }
  return peakFrame
}

/**
 * Returns the index at which `tokens` start to transcribe speech a second time, or `tokens.length`. Words that were
 * spoken twice attend to later frames and are kept. Frames from `frameCount` on are padding.
 */
export function findRepeatStart(tokens: readonly AlignedToken[], frameCount: number): number {
  let [maxFrame, previousFrame] = [0, 0]
  let run: { start: number; repeatedBytes: number } | undefined
  for (const [index, { id, letters, frame }] of tokens.entries()) {
    if (letters === '') continue
    const previousOccurrences = tokens.slice(0, index).filter((token) => token.id === id)
    const isPadding = frame >= frameCount
    const isDuplicate =
      !/\d/.test(letters) && previousOccurrences.some((token) => Math.abs(token.frame - frame) <= SAME_POSITION_FRAMES)
    if (isDuplicate || isPadding || frame < maxFrame - REWIND_FRAMES) {
      run ??= { start: index, repeatedBytes: 0 }
      // A single misaligned token does not count as a repeat.
      if (isDuplicate || (previousOccurrences.length > 0 && index > run.start)) run.repeatedBytes += letters.length
      if (run.repeatedBytes >= MIN_REPEAT_BYTES) return run.start
    } else {
      run = undefined
      // Two tokens must reach a frame, so that one outlier cannot advance it.
      maxFrame = Math.max(maxFrame, Math.min(frame, previousFrame))
      previousFrame = frame
    }
  }
  return tokens.length
}

function hasPause(isActive: readonly boolean[], frame: number, offset: number): boolean {
  let inactiveCount = 0
  return isActive
    .slice(Math.max(0, Math.min(frame, frame + offset)), Math.max(frame, frame + offset))
    .some((active) => {
      inactiveCount = active ? 0 : inactiveCount + 1
      return inactiveCount === PAUSE_FRAMES
    })
}

/** Returns, in order, the ranges of `isActive` frames outside the coverage radius of all `tokens`. */
export function findGaps(tokens: readonly AlignedToken[], isActive: readonly boolean[]): CoverageGap[] {
  const isCovered = isActive.map(() => false)
  for (const { letters, frame } of tokens) {
    if (letters === '') continue
    const radius = COVERAGE_RADIUS_FRAMES + (letters.match(/\d/g)?.length ?? 0) * DIGIT_RADIUS_FRAMES
    const getCoverageRadius = (step: number): number =>
      radius + (hasPause(isActive, frame, step * radius) ? 0 : CONTINUOUS_SPEECH_FRAMES)
    isCovered.fill(true, Math.max(0, frame - getCoverageRadius(-1)), frame + getCoverageRadius(1))
  }
  const gaps: CoverageGap[] = []
  let gap: CoverageGap | undefined
  for (const [frame, active] of isActive.entries()) {
    if (isCovered[frame]) gap = undefined
    else if (active) {
      gap ??= { startFrame: frame, endFrame: frame, activeFrameCount: 0 }
      gap.endFrame = frame + 1
      if (++gap.activeFrameCount === MIN_GAP_FRAMES) gaps.push(gap)
    }
  }
  return gaps
}

/** Returns the frame range in which to split the clip for separate transcription, or undefined to keep `tokens`. */
export function selectSplitRange({
  tokens,
  gaps,
  isComplete,
  frameCount,
}: AlignedTranscript): [fromFrame: number, toFrame: number] | undefined {
  const [gap] = gaps
  let range = [frameCount / 4, (frameCount * 3) / 4]
  if (gap && tokens.length > 0) {
    // The pause is at an edge of the gap that has transcribed speech next to it.
    const hasTokenBefore = tokens.some(({ letters, frame }) => letters && frame < gap.startFrame)
    const hasTokenAfter = tokens.some(({ letters, frame }) => letters && frame >= gap.endFrame && frame < frameCount)
    const searchRadius = COVERAGE_RADIUS_FRAMES + CONTINUOUS_SPEECH_FRAMES
    range = [
      hasTokenBefore ? gap.startFrame - searchRadius : gap.endFrame - COVERAGE_RADIUS_FRAMES,
      hasTokenBefore && !hasTokenAfter ? gap.startFrame + COVERAGE_RADIUS_FRAMES : gap.endFrame + searchRadius,
    ]
  } else if (isComplete || frameCount <= MIN_BISECTION_FRAMES) return undefined
  const fromFrame = Math.floor(Math.max(range[0] as number, MIN_SEGMENT_FRAMES))
  const toFrame = Math.floor(Math.min(range[1] as number, frameCount - MIN_SEGMENT_FRAMES))
  return fromFrame < toFrame ? [fromFrame, toFrame] : undefined
}
