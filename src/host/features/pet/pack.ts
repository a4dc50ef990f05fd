import { createHash } from 'node:crypto'
import { imageDimensionsFromData } from 'image-dimensions'
import { UserError } from '../../../common/errors.ts'
import type { PetPack } from '../../../protocol/pet.ts'
import { buildClips, getFirstGazeFrame } from './animations.ts'
import { getSheetPath, type PackManifest, parseManifest, resolveGrid } from './manifest.ts'
import { messages } from './messages.ts'
import type { PackFileReader } from './pack-files.ts'

const MAX_FILE_MEGABYTES = { manifest: 1, sheet: 20 }
const DEFAULT_SHEET_PATHS = ['spritesheet.webp', 'spritesheet.png']

export interface LoadedPack {
  pack: Omit<PetPack, 'key' | 'source'>
  manifest: PackManifest
  sheet: { file: string; bytes: Buffer; type: 'webp' | 'png' }
}

async function findSheet(
  readPackFile: PackFileReader,
  sheetPath: string | undefined,
): Promise<{ file: string; bytes: Buffer }> {
  const candidates = sheetPath ? [sheetPath] : DEFAULT_SHEET_PATHS
  for (const file of candidates) {
    const bytes = await readPackFile(file, MAX_FILE_MEGABYTES.sheet)
    if (bytes) return { file, bytes }
  }
  throw new UserError(messages.fileMissing({ file: candidates.join(' / ') }))
}

/** Loads and validates a pack from any source. Parses only the image header, so that startup needs no image decoder. */
export async function loadPack(readPackFile: PackFileReader, fallbackName: string): Promise<LoadedPack> {
  const json = await readPackFile('pet.json', MAX_FILE_MEGABYTES.manifest)
  if (!json) throw new UserError(messages.fileMissing({ file: 'pet.json' }), 'not_a_pack')
  const manifest = parseManifest(json)
  const { file, bytes } = await findSheet(readPackFile, getSheetPath(manifest))
  const image = imageDimensionsFromData(new Uint8Array(bytes.subarray(0, 1024)))
  if (image?.type !== 'webp' && image?.type !== 'png') throw new UserError(messages.unsupportedImageFormat({ file }))
  const grid = resolveGrid(manifest, image)
  const pack = {
    displayName: manifest.displayName || manifest.id || fallbackName,
    description: manifest.description ?? '',
    localizedNames: { ko: manifest.korean },
    grid,
    clips: buildClips(manifest, grid),
    firstGazeFrame: getFirstGazeFrame(manifest, grid),
    revision: createHash('sha256').update(json).update(bytes).digest('hex').slice(0, 12),
  }
  return { pack, manifest, sheet: { file, bytes, type: image.type } }
}

/** Decodes the entire sheet to detect a truncated or corrupt image. Rejects with a `UserError` if decoding fails. */
export async function validateSheetPixels({ sheet }: LoadedPack): Promise<void> {
  const { default: sharp } = await import('sharp')
  try {
    await sharp(sheet.bytes).resize(8, 8, { fit: 'fill' }).raw().toBuffer()
  } catch {
    throw new UserError(messages.corruptImage({ file: sheet.file }))
  }
}
