/** Coordinates and sizes are in screen points, the unit of clicks, regardless of the display's scale. */
export interface ScreenPoint {
  x: number
  y: number
}

export interface ScreenRegion extends ScreenPoint {
  width: number
  height: number
}

/** A connected component of pixels. `x` and `y` are its centre. */
export interface PixelBlob extends ScreenRegion {
  area: number
}

export type ColourPredicate = (red: number, green: number, blue: number) => boolean

export const getDistance = (a: ScreenPoint, b: ScreenPoint): number => Math.hypot(a.x - b.x, a.y - b.y)

export const getBrightness = (red: number, green: number, blue: number): number =>
  0.3 * red + 0.59 * green + 0.11 * blue

/** Returns the points of a box around `centre`, one screen point apart, in row-major order. */
function listBoxPoints(centre: ScreenPoint, width: number, height: number): ScreenPoint[] {
  const points: ScreenPoint[] = []
  for (let y = 0; y < height; y++) {
    for (let x = 0; x < width; x++) points.push({ x: centre.x - width / 2 + x, y: centre.y - height / 2 + y })
  }
  return points
}

/** A screenshot of `region`. */
export class Screenshot {
  readonly scale: number

  static async decode(png: Buffer, region: ScreenRegion): Promise<Screenshot> {
    const { default: sharp } = await import('sharp')
    const { data, info } = await sharp(png)
      .removeAlpha()
      .toColourspace('srgb')
      .raw()
      .toBuffer({ resolveWithObject: true })
    return new Screenshot(data, info.width, info.height, region)
  }
  readonly #rgb: Uint8Array
  readonly #columnCount: number
  readonly #rowCount: number
  readonly region: ScreenRegion

  constructor(rgb: Uint8Array, columnCount: number, rowCount: number, region: ScreenRegion) {
    this.#rgb = rgb
    this.#columnCount = columnCount
    this.#rowCount = rowCount
    this.region = region
    this.scale = columnCount / region.width
  }

  /** Returns the brightness values in a box around `centre`. Coordinates are clamped to the image. */
  sampleBrightness(centre: ScreenPoint, width: number, height: number): number[] {
    return listBoxPoints(centre, width, height).map((point) => getBrightness(...this.#getColour(point)))
  }

  matchesColour(point: ScreenPoint, predicate: ColourPredicate): boolean {
    return predicate(...this.#getColour(point))
  }

  /**
   * Returns whether the pixels that match `predicate` in a box around `centre` are nearly the same in `baseline`.
   * Tolerates shadows.
   */
  hasSameShape(
    baseline: Screenshot,
    predicate: ColourPredicate,
    centre: ScreenPoint,
    width: number,
    height: number,
  ): boolean {
    const points = listBoxPoints(centre, width, height)
    const changed = points.filter(
      (point) => this.matchesColour(point, predicate) !== baseline.matchesColour(point, predicate),
    )
    return changed.length <= points.length * 0.05
  }

  findBlobs(predicate: ColourPredicate): PixelBlob[] {
    const rgb = this.#rgb
    const columnCount = this.#columnCount
    const rowCount = this.#rowCount
    const scale = this.scale
    const region = this.region
    // A border of empty cells avoids bounds checks.
    const stride = columnCount + 2
    const unvisited = new Uint8Array(stride * (rowCount + 2))
    for (let row = 0, offset = 0; row < rowCount; row++) {
      for (let column = 0; column < columnCount; column++, offset += 3) {
        if (predicate(rgb[offset] ?? 0, rgb[offset + 1] ?? 0, rgb[offset + 2] ?? 0))
          unvisited[(row + 1) * stride + column + 1] = 1
      }
    }
    const neighbourOffsets = [-stride - 1, -stride, -stride + 1, -1, 1, stride - 1, stride, stride + 1]
    const queue = new Int32Array(columnCount * rowCount)
    const blobs: PixelBlob[] = []
    for (let seed = unvisited.indexOf(1); seed >= 0; seed = unvisited.indexOf(1, seed)) {
      let [left, right, last, count] = [stride, 0, seed, 1]
      queue[0] = seed
      unvisited[seed] = 0
      for (let head = 0; head < count; head++) {
        const cell = queue[head] ?? 0
        left = Math.min(left, cell % stride)
        right = Math.max(right, cell % stride)
        last = Math.max(last, cell)
        for (const neighbourOffset of neighbourOffsets) {
          if (!unvisited[cell + neighbourOffset]) continue
          unvisited[cell + neighbourOffset] = 0
          queue[count++] = cell + neighbourOffset
        }
      }
      const [top, bottom] = [Math.floor(seed / stride), Math.floor(last / stride)]
      blobs.push({
        x: region.x + (left + right - 1) / 2 / scale,
        y: region.y + (top + bottom - 1) / 2 / scale,
        width: (right - left + 1) / scale,
        height: (bottom - top + 1) / scale,
        area: count / scale ** 2,
      })
    }
    return blobs
  }

  #getColour({ x, y }: ScreenPoint): [red: number, green: number, blue: number] {
    const column = Math.min(Math.max(Math.floor((x - this.region.x) * this.scale), 0), this.#columnCount - 1)
    const row = Math.min(Math.max(Math.floor((y - this.region.y) * this.scale), 0), this.#rowCount - 1)
    const offset = (row * this.#columnCount + column) * 3
    return [this.#rgb[offset] ?? 0, this.#rgb[offset + 1] ?? 0, this.#rgb[offset + 2] ?? 0]
  }
}
