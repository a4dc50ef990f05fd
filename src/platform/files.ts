import { isUtf8 } from 'node:buffer'
import { existsSync, mkdirSync, readFileSync, realpathSync, renameSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { getErrorCode } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import { decodeText } from './text-encoding.ts'

const messages = getMessages('common', 'files')

export function createPrivateDirectory(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 })
}

/**
 * Writes `content` atomically with mode 0600. Does not use write-file-atomic, which treats a short write on a full disk
 * as success.
 */
export function writePrivateFile(path: string, content: string | Buffer): void {
  createPrivateDirectory(dirname(path))
  // Preserves a symbolic link, such as one into a dotfiles directory.
  const target = existsSync(path) ? realpathSync(path) : path
  const temporaryPath = `${target}.${process.pid}.tmp`
  try {
    writeFileSync(temporaryPath, content, { mode: 0o600, flush: true })
    renameSync(temporaryPath, target)
  } catch (error) {
    rmSync(temporaryPath, { force: true })
    throw error
  }
}

/** Returns the text of `path` without a byte order mark, or undefined if `path` does not exist. */
export function readTextIfPresent(path: string): string | undefined {
  try {
    return new TextDecoder().decode(readFileSync(path))
  } catch (error) {
    if (getErrorCode(error) === 'ENOENT') return undefined
    throw error
  }
}

function readBoundedFile(path: string, maxMegabytes: number): Buffer {
  const stats = statSync(path, { throwIfNoEntry: false })
  if (!stats) return Buffer.alloc(0)
  // Reading a FIFO would block indefinitely.
  if (!stats.isFile()) throw new Error(messages.notFile())
  if (stats.size > maxMegabytes * 2 ** 20) throw new Error(messages.tooLarge({ megabytes: maxMegabytes }))
  return readFileSync(path)
}

/**
 * Reads a file that only Bori writes. Returns '' if `path` does not exist. Throws on invalid UTF-8, which indicates
 * corruption.
 */
export function readStoredText(path: string, maxMegabytes: number): string {
  const bytes = readBoundedFile(path, maxMegabytes)
  if (!isUtf8(bytes)) throw new Error(messages.notText())
  return bytes.toString()
}

/** Reads a file that the user may have saved in an editor. A missing file is empty. `encode` throws on failure. */
export function readUserText(path: string, maxMegabytes: number): { text: string; encode(text: string): Buffer } {
  const rejectEncoding = (): never => {
    throw new Error(messages.notText())
  }
  const decoded = decodeText(readBoundedFile(path, maxMegabytes)) ?? rejectEncoding()
  return { text: decoded.text, encode: (content) => decoded.encode(content) ?? rejectEncoding() }
}
