import { createReadStream } from 'node:fs'
import { stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { buffer } from 'node:stream/consumers'
import { getErrorCode, getErrorMessage, UserError } from '../../../common/errors.ts'
import type { AttachedFile } from './content.ts'
import { inspectFile } from './inspect.ts'
import { createAttachmentError, validateFileMetadata } from './validation.ts'

async function readValidatedFile(path: string, name: string): Promise<{ bytes: Buffer; mtimeMs: number }> {
  try {
    const stats = await stat(path)
    if (!stats.isFile() && !stats.isDirectory()) throw createAttachmentError('specialFile', name)
    validateFileMetadata({ name, size: stats.size, isDirectory: stats.isDirectory() })
    // Reads at most `stats.size` bytes, since a log file may still be growing.
    const bytes = await buffer(createReadStream(path, { end: stats.size - 1, highWaterMark: 2 ** 20 }))
    return { bytes, mtimeMs: stats.mtimeMs }
  } catch (error) {
    if (error instanceof UserError) throw error
    const cause = getErrorCode(error) ?? getErrorMessage(error)
    throw ['ENOENT', 'ENOTDIR'].includes(cause)
      ? createAttachmentError('missing', name)
      : createAttachmentError('unreadable', name, { cause })
  }
}

/** Reads and inspects the file at `path` without copying it. Its metadata is validated before it is opened. */
export async function readAttachedFile(path: string, name = basename(path) || path): Promise<AttachedFile> {
  const { bytes, mtimeMs } = await readValidatedFile(path, name)
  return { name, path, size: bytes.length, mtimeMs, inspection: await inspectFile(name, bytes) }
}

/** Returns `cached` if the size and mtime of `path` are unchanged; otherwise reads the file again. */
export async function refreshAttachedFile(
  path: string,
  name: string,
  cached: AttachedFile | undefined,
): Promise<AttachedFile> {
  const stats = await stat(path).catch(() => undefined)
  const isUnchanged = stats && stats.size === cached?.size && stats.mtimeMs === (cached.mtimeMs ?? stats.mtimeMs)
  // An image dragged from a browser or a screenshot preview is a temporary file, so `cached` is used after its
  // deletion.
  const canUseCached = stats ? isUnchanged : cached?.inspection.kind !== 'file'
  return cached && canUseCached ? cached : readAttachedFile(path, name)
}
