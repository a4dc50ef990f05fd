import type { PetPack } from '../../protocol/pet.ts'
import type { Size } from '../../protocol/shell.ts'
import { postBytes } from '../common/host.ts'

const MAX_CACHED_ROWS = 12
const RASTERIZE_INTERVAL_MS = 25

async function fetchImage({ key }: PetPack, row?: number): Promise<HTMLImageElement> {
  const bytes = await (await postBytes('pet-image', row === undefined ? { key } : { key, row: String(row) })).blob()
  const image = new Image()
  image.src = URL.createObjectURL(row === undefined ? bytes : new Blob([bytes], { type: 'image/svg+xml' }))
  try {
    await image.decode()
    return image
  } finally {
    URL.revokeObjectURL(image.src)
  }
}

/**
 * A pack's frames rasterized at `size` in device pixels, so that drawing one needs no scaling. Rows are rasterized on
 * demand and kept in an LRU cache, so the full sheet of a built-in pack is never in memory.
 */
export class FrameCache {
  readonly #rows = new Map<number, Promise<HTMLCanvasElement>[]>()
  #sheet?: Promise<HTMLImageElement>
  readonly pack: PetPack
  readonly size: Size

  constructor(pack: PetPack, size: Size) {
    this.pack = pack
    this.size = size
  }

  get(frame: number): Promise<HTMLCanvasElement> {
    const { columns } = this.pack.grid
    const [rowIndex, column] = [Math.floor(frame / columns), frame % columns]
    const row = this.#rows.get(rowIndex) ?? this.#rasterizeRow(rowIndex, column)
    this.#rows.delete(rowIndex)
    this.#rows.set(rowIndex, row)
    for (const evictedIndex of [...this.#rows.keys()].slice(0, -MAX_CACHED_ROWS)) this.#rows.delete(evictedIndex)
    return row[column] as Promise<HTMLCanvasElement>
  }

  /** Rasterizes `requestedColumn` immediately and the other columns at intervals, to avoid blocking the main thread. */
  #rasterizeRow(row: number, requestedColumn: number): Promise<HTMLCanvasElement>[] {
    const { source, grid } = this.pack
    if (source !== 'built-in') this.#sheet ??= fetchImage(this.pack)
    const imagePromise = this.#sheet ?? fetchImage(this.pack, row)
    return Array.from({ length: grid.columns }, (_, column) => {
      const order = (column - requestedColumn + grid.columns) % grid.columns
      const framePromise = imagePromise.then(async (image) => {
        if (order > 0) await new Promise((resolve) => setTimeout(resolve, order * RASTERIZE_INTERVAL_MS))
        return this.#rasterizeFrame(image, column, this.#sheet ? row : 0)
      })
      framePromise.catch(() => this.#rows.delete(row))
      return framePromise
    })
  }

  #rasterizeFrame(image: HTMLImageElement, column: number, row: number): HTMLCanvasElement {
    const { width, height } = this.pack.grid
    const scale = Math.min(this.size.width / width, this.size.height / height)
    const [scaledWidth, scaledHeight] = [Math.round(width * scale), Math.round(height * scale)]
    const [left, top] = [Math.round((this.size.width - scaledWidth) / 2), this.size.height - scaledHeight]
    const canvas = Object.assign(document.createElement('canvas'), this.size)
    const context = canvas.getContext('2d', { willReadFrequently: true })
    if (!context) return canvas
    const isPixelArt = scale >= 2 && width <= 64
    Object.assign(context, { imageSmoothingEnabled: !isPixelArt, imageSmoothingQuality: 'high' })
    context.drawImage(image, column * width, row * height, width, height, left, top, scaledWidth, scaledHeight)
    // Forces the deferred draw, which would otherwise retain `image` until the pixels are read.
    context.getImageData(0, 0, 1, 1)
    return canvas
  }
}

/** Returns `currentCache` if it matches `pack` and the given size in CSS pixels, otherwise a new cache. */
export function getFrameCache(pack: PetPack, { width, height }: Size, currentCache?: FrameCache): FrameCache {
  const size = { width: Math.round(width * devicePixelRatio), height: Math.round(height * devicePixelRatio) }
  const isReusable =
    currentCache?.pack.key === pack.key &&
    currentCache.pack.revision === pack.revision &&
    currentCache.size.width === size.width
  return isReusable ? currentCache : new FrameCache(pack, size)
}
