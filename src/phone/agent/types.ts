/** The agent never returns `self-reported`, which is the user's own report. */
export type CallOutcome = 'unsubscribed' | 'already' | 'unconfirmed' | 'needs-you' | 'failed' | 'self-reported'

/** The reason for a key press. */
export type KeyPressReason = 'opt-out' | 'confirm' | 'other-number' | 'my-number' | 'code' | 'continue' | 'user'

/** The reason for a call's outcome. Stored in the ledger as `cause`. */
export type CallEndReason =
  | 'confirmed'
  | 'already'
  | 'no-confirmation'
  | 'other-number'
  | 'caller-id'
  | 'undone'
  | 'private-data'
  | 'no-code'
  | 'rejected'
  | 'person'
  | 'manual-step'
  | 'limited'
  | 'other-purpose'
  | 'not-understood'
  | 'no-model'
  | 'refused'
  | 'hung-up'
  | 'stopped'
  | 'limit'
  | 'no-speech'
  | 'dead-capture'
  | 'busy'
  | 'no-answer'
  | 'fault'

/** One entry of a call transcript. `at` is in milliseconds since dialling; `why` is the localized label of `reason`. */
export type TranscriptEntry =
  | { kind: 'heard' | 'user-speech'; at: number; text: string }
  | { kind: 'keys'; at: number; keys: string; reason: KeyPressReason; why: string }

export interface CallResult {
  outcome: CallOutcome
  /** Every key pressed, in order. */
  keys: string
  transcript: TranscriptEntry[]
  cause: CallEndReason
  /** A localized description of the result, with a remediation if there is one. */
  detail: string
  /** True if the user's line or audio capture failed, in which case the next call would probably fail too. */
  isLineFault: boolean
  durationMs: number
}

/** The values that the agent may enter, and whether the remote party receives `myNumber` as the caller ID. */
export interface CallerIdentity {
  /** Digits in national format, such as 01000001234. */
  myNumber: string
  code?: string | null | undefined
  presentsCallerId: boolean
}

/** Sends `prompt` to Claude with all tools disabled and resolves to the response text. */
export type AskClaude = (prompt: string) => Promise<string>
