import { isDeepStrictEqual } from 'node:util'
import { Emitter } from '../../../common/emitter.ts'
import { getErrorCode } from '../../../common/errors.ts'
import { toSingleLine } from '../../../common/single-line.ts'
import type { Log } from '../../../platform/log.ts'
import { forEachInSlices } from '../../../platform/time-slices.ts'
import { isActive, type SessionSnapshot, type SessionStatus } from '../../../protocol/session-status.ts'
import type { TurnEndEvent } from '../agent.ts'
import type { AgentDescriptor } from '../descriptor.ts'
import { formatProjectName, MAX_TITLE_LENGTH, relativizeToolLabel } from './labels.ts'
import { ProcessCandidates } from './process-search.ts'
import { type ProcessReport, type ResolvedState, resolveState } from './status.ts'
import type { ConversationStore, StoredConversation } from './store.ts'
import { ConversationSummary } from './summary.ts'

export const RECENT_MS = 24 * 60 * 60 * 1000

const STATUSES: Record<ResolvedState['state'], SessionStatus> = {
  waiting: 'waiting_permission',
  working: 'working',
  done: 'done',
  failed: 'aborted',
  interrupted: 'aborted',
}

/** Where one agent's sessions come from. */
export interface SessionSource {
  descriptor: AgentDescriptor
  store: ConversationStore
  /** The tools whose approval shows at once, as a child process or a result. */
  observableTools?: string[]
  /** Returns the ids of the sessions that may be open, however old their conversations are. */
  listOpenIds(): string[]
  /** Returns undefined if nothing is known about the session's process. */
  getReport(id: string): ProcessReport | undefined
  getMessaging?(session: SessionSnapshot): SessionSnapshot['messaging']
}

export interface TrackedSession {
  conversation?: StoredConversation
  summary: ConversationSummary
  report?: ProcessReport
  candidates?: ProcessCandidates
  /** Undefined for a session that is not listed. */
  snapshot?: SessionSnapshot
}

function createSnapshot(id: string, session: TrackedSession, { state, since }: ResolvedState): SessionSnapshot {
  const { summary, report, conversation, candidates } = session
  const { cwd = report?.details?.cwd ?? '', branch = report?.details?.branch, title, isHeadless } = summary.details
  const project = formatProjectName(cwd)
  const status = STATUSES[state]
  const [tool] = isActive(status) ? summary.pendingTools.values() : []
  return {
    host: null,
    id,
    title: toSingleLine(title ?? report?.details?.title ?? '', MAX_TITLE_LENGTH) || summary.firstPrompt || project,
    cwd,
    project,
    branch: branch && toSingleLine(branch, MAX_TITLE_LENGTH),
    status,
    since: Math.floor(since),
    activeAt: Math.floor(Math.max(since, conversation?.modifiedAt ?? 0)),
    tool: tool && relativizeToolLabel(tool, cwd),
    reply: summary.reply?.preview,
    endsWithQuestion: status === 'done' && summary.reply?.endsWithQuestion,
    contextTokens: summary.contextTokens,
    contextWindow: summary.contextWindow,
    live: report?.isRunning === true,
    headless: (report?.details?.isHeadless ?? isHeadless ?? candidates?.isHeadless) === true,
  }
}

/** The recent and the open sessions of one agent. It reads only when called. */
export class SessionTracker {
  readonly changed = new Emitter()
  readonly turnEnded = new Emitter<TurnEndEvent>()
  readonly sessions = new Map<string, TrackedSession>()
  readonly #source: SessionSource
  readonly #log: Log
  readonly #createdAt = Date.now()

  constructor(source: SessionSource, log: Log) {
    this.#source = source
    this.#log = log
  }

  listSessions(): SessionSnapshot[] {
    return [...this.sessions.values()].flatMap(({ snapshot }) => snapshot ?? [])
  }

  /** Finds new sessions, drops old ones and updates the rest. */
  scan(): void {
    const { ids, conversations } = this.#listCurrent()
    const removedIds = new Set(this.sessions.keys()).difference(ids)
    for (const id of removedIds) this.sessions.delete(id)
    const changes = [...ids].map((id) => this.#updateSession(id, conversations.get(id)))
    this.#emitChanges(changes, removedIds.size > 0)
  }

  /** Reads the sessions that are not tracked yet in time slices, so that the next `scan` does not stall the event loop. */
  async preload(): Promise<void> {
    await forEachInSlices(this.#listCurrent().ids.difference(this.sessions), (id) => this.recheck([id]))
  }

  /** Rereads the sessions `ids`. Scans if one of them is unknown, or has no known conversation. */
  update(ids: Iterable<string>): void {
    const updatedIds = [...ids]
    if (updatedIds.some((id) => !this.sessions.get(id)?.conversation)) this.scan()
    else this.recheck(updatedIds)
  }

  /** Like `update`, but never scans. */
  recheck(ids: string[]): void {
    const findConversation = (id: string) => this.#tryRead(() => this.#source.store.findConversation(id))
    this.#emitChanges(ids.map((id) => this.#updateSession(id, findConversation(id))))
  }

  /** Returns the ids of the open and the recent sessions, and the conversations of those that have one. */
  #listCurrent(): { ids: Set<string>; conversations: Map<string, StoredConversation> } {
    const openIds = new Set(this.#source.listOpenIds().filter((id) => this.#source.getReport(id)?.isRunning))
    const filter = { since: Date.now() - RECENT_MS, ids: openIds }
    const listed = this.#tryRead(() => this.#source.store.listConversations(filter)) ?? []
    const conversations = new Map(listed.map((conversation) => [conversation.id, conversation]))
    return { ids: openIds.union(conversations), conversations }
  }

  /** Returns false if nothing changed, and the event to emit if a turn ended. */
  #updateSession(id: string, conversation: StoredConversation | undefined): boolean | TurnEndEvent {
    const session = this.sessions.getOrInsertComputed(id, () => ({ summary: new ConversationSummary() }))
    const previous = session.snapshot
    // Read first, so that the transcript has everything that preceded the report.
    session.report = this.#source.getReport(id)
    if (!conversation) session.summary = new ConversationSummary()
    else if (conversation.revision !== session.conversation?.revision)
      session.summary = this.#tryRead(() => this.#source.store.readSummary(id, session.summary)) ?? session.summary
    session.conversation = conversation
    session.report ??= this.#inferExit(id, session)
    const { summary, report } = session
    const isSubagent = summary.details.isSubagent || report?.details?.isSubagent
    const isListed = !isSubagent && (conversation || report?.details?.cwd)
    const resolved = !isListed ? undefined : resolveState(summary, report, conversation?.modifiedAt ?? 0, Date.now())
    session.snapshot = resolved && createSnapshot(id, session, resolved)
    const { snapshot } = session
    if (!snapshot || !resolved) return previous !== undefined

    if (isActive(snapshot.status) && !this.#isConfirmed(session, resolved)) snapshot.isUnconfirmed = true
    snapshot.messaging = this.#source.getMessaging?.(snapshot)
    const isNewTurn = summary.turn !== undefined && snapshot.since > (previous?.since ?? this.#createdAt)
    const hasTurnEnded = !isActive(snapshot.status) && (isNewTurn || (previous && isActive(previous.status)))
    if (previous?.status === snapshot.status && !hasTurnEnded) snapshot.since = previous.since
    else if (previous && snapshot.since <= previous.since) snapshot.since = Date.now()
    if (hasTurnEnded) return { session: snapshot, isFinished: resolved.state !== 'interrupted' }
    return !isDeepStrictEqual(previous, snapshot)
  }

  /** Returns a report if `session` has an open turn and no process that could be running it. */
  #inferExit(id: string, session: TrackedSession): ProcessReport | undefined {
    const { turn, details, progressAt } = session.summary
    if (turn?.state !== 'working' || details.isSubagent || !details.cwd) return undefined
    session.candidates ??= new ProcessCandidates(this.#source.descriptor, id)
    return session.candidates.haveExited(details.cwd, progressAt) ? { isRunning: false, at: 0 } : undefined
  }

  #isConfirmed({ summary, report }: TrackedSession, { state }: ResolvedState): boolean {
    // A lock shows that the process runs, but not whether it waits.
    if (!report?.state) return false
    if (state !== 'waiting' || !report.mayBeAnswered) return true
    const tools = [...summary.pendingTools.values()]
    return tools.length > 0 && tools.every(({ name }) => this.#source.observableTools?.includes(name))
  }

  #emitChanges(changes: (boolean | TurnEndEvent)[], isChanged = false): void {
    if (isChanged || changes.some(Boolean)) this.changed.emit()
    for (const change of changes) if (typeof change === 'object') this.turnEnded.emit(change)
  }

  /** An unreadable store leaves the sessions with what their processes report. */
  #tryRead<Result>(read: () => Result): Result | undefined {
    try {
      return read()
    } catch (error) {
      if (getErrorCode(error) !== 'ENOENT') this.#log('failed to read conversations', { error })
      return undefined
    }
  }
}
