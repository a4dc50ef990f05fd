import type { SavedPosition, ScreenEdge } from '../protocol/pet.ts'
import type { Point, Rectangle, Screen, Screens, Size } from '../protocol/shell.ts'

// All coordinates are in device-independent pixels, so the pet's size and position do not depend on the scale factor.

export function clamp(value: number, min: number, max: number): number {
  return Math.max(min, Math.min(max, value))
}

export function getCenter(position: Point, size: Size): Point {
  return { x: position.x + size.width / 2, y: position.y + size.height / 2 }
}

/** Returns undefined if `a` and `b` have no area in common. */
export function intersectRectangles(a: Rectangle, b: Rectangle): Rectangle | undefined {
  const [x, y] = [Math.max(a.x, b.x), Math.max(a.y, b.y)]
  const width = Math.min(a.x + a.width, b.x + b.width) - x
  const height = Math.min(a.y + a.height, b.y + b.height) - y
  return width > 0 && height > 0 ? { x, y, width, height } : undefined
}

export function scaleRectangle({ x, y, width, height }: Rectangle, scale: number): Rectangle {
  const [left, top] = [Math.round(x * scale), Math.round(y * scale)]
  return { x: left, y: top, width: Math.floor(width * scale), height: Math.floor(height * scale) }
}

function getDistance(point: Point, { x, y, width, height }: Rectangle): number {
  return Math.hypot(point.x - clamp(point.x, x, x + width - 1), point.y - clamp(point.y, y, y + height - 1))
}

export function getNearestScreen(point: Point, screens: Screens): Screen {
  return screens.reduce((nearest, screen) =>
    getDistance(point, screen.bounds) < getDistance(point, nearest.bounds) ? screen : nearest,
  )
}

/** The valid positions of the pet's top-left corner on one screen. */
export interface PositionRange {
  left: number
  right: number
  top: number
  bottom: number
}

export function getPositionRange({ workArea: { x, y, width, height } }: Screen, size: Size): PositionRange {
  return { left: x, right: x + Math.max(0, width - size.width), top: y, bottom: y + Math.max(0, height - size.height) }
}

export function getNearestPositionRange(position: Point, size: Size, screens: Screens): PositionRange {
  return getPositionRange(getNearestScreen(getCenter(position, size), screens), size)
}

export function clampPosition(position: Point, range: PositionRange): Point {
  return { x: clamp(position.x, range.left, range.right), y: clamp(position.y, range.top, range.bottom) }
}

/** Whether another screen adjoins `side` of `screen` at height `y`. */
export function hasAdjacentScreen(screen: Screen, side: ScreenEdge, y: number, screens: Screens): boolean {
  const outsidePoint = { x: side === 'left' ? screen.bounds.x - 2 : screen.bounds.x + screen.bounds.width + 1, y }
  return screens.some((other) => other !== screen && getDistance(outsidePoint, other.bounds) === 0)
}

const EDGE_THRESHOLD_PX = 12

/** Returns the outer desktop edge within `EDGE_THRESHOLD_PX` of `pointer`, or undefined if there is none. */
export function getOuterEdge(pointer: Point, screens: Screens): ScreenEdge | undefined {
  const screen = getNearestScreen(pointer, screens)
  const { x, width } = screen.workArea
  const side =
    pointer.x <= x + EDGE_THRESHOLD_PX ? 'left' : pointer.x >= x + width - EDGE_THRESHOLD_PX ? 'right' : undefined
  return side && !hasAdjacentScreen(screen, side, pointer.y, screens) ? side : undefined
}

/** Converts `position` to fractions of its screen's work area, which remain valid after a resolution or dock change. */
export function toSavedPosition(
  position: Point,
  dockedEdge: ScreenEdge | undefined,
  size: Size,
  screens: Screens,
): SavedPosition {
  const screen = getNearestScreen(getCenter(position, size), screens)
  const { left, right, top, bottom } = getPositionRange(screen, size)
  const toFraction = (value: number, from: number, to: number): number => clamp((value - from) / (to - from || 1), 0, 1)
  return {
    screen: screen.id,
    across: toFraction(position.x, left, right),
    down: toFraction(position.y, top, bottom),
    tucked: dockedEdge,
  }
}

/** Converts `savedPosition` to coordinates. Falls back to the primary screen if the saved screen is disconnected. */
export function resolveSavedPosition(savedPosition: SavedPosition | undefined, size: Size, screens: Screens): Point {
  const screen = screens.find(({ id }) => id === savedPosition?.screen) ?? screens[0]
  const { left, right, top, bottom } = getPositionRange(screen, size)
  const xFraction = savedPosition?.tucked ? Number(savedPosition.tucked === 'right') : (savedPosition?.across ?? 0.86)
  return {
    x: Math.round(left + xFraction * (right - left)),
    y: Math.round(top + (savedPosition?.down ?? 1) * (bottom - top)),
  }
}

/** Returns the nearer edge of the pet's screen, or the opposite edge if only the nearer one adjoins another screen. */
export function getDockingEdge(position: Point, size: Size, screens: Screens): ScreenEdge {
  const center = getCenter(position, size)
  const screen = getNearestScreen(center, screens)
  const sides: [ScreenEdge, ScreenEdge] =
    center.x < getCenter(screen.bounds, screen.bounds).x ? ['left', 'right'] : ['right', 'left']
  return sides.find((side) => !hasAdjacentScreen(screen, side, center.y, screens)) ?? sides[0]
}

/** Returns the pet window's size for `width`, in the 192:208 aspect ratio of a Codex sprite frame. */
export function getPetSize(width: number): Size {
  return { width, height: Math.round((width * 208) / 192) }
}
