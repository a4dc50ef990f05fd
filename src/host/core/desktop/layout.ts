import { clamp, getCenter, getNearestScreen } from '../../../common/screens.ts'
import type { DesktopState } from '../../../protocol/desktop.ts'
import type { Point, Rectangle, Screen, Size } from '../../../protocol/shell.ts'

export const BUBBLES_WIDTH_PX = 400
const WIDE_BUBBLES_WIDTH_PX = 940
const MAX_BUBBLES_HEIGHT_PX = 680
const PREFERRED_BUBBLES_HEIGHT_PX = 420
const PANEL_GAP_PX = 8

const getRectangleCenter = (bounds: Rectangle): Point => getCenter(bounds, bounds)

/** Returns the work area of the screen that contains `point`, or of the nearest screen. */
export function getWorkArea([primary, ...others]: Screen[], point: Point): Rectangle {
  return primary ? getNearestScreen(point, [primary, ...others]).workArea : { x: 0, y: 0, width: 1280, height: 800 }
}

export function clampRectangle(rectangle: Rectangle, area: Rectangle): Rectangle {
  const width = Math.round(Math.min(rectangle.width, area.width))
  const height = Math.round(Math.min(rectangle.height, area.height))
  const x = Math.round(clamp(rectangle.x, area.x, area.x + area.width - width))
  return { x, y: Math.round(clamp(rectangle.y, area.y, area.y + area.height - height)), width, height }
}

export type BubblesLayout = DesktopState['bubbles'] & { bounds: Rectangle }

/** Positions the bubbles above the pet, or below it near the top of a screen, always within the work area. */
export function getBubblesLayout(
  petBounds: Rectangle,
  height: number,
  screens: Screen[],
  isWide = false,
): BubblesLayout {
  const center = getRectangleCenter(petBounds)
  const area = getWorkArea(screens, center)
  const availableHeight = { above: petBounds.y - area.y, below: area.y + area.height - petBounds.y - petBounds.height }
  const side = availableHeight.above >= Math.min(PREFERRED_BUBBLES_HEIGHT_PX, availableHeight.below) ? 'above' : 'below'
  const heightLimit = isWide ? area.height : MAX_BUBBLES_HEIGHT_PX
  const maxHeight = Math.round(clamp(availableHeight[side], Math.min(240, area.height), heightLimit))
  const visibleHeight = clamp(height, 1, maxHeight)
  const y = side === 'above' ? petBounds.y - visibleHeight : petBounds.y + petBounds.height
  const getBounds = (width: number): Rectangle =>
    clampRectangle({ x: center.x - width / 2, y, width, height: visibleHeight }, area)
  const column = getBounds(BUBBLES_WIDTH_PX)
  const bounds = isWide ? getBounds(WIDE_BUBBLES_WIDTH_PX) : column
  const leftMargin = column.x - bounds.x
  const tailX = leftMargin + Math.round(clamp(center.x - column.x, 40, BUBBLES_WIDTH_PX - 40))
  const columnMargins: [number, number] = [leftMargin, bounds.width - column.width - leftMargin]
  return { side, maxHeight, tailX, isWide, columnMargins, bounds }
}

/** Positions the panel next to the pet, on the side with more space. With `avoidsBubbles`, next to their column. */
export function getPanelBounds(petBounds: Rectangle, size: Size, screens: Screen[], avoidsBubbles = true): Rectangle {
  const area = getWorkArea(screens, getRectangleCenter(petBounds))
  const column = avoidsBubbles ? getBubblesLayout(petBounds, 1, screens).bounds : petBounds
  const isOnLeft = getRectangleCenter(column).x > getRectangleCenter(area).x
  const x = isOnLeft ? column.x - size.width - PANEL_GAP_PX : column.x + column.width + PANEL_GAP_PX
  return clampRectangle({ x, y: petBounds.y + petBounds.height - size.height - PANEL_GAP_PX, ...size }, area)
}

export function getCenteredBounds(petBounds: Rectangle, size: Size, screens: Screen[]): Rectangle {
  const area = getWorkArea(screens, getRectangleCenter(petBounds))
  const center = getRectangleCenter(area)
  return clampRectangle({ x: center.x - size.width / 2, y: center.y - size.height / 2, ...size }, area)
}
