import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { getErrorCode } from '../../../../common/errors.ts'
import type { IndexDatabase } from '../../../../platform/index-database.ts'
import { toIndexedText } from '../../../../platform/index-tokenizer.ts'
import { decodeForDisplay } from '../../../../platform/text-encoding.ts'
import { listTags } from '../note.ts'
import { isTooLarge, MAX_NOTE_MEGABYTES, toLink } from '../vault-files.ts'
import { toTagToken } from './database.ts'
import { getSkipCause, type NoteFile, type SkippedNote, scanVault } from './scan.ts'
import type { VaultWatcher } from './watcher.ts'

/** An interrupted update keeps its committed transactions. */
const NOTES_PER_TRANSACTION = 2_000
/** A note's key is this time, in the year 2109, minus its modification time. */
const MAX_TIME_MS = 2 ** 42
const MAX_TAG_DEPTH = 20

/** Returns a token for each tag in `content` and for each ancestor: `a/b` also yields `a`. */
function listTagTokens(content: string): string[] {
  return [...new Set(listTags(content))].flatMap((tag) => {
    const segments = tag.split('/', MAX_TAG_DEPTH)
    return [tag, ...segments.slice(1).map((_, index) => segments.slice(0, index + 1).join('/'))].map(toTagToken)
  })
}

function insertNote(index: IndexDatabase, watcher: VaultWatcher, key: number, file: NoteFile): void {
  let { directory, name, fileStamp, size, modifiedAt } = file
  const path = join(watcher.root, directory, name)
  let content = ''
  let skipCause = isTooLarge(size) ? `over ${MAX_NOTE_MEGABYTES} MB` : null
  try {
    if (!skipCause) content = decodeForDisplay(readFileSync(path))
  } catch (error) {
    // The next search tries again, since a lock or an I/O error ends without an event.
    watcher.markChanged(path)
    if (getErrorCode(error) === 'ENOENT') return
    skipCause = getSkipCause(error)
    fileStamp = ''
  }
  const link = toLink(watcher.root, path)
  const tagTokens = listTagTokens(content).join(' ')
  index.run(
    'INSERT INTO notes VALUES (?, ?, ?, ?, ?, ?, ?)',
    key,
    directory,
    name,
    link,
    fileStamp,
    modifiedAt,
    skipCause,
  )
  index.run('INSERT INTO names_fts (rowid, text) VALUES (?, ?)', key, `${tagTokens} ${toIndexedText([link])}`)
  index.run('INSERT INTO notes_fts (rowid, text) VALUES (?, ?)', key, `${tagTokens} ${toIndexedText([link, content])}`)
}

/** Makes `index` reflect the files of `watcher.root`, and returns what could not be read. */
export function updateIndex(index: IndexDatabase, watcher: VaultWatcher): SkippedNote[] {
  const { removedKeys, addedFiles, skippedDirectories } = scanVault(index, watcher)
  // FTS5 flushes its buffer whenever a rowid is lower than the previous one.
  removedKeys.sort((a, b) => a - b)
  addedFiles.sort((a, b) => b.modifiedAt - a.modifiedAt)
  if (removedKeys.length > 0)
    index.transaction(() => {
      for (const table of ['notes', 'names_fts', 'notes_fts'])
        for (const key of removedKeys) index.run(`DELETE FROM ${table} WHERE rowid = ?`, key)
    })
  let key = 0
  for (let start = 0; start < addedFiles.length; start += NOTES_PER_TRANSACTION) {
    index.transaction(() => {
      for (const file of addedFiles.slice(start, start + NOTES_PER_TRANSACTION)) {
        key = Math.max(key + 1, MAX_TIME_MS - Math.round(file.modifiedAt))
        while (index.get('SELECT 1 FROM notes WHERE key = ?', key)) key++
        insertNote(index, watcher, key, file)
      }
    })
  }
  const select = 'SELECT link, skip_cause FROM notes INDEXED BY skipped_notes WHERE skip_cause IS NOT NULL'
  return [
    ...skippedDirectories,
    ...index.selectArray<SkippedNote>("json_object('link', link, 'cause', skip_cause)", select),
  ]
}
