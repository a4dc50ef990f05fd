import { CURRENT_NUMBER } from './guard/words.ts'
import { AD_SCOPES } from './labels.ts'
import type { InputRequest, MenuOption } from './prompt-meaning.ts'
import { type CallState, getTargetNumberState, type KeyPress } from './state.ts'
import type { CallEndReason, KeyPressReason } from './types.ts'

/** The response to the speech transcribed since the last key press. `getNextAction` determines its timing. */
export type CallPlan =
  /** If `isFallback` is true, the press is delayed in case the menu offers a better option. */
  | { kind: 'press'; press: KeyPress; isFallback?: boolean }
  | { kind: 'resolved'; result: 'confirmed' | 'already' }
  /** The opt-out cannot succeed, regardless of further prompts. */
  | { kind: 'abandon'; cause: CallEndReason }
  /** The IVR expects input that the agent has no evidence for. Further speech may resolve it. */
  | { kind: 'blocked'; cause: CallEndReason }
  | { kind: 'listen' }

const MAX_ATTEMPT_COUNT = 3

function findOption({ parsedPrompt }: CallState, action: MenuOption['action']): MenuOption | undefined {
  const options = parsedPrompt.options.filter((option) => option.action === action)
  return AD_SCOPES.flatMap((scope) => options.filter((option) => option.scope === scope))[0]
}

function createPressPlan(
  option: MenuOption | undefined,
  reason: KeyPressReason,
  isFallback = false,
): CallPlan | undefined {
  return option && { kind: 'press', press: { keys: option.key, reason, phrase: option.phrase }, isFallback }
}

/** Returns true if this prompt or an earlier one tied the call to stopping ads. */
function isTiedToOptOut({ hasOptOutContext, parsedPrompt }: CallState): boolean {
  return hasOptOutContext || parsedPrompt.mentionsOptOut
}

/** Returns undefined unless `request` is for the ad's code, or for the user's number and tied to the opt-out. */
function createEntryPress({ input, purpose, terminator }: InputRequest, state: CallState): KeyPress | undefined {
  const { caller, presses, parsedPrompt } = state
  const digits = {
    phone: caller.myNumber,
    'phone-last-4': caller.myNumber.slice(-4),
    'phone-without-010': caller.myNumber.slice(3),
    code: caller.code,
    private: undefined,
    other: undefined,
  }[input]
  const isTied = input === 'code' || purpose === 'opt-out' || isTiedToOptOut(state)
  if (!digits || purpose === 'other' || !isTied) return undefined
  // A repeated request after unterminated digits means that the IVR expects a terminator key that was not transcribed.
  const terminatorKey = terminator ?? (presses.some(({ keys }) => keys === digits) ? '#' : '')
  // Silence after the digits also implies a missing terminator, unless the prompt specified the digit count.
  const followUp: KeyPress | undefined =
    terminatorKey || parsedPrompt.hasDigitCount ? undefined : { keys: '#', reason: 'confirm', phrase: '' }
  return { keys: digits + terminatorKey, reason: input === 'code' ? 'code' : 'my-number', phrase: input, followUp }
}

function planInputEntry(state: CallState): CallPlan | undefined {
  const { request, result, options, repeatCount } = state.parsedPrompt
  if (!request) return undefined
  // A terminator key, a menu or a repeated request identifies a recording. Nothing is entered for a human operator.
  const isRecording = request.terminator !== undefined || options.length > 0 || repeatCount > 1
  if (result?.status === 'person' && !isRecording) return { kind: 'abandon', cause: 'person' }
  const press = createEntryPress(request, state)
  if (press) return { kind: 'press', press }
  if (request.input === 'code' && !state.caller.code)
    return createPressPlan(findOption(state, 'no-code'), 'continue') ?? { kind: 'abandon', cause: 'no-code' }
  const skipPlan = createPressPlan(findOption(state, 'navigate'), 'continue', true)
  if (request.input === 'private') return skipPlan ?? { kind: 'abandon', cause: 'private-data' }
  return skipPlan ?? { kind: 'blocked', cause: request.input === 'other' ? 'not-understood' : 'other-purpose' }
}

/** Returns a plan that rejects a number or code that was read back, or leads to entering another one. */
function planCorrection(state: CallState, reason: KeyPressReason): CallPlan | undefined {
  const { readBack, codeReadBack } = state.parsedPrompt
  const denyOption = readBack || codeReadBack ? findOption(state, 'deny') : undefined
  return createPressPlan(findOption(state, 'other-number') ?? denyOption, reason)
}

function planMenuSelection(state: CallState): CallPlan | undefined {
  const { request, readBack, codeReadBack } = state.parsedPrompt
  const optOut = findOption(state, 'opt-out')
  if (optOut && !(request && state.presses.at(-1)?.phrase === optOut.phrase)) {
    const followUp = request && createEntryPress(request, state)
    return { kind: 'press', press: { keys: optOut.key, reason: 'opt-out', phrase: optOut.phrase, followUp } }
  }
  const isTied = isTiedToOptOut(state)
  const hasReadBack = readBack !== undefined || codeReadBack !== undefined
  const confirmPlan = isTied || hasReadBack ? createPressPlan(findOption(state, 'confirm'), 'confirm') : undefined
  return (
    (hasReadBack ? confirmPlan : undefined) ??
    planInputEntry(state) ??
    confirmPlan ??
    createPressPlan(findOption(state, state.caller.code ? 'has-code' : 'no-code'), 'continue') ??
    createPressPlan(findOption(state, 'navigate'), 'continue', true) ??
    createPressPlan(isTied && !hasReadBack ? findOption(state, 'other-number') : undefined, 'other-number', true)
  )
}

/** A result that names no object counts only after a request for the opt-out, or in a first prompt that is about it. */
function getSuccess(state: CallState): 'confirmed' | 'already' | undefined {
  const { result, mentionsOptOut } = state.parsedPrompt
  const isImpliedOptOut =
    state.isOptOutRequested || (state.presses.length === 0 && mentionsOptOut && !result?.followsMenu)
  const status = isImpliedOptOut ? result?.status.replace('implied-', '') : result?.status
  return status === 'done' ? 'confirmed' : status === 'already' ? status : undefined
}

/** Returns a plan for any opt-out step that the IVR still requests after a confirmation, or undefined. */
function planRemainingStep(state: CallState): CallPlan | undefined {
  const { request } = state.parsedPrompt
  const needsEntry =
    request &&
    request.input !== 'other' &&
    request.purpose !== 'other' &&
    !state.presses.some(({ phrase }) => phrase === request.input)
  return (
    createPressPlan(state.isOptOutRequested ? undefined : findOption(state, 'opt-out'), 'opt-out') ??
    (needsEntry ? planInputEntry(state) : undefined)
  )
}

/** Selects a plan in priority order: correct the target number, accept a confirmation, then navigate the menu. */
function selectPlan(state: CallState): CallPlan {
  const { request, result, options, readBack, codeReadBack, source, expectsInput } = state.parsedPrompt
  const targetNumber = getTargetNumberState(state)
  const success = getSuccess(state)
  if (targetNumber !== 'mine') {
    const cause = targetNumber === 'other' ? 'other-number' : 'caller-id'
    const correction = request?.input.startsWith('phone')
      ? planInputEntry(state)
      : planCorrection(state, 'other-number')
    if (correction) return correction
    if (success) return { kind: 'abandon', cause }
    if (readBack || CURRENT_NUMBER.test(findOption(state, 'opt-out')?.phrase ?? '')) return { kind: 'blocked', cause }
  }
  if (success)
    return (success === 'confirmed' ? planRemainingStep(state) : undefined) ?? { kind: 'resolved', result: success }
  if (codeReadBack === 'other' && !request)
    return planCorrection(state, 'continue') ?? { kind: 'blocked', cause: 'rejected' }
  const plan = planMenuSelection(state)
  if (plan) return plan
  if (result?.status === 'person' && options.length === 0) return { kind: 'abandon', cause: 'person' }
  const isBlocked = options.length > 0 || (source === 'none' && expectsInput)
  return isBlocked ? { kind: 'blocked', cause: 'not-understood' } : { kind: 'listen' }
}

/** Returns the result of `selectPlan`, or `abandon` if the same press has reached `MAX_ATTEMPT_COUNT`. */
export function getCallPlan(state: CallState): CallPlan {
  const plan = selectPlan(state)
  if (plan.kind !== 'press') return plan
  const { reason, phrase } = plan.press
  const attemptCount = state.presses.filter((press) => press.reason === reason && press.phrase === phrase).length
  const wasRejected = state.parsedPrompt.result?.status === 'invalid' && plan.press.keys.length > 1
  if (wasRejected && attemptCount >= MAX_ATTEMPT_COUNT - 1) return { kind: 'abandon', cause: 'rejected' }
  return attemptCount >= MAX_ATTEMPT_COUNT ? { kind: 'abandon', cause: 'limit' } : plan
}
