import { decodeText } from '../../../platform/text-encoding.ts'
import type { PreparedImage } from './image.ts'
import { createAttachmentError } from './validation.ts'

const IMAGE_TYPES = ['image/png', 'image/jpeg', 'image/gif', 'image/webp']
const MAX_TEXT_LENGTH = 200_000
const MAX_PDF_BYTES = 10 * 1024 * 1024
const MAX_PDF_PAGES = 100
// biome-ignore lint/suspicious/noControlCharactersInRegex: matches C0 controls except whitespace, BEL, BS, SUB and ESC
const BINARY_CONTROL_CHARACTER = /[\0-\x06\x0e-\x19\x1c-\x1f]/

/** The detected type of a file, and its content in the form that is sent to Claude. */
export type FileInspection = { type: string; extension: string } & (
  | {
      kind: 'image'
      encoded: { type: string; bytes: Buffer }
      thumbnail: string
      reduction?: PreparedImage['reduction']
    }
  | { kind: 'text'; text: string }
  | { kind: 'pdf'; bytes: Buffer }
  | { kind: 'file' }
)

function inspectPdf(name: string, bytes: Buffer): FileInspection {
  const fileType = { type: 'application/pdf', extension: 'pdf' }
  if (!bytes.includes('%%EOF', -65_536) || !bytes.includes('endobj'))
    throw createAttachmentError('corrupt', name, { format: 'PDF' })
  // Pages in compressed streams are not counted. If the API rejects the document, Claude Code drops it and still has
  // its path.
  const countPages = (): number => bytes.toString('latin1').match(/\/Type\s?\/Page\b/g)?.length ?? 0
  const isWithinLimits = bytes.length <= MAX_PDF_BYTES && !bytes.includes('/Encrypt') && countPages() <= MAX_PDF_PAGES
  return isWithinLimits ? { ...fileType, kind: 'pdf', bytes } : { ...fileType, kind: 'file' }
}

/**
 * Detects the file type from `bytes`. `name` is used only in error messages. Throws a UserError if the file is corrupt
 * or empty.
 */
export async function inspectFile(name: string, bytes: Buffer): Promise<FileInspection> {
  if (/^(?:\xef\xbb\xbf)?\s*%PDF-\d/.test(bytes.toString('latin1', 0, 1024))) return inspectPdf(name, bytes)
  // Text is detected before signatures, some of which are as short as "BM" and "MZ".
  const text = decodeText(bytes)?.text
  if (text === '') throw createAttachmentError('empty', name)
  if (text !== undefined && !BINARY_CONTROL_CHARACTER.test(text)) {
    const fileType = { type: 'text/plain', extension: 'txt' }
    return text.length <= MAX_TEXT_LENGTH ? { ...fileType, kind: 'text', text } : { ...fileType, kind: 'file' }
  }
  const { fileTypeFromBuffer } = await import('file-type')
  // `file-type` does not detect a truncated PNG, which must be reported as corrupt.
  const isPng = bytes.toString('latin1', 0, 8) === '\x89PNG\r\n\x1a\n'
  const detectedType = isPng
    ? { mime: 'image/png', ext: 'png' }
    : await fileTypeFromBuffer(bytes).catch(() => undefined)
  const fileType = { type: detectedType?.mime ?? 'application/octet-stream', extension: detectedType?.ext ?? 'bin' }
  if (!IMAGE_TYPES.includes(fileType.type)) return { ...fileType, kind: 'file' }
  const { prepareImage } = await import('./image.ts')
  const { thumbnail, reduction, ...encoded } = await prepareImage(name, bytes, fileType.type)
  return { ...fileType, kind: 'image', encoded, thumbnail, reduction }
}
