import type { Rectangle } from '../../protocol/shell.ts'
import { findOpaqueRectangles } from './opaque-region.ts'

/** In CSS pixels. A coarse mask has fewer rectangles to send and a slightly larger click target. */
const MASK_CELL_PX = 3

export interface RenderedFrame {
  animationKey: string
  frame: number
  canvas: HTMLCanvasElement
  badgeBounds?: Rectangle
}

/**
 * Sends the window's input shape to the shell. With a compositor the shape is the union of an animation's frames, so
 * that a frame change cannot make a click miss. Without one the window is clipped to the shape, so it is pixel-exact
 * per frame.
 */
export class HitArea {
  readonly #areas = new Map<string, { frames: Set<number>; mask: OffscreenCanvas; rectangles: Rectangle[] }>()
  #lastSentKey = ''
  readonly #isPixelExact: boolean
  readonly #send: (rectangles: Rectangle[], scale: number) => void

  constructor(isPixelExact: boolean, send: (rectangles: Rectangle[], scale: number) => void) {
    this.#isPixelExact = isPixelExact
    this.#send = send
  }

  update({ animationKey, frame, canvas, badgeBounds }: RenderedFrame): void {
    const key = this.#isPixelExact ? `${animationKey} ${frame}` : animationKey
    const cellSize = this.#isPixelExact ? 1 : MASK_CELL_PX * devicePixelRatio
    const size = { width: Math.ceil(canvas.width / cellSize), height: Math.ceil(canvas.height / cellSize) }
    const area = this.#areas.get(key) ?? {
      frames: new Set(),
      mask: new OffscreenCanvas(size.width, size.height),
      rectangles: [],
    }
    this.#areas.set(key, area)
    const context = area.frames.has(frame) ? undefined : area.mask.getContext('2d', { willReadFrequently: true })
    if (context) {
      area.frames.add(frame)
      context.drawImage(canvas, 0, 0, canvas.width / cellSize, canvas.height / cellSize)
      area.rectangles = findOpaqueRectangles(
        context.getImageData(0, 0, size.width, size.height).data,
        size,
        this.#isPixelExact ? 150 : 24,
      )
      if (this.#isPixelExact) area.mask.width = 0
    }
    const sentKey = `${key} ${area.frames.size} ${badgeBounds?.x} ${badgeBounds?.width}`
    if (sentKey === this.#lastSentKey) return
    this.#lastSentKey = sentKey
    const cellsPerPixel = devicePixelRatio / cellSize
    const badgeRectangles = badgeBounds
      ? [
          {
            x: badgeBounds.x * cellsPerPixel,
            y: badgeBounds.y * cellsPerPixel,
            width: badgeBounds.width * cellsPerPixel,
            height: badgeBounds.height * cellsPerPixel,
          },
        ]
      : []
    this.#send([...area.rectangles, ...badgeRectangles], cellSize)
  }
}
