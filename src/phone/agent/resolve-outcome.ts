import { getCallPlan } from './plan.ts'
import { type CallState, needsLabels } from './state.ts'
import type { CallEndReason, CallOutcome } from './types.ts'

/** The event that terminated the call. `finished` means that the agent had no further action. */
export type TerminationKind =
  'finished' | 'hung-up' | 'stopped' | 'limit' | 'dead-capture' | 'busy' | 'no-answer' | 'fault'

export interface ResolvedCallOutcome {
  outcome: CallOutcome
  cause: CallEndReason
}

/** Returns the outcome and cause for `state` and `termination`. Success is inferred only from the IVR's statements. */
export function resolveCallOutcome(state: CallState, termination: TerminationKind): ResolvedCallOutcome {
  const plan = getCallPlan(state)
  const { result, source, expectsInput } = state.parsedPrompt
  const unconfirmedOutcome: CallOutcome = state.presses.length > 0 ? 'unconfirmed' : 'failed'
  // An utterance that was not transcribed yet may have retracted the confirmation.
  if (plan.kind === 'resolved' && (state.pendingUtteranceCount === 0 || termination === 'stopped')) {
    return { outcome: plan.result === 'already' ? 'already' : 'unsubscribed', cause: plan.result }
  }
  if (termination === 'stopped') return { outcome: unconfirmedOutcome, cause: termination }
  if (termination !== 'finished' && termination !== 'hung-up' && termination !== 'limit')
    return { outcome: 'failed', cause: termination }
  if (plan.kind === 'abandon')
    return { outcome: plan.cause === 'limit' ? unconfirmedOutcome : 'needs-you', cause: plan.cause }
  const unresolvedOutcome: CallOutcome =
    state.presses.length > 0 && plan.kind !== 'blocked' ? 'unconfirmed' : 'needs-you'
  // A timeout message after a prompt that the agent did not answer, or could not answer with keys, is not the cause.
  const cause = result && result.status !== 'failed' ? result : (state.manualResult ?? result)
  const status = plan.kind === 'blocked' && cause?.followsMenu ? undefined : cause?.status
  if (status === 'failed' || (status === 'invalid' && plan.kind !== 'blocked'))
    return { outcome: 'failed', cause: 'refused' }
  if (status === 'undone') return { outcome: state.presses.length > 0 ? 'unconfirmed' : 'needs-you', cause: 'undone' }
  if (status === 'limited') return { outcome: state.presses.length > 0 ? 'unconfirmed' : 'needs-you', cause: 'limited' }
  if (status === 'manual-step') return { outcome: 'needs-you', cause: status }
  if (status === 'transfer' || (status === 'person' && plan.kind !== 'blocked'))
    return { outcome: 'needs-you', cause: 'person' }
  if (needsLabels(state) && state.modelStatus === 'unavailable')
    return { outcome: unresolvedOutcome, cause: 'no-model' }
  if (plan.kind === 'blocked') return { outcome: 'needs-you', cause: plan.cause }
  if (termination === 'limit') return { outcome: unconfirmedOutcome, cause: 'limit' }
  if (unconfirmedOutcome === 'unconfirmed') return { outcome: unconfirmedOutcome, cause: 'no-confirmation' }
  if (!state.hasTranscribedSpeech) return { outcome: 'failed', cause: 'no-speech' }
  const wasInputExpected = termination === 'finished' || expectsInput || source === 'none' || status === 'pending'
  return wasInputExpected ? { outcome: 'needs-you', cause: 'not-understood' } : { outcome: 'failed', cause: 'hung-up' }
}
