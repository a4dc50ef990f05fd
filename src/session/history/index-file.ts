import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { toShortId } from '../../common/history-text.ts'
import { readTextIfPresent, writePrivateFile } from '../../platform/files.ts'
import type { HistoryEntry } from '../../protocol/history.ts'

const FILE_MARKER = '<!-- bori history 1:'
const HEADING = `${FILE_MARKER} rewritten when a turn ends, so edits here are lost -->\n# History\n\n`

export type IndexFileEntry = Pick<
  HistoryEntry,
  'date' | 'id' | 'branch' | 'title' | 'summary' | 'topics' | 'needsSummary'
>

export function formatIndexLine({ date, id, branch, title, summary, topics, needsSummary }: IndexFileEntry): string {
  const tags = topics.map((topic) => ` #${topic.replaceAll(' ', '-')}`).join('')
  return `- ${date} ${toShortId(id)} [${branch ?? '-'}] ${title}${summary ? ` — ${summary}` : ''}${tags}${needsSummary ? ' ·lazy' : ''}`
}

/** Throws if `path` holds a file that Bori did not write. */
export function writeIndexFile(path: string, entries: readonly IndexFileEntry[]): void {
  const content = `${HEADING}${entries.map((entry) => `${formatIndexLine(entry)}\n`).join('')}`
  const existingContent = readTextIfPresent(path)
  if (existingContent?.trim() && !existingContent.includes(FILE_MARKER)) throw new Error('EEXIST')
  if (existingContent !== content) writePrivateFile(path, content)
}

/** Deletes the file at `path` only if Bori wrote it. */
export function deleteIndexFile(path: string): void {
  if (readTextIfPresent(path)?.includes(FILE_MARKER)) rmSync(path)
}

export const getIndexFilePath = (brainDirectory: string): string => join(brainDirectory, 'history', 'index.md')
