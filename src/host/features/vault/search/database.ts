import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { listDirectory } from '../../../../platform/directory.ts'
import { IndexDatabase } from '../../../../platform/index-database.ts'
import { foldText } from '../../../../platform/index-tokenizer.ts'

/** Increment when the tables or the tokenization change: an index of any other version is deleted. */
const INDEX_VERSION = 1
const FILE_NAME = `index-${INDEX_VERSION}.db`

// `notes.key` ascends from the newest note and is the rowid of the FTS tables, so a query needs no sort.
// `names_fts` indexes each note's link and tags, and `notes_fts` those and its text.
const SCHEMA_SQL = `
  CREATE TABLE notes (
    key INTEGER PRIMARY KEY,
    directory TEXT NOT NULL,
    name TEXT NOT NULL,
    link TEXT NOT NULL,
    file_stamp TEXT NOT NULL,
    modified_at REAL NOT NULL,
    skip_cause TEXT
  );
  CREATE INDEX notes_by_path ON notes (directory, name, file_stamp);
  CREATE INDEX skipped_notes ON notes (link) WHERE skip_cause IS NOT NULL;
  CREATE VIRTUAL TABLE names_fts USING fts5(text, content='', contentless_delete=1, tokenize='ascii');
  CREATE VIRTUAL TABLE notes_fts USING fts5(text, content='', contentless_delete=1, tokenize='ascii')`

export function openNoteIndex(directory: string): IndexDatabase {
  for (const name of listDirectory(directory))
    if (!name.startsWith(FILE_NAME)) rmSync(join(directory, name), { recursive: true, force: true })
  return new IndexDatabase(join(directory, FILE_NAME), 'write', { version: INDEX_VERSION, sql: SCHEMA_SQL })
}

export const deleteNoteIndex = (directory: string): void => rmSync(directory, { recursive: true, force: true })

/** Encodes `tag` as one token. No text produces such a token, since the tokenizer separates letters from digits. */
export const toTagToken = (tag: string): string => `t0${Buffer.from(foldText(tag)).toString('hex')}`
