import type { TerminalProcess } from '../../monitor/jump/target.ts'
import type { ConversationDetails, TurnState } from './events.ts'
import type { ConversationSummary } from './summary.ts'

/** An agent may report that it is idle before its transcript records how the turn ended. */
export const TRANSCRIPT_LAG_MS = 1_500
/** With no evidence about its process, a turn that records nothing for this long is considered interrupted. */
export const INACTIVITY_TIMEOUT_MS = 15 * 60_000

/** What a hook, a plugin, a daemon or a lock file says about a session. */
export interface ProcessReport {
  isRunning: boolean
  /** `opened`: no turn has run since the process opened the session. `idle`: a turn has ended. */
  state?: 'opened' | 'working' | 'waiting' | 'idle'
  /** When `state` began. */
  at: number
  /** The source reports the end of every turn and dialog, so `working` and `waiting` override the transcript. */
  isComplete?: boolean
  /** The user may have answered the dialog of a `waiting` state, which fires no hook. */
  mayBeAnswered?: boolean
  terminal?: TerminalProcess
  details?: ConversationDetails
}

export interface ResolvedState {
  state: TurnState | 'waiting'
  since: number
}

function findOpenDialog({ dialogs }: ConversationSummary): ResolvedState | undefined {
  const [since] = dialogs.values()
  return since === undefined ? undefined : { state: 'waiting', since }
}

function resolveRunningState(summary: ConversationSummary, report: ProcessReport, nowMs: number): ResolvedState {
  const { turn } = summary
  const { state, at, isComplete } = report
  const isNewer = at >= summary.progressAt
  if (state === 'waiting' && (isComplete || isNewer)) return { state, since: at }
  if (state === 'working' && (isComplete || !turn)) return turn?.state === state ? turn : { state, since: at }
  const dialog = findOpenDialog(summary)
  // A dialog of an earlier process closed with it.
  if (dialog && (state !== 'opened' || dialog.since > at)) return dialog
  if (turn?.state !== 'working' || !isNewer) return turn ?? { state: 'done', since: at }
  if (state === 'opened') return { state: 'interrupted', since: summary.progressAt }
  return state === 'idle' && nowMs - at >= TRANSCRIPT_LAG_MS ? { state: 'done', since: at } : turn
}

/** Combines the two sources. Returns undefined if neither shows the session's state. */
export function resolveState(
  summary: ConversationSummary,
  report: ProcessReport | undefined,
  activeAt: number,
  nowMs: number,
): ResolvedState | undefined {
  // The record that ended the turn may be among the unknown ones.
  if (summary.hasUnknownRecords && summary.turn?.state === 'working' && !report?.state) return undefined
  if (report?.isRunning) return resolveRunningState(summary, report, nowMs)
  if (summary.turn?.state !== 'working') return summary.turn
  if (report?.state === 'idle' && report.at >= summary.progressAt) return { state: 'done', since: report.at }
  const hasEnded = report !== undefined || nowMs - activeAt >= INACTIVITY_TIMEOUT_MS
  return hasEnded ? { state: 'interrupted', since: summary.progressAt } : (findOpenDialog(summary) ?? summary.turn)
}
