import { dispose } from '../../common/disposable.ts'
import { getErrorMessage } from '../../common/errors.ts'
import type { CallConnection, CallTermination } from '../line.ts'
import type { Clock } from './clock.ts'
import { buildLabelMessage, parseLabelResponse } from './labeller.ts'
import { endReasonMessages, keyReasonMessages } from './messages.ts'
import { type CallAction, checkDurationLimit, getLabelAction, getNextAction } from './next-action.ts'
import { getCallPlan } from './plan.ts'
import { resolveCallOutcome, type TerminationKind } from './resolve-outcome.ts'
import { toNationalDigits } from './rules/numbers.ts'
import {
  type CallEvent,
  type CallState,
  createCallState,
  getFollowUpPress,
  type KeyPress,
  reduceCallState,
} from './state.ts'
import type { AskClaude, CallerIdentity, CallResult, TranscriptEntry } from './types.ts'

/** Receives the transcribed utterances of a call, from a speech recognizer or from a scripted flow. */
export interface TranscriptSink {
  /**
   * Signals the start of an utterance. Call the returned function once with its `text` ('' if none) and its end time on
   * the clock.
   */
  beginUtterance(): (text: string, endedAt: number) => void
  reportFailure(termination: 'dead-capture' | 'fault', detail?: string): void
}

export interface CallSessionOptions {
  myNumber: string
  code?: string | null | undefined
  /** Must use `LABELLER_SYSTEM_PROMPT`. Without it, a prompt outside the allow-list is not acted on. */
  askClaude?: AskClaude | undefined
  /** Aborting this signal hangs up the call. */
  signal?: AbortSignal | undefined
  onEntry?: ((entry: TranscriptEntry) => void) | undefined
}

export interface ActiveCall {
  /** Resolves after the line has hung up. Never rejects. */
  readonly result: Promise<CallResult>
  /** Sends `key` on behalf of the user. After the first call, the agent sends no keys of its own. */
  press(key: string): void
  hangUp(): void
}

export type ConnectLine = (sink: TranscriptSink, signal: AbortSignal) => Promise<CallConnection>

/** The maximum time that `result` waits for `Connection.hangUp`. */
const HANG_UP_TIMEOUT_MS = 15_000
const MODEL_TIMEOUT_MS = 30_000

/** Runs the call state machine: dispatches transcription events to it and executes the resulting actions. */
export class CallSession implements ActiveCall {
  readonly result: Promise<CallResult>
  readonly #transcript: TranscriptEntry[] = []
  readonly #endController = new AbortController()
  readonly #startedAt: number
  #state: CallState
  #connection: CallConnection | undefined
  #stepTimer: Disposable | undefined
  #modelTimer: Disposable | undefined
  #pressedKeys = ''
  #keyQueue = Promise.resolve()
  #pendingPressCount = 0
  /** True after a remote hang-up. Transcription of the last utterance may still be pending. */
  #hasRemoteHungUp = false
  #termination: { kind: TerminationKind; detail: string | undefined; state: CallState } | undefined
  readonly #clock: Clock
  readonly #options: CallSessionOptions

  constructor(connect: ConnectLine, presentsCallerId: boolean, clock: Clock, options: CallSessionOptions) {
    this.#clock = clock
    this.#options = options
    const code = options.code?.normalize('NFKC').replace(/\D/g, '')
    const caller: CallerIdentity = { myNumber: toNationalDigits(options.myNumber), code, presentsCallerId }
    this.#state = createCallState(caller, options.askClaude !== undefined)
    this.#startedAt = clock.now()
    this.result = this.#run(connect)
  }

  press(key: string): void {
    if (!/^[\d*#]$/.test(key) || !this.#connection || this.#termination) return
    this.#state = reduceCallState(this.#state, { type: 'taken-over' })
    this.#enqueuePress({ keys: key, reason: 'user', phrase: '' })
  }

  readonly hangUp = (): void => this.#terminate('stopped')

  async #run(connect: ConnectLine): Promise<CallResult> {
    const { signal } = this.#options
    const ended = new Promise((resolve) => this.#endController.signal.addEventListener('abort', resolve))
    signal?.addEventListener('abort', this.hangUp)
    if (signal?.aborted) this.hangUp()
    else await this.#dial(connect)
    await ended
    signal?.removeEventListener('abort', this.hangUp)
    await new Promise((resolve) => {
      const timeout = this.#clock.schedule(HANG_UP_TIMEOUT_MS, () => resolve(undefined))
      Promise.resolve(this.#connection?.hangUp())
        .then(resolve, resolve)
        .then(() => dispose(timeout))
    })
    return this.#buildResult()
  }

  async #dial(connect: ConnectLine): Promise<void> {
    try {
      const sink: TranscriptSink = {
        beginUtterance: () => this.#beginUtterance(),
        reportFailure: (kind, detail) => this.#terminate(kind, detail),
      }
      this.#connection = await connect(sink, this.#endController.signal)
      this.#dispatch({ type: 'placed', at: this.#getElapsedMs() })
      void this.#connection.ended.then((end) => this.#handleLineEnd(end))
      this.#step()
    } catch (error) {
      this.#terminate('fault', getErrorMessage(error))
    }
  }

  #buildResult(): CallResult {
    const { kind = 'fault', detail, state = this.#state } = this.#termination ?? {}
    const { outcome, cause } = resolveCallOutcome(state, kind)
    return {
      outcome,
      keys: this.#pressedKeys,
      transcript: this.#transcript,
      cause,
      detail: (cause === kind && detail) || endReasonMessages[cause](),
      isLineFault: cause === 'fault' || cause === 'dead-capture',
      durationMs: this.#getElapsedMs(),
    }
  }

  #getElapsedMs(): number {
    return Math.round(this.#clock.now() - this.#startedAt)
  }

  #appendEntry(entry: TranscriptEntry): void {
    this.#transcript.push(entry)
    try {
      this.#options.onEntry?.(entry)
    } catch {
      // An exception from `onEntry` must not leave the call connected.
    }
  }

  #beginUtterance(): (text: string, endedAt: number) => void {
    const startedAt = this.#getElapsedMs()
    this.#dispatch({ type: 'speech-started' })
    return (text, endedAt) => {
      if (text && !this.#termination) this.#appendEntry({ kind: 'heard', at: startedAt, text })
      this.#dispatch({ type: 'transcribed', text, startedAt, endedAt: endedAt - this.#startedAt })
    }
  }

  #handleLineEnd(end: CallTermination): void {
    if (end.reason === 'fault') this.#terminate('fault', end.detail)
    else if (end.reason === 'busy' || end.reason === 'no-answer') this.#terminate(end.reason)
    else {
      this.#hasRemoteHungUp = true
      this.#step()
    }
  }

  #dispatch(event: CallEvent): void {
    if (this.#termination) return
    this.#state = reduceCallState(this.#state, event)
    this.#step()
  }

  #step(): void {
    dispose(this.#stepTimer)
    if (this.#termination || !this.#connection) return
    const now = this.#getElapsedMs()
    const action = this.#selectAction(now)
    if (!action) this.#terminate('hung-up')
    else if (action.type === 'wait') this.#stepTimer = this.#clock.schedule(action.until - now, () => this.#step())
    else if (action.type === 'press') this.#enqueuePress(action.press)
    else if (action.type === 'query-model') void this.#queryModel()
    else this.#terminate(action.isLimitReached ? 'limit' : 'finished')
  }

  /** Returns undefined after a remote hang-up, once the last prompt is transcribed and labelled. */
  #selectAction(now: number): CallAction | undefined {
    const limitAction = checkDurationLimit(this.#state, now)
    if (this.#pendingPressCount > 0) return limitAction
    if (!this.#hasRemoteHungUp) return getNextAction(this.#state, now)
    return this.#state.pendingUtteranceCount > 0 ? limitAction : getLabelAction(this.#state, limitAction)
  }

  #enqueuePress(press: KeyPress): void {
    this.#pendingPressCount++
    this.#keyQueue = this.#keyQueue
      .then(() => this.#pressKeys(press))
      .catch((error) => (this.#hasRemoteHungUp ? undefined : this.#terminate('fault', getErrorMessage(error))))
      .then(() => {
        this.#pendingPressCount--
        this.#step()
      })
    this.#step()
  }

  async #pressKeys(press: KeyPress): Promise<void> {
    const isInterrupted = (): boolean =>
      !!this.#termination || this.#hasRemoteHungUp || (this.#state.isManual && press.reason !== 'user')
    if (isInterrupted()) return
    const plan = getCallPlan(this.#state)
    const plannedPress = plan.kind === 'press' ? plan.press : getFollowUpPress(this.#state)
    const { keys, reason } = press
    this.#appendEntry({ kind: 'keys', at: this.#getElapsedMs(), keys, reason, why: keyReasonMessages[reason]() })
    for (const [index, key] of [...keys].entries()) {
      if (isInterrupted()) return
      // Dispatched before the last key, because the IVR may respond while its tone is still playing.
      if (index === keys.length - 1) this.#dispatch({ type: 'pressed', press, at: this.#getElapsedMs(), plannedPress })
      this.#pressedKeys += key
      await this.#connection?.press(key)
    }
  }

  async #queryModel(): Promise<void> {
    const { distinctSpeech: transcript, previousPrompt: previous } = this.#state
    this.#dispatch({ type: 'model-queried' })
    const { promise, resolve } = Promise.withResolvers<string | undefined>()
    this.#modelTimer = this.#clock.schedule(MODEL_TIMEOUT_MS, () => resolve(undefined))
    this.#options.askClaude?.(buildLabelMessage({ transcript, previous })).then(resolve, () => resolve(undefined))
    const response = await promise
    dispose(this.#modelTimer)
    this.#dispatch(
      response === undefined
        ? { type: 'model-failed' }
        : { type: 'model-answered', transcript, labels: parseLabelResponse(response) },
    )
  }

  #terminate(kind: TerminationKind, detail?: string): void {
    if (this.#termination) return
    this.#termination = { kind, detail, state: this.#state }
    dispose(this.#stepTimer)
    dispose(this.#modelTimer)
    this.#endController.abort()
  }
}
