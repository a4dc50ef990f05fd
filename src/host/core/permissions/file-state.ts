import { readFile, stat } from 'node:fs/promises'
import { decodeText } from '../../../platform/text-encoding.ts'

/** A larger file is not read. */
const MAX_FILE_BYTES = 2_000_000

/** The current state of the file at a path. */
export type FileState =
  | { kind: 'missing' }
  | { kind: 'text'; text: string; byteCount: number }
  | { kind: 'large' | 'binary'; byteCount: number }
  /** Access is denied, or it is a directory, a device or a pipe. */
  | { kind: 'unreadable' }
  /** The path is on the computer `host`. */
  | { kind: 'remote'; host: string }

export async function readFileState(path: string): Promise<FileState> {
  try {
    const stats = await stat(path)
    if (!stats.isFile()) return { kind: 'unreadable' }
    const byteCount = stats.size
    if (byteCount > MAX_FILE_BYTES) return { kind: 'large', byteCount }
    const text = decodeText(await readFile(path))?.text
    return text === undefined ? { kind: 'binary', byteCount } : { kind: 'text', text, byteCount }
  } catch (error) {
    return { kind: (error as NodeJS.ErrnoException).code === 'ENOENT' ? 'missing' : 'unreadable' }
  }
}
