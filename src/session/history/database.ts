import { rmSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { listDirectory } from '../../platform/directory.ts'
import { IndexDatabase } from '../../platform/index-database.ts'

/** Increment when the tables or the tokenization change: an index of any other version is rebuilt. */
const INDEX_VERSION = 4

// `titles_fts` indexes each day's title and summary, and `messages_fts` those, its project's name and its messages. Their rowid is `days.key`.
const SCHEMA_SQL = `
  CREATE TABLE conversations (
    id TEXT PRIMARY KEY,
    source TEXT NOT NULL,
    file_stamp TEXT NOT NULL,
    cursor TEXT,
    archive_size INTEGER NOT NULL,
    is_pet INTEGER NOT NULL,
    cwd TEXT,
    custom_title TEXT,
    generated_title TEXT,
    agent TEXT
  ) WITHOUT ROWID;
  CREATE TABLE days (
    key INTEGER PRIMARY KEY,
    conversation_id TEXT NOT NULL,
    date TEXT NOT NULL,
    branch TEXT,
    title TEXT NOT NULL DEFAULT '',
    first_message_at INTEGER NOT NULL,
    last_message_at INTEGER NOT NULL,
    summary TEXT,
    topics TEXT,
    summarized_until INTEGER,
    UNIQUE (conversation_id, date)
  );
  CREATE INDEX days_by_last_message ON days (last_message_at, date) WHERE title != '';
  CREATE INDEX days_with_summary ON days (conversation_id) WHERE summary IS NOT NULL;
  CREATE TABLE messages (day_key INTEGER NOT NULL, created_at INTEGER NOT NULL, role TEXT NOT NULL, text TEXT NOT NULL);
  CREATE INDEX messages_by_day ON messages (day_key);
  CREATE VIRTUAL TABLE titles_fts USING fts5(text, content='', contentless_delete=1, tokenize='ascii');
  CREATE VIRTUAL TABLE messages_fts USING fts5(text, content='', contentless_delete=1, tokenize='ascii')`

/** The index can be rebuilt from the transcripts, the archive, the pet's chats and the store. */
export const openHistoryIndex = (path: string, mode: 'read' | 'write'): IndexDatabase =>
  new IndexDatabase(path, mode, { version: INDEX_VERSION, sql: SCHEMA_SQL })

function listGenerations(directory: string, version: number): number[] {
  const pattern = new RegExp(String.raw`^index-${version}-(\d+)\.db$`)
  return listDirectory(directory).flatMap((name) => Number(pattern.exec(name)?.[1]) || [])
}

export function findLatestIndexPath(directory: string, version = INDEX_VERSION): string | undefined {
  const latest = Math.max(0, ...listGenerations(directory, version))
  return latest > 0 ? join(directory, `index-${version}-${latest}.db`) : undefined
}

/**
 * Returns a path that no earlier index had, including one that was deleted while open. A rebuild uses a new file,
 * because Windows cannot replace a file that another process has open.
 */
export function createIndexPath(directory: string): string {
  const generation = Math.max(Date.now(), ...listGenerations(directory, INDEX_VERSION)) + 1
  return join(directory, `index-${INDEX_VERSION}-${generation}.db`)
}

export function removeOtherIndexes(path: string): void {
  for (const name of listDirectory(dirname(path))) {
    if (!/^index-\d+-\d+\.db/.test(name) || name.startsWith(basename(path))) continue
    try {
      rmSync(join(dirname(path), name))
    } catch {
      // Windows cannot delete an open file. The next job retries.
    }
  }
}
