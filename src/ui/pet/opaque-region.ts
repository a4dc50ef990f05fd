import type { Rectangle, Size } from '../../protocol/shell.ts'

/**
 * Returns rectangles that cover the RGBA `pixels` with an alpha of at least `minAlpha`. Identical runs in consecutive
 * rows are merged.
 */
export function findOpaqueRectangles(
  pixels: ArrayLike<number>,
  { width, height }: Size,
  minAlpha: number,
): Rectangle[] {
  const rectangles: Rectangle[] = []
  let previousRow: Rectangle[] = []
  for (let y = 0; y < height; y++) {
    const row: Rectangle[] = []
    const isOpaque = (x: number): boolean => x < width && (pixels[(y * width + x) * 4 + 3] ?? 0) >= minAlpha
    for (let x = 0; x < width; x++) {
      if (!isOpaque(x)) continue
      const start = x
      while (isOpaque(x)) x++
      const matching = previousRow.find((rectangle) => rectangle.x === start && rectangle.width === x - start)
      const rectangle = matching ?? { x: start, y, width: x - start, height: 0 }
      rectangle.height += 1
      if (!matching) rectangles.push(rectangle)
      row.push(rectangle)
    }
    previousRow = row
  }
  return rectangles
}
