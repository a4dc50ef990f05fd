import type { LabelQuery } from './labeller.ts'
import type { PromptLabels } from './labels.ts'
import { type ParsedPrompt, parsePrompt } from './parse-prompt.ts'
import type { PromptResult } from './prompt-meaning.ts'
import { stripPunctuation } from './rules/clauses.ts'
import type { CallerIdentity, KeyPressReason } from './types.ts'

export interface KeyPress {
  keys: string
  reason: KeyPressReason
  /** The prompt phrase that `keys` respond to. Used to distinguish a repeated prompt from a new one. */
  phrase: string
  /** The keys to send next if the IVR stays silent. */
  followUp?: KeyPress | undefined
}

/** The phone number that the IVR acts on: the user's (`mine`), a different one (`other`), or none yet (`unseen`). */
export type TargetNumberState = 'mine' | 'other' | 'unseen'

/** The immutable state of a call. Times are in milliseconds since dialling. */
export interface CallState {
  readonly caller: CallerIdentity
  /** The origin of the duration limits. Line setup before it can take a long time. */
  readonly placedAt: number
  readonly presses: readonly KeyPress[]
  /** The text transcribed since the last key press. `parsedPrompt` is its parse result. */
  readonly speech: string
  /** `speech` without the trailing utterances that repeat earlier text. A repetition needs no new labels. */
  readonly distinctSpeech: string
  readonly parsedPrompt: ParsedPrompt
  readonly previousPrompt: LabelQuery['previous']
  readonly speechStartedAt: number
  /** The number of utterances in progress or awaiting transcription. */
  readonly pendingUtteranceCount: number
  readonly lastKeyAt: number
  readonly silenceStartedAt: number
  readonly hasTranscribedSpeech: boolean
  /** The value at the last key press. Use `getTargetNumberState` for the current one. */
  readonly targetNumber: TargetNumberState
  /** True if a prompt that was answered earlier tied the call to stopping ads. */
  readonly hasOptOutContext: boolean
  /** True if the last key press requested the opt-out or completed a step of it. */
  readonly isOptOutRequested: boolean
  /** The last result since the last key press that referred the caller to a person or to a step elsewhere. */
  readonly manualResult: PromptResult | undefined
  /** True after the user has pressed a key. */
  readonly isManual: boolean
  readonly remainingQueryCount: number
  readonly modelStatus: 'idle' | 'pending' | 'unavailable'
  /** The model's response for `distinctSpeech`. `invalid` if it did not match the schema. */
  readonly labels: PromptLabels | 'invalid' | undefined
}

export type CallEvent =
  | { type: 'placed'; at: number }
  | { type: 'speech-started' }
  | { type: 'transcribed'; text: string; startedAt: number; endedAt: number }
  /** `at` is the start time of the last key. `plannedPress` is what the agent selected for the prompt. */
  | { type: 'pressed'; press: KeyPress; at: number; plannedPress: KeyPress | undefined }
  | { type: 'taken-over' }
  | { type: 'model-queried' }
  | { type: 'model-failed' }
  | { type: 'model-answered'; transcript: string; labels: PromptLabels | undefined }

const MAX_MODEL_QUERY_COUNT = 16
/** An utterance that started before a key press and ends more than this after it may include the response. */
const PROMPT_TAIL_MS = 2500
/** A pause of this duration starts a new sentence. */
const PROMPT_GAP_MS = 3000
/** Only this many trailing characters of `speech` are retained and parsed. */
const MAX_SPEECH_LENGTH = 3000

export function createCallState(caller: CallerIdentity, canQueryModel: boolean): CallState {
  return {
    caller,
    placedAt: 0,
    presses: [],
    speech: '',
    distinctSpeech: '',
    parsedPrompt: parsePrompt('', { caller }),
    previousPrompt: undefined,
    speechStartedAt: 0,
    pendingUtteranceCount: 0,
    lastKeyAt: Number.NEGATIVE_INFINITY,
    silenceStartedAt: 0,
    hasTranscribedSpeech: false,
    targetNumber: caller.presentsCallerId ? 'mine' : 'unseen',
    hasOptOutContext: false,
    isOptOutRequested: false,
    manualResult: undefined,
    isManual: false,
    remainingQueryCount: MAX_MODEL_QUERY_COUNT,
    modelStatus: canQueryModel ? 'idle' : 'unavailable',
    labels: undefined,
  }
}

export function getFollowUpPress({ speech, presses }: CallState): KeyPress | undefined {
  return speech === '' ? presses.at(-1)?.followUp : undefined
}

export function getTargetNumberState({ parsedPrompt, targetNumber }: CallState): TargetNumberState {
  // A `close` match may be a recognition error, so it preserves `mine` but never establishes it.
  if (parsedPrompt.readBack === 'close') return targetNumber === 'mine' ? 'mine' : 'other'
  return parsedPrompt.readBack ?? targetNumber
}

function getTargetNumberAfterPress(state: CallState, press: KeyPress): TargetNumberState {
  const digits = press.keys.replace(/\D/g, '')
  const { myNumber, code } = state.caller
  if (digits === myNumber || (press.reason === 'my-number' && digits.length >= 7)) return 'mine'
  if (digits.length >= 7 && digits !== code) return 'other'
  return press.reason === 'other-number' ? 'unseen' : getTargetNumberState(state)
}

function applyKeyPress(state: CallState, event: CallEvent & { type: 'pressed' }): CallState {
  const previousPress = state.presses.at(-1)
  // User keys arrive individually. Consecutive ones without speech between them are merged into one entry.
  const continuesEntry = event.press.reason === 'user' && previousPress?.reason === 'user' && state.speech === ''
  const press = continuesEntry ? { ...previousPress, keys: previousPress.keys + event.press.keys } : event.press
  const targetNumber = getTargetNumberAfterPress(state, press)
  const { caller, parsedPrompt, distinctSpeech } = state
  const greeting = press.reason === 'opt-out' ? `${parsedPrompt.greeting} ${press.phrase}` : parsedPrompt.greeting
  // The user's own keys count as a step of the opt-out only if the agent would have pressed them too.
  const { reason } = event.plannedPress?.keys === press.keys ? event.plannedPress : { reason: 'user' }
  const hasOptOutContext =
    state.hasOptOutContext || parsedPrompt.mentionsOptOut || ['opt-out', 'my-number', 'code'].includes(reason)
  return {
    ...state,
    presses: [...state.presses.slice(0, continuesEntry ? -1 : undefined), press],
    speech: '',
    distinctSpeech: '',
    parsedPrompt: parsePrompt('', { caller, greeting }),
    previousPrompt: distinctSpeech === '' ? state.previousPrompt : { transcript: distinctSpeech, keys: press.keys },
    lastKeyAt: event.at,
    silenceStartedAt: event.at,
    targetNumber,
    hasOptOutContext,
    manualResult: undefined,
    isOptOutRequested: hasOptOutContext && reason !== 'continue' && reason !== 'user',
    labels: undefined,
  }
}

function applyTranscription(
  state: CallState,
  { text, startedAt, endedAt }: CallEvent & { type: 'transcribed' },
): CallState {
  const next = { ...state, pendingUtteranceCount: state.pendingUtteranceCount - 1 }
  if (text === '') return next
  const updated = { ...next, hasTranscribedSpeech: true, silenceStartedAt: Math.max(state.silenceStartedAt, endedAt) }
  if (startedAt < state.lastKeyAt && endedAt < state.lastKeyAt + PROMPT_TAIL_MS) return updated
  // A pause before a capital letter or after "press X" ends the sentence, even if the recognizer emitted no period.
  const sentenceGap = /[a-z]$/.test(state.speech) && /^[A-Z]/.test(text) ? '. ' : ' '
  const separator = startedAt - state.silenceStartedAt > PROMPT_GAP_MS ? '\n' : sentenceGap
  const speech = `${state.speech}${separator}${text.replace(/\s+/g, ' ').replace(/\bpress \w+$/i, '$&.')}`
    .trim()
    .slice(-MAX_SPEECH_LENGTH)
  const isRepetition = stripPunctuation(state.distinctSpeech).includes(stripPunctuation(text))
  return reparsePrompt({
    ...updated,
    speech,
    distinctSpeech: isRepetition ? state.distinctSpeech : speech,
    speechStartedAt: state.speech === '' ? startedAt : state.speechStartedAt,
    labels: isRepetition ? state.labels : undefined,
  })
}

function reparsePrompt(state: CallState): CallState {
  const { speech, caller, labels, presses } = state
  const greeting = presses.length > 0 ? state.parsedPrompt.greeting : undefined
  const parsedPrompt = parsePrompt(speech, { caller, greeting, labels: labels === 'invalid' ? undefined : labels })
  const isManualResult = ['person', 'transfer', 'manual-step'].includes(parsedPrompt.result?.status ?? '')
  return { ...state, parsedPrompt, manualResult: isManualResult ? parsedPrompt.result : state.manualResult }
}

/** Returns true if the prompt is outside the allow-list and the model has not answered for it. */
export function needsLabels({ parsedPrompt, labels }: CallState): boolean {
  return parsedPrompt.source === 'none' && labels === undefined
}

export function reduceCallState(state: CallState, event: CallEvent): CallState {
  switch (event.type) {
    case 'placed':
      return { ...state, placedAt: event.at, silenceStartedAt: event.at }
    case 'speech-started':
      return { ...state, pendingUtteranceCount: state.pendingUtteranceCount + 1 }
    case 'transcribed':
      return applyTranscription(state, event)
    case 'pressed':
      return applyKeyPress(state, event)
    case 'taken-over':
      return { ...state, isManual: true }
    case 'model-queried':
      return { ...state, modelStatus: 'pending', remainingQueryCount: state.remainingQueryCount - 1 }
    case 'model-failed':
      return { ...state, modelStatus: 'unavailable' }
    case 'model-answered': {
      const labels = event.transcript === state.distinctSpeech ? (event.labels ?? 'invalid') : state.labels
      return reparsePrompt({ ...state, modelStatus: 'idle', labels })
    }
  }
}
