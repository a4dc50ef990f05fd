import type { Point, Rectangle } from '../../protocol/shell.ts'
import type { RgbImage } from './pixels.ts'

/** Observes the primary screen through the window system, independently of NW.js. Coordinates are in points. */
export interface ScreenProbe {
  /** Rejects with the code `screen_permission` if the system does not allow it. */
  readPixels(region: Rectangle): Promise<RgbImage>
  /** Resolves to the id of the top-level window that a click at `point` would reach. */
  getWindowAt(point: Point): Promise<number>
}
