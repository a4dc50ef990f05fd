import sharp, { type Sharp } from 'sharp'
import { UserError } from '../../../common/errors.ts'
import { createAttachmentError } from './validation.ts'

const MAX_EDGE_PIXELS = 1568
/** The API limits an image to 5 MB of base64. */
const MAX_IMAGE_BYTES = 3_750_000
/** A progressive image or a GIF is fully buffered for decoding. Other images are streamed by rows. */
const MAX_MEGAPIXELS = { buffered: 50, streamed: 120 }
const THUMBNAIL_EDGE_PIXELS = 96

// libvips would otherwise cache recently decoded images while the host is idle.
sharp.cache(false)

export interface PreparedImage {
  type: string
  bytes: Buffer
  thumbnail: string
  reduction?: 'scaled' | 'firstFrame'
}

/**
 * Converts `bytes` for the API: applies the EXIF orientation, limits each edge to `MAX_EDGE_PIXELS` and strips
 * metadata. Throws a UserError if the image is corrupt or too large.
 */
export async function prepareImage(name: string, bytes: Buffer, type: string): Promise<PreparedImage> {
  try {
    // Reads only the header, so that a decompression bomb is rejected before decoding.
    const metadata = await sharp(bytes, { limitInputPixels: false }).metadata()
    const { width, height } = metadata
    const limit = MAX_MEGAPIXELS[metadata.isProgressive || type === 'image/gif' ? 'buffered' : 'streamed']
    if (width * height > limit * 1e6) {
      throw createAttachmentError('tooManyPixels', name, { width: String(width), height: String(height), limit })
    }
    // Valid camera files often cause decoder warnings, so only errors fail the decode.
    const { data, info } = await sharp(bytes, { failOn: 'error', autoOrient: true })
      .resize(MAX_EDGE_PIXELS, MAX_EDGE_PIXELS, { fit: 'inside', withoutEnlargement: true })
      .toColourspace('srgb')
      .raw()
      .toBuffer({ resolveWithObject: true })
    const createPipeline = (): Sharp =>
      sharp(data, { raw: { width: info.width, height: info.height, channels: info.channels } })
    const isPlainImage =
      !metadata.exif && !metadata.xmp && !metadata.iptc && (metadata.pages ?? 1) === 1 && metadata.space !== 'cmyk'
    const canSendUnchanged =
      isPlainImage && Math.max(width, height) <= MAX_EDGE_PIXELS && bytes.length <= MAX_IMAGE_BYTES
    const [encodedImage, thumbnailBytes] = await Promise.all([
      canSendUnchanged ? { type, bytes } : encodeImage(createPipeline, type),
      createPipeline().resize(THUMBNAIL_EDGE_PIXELS, THUMBNAIL_EDGE_PIXELS).webp({ quality: 70, effort: 1 }).toBuffer(),
    ])
    const scaled = Math.max(width, height) > MAX_EDGE_PIXELS ? 'scaled' : undefined
    const reduction = (metadata.pages ?? 1) > 1 ? 'firstFrame' : scaled
    return { ...encodedImage, reduction, thumbnail: `data:image/webp;base64,${thumbnailBytes.toString('base64')}` }
  } catch (error) {
    throw error instanceof UserError
      ? error
      : createAttachmentError('corrupt', name, { format: type.slice(6).toUpperCase() })
  }
}

/**
 * Encodes a non-JPEG source as PNG if that fits `MAX_IMAGE_BYTES`, since JPEG blurs small text. Otherwise encodes as
 * JPEG.
 */
async function encodeImage(createPipeline: () => Sharp, type: string): Promise<{ type: string; bytes: Buffer }> {
  const png = type === 'image/jpeg' ? undefined : await createPipeline().png({ compressionLevel: 4 }).toBuffer()
  if (png && png.length <= MAX_IMAGE_BYTES) return { type: 'image/png', bytes: png }
  return {
    type: 'image/jpeg',
    bytes: await createPipeline().flatten({ background: '#fff' }).jpeg({ quality: 85 }).toBuffer(),
  }
}
