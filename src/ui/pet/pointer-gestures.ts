import type { Point } from '../../protocol/shell.ts'

export interface PointerSample extends Point {
  time: number
}

const THROW_WINDOW_MS = 100
const STROKE_WINDOW_MS = 1500
const MIN_STROKE_PX = 10

/** Returns `samples` with `sample` appended and those older than `STROKE_WINDOW_MS` removed. */
export function appendSample(samples: PointerSample[], sample: PointerSample): PointerSample[] {
  return [...samples.filter(({ time }) => sample.time - time <= STROKE_WINDOW_MS), sample]
}

/**
 * Returns the pointer velocity at release in pixels per second, or zero if it did not move within `THROW_WINDOW_MS`.
 */
export function getReleaseVelocity(samples: PointerSample[], now: number): Point {
  const recentSamples = samples.filter(({ time }) => now - time <= THROW_WINDOW_MS)
  const [first, last] = [recentSamples[0], recentSamples.at(-1)]
  if (!first || !last) return { x: 0, y: 0 }
  const seconds = Math.max(now - first.time, 16) / 1000
  return { x: (last.x - first.x) / seconds, y: (last.y - first.y) / seconds }
}

/** Returns true if `samples` contain at least three horizontal strokes of `MIN_STROKE_PX` in alternating directions. */
export function isStroking(samples: PointerSample[]): boolean {
  let strokeCount = 0
  let direction = 0
  let extremeX = samples[0]?.x ?? 0
  for (const { x } of samples) {
    const deltaX = x - extremeX
    if (Math.sign(deltaX) === direction) extremeX = x
    else if (Math.abs(deltaX) >= MIN_STROKE_PX) {
      strokeCount += 1
      direction = Math.sign(deltaX)
      extremeX = x
    }
  }
  return strokeCount >= 3
}
