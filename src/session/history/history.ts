import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { dispose, disposeAsync } from '../../common/disposable.ts'
import { Emitter } from '../../common/emitter.ts'
import { getErrorMessage, UserError } from '../../common/errors.ts'
import { formatLocalTime } from '../../common/local-time.ts'
import { getMessages } from '../../common/localization.ts'
import { serializeRuns } from '../../common/serialize-runs.ts'
import { toSingleLine } from '../../common/single-line.ts'
import { type IndexDatabase, isCorruptionError } from '../../platform/index-database.ts'
import type { Log } from '../../platform/log.ts'
import type { Paths } from '../../platform/paths.ts'
import type { HistoryEntry, HistoryMessage, HistoryQuery, HistoryResults, IndexStatus } from '../../protocol/history.ts'
import type { RecentProject } from '../../protocol/projects.ts'
import { listProfiles } from '../agents/claude/profiles.ts'
import { getProjectsDirectory } from '../agents/claude/transcripts/files.ts'
import { ConversationArchive } from './archive.ts'
import { TranscriptChangeDetector } from './change-detector.ts'
import { createIndexPath, findLatestIndexPath, openHistoryIndex } from './database.ts'
import { formatIndexLine } from './index-file.ts'
import type { HistoryIndexer } from './indexer.ts'
import { listPrunedBefore, searchIndex, selectDays, selectMessages, selectProjects } from './search.ts'
import { getHistoryDirectory, HistoryStore } from './store.ts'

const messages = getMessages('history', 'history')

/** Claude Code writes a turn's last lines up to 500 ms after the turn ends. */
const UPDATE_DEBOUNCE_MS = 800
const LATE_WRITE_WINDOW_MS = 10_000
const DAY_MS = 86_400_000
const REFRESH_TIMEOUT_MS = 10_000

export interface HistoryPaths {
  home: string
  claudeConfig: string
  homeVariables: Paths['homeVariables']
  getIndexFilePath(): string
}

export interface RetentionPolicy {
  getDays(): number
  /** Deletes other features' data for the expired `ids`. Resolves to the ids that the history should delete too. */
  deleteCopies(ids: string[]): Promise<string[]>
}

/** Maintains and queries the index of past conversations. */
export class ConversationHistory {
  readonly statusChanged = new Emitter<IndexStatus>()
  readonly #directory: string
  readonly #store: HistoryStore
  readonly #changeDetector: TranscriptChangeDetector
  #reader?: IndexDatabase
  #status: IndexStatus = { revision: 0, progress: null, error: null }
  #pendingUpdate: 'none' | 'update' | 'rebuild' = 'update'
  #debounceTimer?: NodeJS.Timeout
  #turnEndedAt = 0
  #isDisposed = false
  readonly #paths: HistoryPaths
  readonly #indexer: HistoryIndexer
  readonly #log: Log
  readonly #retention?: RetentionPolicy

  constructor(paths: HistoryPaths, indexer: HistoryIndexer, log: Log, retention?: RetentionPolicy) {
    this.#paths = paths
    this.#indexer = indexer
    this.#log = log
    this.#retention = retention
    this.#directory = getHistoryDirectory(paths.home)
    this.#store = new HistoryStore(paths.home)
    this.#changeDetector = new TranscriptChangeDetector(
      () => listProfiles(paths).map(getProjectsDirectory),
      () => {
        if (Date.now() - this.#turnEndedAt < LATE_WRITE_WINDOW_MS) this.#scheduleRefresh()
      },
    )
  }

  get status(): IndexStatus {
    return this.#status
  }

  /**
   * Resolves once the index reflects the files as of the call, minus expired conversations. Runs no job if nothing
   * changed.
   */
  readonly refresh = serializeRuns(() => this.#runIndexer().then(() => this.#deleteExpired()))

  /** Like `refresh`, but resolves after at most `timeoutMs` and never rejects; errors appear in `status`. */
  async refreshWithTimeout(timeoutMs = REFRESH_TIMEOUT_MS): Promise<void> {
    await Promise.race([this.refresh().catch(() => {}), sleep(timeoutMs, undefined, { ref: false })])
  }

  /** Forces a refresh, for changes that `#changeDetector` does not observe. */
  update(kind: 'update' | 'rebuild' = 'update'): Promise<void> {
    this.#markPending(kind)
    return this.refresh()
  }

  handleTurnEnd(): void {
    this.#turnEndedAt = Date.now()
    this.#markPending('update')
    this.#scheduleRefresh()
  }

  /** Queries the index without refreshing it. */
  search(query: HistoryQuery): HistoryResults {
    return this.#queryIndex((index) => searchIndex(index, query)) ?? { hits: [], total: 0 }
  }

  listProjects(): RecentProject[] {
    return this.#queryIndex(selectProjects) ?? []
  }

  /**
   * Returns the days, oldest first, of the conversation whose id starts with `idPrefix`. Throws unless exactly one
   * matches.
   */
  listDays(idPrefix: string): [HistoryEntry, ...HistoryEntry[]] {
    const candidates = this.#queryIndex((index) => selectDays(index, idPrefix)) ?? []
    const exactMatches = candidates.filter((day) => day.id === idPrefix)
    const [first, ...rest] = exactMatches.length > 0 ? exactMatches : candidates
    if (!first) throw new UserError(messages.unknownId({ id: idPrefix }), 'unknown_conversation')
    const ids = [...new Set([first, ...rest].map((day) => day.id))]
    if (ids.length > 1) throw new UserError(messages.ambiguousId({ id: idPrefix, ids: ids.slice(0, 5).join(', ') }))
    return [first, ...rest]
  }

  getDay(idPrefix: string, date: string): HistoryEntry {
    const days = this.listDays(idPrefix)
    const entry = days.find((day) => day.date === date)
    if (!entry) throw new UserError(messages.unknownDate({ date, dates: days.map((day) => day.date).join(', ') }))
    return entry
  }

  /** Formats each day as its index line followed by its messages. */
  formatDays(days: readonly HistoryEntry[]): string {
    const formatMessage = ({ role, text, at }: HistoryMessage): string =>
      `${formatLocalTime(at)} ${role === 'assistant' ? (days[0]?.agentName ?? 'Claude') : 'User'}: ${text}`
    return days.flatMap((day) => [formatIndexLine(day), ...this.listMessages(day).map(formatMessage)]).join('\n\n')
  }

  listMessages({ id, date }: Pick<HistoryEntry, 'id' | 'date'>): HistoryMessage[] {
    return this.#queryIndex((index) => selectMessages(index, id, date)) ?? []
  }

  /** Persists the summary immediately. The index includes it after the next refresh. */
  saveSummary({ id, date, lastMessageAt, title, branch }: HistoryEntry, summary: string, topics: string[]): void {
    const normalizedTopics = topics.map((topic) => toSingleLine(topic.replace(/^#+/, ''), 40)).filter(Boolean)
    this.#store.saveSummary({
      id,
      date,
      until: lastMessageAt,
      title,
      branch,
      summary: toSingleLine(summary, 300),
      topics: normalizedTopics,
    })
    this.#markPending('update')
  }

  /** Permanently excludes conversation `id` from the index. Claude Code's transcript is not deleted. */
  markDeleted(id: string): void {
    this.#store.markDeleted(id)
    this.#markPending('update')
  }

  /** Returns the pruned conversations whose last message is over `retentionDays` old. With 0, none expires. */
  listExpired(retentionDays: number): string[] {
    if (retentionDays === 0) return []
    return this.#queryIndex((index) => listPrunedBefore(index, Date.now() - retentionDays * DAY_MS)) ?? []
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true
    clearTimeout(this.#debounceTimer)
    dispose(this.#changeDetector)
    dispose(this.#reader)
    this.#reader = undefined
    await disposeAsync(this.#indexer)
  }

  /** Writes no tombstone, so a transcript that reappears is indexed again. */
  async #deleteExpired(): Promise<void> {
    const expiredIds = this.listExpired(this.#retention?.getDays() ?? 0)
    const ids = expiredIds.length > 0 ? await this.#retention?.deleteCopies(expiredIds) : undefined
    if (!ids?.length) return
    this.#store.deleteSummaries(ids)
    new ConversationArchive(this.#paths.home).delete(ids)
    this.#markPending('update')
    await this.#runIndexer()
  }

  #markPending(kind: 'update' | 'rebuild'): void {
    if (this.#pendingUpdate !== 'rebuild') this.#pendingUpdate = kind
  }

  #scheduleRefresh(): void {
    clearTimeout(this.#debounceTimer)
    // `#runIndexer` reports errors in the status and the log.
    this.#debounceTimer = setTimeout(() => this.refresh().catch(() => {}), UPDATE_DEBOUNCE_MS).unref()
  }

  async #runIndexer(): Promise<void> {
    const { home, claudeConfig, homeVariables } = this.#paths
    const indexFilePath = this.#paths.getIndexFilePath()
    const shouldRebuild = this.#pendingUpdate === 'rebuild'
    const latestPath = findLatestIndexPath(this.#directory)
    const isUsable = latestPath && !this.#status.error && existsSync(indexFilePath)
    if (this.#isDisposed || (this.#pendingUpdate === 'none' && !this.#changeDetector.isDirty && isUsable)) return
    this.#pendingUpdate = 'none'
    this.#changeDetector.reset()
    const databasePath = latestPath && !shouldRebuild ? latestPath : createIndexPath(this.#directory)
    try {
      const job = { databasePath, indexFilePath, claudeConfig, home, homeVariables, metadata: this.#store.read() }
      const { changedCount, readErrors, corruptArchivePath, indexFileError } = await this.#indexer.run(
        job,
        (progress) => {
          this.#updateStatus({ progress }, progress.done > 0)
        },
      )
      const errors = [
        readErrors[0] && messages.conversationsUnreadable({ count: readErrors.length, cause: readErrors[0] }),
        corruptArchivePath && messages.archiveCorrupt({ path: corruptArchivePath }),
        indexFileError && messages.indexFileWriteFailed({ path: indexFilePath, cause: indexFileError }),
      ]
      this.#updateStatus(
        { progress: null, error: errors.filter(Boolean).join(' ') || null },
        changedCount > 0 || shouldRebuild,
      )
    } catch (error) {
      if (isCorruptionError(error) && !shouldRebuild) {
        this.#pendingUpdate = 'rebuild'
        return this.#runIndexer()
      }
      this.#markPending('update')
      if (!this.#isDisposed) this.#log('history: indexing failed', { error })
      const userError =
        error instanceof UserError ? error : new UserError(messages.indexingFailed({ cause: getErrorMessage(error) }))
      this.#updateStatus({ progress: null, error: userError.message }, false)
      throw userError
    }
  }

  #updateStatus(change: Partial<IndexStatus>, hasNewResults: boolean): void {
    this.#status = { ...this.#status, ...change, revision: this.#status.revision + Number(hasNewResults) }
    this.statusChanged.emit(this.#status)
  }

  #queryIndex<Result>(query: (index: IndexDatabase) => Result): Result | undefined {
    const path = findLatestIndexPath(this.#directory)
    if (this.#isDisposed || !path) return undefined
    try {
      if (this.#reader?.path !== path) {
        const previous = this.#reader
        this.#reader = openHistoryIndex(path, 'read')
        dispose(previous)
      }
      return this.#reader.hasTables ? query(this.#reader) : undefined
    } catch (error) {
      if (!isCorruptionError(error)) throw error
      this.update('rebuild').catch(() => {})
      throw new UserError(messages.indexCorrupt(), 'index_damaged')
    }
  }
}
