import { isActive, type SessionSnapshot } from '../../../../protocol/session-status.ts'
import type { PermissionRequestHandler } from '../../agent.ts'
import { type HookEvent, hookPayloadSchema } from '../hooks/events.ts'
import { ModChannel } from '../hooks/mod-channel.ts'
import { relayHookEvent } from '../hooks/relay.ts'
import { resolveMessaging } from '../messaging.ts'
import { parseRegistryEntry, type RegistryEntry } from '../session-registry.ts'
import { ClaudeSessionTracker } from '../tracker.ts'
import { RemoteTitles } from './remote-titles.ts'
import { inferTurnEnd } from './transcript-tail.ts'

const MAX_SESSION_COUNT = 500
/** How long a hook vouches for a process that no sample has listed. */
const UNLISTED_PROCESS_TIMEOUT_MS = 60_000
/** An `idle` entry may precede the Stop hook, or predate the turn. After this long it means an interruption. */
const IDLE_CONFIRMATION_MS = 3000

interface SampledEntry {
  entry: RegistryEntry
  /** The entry's `statusUpdatedAt` by the host's clock, which is only compared for equality. */
  remoteChangedAt?: number
}

/** The sessions of one SSH host, from its hooks and from samples of its registry. Reads no local file or process. */
export class RemoteSessions {
  readonly mods = new ModChannel()
  readonly titles = new RemoteTitles()
  readonly tracker = new ClaudeSessionTracker({
    getProfiles: () => [],
    isOwn: () => false,
    isRunning: ({ pid }) => this.#entries.has(pid) || this.#hookTimes.has(pid),
    readEntry: (key) => this.#readEntry(Number(key)),
    now: Date.now,
  })
  readonly #host: string
  readonly #hookTimes = new Map<number, number>()
  #entries = new Map<number, SampledEntry>()
  /** When the latest sample was requested. Undefined while the tunnel is down. */
  #sampledAt: number | undefined

  constructor(host: string) {
    this.#host = host
  }

  get isOnline(): boolean {
    return this.#sampledAt !== undefined
  }

  listSessions(): SessionSnapshot[] {
    return this.tracker.listSessions().map((session) => this.completeSnapshot(session))
  }

  completeSnapshot(localSnapshot: SessionSnapshot): SessionSnapshot {
    const session = this.#addHostAndTitle(localSnapshot)
    if (!session.live) return { ...session, messaging: 'notRunning' }
    if (!this.isOnline) {
      const status = isActive(session.status) ? 'aborted' : session.status
      return { ...session, status, tool: undefined, isOffline: true, messaging: 'offline' }
    }
    const { entry, entrypoint } = this.tracker.findSession(session.id) ?? {}
    const modState = this.mods.getMessaging(session.id)
    const inputs = { modState, entrypoint, version: entry?.version, isPluginInstalled: true, needsReload: false }
    return { ...session, messaging: resolveMessaging(inputs) }
  }

  async handleHookEvent(
    event: HookEvent,
    handler: PermissionRequestHandler,
    disconnectSignal: AbortSignal,
  ): Promise<object | undefined> {
    if (!this.#canTrack(event.payload.session_id)) return undefined
    this.titles.applyHookEvent(event.payload, Date.now())
    const { pid } = event.sender
    if (pid && !this.#entries.has(pid)) this.#hookTimes.set(pid, Date.now())
    return relayHookEvent(
      this.tracker,
      {
        ask: (request, session, signal) => handler.ask(request, this.#addHostAndTitle(session), signal),
        reportModeFailure: (session, ...rest) => handler.reportModeFailure(this.#addHostAndTitle(session), ...rest),
      },
      event,
      disconnectSignal,
    )
  }

  /** Each of `lines` is the pid of a running process, a space and its registry entry. */
  applySample(lines: string[], requestedAt: number): void {
    const previousEntries = this.#entries
    this.#entries = new Map()
    for (const line of lines.slice(0, MAX_SESSION_COUNT)) {
      const pid = Number.parseInt(line, 10)
      const entry = this.#toSampledEntry(pid, line.slice(line.indexOf(' ')), previousEntries.get(pid))
      if (entry) this.#entries.set(pid, entry)
    }
    for (const [pid, hookAt] of this.#hookTimes) {
      if (this.#entries.has(pid) || requestedAt - hookAt > UNLISTED_PROCESS_TIMEOUT_MS) this.#hookTimes.delete(pid)
    }
    const wasOnline = this.isOnline
    if (!wasOnline) this.#forgetActiveTurns()
    this.#sampledAt = requestedAt
    for (const pid of new Set([...previousEntries.keys(), ...this.#entries.keys()])) {
      if (previousEntries.get(pid) !== this.#entries.get(pid)) this.tracker.handleRegistryChange(String(pid))
    }
    if (!wasOnline || this.tracker.listSessions().some(({ status }) => isActive(status))) this.tracker.recheck()
    this.tracker.removeExpiredSessions()
  }

  /** Returns the ids of the sessions in the sample `lines`, and of those that were live at the previous sample. */
  listOpenIds(lines: string[]): Set<string> {
    const entries = lines
      .slice(0, MAX_SESSION_COUNT)
      .flatMap(
        (line) => this.#toSampledEntry(Number.parseInt(line, 10), line.slice(line.indexOf(' ')), undefined) ?? [],
      )
    return new Set([...this.#entries.values(), ...entries].map(({ entry }) => entry.sessionId))
  }

  /** Applies the end of a turn whose hook was lost. Returns false if the last turn in `transcriptLines` is not over. */
  recoverTurnEnd(id: string, transcriptLines: string[], requestedAt: number): boolean {
    const payload = inferTurnEnd(id, transcriptLines)
    if (!payload) return false
    const { hooks, sender } = this.tracker.findSession(id) ?? {}
    const isKnown = payload.prompt_id
      ? hooks?.turns.get(payload.prompt_id) && hooks.turn?.status !== 'working'
      : hooks?.replyText === payload.last_assistant_message
    const isSuperseded = (hooks?.turn?.updatedAt ?? 0) >= requestedAt
    if (!isKnown && !isSuperseded && this.#canTrack(id)) this.tracker.handleHookEvent({ payload, sender: sender ?? {} })
    return true
  }

  applyTitleLines(id: string, transcriptLines: string[]): void {
    this.titles.applyLines(id, transcriptLines)
    this.tracker.changed.emit()
  }

  setOffline(): void {
    this.#sampledAt = undefined
    this.tracker.changed.emit()
  }

  /** Without a transcript, `session.title` is the name in the registry or else the project. */
  #addHostAndTitle(session: SessionSnapshot): SessionSnapshot {
    const title = (session.title === session.project && this.titles.getTitle(session.id)) || session.title
    return { ...session, host: this.#host, title }
  }

  #canTrack(id: string): boolean {
    return this.tracker.findSession(id) !== undefined || this.tracker.sessionCount < MAX_SESSION_COUNT
  }

  /** Returns `previous` if the entry is unchanged or partially written. */
  #toSampledEntry(pid: number, text: string, previous: SampledEntry | undefined): SampledEntry | undefined {
    const remote = parseRegistryEntry(text)
    if (remote?.pid !== pid) return previous
    if (!hookPayloadSchema.shape.session_id.safeParse(remote.sessionId).success || !this.#canTrack(remote.sessionId))
      return undefined
    const remoteChangedAt = remote.statusUpdatedAt
    const isSameStatus = previous?.entry.status === remote.status && previous?.remoteChangedAt === remoteChangedAt
    // The earliest possible time of `busy` cannot close a later request. The latest of `idle` waits for the Stop hook.
    const changedAt = remote.status === 'idle' ? Date.now() : (this.#sampledAt ?? Date.now())
    const statusUpdatedAt = isSameStatus && previous ? previous.entry.statusUpdatedAt : changedAt
    const entry = { ...remote, startedAt: undefined, updatedAt: statusUpdatedAt, statusUpdatedAt }
    return JSON.stringify(entry) === JSON.stringify(previous?.entry) ? previous : { entry, remoteChangedAt }
  }

  #readEntry(pid: number): RegistryEntry | undefined {
    const entry = this.#entries.get(pid)?.entry
    const turn = entry && this.tracker.findSession(entry.sessionId)?.hooks.turn
    if (entry?.status !== 'idle' || turn?.status !== 'working') return entry
    const idleMs = (this.#sampledAt ?? 0) - Math.max(entry.statusUpdatedAt ?? 0, turn.updatedAt)
    return idleMs < IDLE_CONFIRMATION_MS ? { ...entry, status: undefined } : entry
  }

  /** The hooks of an outage are lost, so only the registry knows whether such a turn continues. */
  #forgetActiveTurns(): void {
    for (const { entry } of this.#entries.values()) {
      const hooks = this.tracker.findSession(entry.sessionId)?.hooks
      if (entry.status === 'idle' && hooks?.turn?.status === 'working') hooks.turn = undefined
    }
  }
}
