import sharp from 'sharp'
import type { BackdropState } from '../../protocol/self-test.ts'
import type { Rectangle, Size } from '../../protocol/shell.ts'

/** Three bytes for each pixel, in rows from the top. */
export interface RgbImage extends Size {
  data: Uint8Array
}

/** Allows for a display's color profile, which changes the values in a screenshot. */
const COLOR_TOLERANCE = 48
/** An alpha within this distance of 0 or 1 counts as transparent or opaque. */
const ALPHA_TOLERANCE = 0.05

export async function decodePng(png: Buffer, crop?: Rectangle): Promise<RgbImage> {
  const image = sharp(png)
  if (crop) image.extract({ left: crop.x, top: crop.y, width: crop.width, height: crop.height })
  const { data, info } = await image.removeAlpha().raw().toBuffer({ resolveWithObject: true })
  return { data, width: info.width, height: info.height }
}

const roundShare = (count: number, total: number): number => Math.round((1000 * count) / (total || 1)) / 1000

/** Returns the share of the pixels of `image` that have `color`. */
export function getColorShare({ data, width, height }: RgbImage, color: BackdropState['color']): number {
  let count = 0
  for (let offset = 0; offset < data.length; offset += 3)
    if (color.every((value, channel) => Math.abs((data[offset + channel] ?? 0) - value) <= COLOR_TOLERANCE)) count++
  return roundShare(count, width * height)
}

/**
 * Derives each pixel's alpha from two images of one window, `onBlack` and `onWhite`. Returns the share of opaque pixels,
 * and the share of the outline's pixels that are translucent. A window that is only clipped to a shape has none.
 */
export function measureAlpha(onBlack: RgbImage, onWhite: RgbImage): { opaqueShare: number; blendedEdgeShare: number } {
  const { width, height } = onBlack
  const alphas = Float32Array.from(
    { length: width * height },
    (_, index) => 1 - ((onWhite.data[3 * index + 1] ?? 0) - (onBlack.data[3 * index + 1] ?? 0)) / 255,
  )
  const isTransparent = (index: number): boolean => (alphas[index] ?? 1) <= ALPHA_TOLERANCE
  let [opaqueCount, edgeCount, blendedEdgeCount] = [0, 0, 0]
  for (const [index, alpha] of alphas.entries()) {
    const isOpaque = alpha >= 1 - ALPHA_TOLERANCE
    if (isOpaque) opaqueCount++
    if (isTransparent(index) || ![index - 1, index + 1, index - width, index + width].some(isTransparent)) continue
    edgeCount++
    if (!isOpaque) blendedEdgeCount++
  }
  return {
    opaqueShare: roundShare(opaqueCount, alphas.length),
    blendedEdgeShare: roundShare(blendedEdgeCount, edgeCount),
  }
}
