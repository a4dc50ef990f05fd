import { formatLocalDate } from '../../common/local-time.ts'
import { getDirectoryName, getProjectDirectory } from '../../common/project-name.ts'
import { toSingleLine } from '../../common/single-line.ts'
import type { IndexDatabase } from '../../platform/index-database.ts'
import { toIndexedText } from '../../platform/index-tokenizer.ts'
import type { HistoryEntry, HistoryMessage } from '../../protocol/history.ts'
import type { ArchivedMessage, ConversationMetadata } from './archive.ts'
import type { DaySummary } from './store.ts'

const MAX_TITLE_LENGTH = 80
const MAX_BRANCH_LENGTH = 100
/** The descriptions and fenced text of attached files, which `turnContent` puts before the user's own text. */
const LEADING_ATTACHMENTS = /^(?:\[Attached text name=.*\]\n(`{3,})\n[\s\S]*?\n\1\n|\[Attached \w+ name=.*\]\n)+/

export interface ConversationRow extends ConversationMetadata {
  id: string
  source: HistoryEntry['source']
  /** The value of `getFileStamp` when the conversation was last read. */
  fileStamp: string
  /** The transcript's `TranscriptCursor`, as JSON. */
  cursor: string | null
  /** The size of the archive file that corresponds to `cursor`. */
  archiveSize: number
  isPet: number
}

interface DayRow {
  key: number
  date: string
  title: string
  summary: string | null
  topics: string | null
}

type MessageRow = Pick<HistoryMessage, 'role' | 'text'>

interface PendingDay {
  key: number
  lastMessageAt: number
  branch: string | null
  /** Set for a day that is new to the index, so that its messages need not be read back. */
  allMessages?: MessageRow[]
}

/** Returns the first prompt, or the command that produced the first reply. */
function formatOpeningMessage(messages: readonly MessageRow[]): string {
  const firstIndex = messages.findIndex(({ role }) => role !== 'command')
  const first = messages[firstIndex]
  const { text = '' } = ((first?.role === 'assistant' && messages[firstIndex - 1]) || first) ?? {}
  return toSingleLine(text.replace(LEADING_ATTACHMENTS, ''), MAX_TITLE_LENGTH)
}

export function readConversationRow(index: IndexDatabase, id: string): ConversationRow | undefined {
  return index.get(
    `SELECT id, source, file_stamp AS fileStamp, cursor, archive_size AS archiveSize, is_pet AS isPet, cwd,
      custom_title AS customTitle, generated_title AS generatedTitle, agent FROM conversations WHERE id = ?`,
    id,
  )
}

export function readIndexedMessages(index: IndexDatabase, id: string): ArchivedMessage[] {
  return index.all(
    `SELECT role, created_at AS at, text, branch FROM days JOIN messages ON day_key = key
      WHERE conversation_id = ? ORDER BY messages.rowid`,
    id,
  )
}

export function deleteConversation(index: IndexDatabase, id: string): void {
  for (const { key } of index.all<DayRow>('SELECT key FROM days WHERE conversation_id = ?', id)) {
    index.run('DELETE FROM messages WHERE day_key = ?', key)
    index.run('DELETE FROM titles_fts WHERE rowid = ?', key)
    index.run('DELETE FROM messages_fts WHERE rowid = ?', key)
  }
  index.run('DELETE FROM days WHERE conversation_id = ?', id)
  index.run('DELETE FROM conversations WHERE id = ?', id)
}

/** Adds to one conversation in the index. Nothing is searchable until `finish`. */
export class ConversationWriter {
  /** The days to reindex, by date. */
  readonly #days = new Map<string, PendingDay>()
  readonly #index: IndexDatabase
  readonly #row: ConversationRow

  constructor(index: IndexDatabase, row: ConversationRow) {
    this.#index = index
    this.#row = row
  }

  addMessage({ role, text, at, branch }: ArchivedMessage): void {
    const content = text.normalize('NFC').replaceAll('\0', ' ').trim()
    if (!content) return
    const day = this.#openDay(formatLocalDate(at), at)
    day.lastMessageAt = Math.max(day.lastMessageAt, at)
    day.branch = branch || day.branch
    day.allMessages?.push({ role, text: content })
    this.#index.run('INSERT INTO messages VALUES (?, ?, ?, ?)', day.key, at, role, content)
  }

  /** Does nothing if the index already has this summary. */
  setSummary({ id, date, summary, topics, until, title, branch }: DaySummary): void {
    const select =
      'SELECT key FROM days WHERE conversation_id = ? AND date = ? AND summarized_until = ? AND summary = ?'
    if (this.#index.get(select, id, date, until, summary)) return
    this.#index.run(
      `UPDATE days SET summary = ?, topics = ?, summarized_until = ?, title = iif(title = '', ?, title),
        branch = coalesce(branch, ?) WHERE key = ?`,
      ...[summary, JSON.stringify(topics), until, title, branch, this.#openDay(date, until).key],
    )
  }

  finish(): void {
    const index = this.#index
    const row = this.#row
    index.run(
      'INSERT OR REPLACE INTO conversations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)',
      ...[row.id, row.source, row.fileStamp, row.cursor, row.archiveSize, row.isPet],
      ...[row.cwd, row.customTitle, row.generatedTitle, row.agent ?? null],
    )
    for (const { key, lastMessageAt, branch } of this.#days.values()) {
      index.run(
        'UPDATE days SET last_message_at = max(last_message_at, ?), branch = coalesce(?, branch) WHERE key = ?',
        ...[lastMessageAt, branch && toSingleLine(branch, MAX_BRANCH_LENGTH), key],
      )
    }
    let sharedTitle = toSingleLine(row.customTitle ?? row.generatedTitle ?? '', MAX_TITLE_LENGTH)
    const select = 'SELECT key, date, title, summary, topics FROM days WHERE conversation_id = ? ORDER BY date'
    for (const day of index.all<DayRow>(select, row.id)) {
      const isRenamed = sharedTitle !== '' && day.title !== '' && day.title !== sharedTitle
      const title = isRenamed || this.#days.has(day.date) ? this.#reindexDay(day, sharedTitle) : day.title
      // A terminal session is one task, so its days share a title; a pet conversation changes topic daily.
      if (!row.isPet) sharedTitle ||= title
    }
  }

  /** Returns the day's title. */
  #reindexDay(day: DayRow, sharedTitle: string): string {
    const index = this.#index
    const newMessages = this.#days.get(day.date)?.allMessages
    const messages =
      newMessages ?? index.all<MessageRow>('SELECT role, text FROM messages WHERE day_key = ? ORDER BY rowid', day.key)
    const opening = formatOpeningMessage(messages)
    const title = opening ? sharedTitle || opening : day.title
    const titleTokens = toIndexedText([title, day.summary ?? '', ...JSON.parse(day.topics ?? '[]')])
    const { cwd, isPet } = this.#row
    const projectNames = cwd && !isPet ? [cwd, getProjectDirectory(cwd)].map(getDirectoryName) : []
    const messageTokens = `${titleTokens} ${toIndexedText([...projectNames, ...messages.map(({ text }) => text)])}`
    index.run('UPDATE days SET title = ? WHERE key = ?', title, day.key)
    const insert = newMessages ? 'INSERT' : 'INSERT OR REPLACE'
    index.run(`${insert} INTO titles_fts (rowid, text) VALUES (?, ?)`, day.key, titleTokens)
    index.run(`${insert} INTO messages_fts (rowid, text) VALUES (?, ?)`, day.key, messageTokens)
    return title
  }

  #openDay(date: string, at: number): PendingDay {
    const index = this.#index
    const row = this.#row
    return this.#days.getOrInsertComputed(date, () => {
      const stored = index.get<DayRow>('SELECT key FROM days WHERE conversation_id = ? AND date = ?', row.id, date)
      const insert = 'INSERT INTO days (conversation_id, date, first_message_at, last_message_at) VALUES (?, ?, ?, ?)'
      const key = stored?.key ?? index.run(insert, row.id, date, at, at)
      return { key, lastMessageAt: 0, branch: null, allMessages: stored ? undefined : [] }
    })
  }
}
