import { intersectRectangles } from '../../../common/screens.ts'
import type { Rectangle, WindowSnapshot } from '../../../protocol/shell.ts'

/** Fractional scale factors round a window's edges by up to this much. */
const EDGE_TOLERANCE_PX = 1

export type WindowVisibility = 'visible' | 'obscured' | 'unknown'

const containsRectangle = (outer: Rectangle, inner: Rectangle): boolean =>
  inner.x >= outer.x - EDGE_TOLERANCE_PX &&
  inner.y >= outer.y - EDGE_TOLERANCE_PX &&
  inner.x + inner.width <= outer.x + outer.width + EDGE_TOLERANCE_PX &&
  inner.y + inner.height <= outer.y + outer.height + EDGE_TOLERANCE_PX

/** `getRegion` maps the window's bounds to the region of interest, which is `visible` only if all of it is. */
export function getVisibility(
  snapshot: WindowSnapshot | undefined,
  getRegion: (bounds: Rectangle) => Rectangle,
): WindowVisibility {
  if (!snapshot) return 'unknown'
  const { bounds, windowsAbove, screens } = snapshot
  if (!bounds) return 'obscured'
  const region = getRegion(bounds)
  const isVisible =
    containsRectangle(bounds, region) &&
    screens.some((screen) => containsRectangle(screen, region)) &&
    !windowsAbove.some((window) => intersectRectangles(window, region))
  return isVisible ? 'visible' : 'obscured'
}

export const getCenterPixel = ({ x, y, width, height }: Rectangle): Rectangle => ({
  x: x + width / 2,
  y: y + height / 2,
  width: 1,
  height: 1,
})

/** Maps `region`, in the CSS pixels of a page that is `pageWidth` wide, into the coordinates of its window's `bounds`. */
export function toScreenRegion(region: Rectangle, pageWidth: number, bounds: Rectangle): Rectangle {
  const scale = bounds.width / pageWidth
  return {
    x: bounds.x + region.x * scale,
    y: bounds.y + region.y * scale,
    width: region.width * scale,
    height: region.height * scale,
  }
}
