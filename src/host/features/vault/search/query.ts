import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { createTermPattern, extractSnippet, parseSearchTerms } from '../../../../common/search-terms.ts'
import { toSingleLine } from '../../../../common/single-line.ts'
import type { IndexDatabase } from '../../../../platform/index-database.ts'
import { buildMatchExpression } from '../../../../platform/index-tokenizer.ts'
import { decodeForDisplay } from '../../../../platform/text-encoding.ts'
import { splitNote } from '../front-matter.ts'
import { parseTagTerm } from '../note.ts'
import { toTagToken } from './database.ts'
import type { SkippedNote } from './scan.ts'

const SNIPPET_LENGTH = 140

export interface NoteQuery {
  /** Every term must match. `#a` matches the tags `a` and `a/b`. Without terms, every note matches. */
  query: string
  limit: number
  hasSnippets?: boolean
}

export interface NoteSearchResult {
  /** At most `limit` notes: name matches first, each group newest first. */
  matches: { link: string; modifiedAt: number; snippet: string }[]
  totalCount: number
  skipped: SkippedNote[]
}

interface NoteRow {
  directory: string
  name: string
  link: string
  modifiedAt: number
  skipCause: string | null
}

function findKeys(index: IndexDatabase, terms: string[], limit: number): { keys: number[]; totalCount: number } {
  const countRows = (source: string, ...values: string[]): number =>
    index.get<{ count: number }>(`SELECT count(*) AS count FROM ${source}`, ...values)?.count ?? 0
  const selectKeys = (source: string, ...values: string[]): number[] =>
    index.selectArray('key', `SELECT rowid AS key FROM ${source} ORDER BY rowid LIMIT ?`, ...values, limit)
  if (terms.length === 0) return { keys: selectKeys('notes'), totalCount: countRows('notes') }
  const words = terms.filter((term) => !parseTagTerm(term))
  const tagTokens = terms.flatMap((term) => parseTagTerm(term) ?? []).map(toTagToken)
  const expression = [...tagTokens, ...(words.length > 0 ? [buildMatchExpression(words)] : [])].join(' AND ')
  const newestKeys = selectKeys('notes_fts(?)', expression)
  return {
    keys: [...new Set([...selectKeys('names_fts(?)', expression), ...newestKeys])].slice(0, limit),
    totalCount: newestKeys.length < limit ? newestKeys.length : countRows('notes_fts(?)', expression),
  }
}

function readSnippet(path: string, pattern: RegExp): string {
  try {
    const body = splitNote(decodeForDisplay(readFileSync(path))).body.normalize('NFC')
    return extractSnippet(body, pattern) ?? toSingleLine(body, SNIPPET_LENGTH)
  } catch {
    // The note was removed during the search.
    return ''
  }
}

/** The index holds no text, so snippets are read from the notes under `root`. */
export function queryIndex(
  index: IndexDatabase,
  root: string,
  { query, limit, hasSnippets }: NoteQuery,
): Omit<NoteSearchResult, 'skipped'> {
  const terms = parseSearchTerms(query)
  const pattern = createTermPattern(terms)
  const { keys, totalCount } = findKeys(index, terms, limit)
  const select =
    'SELECT directory, name, link, modified_at AS modifiedAt, skip_cause AS skipCause FROM notes WHERE key = ?'
  const matches = keys
    .flatMap((key) => index.get<NoteRow>(select, key) ?? [])
    .map(({ directory, name, link, modifiedAt, skipCause }) => ({
      link,
      modifiedAt,
      snippet: hasSnippets && !skipCause ? readSnippet(join(root, directory, name), pattern) : '',
    }))
  return { matches, totalCount }
}
