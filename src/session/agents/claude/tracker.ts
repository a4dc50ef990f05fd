import { existsSync } from 'node:fs'
import { Emitter } from '../../../common/emitter.ts'
import { serializeRuns } from '../../../common/serialize-runs.ts'
import type { ProcessIdentity } from '../../../platform/processes.ts'
import { forEachInSlices } from '../../../platform/time-slices.ts'
import { isActive, type SessionSnapshot } from '../../../protocol/session-status.ts'
import type { TurnEndEvent } from '../agent.ts'
import type { HookEvent } from './hooks/events.ts'
import { addPendingRequest, type PendingRequest } from './hooks/state.ts'
import { isHeadless } from './labels.ts'
import {
  getEntryProcess,
  getRegistryDirectory,
  listRegistryFiles,
  type RegistryEntry,
  readRegistryEntry,
} from './session-registry.ts'
import type { StatusInputs } from './status.ts'
import { TrackedSession } from './tracked-session.ts'
import { findTranscript, iterateTranscripts, statTranscript, type TranscriptFile } from './transcripts/files.ts'

const RECENT_MS = 24 * 60 * 60 * 1000

export interface SessionTrackerOptions {
  /** Returns the config directories to read. Call `scan` after the result changes. */
  getProfiles(): string[]
  /** Whether a session is Bori's own. `pid` is given while it runs. */
  isOwn(session: SessionSnapshot, pid?: number): boolean
  isRunning(identity: ProcessIdentity): boolean
  /** Replaces the registry's files. `key` is the argument of `handleRegistryChange`. */
  readEntry?(key: string): RegistryEntry | undefined
  now(): number
}

export interface HeldRequest {
  /** Aborts when the request is answered in the terminal or its session ends. */
  signal: AbortSignal
  /** Releases the hook: `answered` with a decision, or `released` to the terminal. */
  release(stage: 'answered' | 'released'): void
}

/** The state of the user's Claude Code sessions. It has no timers or watchers: callers report what changed. */
export class ClaudeSessionTracker {
  readonly changed = new Emitter()
  readonly turnEnded = new Emitter<TurnEndEvent>()
  readonly #sessions = new Map<string, TrackedSession>()
  readonly #entries = new Map<string, RegistryEntry>()
  readonly #heldRequests = new Map<PendingRequest, { session: TrackedSession; controller: AbortController }>()
  #profilesWithRegistry = new Set<string | undefined>()
  #requestCount = 0
  readonly #options: SessionTrackerOptions

  constructor(options: SessionTrackerOptions) {
    this.#options = options
  }

  /** Returns the live sessions and those of the last day, without Bori's own. */
  listSessions(): SessionSnapshot[] {
    return [...this.#sessions.values()].flatMap(
      (session) => (this.#isRecentOrLive(session) && !session.isOwn && session.snapshot) || [],
    )
  }

  /** Whether a turn has ended and its transcript does not yet record the outcome. */
  get isSettling(): boolean {
    return [...this.#sessions.values()].some(({ resolved, isOwn }) => resolved?.isSettling && !isOwn)
  }

  get sessionCount(): number {
    return this.#sessions.size
  }

  findSession(sessionId: string): TrackedSession | undefined {
    return this.#sessions.get(sessionId)
  }

  /** Reads the whole registry and every recent transcript, in time slices. Scans run one at a time. */
  readonly scan = serializeRuns(() => this.#runScan())

  removeExpiredSessions(): void {
    for (const session of this.#sessions.values()) if (!this.#isRecentOrLive(session)) this.#removeSession(session.id)
  }

  handleRegistryChange(path: string): void {
    const previousEntry = this.#entries.get(path)
    this.#readEntry(path)
    for (const id of new Set([previousEntry?.sessionId, this.#entries.get(path)?.sessionId])) {
      const session = id && this.#sessions.get(id)
      if (session) this.#refreshSession(session)
    }
    this.changed.emit()
  }

  handleTranscriptChange(path: string, sessionId: string): void {
    const session = this.#getOrCreateSession(sessionId)
    if (session.isOwn) return
    session.transcript.read(statTranscript(path))
    this.#updateSession(session)
    this.changed.emit()
  }

  /** Recomputes the active sessions, since a process exit or a timeout emits no event. */
  recheck(): void {
    const active = [...this.#sessions.values()].filter(
      ({ snapshot, isOwn }) => snapshot && !isOwn && isActive(snapshot.status),
    )
    const ids = new Set(active.map(({ id }) => id))
    for (const [path, entry] of this.#entries) if (ids.has(entry.sessionId)) this.#readEntry(path)
    for (const session of active) this.#refreshSession(session)
    this.changed.emit()
  }

  recheckSession(sessionId: string): void {
    const session = this.#sessions.get(sessionId)
    if (session) this.#refreshSession(session)
    this.changed.emit()
  }

  handleHookEvent(event: HookEvent): void {
    this.#refreshSession(this.#applyHookEvent(event))
    this.changed.emit()
  }

  /** Registers a PermissionRequest whose hook is blocked. Returns undefined for Bori's own session. */
  holdRequest(event: HookEvent): HeldRequest | undefined {
    const session = this.#applyHookEvent(event)
    if (session.isOwn) return undefined
    // Lines already on disk precede this request, and must not be treated as its answer.
    this.#readTranscript(session)
    const request = addPendingRequest(session.hooks, ++this.#requestCount, event.payload, this.#options.now())
    const controller = new AbortController()
    this.#heldRequests.set(request, { session, controller })
    this.#updateSession(session)
    this.changed.emit()
    const releaseRequest = (stage: 'answered' | 'released'): void => {
      if (!this.#heldRequests.delete(request)) return
      request.stage = stage
      // A subagent's dialog opens only now.
      if (request.agentId) request.requestedAt = this.#options.now()
      this.#updateSession(session)
      this.changed.emit()
    }
    return { signal: controller.signal, release: releaseRequest }
  }

  async #runScan(): Promise<void> {
    const { getProfiles, now } = this.#options
    const files = new Map<string, TranscriptFile>()
    for (const profile of getProfiles()) {
      await forEachInSlices(iterateTranscripts(profile), (file) => {
        if (file.modifiedAt >= (files.get(file.sessionId)?.modifiedAt ?? 0)) files.set(file.sessionId, file)
      })
    }
    const profiles = getProfiles()
    this.#profilesWithRegistry = new Set(profiles.filter((profile) => existsSync(getRegistryDirectory(profile))))
    const isRemoved = (profile: string | undefined): boolean => profile !== undefined && !profiles.includes(profile)
    for (const [path, { profile }] of this.#entries) if (isRemoved(profile)) this.#entries.delete(path)
    for (const { id, profile } of this.#sessions.values()) if (isRemoved(profile)) this.#removeSession(id)
    for (const path of new Set([...this.#entries.keys(), ...profiles.flatMap(listRegistryFiles)])) this.#readEntry(path)
    const recentSince = now() - RECENT_MS
    for (const file of files.values()) if (file.modifiedAt > recentSince) this.#getOrCreateSession(file.sessionId)
    await forEachInSlices(this.#sessions.values(), (session) => {
      // If the session has been read, its transcript may be newer than the listing.
      const [listedFile, readFile] = [files.get(session.id), session.transcript.file]
      session.transcript.read(readFile ? statTranscript((listedFile ?? readFile).path) : listedFile)
      this.#updateSession(session)
    })
    this.removeExpiredSessions()
    this.changed.emit()
  }

  #applyHookEvent(event: HookEvent): TrackedSession {
    const session = this.#getOrCreateSession(event.payload.session_id)
    session.handleHookEvent(event, this.#options.now())
    return session
  }

  #getOrCreateSession(id: string): TrackedSession {
    const session = this.#sessions.get(id) ?? new TrackedSession(id)
    this.#sessions.set(id, session)
    return session
  }

  #removeSession(id: string): void {
    for (const { session, controller } of this.#heldRequests.values()) if (session.id === id) controller.abort()
    this.#sessions.delete(id)
  }

  #isRecentOrLive({ snapshot, updatedAt }: TrackedSession): boolean {
    return snapshot?.live === true || this.#options.now() - updatedAt < RECENT_MS
  }

  #readEntry(path: string): void {
    const { readEntry } = this.#options
    const entry = (readEntry ?? readRegistryEntry)(path)
    if (!entry) {
      if (readEntry || !existsSync(path)) this.#entries.delete(path)
      return
    }
    this.#entries.set(path, entry)
    this.#profilesWithRegistry.add(entry.profile)
    const session = this.#getOrCreateSession(entry.sessionId)
    if (!session.pid) session.entry = entry
  }

  #readTranscript(session: TrackedSession): void {
    const path = session.transcript.file?.path
    let file = path ? statTranscript(path) : undefined
    for (const profile of this.#options.getProfiles()) file ??= findTranscript(profile, session.id)
    session.transcript.read(file)
  }

  #refreshSession(session: TrackedSession): void {
    this.#readTranscript(session)
    this.#updateSession(session)
  }

  /** A resumed session may have a dead entry and a live one, or two live ones. Returns the most active live entry. */
  #findLiveEntry(session: TrackedSession): RegistryEntry | undefined {
    // A terminal outranks a headless process, such as the warm one of a conversation of the pet's.
    const getPriority = ({ status, entrypoint }: RegistryEntry): number =>
      ['idle', 'busy', 'waiting'].indexOf(status ?? '') + (isHeadless(entrypoint) ? 0 : 10)
    return [...this.#entries.values()]
      .filter((entry) => entry.sessionId === session.id && this.#options.isRunning(getEntryProcess(entry)))
      .sort((a, b) => getPriority(b) - getPriority(a))[0]
  }

  #inferProcessState({ id, pid, entry, hooks, resolved, profile }: TrackedSession): StatusInputs['process'] {
    if (hooks.hasEnded) return 'exited'
    if (!pid) return this.#profilesWithRegistry.has(profile) && !hooks.turn ? 'unlisted' : 'unknown'
    if (!this.#options.isRunning(entry ? getEntryProcess(entry) : { pid })) return 'exited'
    // After /clear the same process continues under another session id.
    const hasOtherSession = [...this.#entries.values()].some((other) => other.pid === pid && other.sessionId !== id)
    return hasOtherSession && entry && resolved ? 'exited' : 'running'
  }

  #updateSession(session: TrackedSession): void {
    const entry = this.#findLiveEntry(session)
    session.entry = entry ?? session.entry
    const wasActive = session.snapshot !== undefined && isActive(session.snapshot.status)
    const isFinished = session.updateSnapshot(
      entry ? 'running' : this.#inferProcessState(session),
      entry,
      this.#options.now(),
    )
    for (const [request, held] of this.#heldRequests) {
      if (held.session !== session || session.resolved?.openRequests.includes(request)) continue
      this.#heldRequests.delete(request)
      held.controller.abort()
    }
    const { snapshot } = session
    if (!snapshot) return
    const isInTerminal = snapshot.live && !snapshot.headless
    session.isOwn =
      (session.isOwn && !isInTerminal) || this.#options.isOwn(snapshot, snapshot.live ? session.pid : undefined)
    if (session.isOwn) return
    if (isFinished || (wasActive && !isActive(snapshot.status))) this.turnEnded.emit({ session: snapshot, isFinished })
  }
}
