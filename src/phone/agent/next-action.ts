import { type CallPlan, getCallPlan } from './plan.ts'
import { type CallState, getFollowUpPress, type KeyPress, needsLabels } from './state.ts'

export type CallAction =
  /** No action is due before `until`, unless an event arrives. */
  | { type: 'wait'; until: number }
  | { type: 'press'; press: KeyPress }
  | { type: 'query-model' }
  | { type: 'hang-up'; isLimitReached: boolean }

export const CALL_LIMITS = { maxDurationMs: 180_000, maxManualDurationMs: 600_000, maxKeyCount: 60 }

/** The silence duration required before each kind of action. */
const SILENCE_TIMEOUTS_MS = {
  /** Longer than the pause between a menu's sentences. */
  press: 1000,
  /** A terminator instruction such as "followed by the pound key" may still follow. */
  openEntry: 1350,
  /** Longer than the pause between a recording's greeting and its menu. */
  person: 2500,
  fallback: 3000,
  /** The same phrase immediately after a key press is probably the remainder of the previous prompt. */
  repeat: 4000,
  /** Allows the user to take manual control, and the IVR to offer an alternative after its input timeout. */
  abandon: 7000,
  /** Allows for the IVR retracting its confirmation. */
  resolved: 6000,
  blocked: 12_000,
  /** Confirmation delays of 11 s have been observed. */
  response: 25_000,
  hold: 60_000,
  ringing: 65_000,
}
const TAIL_WINDOW_MS = 3000
const MAX_MENU_REPEAT_COUNT = 3

function getPressDelayMs(plan: CallPlan & { kind: 'press' }, state: CallState): number {
  const { keys, phrase } = plan.press
  const previousPress = state.presses.at(-1)
  const isWithinTailWindow = state.speechStartedAt < state.lastKeyAt + TAIL_WINDOW_MS
  // An error message such as "That was not a valid entry" indicates that the prompt restarted.
  if (previousPress?.phrase === phrase && isWithinTailWindow && state.parsedPrompt.result?.status !== 'invalid')
    return SILENCE_TIMEOUTS_MS.repeat
  if (plan.isFallback || state.parsedPrompt.isIncomplete) return SILENCE_TIMEOUTS_MS.fallback
  return /^\d{3,}$/.test(keys) ? SILENCE_TIMEOUTS_MS.openEntry : SILENCE_TIMEOUTS_MS.press
}

function getSilenceTimeoutMs(plan: CallPlan, state: CallState): number {
  const { repeatCount, result } = state.parsedPrompt
  // A repeated prompt contains no new information.
  if (plan.kind === 'resolved') return repeatCount > 1 ? SILENCE_TIMEOUTS_MS.press : SILENCE_TIMEOUTS_MS.resolved
  if (plan.kind === 'abandon') return SILENCE_TIMEOUTS_MS[plan.cause === 'person' ? 'person' : 'abandon']
  if (result?.status === 'hold' || result?.status === 'transfer') return SILENCE_TIMEOUTS_MS.hold
  if (plan.kind !== 'blocked')
    return state.hasTranscribedSpeech ? SILENCE_TIMEOUTS_MS.response : SILENCE_TIMEOUTS_MS.ringing
  if (repeatCount >= MAX_MENU_REPEAT_COUNT) return SILENCE_TIMEOUTS_MS.fallback
  return state.isOptOutRequested ? SILENCE_TIMEOUTS_MS.response : SILENCE_TIMEOUTS_MS.blocked
}

/**
 * Returns the action to execute if the silence continues, and the silence duration in milliseconds that it requires.
 */
function getPendingAction(state: CallState): [CallAction, number] {
  const plan = getCallPlan(state)
  const hangUp: CallAction = { type: 'hang-up', isLimitReached: false }
  if (state.isManual)
    return [hangUp, plan.kind === 'resolved' ? SILENCE_TIMEOUTS_MS.resolved : CALL_LIMITS.maxManualDurationMs]
  if (plan.kind === 'press') return [{ type: 'press', press: plan.press }, getPressDelayMs(plan, state)]
  const followUp = getFollowUpPress(state)
  if (followUp) return [{ type: 'press', press: followUp }, SILENCE_TIMEOUTS_MS.fallback]
  return [hangUp, getSilenceTimeoutMs(plan, state)]
}

/** Returns `hang-up` if `now` is past the maximum call duration, otherwise `wait` until that deadline. */
export function checkDurationLimit(state: CallState, now: number): CallAction {
  const deadline = state.placedAt + (state.isManual ? CALL_LIMITS.maxManualDurationMs : CALL_LIMITS.maxDurationMs)
  return now >= deadline ? { type: 'hang-up', isLimitReached: true } : { type: 'wait', until: deadline }
}

/** Returns `query-model` or `wait` while the prompt's labels are outstanding, otherwise undefined. */
export function getLabelAction(state: CallState, waitAction: CallAction): CallAction | undefined {
  if (!needsLabels(state) || state.modelStatus === 'unavailable') return undefined
  if (state.modelStatus === 'pending') return waitAction
  if (state.remainingQueryCount === 0) return undefined
  return state.pendingUtteranceCount === 0 || state.parsedPrompt.repeatCount > 1 ? { type: 'query-model' } : waitAction
}

/**
 * Returns the action for time `now`. Actions wait for silence, except a key press for a repeated menu option: a prompt
 * may loop without a pause, and transcription may lag indefinitely.
 */
export function getNextAction(state: CallState, now: number): CallAction {
  const limitAction = checkDurationLimit(state, now)
  if (limitAction.type !== 'wait') return limitAction
  const labelAction = getLabelAction(state, limitAction)
  if (labelAction) return labelAction
  const [action, silenceMs] = getPendingAction(state)
  const isRepeatedPrompt = action.type === 'press' && state.parsedPrompt.repeatedKeys.includes(action.press.keys)
  if (!isRepeatedPrompt) {
    const dueAt = state.silenceStartedAt + silenceMs
    if (state.pendingUtteranceCount > 0) return limitAction
    if (now < dueAt) return { type: 'wait', until: Math.min(dueAt, limitAction.until) }
  }
  if (action.type !== 'press') return action
  const keyCount = [...state.presses, action.press].reduce((total, press) => total + press.keys.length, 0)
  return keyCount > CALL_LIMITS.maxKeyCount ? { type: 'hang-up', isLimitReached: true } : action
}
