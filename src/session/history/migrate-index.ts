import { DatabaseSync } from 'node:sqlite'
import { isCorruptionError } from '../../platform/index-database.ts'
import type { ArchivedMessage, ConversationArchive, ConversationMetadata } from './archive.ts'
import { findLatestIndexPath } from './database.ts'

const SELECT_CONVERSATIONS =
  'SELECT id, cwd, given_title AS customTitle, made_title AS generatedTitle FROM conversations'
const SELECT_MESSAGES = `SELECT role, at, text, branch FROM days JOIN messages ON messages.day = days.key
  WHERE days.id = ? ORDER BY date, messages.rowid`

/** Runs `read`, and returns no rows if the pages that it needs are corrupt. */
function readRows<Row>(read: () => unknown[]): Row[] {
  try {
    return read() as Row[]
  } catch (error) {
    if (isCorruptionError(error) || /no such table/.test(String(error))) return []
    throw error
  }
}

/**
 * Bori 0.1.0 stored text only in its index, of version 1. Copies to `archive` the conversations there that `needsCopy`
 * accepts. It is idempotent, and must succeed before that index is deleted.
 */
export function migrateVersion1Index(
  directory: string,
  archive: ConversationArchive,
  needsCopy: (id: string) => boolean,
): void {
  const path = findLatestIndexPath(directory, 1)
  if (!path) return
  using database = new DatabaseSync(path)
  const conversations = readRows<ConversationMetadata & { id: string }>(() =>
    database.prepare(SELECT_CONVERSATIONS).all(),
  )
  for (const { id, ...metadata } of conversations) {
    if (!needsCopy(id) || archive.getSize(id) > 0) continue
    const messages = readRows<ArchivedMessage>(() => database.prepare(SELECT_MESSAGES).all(id))
    if (messages.length > 0) archive.write(id, { metadata, messages }, { isSoleCopy: true })
  }
}
