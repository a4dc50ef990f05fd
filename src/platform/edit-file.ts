import { closeSync, fsyncSync, ftruncateSync, openSync, readFileSync, rmSync, writeFileSync, writeSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { getErrorCode, UserError } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import { decodeText } from './text-encoding.ts'

const messages = getMessages('common', 'editFile')

/** Returns the first line ending in `content`, or LF if it has none. */
export const getLineEnding = (content: string): string => /\r\n?|\n/.exec(content)?.[0] ?? '\n'

function writeFromOffset(descriptor: number, bytes: Buffer, start: number): void {
  for (let offset = start; offset < bytes.length;) {
    offset += writeSync(descriptor, bytes, offset, bytes.length - offset, offset)
  }
  ftruncateSync(descriptor, bytes.length)
  fsyncSync(descriptor)
}

/** Overwrites the same inode, where a rename would break hard links and reset the mode, owner and creation time. */
function overwriteFile(path: string, original: Buffer, edited: Buffer): void {
  const isAppend = edited.subarray(0, original.length).equals(original)
  const backupPath = join(dirname(path), `.${basename(path)}.${Date.now()}.bak`)
  const descriptor = openSync(path, 'r+')
  const start = isAppend ? original.length : 0
  try {
    // The backup remains only if the process dies in mid-write or the rollback fails.
    if (!isAppend) writeFileSync(backupPath, original, { mode: 0o600, flush: true })
    writeFromOffset(descriptor, edited, start)
  } catch (error) {
    if (!readFileSync(path).equals(original)) writeFromOffset(descriptor, original, start)
    rmSync(backupPath, { force: true })
    throw error
  } finally {
    closeSync(descriptor)
  }
  rmSync(backupPath, { force: true })
}

/**
 * Applies `edit` to the text of the existing file at `path`, keeping its encoding, byte order mark and inode.
 * `beforeWrite` receives the original bytes once the edit is known to be encodable.
 */
export function editTextFile(
  path: string,
  edit: (content: string) => string,
  beforeWrite?: (original: Buffer) => void,
): void {
  const original = readFileSync(path)
  const decoded = decodeText(original)
  if (!decoded?.encode(decoded.text)?.equals(original)) throw new UserError(messages.notText({ path }))
  const content = edit(decoded.text)
  if (content === decoded.text) return
  const edited = decoded.encode(content)
  if (!edited) {
    const character = [...new Set(content)].find((candidate) => !decoded.encode(candidate)) ?? ''
    throw new UserError(messages.unencodable({ path, encoding: decoded.encoding.toUpperCase(), character }))
  }
  try {
    beforeWrite?.(original)
    overwriteFile(path, original, edited)
  } catch (error) {
    throw ['EACCES', 'EPERM', 'EROFS'].includes(getErrorCode(error) ?? '')
      ? new UserError(messages.readOnly({ path }))
      : error
  }
}
