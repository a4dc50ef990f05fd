import { toSingleLine } from '../../../common/single-line.ts'
import { isActive, type SessionSnapshot } from '../../../protocol/session-status.ts'
import { formatProjectName, MAX_TITLE_LENGTH, relativizeToolLabel } from '../shared/labels.ts'
import type { HookEvent, HookSender } from './hooks/events.ts'
import { RequestContext } from './hooks/request-context.ts'
import { applyHookEvent, applyToolCallLine, createHookState } from './hooks/state.ts'
import { isHeadless } from './labels.ts'
import type { RegistryEntry } from './session-registry.ts'
import { type ResolvedStatus, resolveSessionStatus, type StatusInputs } from './status.ts'
import { getTranscriptProfile } from './transcripts/files.ts'
import { TranscriptFollower } from './transcripts/follower.ts'
import { readLastReply } from './transcripts/last-reply.ts'

/** One session's inputs (hooks, transcript and registry entry) and the snapshot derived from them. */
export class TrackedSession {
  readonly transcript = new TranscriptFollower((line) => applyToolCallLine(this.hooks, line))
  readonly hooks = createHookState()
  readonly requestContext = new RequestContext()
  /** The process that sent the last hook event. */
  sender: HookSender | undefined
  /** The last registry entry, retained after its file is deleted so that the process can still be probed. */
  entry: RegistryEntry | undefined
  resolved: ResolvedStatus | undefined
  /** Undefined while the session is not to be listed. */
  snapshot: SessionSnapshot | undefined
  /** Whether Bori started the session. Stays true after the process exits, until the user resumes it in a terminal. */
  isOwn = false
  #hookCwd: string | undefined
  #lastHookAt = 0
  #finishedPromptId: string | undefined
  readonly id: string

  constructor(id: string) {
    this.id = id
  }

  get pid(): number | undefined {
    return this.entry?.pid ?? this.sender?.pid
  }

  get entrypoint(): string | undefined {
    return this.entry?.entrypoint ?? this.sender?.entrypoint ?? this.transcript.summary.entrypoint
  }

  /** The session's config directory. */
  get profile(): string | undefined {
    return this.entry?.profile ?? (this.transcript.file && getTranscriptProfile(this.transcript.file.path))
  }

  /** Whether the hooks know the last reply better than the transcript, which is written after the Stop hook. */
  get #isHookReplyCurrent(): boolean {
    const { hooks } = this
    const { turn } = this.transcript.summary
    const isDifferentTurn = turn?.promptId !== undefined && hooks.turn?.promptId !== turn.promptId
    return (hooks.turn?.updatedAt ?? 0) > (turn?.updatedAt ?? 0) && (hooks.reply !== undefined || isDifferentTurn)
  }

  /** Returns the whole text of the reply that `snapshot.reply` starts. */
  async readLastReply(): Promise<string | undefined> {
    if (this.#isHookReplyCurrent) return this.hooks.replyText
    return this.transcript.file && readLastReply(this.transcript.file.path)
  }

  /** The timestamp of the latest change in any input. */
  get updatedAt(): number {
    return Math.max(this.transcript.file?.modifiedAt ?? 0, this.#lastHookAt, this.entry?.updatedAt ?? 0)
  }

  handleHookEvent({ payload, sender }: HookEvent, now: number): void {
    // Resumed in another process.
    if (sender.pid && sender.pid !== this.pid && payload.hook_event_name !== 'SessionEnd') {
      this.hooks.hasEnded = false
      this.entry = undefined
    }
    this.sender = sender
    this.#hookCwd ??= payload.cwd
    this.#lastHookAt = now
    applyHookEvent(this.hooks, payload, now)
    this.requestContext.applyHookEvent(payload)
  }

  /** Recomputes `snapshot`. Returns true exactly once for each finished turn. */
  updateSnapshot(process: StatusInputs['process'], registry: RegistryEntry | undefined, now: number): boolean {
    const { turn } = this.transcript.summary
    const { turn: hooks, requests } = this.hooks
    const lacksRegistryEntry = !registry && process !== 'exited' && turn?.status === 'working'
    const subagentsActiveAt = lacksRegistryEntry ? this.transcript.getSubagentActivityTime() : 0
    const previous = this.resolved
    const resolved = resolveSessionStatus(
      { hooks, requests, transcript: turn, registry, process, subagentsActiveAt },
      now,
    )
    for (const request of requests) if (!resolved.openRequests.includes(request)) request.stage = 'answered'

    const isNewTurn = resolved.promptId !== undefined && resolved.promptId !== previous?.promptId
    if (previous?.status === resolved.status && !isNewTurn) resolved.since = previous.since
    else if (previous) resolved.since = Math.max(resolved.since, previous.since)
    this.resolved = resolved
    const hasStarted = Boolean(turn ?? hooks) || isActive(resolved.status)
    const live = process === 'running'
    const isListed = (hasStarted || (live && !this.entry?.spare)) && !this.entry?.parkedJobId
    this.snapshot = isListed ? this.#createSnapshot(resolved, live) : undefined

    // A local command such as `/reload-plugins` makes the registry `busy` without starting a turn.
    if ((resolved.status !== 'done' && !resolved.failed) || !(turn ?? hooks)) return false
    const isDuplicate = resolved.promptId !== undefined && resolved.promptId === this.#finishedPromptId
    this.#finishedPromptId = resolved.promptId
    return previous !== undefined && !isDuplicate && (isActive(previous.status) || isNewTurn)
  }

  #createSnapshot({ status, since, openRequests }: ResolvedStatus, live: boolean): SessionSnapshot {
    const { summary } = this.transcript
    const { entry, hooks } = this
    const cwd = entry?.cwd ?? this.transcript.getProjectDirectory() ?? this.#hookCwd ?? ''
    const project = formatProjectName(cwd)
    // The registry derives an untitled session's name from its directory and a number.
    const name = entry?.name && entry.nameSource !== 'derived' && toSingleLine(entry.name, MAX_TITLE_LENGTH)
    const customTitle = (entry?.nameSource === 'user' && name) || summary.customTitle
    const tool = openRequests[0]?.tool ?? hooks.calls.findLast((call) => call.isRunning)?.tool ?? summary.tools.at(-1)
    const { reply, endsWithQuestion } = this.#isHookReplyCurrent ? hooks : summary
    return {
      host: null,
      id: this.id,
      title: customTitle || summary.generatedTitle || summary.firstPrompt || name || project,
      cwd,
      project,
      branch: summary.branch && toSingleLine(summary.branch, MAX_TITLE_LENGTH),
      status,
      since,
      activeAt: Math.max(since, summary.turn?.updatedAt ?? 0, hooks.turn?.updatedAt ?? 0),
      tool: tool && isActive(status) ? relativizeToolLabel(tool, cwd) : undefined,
      reply,
      endsWithQuestion: status === 'done' && reply !== undefined && endsWithQuestion === true,
      contextTokens: summary.contextTokens,
      contextWindow: hooks.contextWindow,
      isUnconfirmed: (isActive(status) && !live && !hooks.turn) || undefined,
      hasTerminalOnlyRequest: openRequests.some(({ agentId, stage }) => agentId && stage === 'released') || undefined,
      live,
      headless: isHeadless(this.entrypoint),
    }
  }
}
