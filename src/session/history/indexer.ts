import { dirname } from 'node:path'
import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import type { IndexDatabase } from '../../platform/index-database.ts'
import type { IndexProgress } from '../../protocol/history.ts'
import { listProfiles } from '../agents/claude/profiles.ts'
import { listTranscripts } from '../agents/claude/transcripts/files.ts'
import type { HomePaths } from '../agents/descriptor.ts'
import type { AgentConversation, AgentConversations } from './agent-conversations.ts'
import { ConversationArchive } from './archive.ts'
import { removeOtherIndexes } from './database.ts'
import { writeIndexFile } from './index-file.ts'
import { migrateVersion1Index } from './migrate-index.ts'
import { listChats } from './pet-chats.ts'
import { listAllEntries } from './search.ts'
import type { DaySummary, HistoryMetadata } from './store.ts'
import { getFileStamp, getSourceKind, type IndexSource, updateConversation } from './update-conversation.ts'
import { type ConversationRow, deleteConversation } from './writer.ts'

export interface IndexJob extends HomePaths {
  databasePath: string
  indexFilePath: string
  claudeConfig: string
  home: string
  metadata: HistoryMetadata
}

export interface IndexJobResult {
  changedCount: number
  /** An error message for each conversation that could not be read or archived. The next job retries them. */
  readErrors: string[]
  /** The path of an archive file with unparsable lines. */
  corruptArchivePath?: string
  /** The error from writing the Markdown index. Search does not depend on that file. */
  indexFileError?: string
}

export interface HistoryIndexer extends AsyncDisposable {
  /** Calls must not overlap. Disposal closes the database, and a later job reopens it. */
  run(job: IndexJob, onProgress: (progress: IndexProgress) => void): Promise<IndexJobResult>
}

/** Results appear, and progress is reported, once per transaction. */
const TRANSACTION_MS = 400

/** Returns every conversation that belongs in the index, after migrating old text and purging deleted archives. */
function collectSources(
  { databasePath, claudeConfig, home, metadata }: IndexJob,
  archive: ConversationArchive,
  agentConversations: AgentConversation[],
): Map<string, IndexSource> {
  const sources = new Map<string, IndexSource>()
  const getSource = (id: string): IndexSource =>
    sources.getOrInsertComputed(id, () => ({ id, hasArchive: false, summaries: [] }))
  for (const summary of metadata.summaries) getSource(summary.id).summaries.push(summary)
  for (const file of listChats(home)) getSource(file.sessionId).chat = file
  // A moved project leaves two copies of a session; the newer one is used.
  for (const file of listProfiles({ home, claudeConfig })
    .flatMap(listTranscripts)
    .sort((a, b) => a.modifiedAt - b.modifiedAt)) {
    getSource(file.sessionId).transcript = file
  }
  for (const conversation of agentConversations) getSource(conversation.id).agentConversation = conversation
  const deletedIds = new Set(metadata.deleted)
  // A conversation with the pet may have a new transcript that lacks the turns of a pruned one.
  migrateVersion1Index(dirname(databasePath), archive, (id) => {
    const source = sources.get(id)
    return !deletedIds.has(id) && (!source?.transcript || source.chat !== undefined)
  })
  for (const id of archive.listIds()) getSource(id).hasArchive = true
  archive.delete(metadata.deleted.filter((id) => sources.get(id)?.hasArchive))
  for (const id of deletedIds) sources.delete(id)
  return sources
}

const getSummaryKey = ({ id, date, until, summary }: DaySummary): string => `${id} ${date} ${until} ${summary}`

/** Updates the archive from the transcripts, and the index from those, the pet's chats and the store. */
export function synchronizeIndex(
  index: IndexDatabase,
  job: IndexJob,
  { conversations, errors: agentErrors }: AgentConversations,
  onProgress: (progress: IndexProgress) => void,
): IndexJobResult {
  const archive = new ConversationArchive(job.home)
  const sources = collectSources(job, archive, conversations)
  removeOtherIndexes(index.path)
  const rows = index.selectArray<Pick<ConversationRow, 'id' | 'source' | 'fileStamp' | 'archiveSize' | 'agent'>>(
    "json_object('id', id, 'source', source, 'fileStamp', file_stamp, 'archiveSize', archive_size, 'agent', agent)",
    'SELECT * FROM conversations',
  )
  const rowsById = new Map(rows.map((row) => [row.id, row]))
  const indexedSummaries = index.all<DaySummary>(
    'SELECT conversation_id AS id, date, summarized_until AS until, summary FROM days WHERE summary IS NOT NULL',
  )
  const summaryKeys = new Set(indexedSummaries.map(getSummaryKey))
  const idsWithRemovedSummary = new Set(
    indexedSummaries
      .filter(({ id, date }) => !sources.get(id)?.summaries.some((summary) => summary.date === date))
      .map(({ id }) => id),
  )
  const isCurrent = (source: IndexSource): boolean => {
    const row = rowsById.get(source.id)
    if (row?.agent && agentErrors.has(row.agent)) return true
    if (row?.source !== getSourceKind(source) || row.fileStamp !== getFileStamp(archive, source)) return false
    if ((row.archiveSize > 0 && !source.hasArchive) || idsWithRemovedSummary.has(source.id)) return false
    return source.summaries.every((summary) => summaryKeys.has(getSummaryKey(summary)))
  }

  const removedRows = rows.filter((row) => !sources.has(row.id))
  if (removedRows.length > 0) {
    index.transaction(() => {
      for (const row of removedRows) deleteConversation(index, row.id)
    })
  }
  if (removedRows.some((row) => row.source !== 'transcript' || job.metadata.deleted.includes(row.id))) {
    // Until the full-text tables are merged, a deleted row's tokens are only hidden.
    for (const table of ['titles_fts', 'messages_fts'])
      index.execute(`INSERT INTO ${table} (${table}) VALUES ('optimize')`)
  }

  // Popped from the end, so the newest come first.
  const queue = [...sources.values()].filter((source) => !isCurrent(source))
  const getModifiedAt = ({ transcript, chat, agentConversation }: IndexSource): number =>
    (transcript ?? chat ?? agentConversation)?.modifiedAt ?? 0
  queue.sort((a, b) => getModifiedAt(a) - getModifiedAt(b))
  const total = queue.length
  const result: IndexJobResult = { changedCount: removedRows.length + total, readErrors: [...agentErrors.values()] }
  const onCorruption = (path: string): void => {
    result.corruptArchivePath = path
  }
  while (queue.length > 0) {
    onProgress({ done: total - queue.length, total })
    const deadline = performance.now() + TRANSACTION_MS
    index.transaction(() => {
      for (let next = queue.pop(); next; next = performance.now() < deadline ? queue.pop() : undefined) {
        try {
          updateConversation({ index, archive, home: job.home, onCorruption }, next, idsWithRemovedSummary.has(next.id))
        } catch (error) {
          // File errors precede any write to the index, so its rows stay unchanged.
          if (!(error instanceof UserError || (error instanceof Error && 'syscall' in error))) throw error
          if (getErrorCode(error) !== 'ENOENT') result.readErrors.push(getErrorMessage(error))
        }
      }
    })
  }
  // The write-ahead log still holds earlier versions of pages, deleted text included.
  index.execute('PRAGMA wal_checkpoint(TRUNCATE)')
  const entries = listAllEntries(index)
  try {
    writeIndexFile(job.indexFilePath, entries)
    return result
  } catch (error) {
    return { ...result, indexFileError: getErrorCode(error) ?? getErrorMessage(error) }
  }
}
