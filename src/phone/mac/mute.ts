import { z } from 'zod'
import { UserError } from '../../common/errors.ts'
import { landmarkSchema, PATCH_SIZE, type PanelLandmark } from './calibration.ts'
import { messages } from './messages.ts'
import type { ScreenPoint, Screenshot } from './screenshot.ts'

/** The call panel's Mute button in each of its states. */
export const muteCalibrationSchema = z.object({ unmuted: landmarkSchema, muted: landmarkSchema })
export type MuteCalibration = z.output<typeof muteCalibrationSchema>
export type MuteState = keyof MuteCalibration

const SEARCH_RADIUS = 2
/** The minimum RMS difference in brightness between the two states. */
const MIN_STATE_DISTANCE = 15
/** A match must be within this fraction of the distance between the two states. */
const MATCH_TOLERANCE = 0.4

const getPatchDistance = (a: number[], b: number[]): number =>
  Math.hypot(...a.map((value, index) => value - (b[index] ?? 0))) / PATCH_SIZE

/** Returns the smallest distance between `patch` and the screenshot around `centre`. */
function getNearestDistance(screenshot: Screenshot, centre: ScreenPoint, patch: number[]): number {
  let nearest = Number.POSITIVE_INFINITY
  for (let y = centre.y - SEARCH_RADIUS; y <= centre.y + SEARCH_RADIUS; y++) {
    for (let x = centre.x - SEARCH_RADIUS; x <= centre.x + SEARCH_RADIUS; x++)
      nearest = Math.min(
        nearest,
        getPatchDistance(screenshot.sampleBrightness({ x, y }, PATCH_SIZE, PATCH_SIZE), patch),
      )
  }
  return nearest
}

/** Returns the position of `landmark` on a panel whose red button is at `endButton`. */
export const getLandmarkPosition = (endButton: ScreenPoint, { x, y }: PanelLandmark): ScreenPoint => ({
  x: endButton.x + x,
  y: endButton.y + y,
})

/** Throws a UserError if the two states cannot be distinguished. */
export function validateMuteCalibration({ unmuted, muted }: MuteCalibration): void {
  if (getPatchDistance(unmuted.patch, muted.patch) < MIN_STATE_DISTANCE)
    throw new UserError(messages.muteUnchanged(), 'calibration')
}

/**
 * Returns the state of the Mute button, or undefined if it resembles neither. Compares absolute brightness, because one
 * state is often the inverse of the other.
 */
export function detectMuteState(
  screenshot: Screenshot,
  endButton: ScreenPoint,
  calibration: MuteCalibration,
): MuteState | undefined {
  const position = getLandmarkPosition(endButton, calibration.unmuted)
  const tolerance = getPatchDistance(calibration.unmuted.patch, calibration.muted.patch) * MATCH_TOLERANCE
  return (['unmuted', 'muted'] as const).find(
    (state) => getNearestDistance(screenshot, position, calibration[state].patch) < tolerance,
  )
}
