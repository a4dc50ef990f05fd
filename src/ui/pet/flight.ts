import {
  clamp,
  clampPosition,
  getCenter,
  getNearestScreen,
  getPositionRange,
  hasAdjacentScreen,
} from '../../common/screens.ts'
import type { Point, Screens, Size } from '../../protocol/shell.ts'

/** Units are pixels and seconds. */
const GRAVITY = 2600
const MAX_SPEED = 2800
const RESTITUTION = 0.45
const MAX_STEP_SECONDS = 0.05

export interface FlightState {
  position: Point
  velocity: Point
  hasLanded: boolean
}

export function clampVelocity({ x, y }: Point): Point {
  return { x: clamp(x, -MAX_SPEED, MAX_SPEED), y: clamp(y, -MAX_SPEED, MAX_SPEED) }
}

/** Advances a thrown pet by `elapsedMs`. It crosses to adjacent screens and bounces off the desktop's outer edges. */
export function advanceFlight(
  startPosition: Point,
  startVelocity: Point,
  elapsedMs: number,
  size: Size,
  screens: Screens,
): FlightState {
  // Caps the time step, so that the pet cannot pass through an edge after a long delay between ticks.
  const seconds = clamp(elapsedMs / 1000, 0, MAX_STEP_SECONDS)
  const center = getCenter(startPosition, size)
  const screen = getNearestScreen(center, screens)
  const range = getPositionRange(screen, size)
  const velocity = { x: startVelocity.x, y: startVelocity.y + GRAVITY * seconds }
  const position = { x: startPosition.x + velocity.x * seconds, y: startPosition.y + velocity.y * seconds }

  const edge = position.x < range.left ? 'left' : position.x > range.right ? 'right' : undefined
  if (edge && !hasAdjacentScreen(screen, edge, center.y, screens)) {
    position.x = range[edge]
    velocity.x = Math.abs(velocity.x) * (edge === 'left' ? RESTITUTION : -RESTITUTION)
  }
  if (position.y < range.top) {
    position.y = range.top
    velocity.y = Math.abs(velocity.y) * RESTITUTION
  }
  const hasLanded = position.y >= range.bottom && velocity.y >= 0
  return { position: hasLanded ? clampPosition(position, range) : position, velocity, hasLanded }
}
