import { isActive, type SessionStatus } from '../../../protocol/session-status.ts'
import type { PendingRequest } from './hooks/state.ts'
import type { RegistryEntry } from './session-registry.ts'
import type { TurnState } from './transcripts/summary.ts'

/** The inputs for one session. Each may be missing, late or stale. */
export interface StatusInputs {
  hooks?: TurnState
  requests: readonly PendingRequest[]
  transcript?: TurnState
  /** The entry of a running process. */
  registry?: RegistryEntry
  /** `unlisted`: Claude Code keeps a registry here, and this session is not in it. */
  process: 'running' | 'exited' | 'unlisted' | 'unknown'
  subagentsActiveAt?: number
}

export interface ResolvedStatus {
  status: SessionStatus
  since: number
  promptId?: string
  /** The requests that still wait for an answer. */
  openRequests: PendingRequest[]
  /** The turn has ended, but the transcript does not yet record its outcome. */
  isSettling?: boolean
  failed?: boolean
}

/** Between two parallel requests the registry may leave `waiting` for an instant. */
const DEBOUNCE_MS = 500
/** The transcript is written a little after the event. */
export const TRANSCRIPT_LAG_MS = 1_500
/** An input that another has contradicted for this long is stale. */
const STALE_MS = 10_000
const MINUTE_MS = 60_000
/** Claude Code's default timeout for a hook. The registry stays `busy` while a Stop hook runs. */
const STOP_HOOK_TIMEOUT_MS = 10 * MINUTE_MS
/** The inactivity after which a turn without a registry entry counts as aborted, by process state. */
const INACTIVITY_TIMEOUT_MS = { running: 15 * MINUTE_MS, unknown: 15 * MINUTE_MS, unlisted: MINUTE_MS, exited: 0 }

const getStatusChangeTime = (entry: RegistryEntry): number =>
  entry.statusUpdatedAt ?? entry.updatedAt ?? entry.startedAt ?? 0
const hasTurnEnded = (turn: TurnState): boolean => !isActive(turn.status)
const isPreviousTurn = (turn: TurnState | undefined, promptId = ''): boolean =>
  turn?.previousPromptIds?.includes(promptId) === true

/** A hook's timestamp is its delivery time, so within one turn an end event takes precedence over later activity. */
function selectLatestTurn(hooks: TurnState | undefined, transcript: TurnState | undefined): TurnState | undefined {
  if (!hooks || !transcript) return hooks ?? transcript
  const isSameTurn = hooks.promptId !== undefined && hooks.promptId === transcript.promptId
  if (!isSameTurn && isPreviousTurn(transcript, hooks.promptId)) return transcript
  if (
    isSameTurn &&
    !hooks.background &&
    (hasTurnEnded(transcript) || (!hasTurnEnded(hooks) && transcript.background))
  ) {
    return transcript
  }
  if (isSameTurn && !hasTurnEnded(hooks) && transcript.status === 'waiting_permission') return transcript
  // A turn continues after its end only if a user-defined Stop hook blocks.
  if (isSameTurn && hasTurnEnded(hooks) && transcript.updatedAt < hooks.updatedAt + DEBOUNCE_MS) return hooks
  if (isSameTurn && hooks.background && transcript.status === 'done') return hooks
  return transcript.updatedAt > hooks.updatedAt ? transcript : hooks
}

function isRequestOpen(request: PendingRequest, { registry, transcript, process }: StatusInputs, now: number): boolean {
  if (request.stage === 'answered' || process === 'exited') return false
  const ageMs = now - request.requestedAt
  // While a subagent's hook is held, the terminal shows no dialog and the registry reports none.
  if (request.agentId && request.stage === 'held') return true
  if (registry?.status && registry.status !== 'waiting') {
    if (getStatusChangeTime(registry) > request.requestedAt && now - getStatusChangeTime(registry) > DEBOUNCE_MS)
      return false
    if ((registry.status === 'idle' || request.stage === 'released') && ageMs > STALE_MS) return false
  }
  if (!request.agentId && ageMs > STALE_MS && isPreviousTurn(transcript, request.promptId)) return false
  if (transcript && hasTurnEnded(transcript) && !(request.agentId && transcript.status === 'aborted')) {
    const isSameTurn = request.promptId !== undefined && request.promptId === transcript.promptId
    if (
      request.agentId
        ? transcript.updatedAt > request.requestedAt + STALE_MS
        : transcript.updatedAt > request.requestedAt
    )
      return false
    if (isSameTurn && ageMs > STALE_MS) return false
  }
  // A held hook proves that the request is open. Without one or a registry entry, only a timeout closes it.
  return request.stage === 'held' || registry?.status !== undefined || ageMs < 4 * INACTIVITY_TIMEOUT_MS[process]
}

/** Returns undefined if the registry has no status, or the transcript has contradicted it for `STALE_MS`. */
function resolveFromRegistry(
  inputs: StatusInputs,
  turn: TurnState | undefined,
  now: number,
): Omit<ResolvedStatus, 'openRequests'> | undefined {
  const { registry, transcript } = inputs
  if (!registry?.status) return undefined
  const since = getStatusChangeTime(registry)
  const newerTurn = transcript && transcript.updatedAt > since ? transcript : undefined
  if (registry.status === 'idle') {
    if (!turn) return { status: 'done', since }
    if (hasTurnEnded(turn)) return turn
    if (newerTurn && !hasTurnEnded(newerTurn) && !newerTurn.background) return undefined
    if (now - Math.max(since, turn.updatedAt) < TRANSCRIPT_LAG_MS)
      return { status: 'working', since: turn.since, isSettling: true }
    // A hook delivered after the registry went idle belongs to a turn that has ended in the transcript.
    if (transcript && hasTurnEnded(transcript) && turn.since > since) return transcript
    // Esc before any output leaves no line and, without hooks, no other trace.
    return { status: turn.looksComplete || turn.background ? 'done' : 'aborted', since }
  }
  const staleMs = STALE_MS + (newerTurn?.awaitsStopHooks && registry.status === 'busy' ? STOP_HOOK_TIMEOUT_MS : 0)
  if (newerTurn && turn && hasTurnEnded(newerTurn) && hasTurnEnded(turn) && now - newerTurn.updatedAt > staleMs)
    return undefined
  if (registry.status === 'busy') return { status: 'working', since }
  // Between turns, an open dialog is a menu that the user opened.
  if (registry.waitingFor === 'dialog open' && (!turn || hasTurnEnded(turn))) return turn ?? { status: 'done', since }
  return { status: 'waiting_permission', since }
}

function resolveFromTurn(
  inputs: StatusInputs,
  turn: TurnState | undefined,
  now: number,
): Omit<ResolvedStatus, 'openRequests'> {
  if (!turn) return { status: 'done', since: inputs.registry ? getStatusChangeTime(inputs.registry) : now }
  if (hasTurnEnded(turn)) return turn
  const { process, hooks, transcript, subagentsActiveAt = 0 } = inputs
  const activeAt = Math.max(hooks?.updatedAt ?? 0, transcript?.updatedAt ?? 0, subagentsActiveAt)
  const timeoutMs = INACTIVITY_TIMEOUT_MS[process] * (turn.status === 'waiting_permission' ? 4 : 1)
  if (process !== 'exited' && now - activeAt < (turn.looksComplete ? MINUTE_MS / 2 : timeoutMs)) return turn
  return { status: turn.looksComplete ? 'done' : 'aborted', since: activeAt }
}

/** Merges the hooks, the transcript and the registry. An active status depends on `now` and must be recomputed. */
export function resolveSessionStatus(inputs: StatusInputs, now: number): ResolvedStatus {
  const turn = selectLatestTurn(inputs.hooks, inputs.transcript)
  const openRequests = inputs.requests.filter((request) => isRequestOpen(request, inputs, now))
  const { status, since, isSettling, failed }: Omit<ResolvedStatus, 'openRequests'> = openRequests[0]
    ? { status: 'waiting_permission', since: openRequests[0].requestedAt }
    : (resolveFromRegistry(inputs, turn, now) ?? resolveFromTurn(inputs, turn, now))
  return { status, since: Math.min(since, now), promptId: turn?.promptId, openRequests, isSettling, failed }
}
