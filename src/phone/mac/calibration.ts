import { z } from 'zod'
import { UserError } from '../../common/errors.ts'
import { findEndButton } from './buttons.ts'
import { KEYPAD_KEYS } from './keypad.ts'
import { messages } from './messages.ts'
import type { ScreenPoint, Screenshot } from './screenshot.ts'

export const PATCH_SIZE = 28
/** The maximum offset of a landmark from its recorded position, in points. Less than half a key. */
const SEARCH_RADIUS = 8
const MIN_CORRELATION = 0.75

/** A point on the call panel: its offset from the red button and the brightness values around it. */
export const landmarkSchema = z.object({
  x: z.number(),
  y: z.number(),
  patch: z.array(z.number()).length(PATCH_SIZE * PATCH_SIZE),
})
export type PanelLandmark = z.output<typeof landmarkSchema>

export const calibrationSchema = z.object({
  toggle: landmarkSchema.optional(),
  one: landmarkSchema,
  pound: landmarkSchema,
})
export type KeypadCalibration = z.output<typeof calibrationSchema>

function subtractMean(values: number[]): { values: number[]; norm: number } {
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length
  const deviations = values.map((value) => value - mean)
  return { values: deviations, norm: Math.hypot(...deviations) }
}

/**
 * Returns the landmark at `pointer`. `baseline` is a screenshot without a call. Throws a UserError if no control is
 * there.
 */
export function recordLandmark(screenshot: Screenshot, baseline: Screenshot, pointer: ScreenPoint): PanelLandmark {
  const endButton = pointer.x >= screenshot.region.x && findEndButton(screenshot, pointer, baseline)
  if (!endButton) throw new UserError(messages.noPanel(), 'calibration')
  const patch = screenshot.sampleBrightness(pointer, PATCH_SIZE, PATCH_SIZE).map(Math.round)
  if (subtractMean(patch).norm / PATCH_SIZE < 12) throw new UserError(messages.noControlAtPointer(), 'calibration')
  return { x: pointer.x - endButton.x, y: pointer.y - endButton.y, patch }
}

export function validateCalibration({ one, pound }: KeypadCalibration): void {
  const pitches = [(pound.x - one.x) / 2, (pound.y - one.y) / 3]
  if (pitches.some((pitch) => pitch < 20 || pitch > 130)) throw new UserError(messages.invalidKeypad(), 'calibration')
}

/**
 * Returns the landmark's current position, or undefined if it is not within `SEARCH_RADIUS`. Uses the absolute
 * correlation, so it matches in both light and dark mode.
 */
export function findLandmark(
  screenshot: Screenshot,
  endButton: ScreenPoint,
  { x, y, patch }: PanelLandmark,
): ScreenPoint | undefined {
  const template = subtractMean(patch)
  let best: { position?: ScreenPoint; correlation: number } = { correlation: MIN_CORRELATION }
  for (let offsetY = -SEARCH_RADIUS; offsetY <= SEARCH_RADIUS; offsetY++) {
    for (let offsetX = -SEARCH_RADIUS; offsetX <= SEARCH_RADIUS; offsetX++) {
      const position = { x: endButton.x + x + offsetX, y: endButton.y + y + offsetY }
      const candidate = subtractMean(screenshot.sampleBrightness(position, PATCH_SIZE, PATCH_SIZE))
      const dotProduct = candidate.values.reduce((sum, value, index) => sum + value * (template.values[index] ?? 0), 0)
      const correlation = candidate.norm < PATCH_SIZE ? 0 : Math.abs(dotProduct) / (candidate.norm * template.norm)
      if (correlation > best.correlation) best = { position, correlation }
    }
  }
  return best.position
}

/** Returns the twelve key positions, interpolated between 1 and #, or undefined if either is not found. */
export function findCalibratedKeypad(
  screenshot: Screenshot,
  endButton: ScreenPoint,
  { one, pound }: KeypadCalibration,
): ScreenPoint[] | undefined {
  const first = findLandmark(screenshot, endButton, one)
  const last = first && findLandmark(screenshot, endButton, pound)
  if (!first || !last) return undefined
  return [...KEYPAD_KEYS].map((_, index) => ({
    x: first.x + ((last.x - first.x) * (index % 3)) / 2,
    y: first.y + ((last.y - first.y) * Math.floor(index / 3)) / 3,
  }))
}
