import { readFile, realpath, stat } from 'node:fs/promises'
import { join, posix, relative, sep } from 'node:path'
import { buffer } from 'node:stream/consumers'
import type { Entry } from 'yauzl'
import { getErrorCode, getErrorMessage, UserError } from '../../../common/errors.ts'
import { messages } from './messages.ts'

const MAX_ZIP_ENTRIES = 2000

/** Reads the file at the pack-relative path `file`. Resolves to undefined if it does not exist. */
export type PackFileReader = (file: string, maxMegabytes: number) => Promise<Buffer | undefined>

export function validateFileSize(file: string, sizeBytes: number, maxMegabytes: number): void {
  if (sizeBytes > maxMegabytes * 2 ** 20) throw new UserError(messages.fileTooLarge({ file, megabytes: maxMegabytes }))
}

export async function readRegularFile(path: string, file: string, maxMegabytes: number): Promise<Buffer> {
  const stats = await stat(path)
  // Reading a FIFO or a device could block forever.
  if (!stats.isFile()) throw new UserError(messages.fileUnreadable({ file, cause: 'not a file' }))
  validateFileSize(file, stats.size, maxMegabytes)
  return readFile(path)
}

export function createDirectoryReader(directory: string): PackFileReader {
  return async (file, maxMegabytes) => {
    try {
      const path = await realpath(join(directory, file))
      const relativePath = relative(await realpath(directory), path)
      // On Windows, `relative` returns an absolute path if the two paths are on different drives.
      if (relativePath.split(sep)[0] === '..' || relativePath === path)
        throw new UserError(messages.pathOutsidePack({ file }))
      return await readRegularFile(path, file, maxMegabytes)
    } catch (error) {
      if (error instanceof UserError) throw error
      if (getErrorCode(error) === 'ENOENT') return undefined
      throw new UserError(messages.fileUnreadable({ file, cause: getErrorCode(error) ?? getErrorMessage(error) }))
    }
  }
}

async function wrapZipErrors<T>(action: () => Promise<T>): Promise<T> {
  try {
    return await action()
  } catch (error) {
    if (error instanceof UserError) throw error
    // yauzl's errors have no code, only an English message.
    const cause = getErrorMessage(error)
    const kind = /(relative|absolute) path/.test(cause) ? 'path' : /too many bytes/.test(cause) ? 'size' : 'other'
    throw new UserError(messages.invalidZip({ kind }))
  }
}

/**
 * Reads entries in memory, so no entry name becomes a file system path. yauzl rejects an entry that exceeds its
 * declared size.
 */
export function createZipReader(bytes: Buffer): Promise<PackFileReader> {
  return wrapZipErrors(async () => {
    const { fromBufferPromise } = await import('yauzl')
    const zip = await fromBufferPromise(bytes, { lazyEntries: true })
    if (zip.entryCount > MAX_ZIP_ENTRIES)
      throw new UserError(messages.tooManyZipEntries({ limit: MAX_ZIP_ENTRIES }), 'not_a_pack')
    const entries = new Map<string, Entry>()
    // macOS writes Hangul file names in NFD.
    for await (const entry of zip.eachEntry()) entries.set(posix.normalize(entry.fileName).normalize(), entry)

    const manifestPaths = [...entries.keys()].filter((name) => posix.basename(name) === 'pet.json')
    if (manifestPaths.length > 1) throw new UserError(messages.multipleManifests({ count: manifestPaths.length }))
    const root = posix.dirname(manifestPaths[0] ?? '')
    return (file, maxMegabytes) =>
      wrapZipErrors(async () => {
        const entry = entries.get(posix.join(root, file).normalize())
        if (!entry) return undefined
        validateFileSize(file, entry.uncompressedSize, maxMegabytes)
        return buffer(await zip.openReadStreamPromise(entry))
      })
  })
}
