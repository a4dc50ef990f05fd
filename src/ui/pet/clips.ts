import type { AnimationClip, ClipStep } from '../../protocol/pet.ts'
import type { Point } from '../../protocol/shell.ts'

const sumDurations = (steps: ClipStep[]): number => steps.reduce((sum, step) => sum + step.durationMs, 0)

/** Returns the duration of `clip.intro`, or of one iteration of `clip.loop` if there is no intro. */
export function getClipDurationMs(clip: AnimationClip): number {
  return sumDurations(clip.intro) || sumDurations(clip.loop)
}

/** Returns the frame displayed at `elapsedMs` and its remaining duration. */
export function getCurrentStep({ intro, loop }: AnimationClip, elapsedMs: number): ClipStep {
  const isInIntro = elapsedMs < sumDurations(intro)
  const steps = isInIntro ? intro : loop
  let offsetMs = isInIntro ? elapsedMs : (elapsedMs - sumDurations(intro)) % sumDurations(loop)
  for (const { frame, durationMs } of steps) {
    if (offsetMs < durationMs)
      return { frame, durationMs: isInIntro || steps.length > 1 ? durationMs - offsetMs : Number.POSITIVE_INFINITY }
    offsetMs -= durationMs
  }
  return { frame: 0, durationMs: Number.POSITIVE_INFINITY }
}

/** Returns the distinct frames of `intro`, or of `loop` if there is no intro. Excludes the frames of a fallback. */
export function listClipFrames({ intro, loop }: AnimationClip): number[] {
  return [...new Set((intro.length > 0 ? intro : loop).map((step) => step.frame))]
}

/** Returns the frame with the longest duration, which represents the clip when motion is reduced. */
export function getStillFrame({ intro, loop }: AnimationClip): number {
  return (intro.length > 0 ? intro : loop).reduce((longest, step) =>
    step.durationMs > longest.durationMs ? step : longest,
  ).frame
}

/** Converts an offset from the pet's center to a gaze direction from 0 to 15, clockwise from up. */
export function toGazeDirection({ x, y }: Point): number {
  return (Math.round((Math.atan2(x, -y) / Math.PI) * 8) + 16) % 16
}
