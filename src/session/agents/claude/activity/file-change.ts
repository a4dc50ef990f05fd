import { readFileSync, readlinkSync, type Stats } from 'node:fs'
import { convertHunks, countChanges, type DiffHunk } from '../../../../common/diff-lines.ts'
import { decodeText } from '../../../../platform/text-encoding.ts'
import type { DiffLine } from '../../../../protocol/diff.ts'
import type { ChangedFile } from '../../../../protocol/session-activity.ts'
import { splitLines } from './edits.ts'

export const MAX_FILE_BYTES = 2 * 2 ** 20

export interface FileChange extends Omit<ChangedFile, 'path'> {
  lines: DiffLine[]
}

/** `hunks` is undefined if the lines cannot be compared. */
export function createFileChange(
  hunks: DiffHunk[] | undefined,
  flags: Pick<ChangedFile, 'isNew' | 'isDeleted' | 'isOutdated'>,
): FileChange {
  const lines = convertHunks(hunks ?? [])
  return { ...flags, lacksDiff: !hunks || undefined, lines, ...countChanges(lines) }
}

/** Changes whenever the file that has `stats` does. */
export const getFileRevision = (stats: Stats | undefined): string => `${stats?.ctimeMs} ${stats?.size}`

/** Returns a link's target as its content, like Git. Undefined if the file is unreadable or too large. */
export function readFileBytes(path: string, stats: Stats): Buffer | undefined {
  try {
    if (stats.isSymbolicLink()) return readlinkSync(path, 'buffer')
    return stats.isFile() && stats.size <= MAX_FILE_BYTES ? readFileSync(path) : undefined
  } catch {
    return undefined
  }
}

/** Returns undefined unless `bytes` is text. */
export function decodeLines(bytes: Buffer | undefined): string[] | undefined {
  const decoded = bytes && !bytes.includes(0) ? decodeText(bytes) : undefined
  return decoded && splitLines(decoded.text)
}
