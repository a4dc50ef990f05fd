import { Emitter } from '../../common/emitter.ts'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { isOptOut } from '../../common/phone-format.ts'
import { MICROPHONE_SAMPLE_RATE, type TakeoverView, type TalkMode } from '../../protocol/live-call.ts'
import { keyReasonMessages } from '../agent/messages.ts'
import type { ActiveCall } from '../agent/start-call.ts'
import type { CallResult, TranscriptEntry } from '../agent/types.ts'
import type { AudioListener, CallConnection, Line } from '../line.ts'
import { ConversationTranscriber, type ConversationTranscriberOptions } from './conversation-transcriber.ts'

const messages = getMessages('lines', 'takeover')

export const TAKEOVER_TIMEOUTS_MS = {
  /** How long a person is kept on the line for the user to take the call. */
  offer: 30_000,
  conversation: 30 * 60_000,
  hangUp: 15_000,
  /** For the utterances that are still being transcribed when the call ends. */
  transcription: 30_000,
}

export interface TakeoverCallOptions extends Pick<ConversationTranscriberOptions, 'clock' | 'transcribe'> {
  line: Line
  talkMode: TalkMode
  /** Starts the call agent, which must dial on the given `line`. */
  startAgent(line: Line, onEntry: (entry: TranscriptEntry) => void): ActiveCall
  /** Returns whether a page is open in which the user could take the call. */
  isUserPresent(): boolean
  onEntry(entry: TranscriptEntry): void
}

/**
 * A call that the agent starts and the user may take. It owns the connection, which stays open when the agent ends
 * because a person answered. The agent, and therefore Claude, receives nothing of the user's conversation.
 */
export class TakeoverCall implements ActiveCall {
  readonly changed = new Emitter()
  readonly result: Promise<CallResult>
  #phase: TakeoverView['phase'] | undefined
  #warning = ''
  #connection: CallConnection | undefined
  #playAudio: AudioListener | undefined
  #isTaken = false
  #isFinished = false
  #isStopped = false
  #isOptOutReported: boolean | undefined
  #pressedKeys = ''
  readonly #entries: TranscriptEntry[] = []
  readonly #startedAt: number
  readonly #agent: ActiveCall
  readonly #transcriber: ConversationTranscriber
  readonly #options: TakeoverCallOptions

  constructor(options: TakeoverCallOptions) {
    const { clock, line, talkMode, transcribe } = options
    this.#options = options
    this.#startedAt = clock.now()
    this.#transcriber = new ConversationTranscriber({
      clock,
      transcribe,
      hasEcho: talkMode === 'device',
      onText: (speaker, startedAt, text) =>
        this.#appendEntry({
          kind: speaker === 'user' ? 'user-speech' : 'heard',
          at: this.#toOffsetMs(startedAt),
          text,
        }),
      onError: (error) => this.#setWarning(messages.transcriptionFailed({ cause: getErrorMessage(error) })),
    })
    const agentLine: Line = {
      presentsCallerId: line.presentsCallerId,
      noAudioHint: line.noAudioHint,
      dial: (...args) => this.#dial(...args),
    }
    this.#agent = options.startAgent(agentLine, (entry) => {
      if (entry.kind === 'heard') this.#transcriber.markTranscribed(this.#startedAt + entry.at, entry.text)
      options.onEntry(entry)
    })
    this.result = this.#run()
  }

  /** Undefined while dialling and hanging up. */
  get view(): TakeoverView | undefined {
    return this.#phase && { phase: this.#phase, talkMode: this.#options.talkMode, warning: this.#warning }
  }

  /** Stops the agent and connects the user. Returns false if the call cannot be taken now. */
  take(playAudio: AudioListener): boolean {
    if (this.#phase !== 'available' && this.#phase !== 'offered') return false
    this.#isTaken = true
    if (this.#options.talkMode === 'relay') this.#playAudio = playAudio
    this.#agent.hangUp()
    this.#transcriber.start()
    this.#setPhase('talking')
    this.#connection?.unmute?.().catch((error) => this.#setWarning(getErrorMessage(error)))
    return true
  }

  /** Accepts microphone `samples` at `MICROPHONE_SAMPLE_RATE`. Ignored unless the phase is `talking`. */
  sendUserAudio(samples: Float32Array): void {
    if (this.#phase !== 'talking') return
    if (this.#options.talkMode === 'relay') this.#connection?.sendAudio?.(samples)
    this.#transcriber.pushUserAudio(samples, MICROPHONE_SAMPLE_RATE)
  }

  endConversation(): void {
    if (this.#phase === 'talking') this.#setPhase('reporting')
  }

  reportOutcome(isOptedOut: boolean): void {
    if (this.#phase !== 'reporting') return
    this.#isOptOutReported ??= isOptedOut
    this.changed.emit()
  }

  press(key: string): void {
    if (this.#phase !== 'talking' && this.#phase !== 'offered') {
      this.#agent.press(key)
      return
    }
    this.#pressedKeys += key
    const at = this.#toOffsetMs(this.#options.clock.now())
    this.#appendEntry({ kind: 'keys', at, keys: key, reason: 'user', why: keyReasonMessages.user() })
    this.#connection?.press(key).catch((error) => this.#setWarning(getErrorMessage(error)))
  }

  /** Ends the call without asking for its outcome. */
  hangUp(): void {
    this.#isStopped = true
    this.#agent.hangUp()
    this.#setPhase(undefined)
  }

  async #dial(number: string, onAudio: AudioListener, agentSignal: AbortSignal): Promise<CallConnection> {
    const handleAudio: AudioListener = (samples, sampleRate) => {
      if (this.#phase) this.#transcriber.pushRemoteAudio(samples, sampleRate)
      if (this.#phase === 'talking') this.#playAudio?.(samples, sampleRate)
      if (!this.#isTaken) onAudio(samples, sampleRate)
    }
    // The end of the agent aborts dialling, but not a connected call.
    const controller = new AbortController()
    agentSignal.addEventListener('abort', () => this.#connection || controller.abort())
    const connection = await this.#options.line.dial(number, handleAudio, controller.signal)
    this.#connection = connection
    if (!agentSignal.aborted) this.#setPhase('available')
    void connection.ended.then((termination) => {
      if (termination.reason === 'fault') this.#warning = termination.detail
      if (this.#isTaken) this.endConversation()
      else this.#setPhase(undefined)
    })
    return { press: (key) => connection.press(key), hangUp: async () => {}, ended: connection.ended }
  }

  async #run(): Promise<CallResult> {
    const agentResult = await this.#agent.result
    if (this.#phase === 'available' && agentResult.cause === 'person' && this.#options.isUserPresent()) {
      this.#transcriber.start()
      this.#setPhase('offered')
      await this.#waitUntil(() => this.#phase !== 'offered', TAKEOVER_TIMEOUTS_MS.offer)
    }
    await this.#waitUntil(() => this.#phase !== 'talking', TAKEOVER_TIMEOUTS_MS.conversation)
    const needsReport = this.#isTaken && !this.#isStopped && !isOptOut(agentResult.outcome)
    this.#setPhase(needsReport ? 'reporting' : undefined)
    const durationMs = this.#toOffsetMs(this.#options.clock.now())
    await this.#waitForPromise(this.#connection?.hangUp(), TAKEOVER_TIMEOUTS_MS.hangUp)
    const transcription = this.#transcriber.finish()
    if (!this.#isStopped) await this.#waitForPromise(transcription, TAKEOVER_TIMEOUTS_MS.transcription)
    await this.#waitUntil(() => this.#phase === undefined || this.#isOptOutReported !== undefined)
    this.#isFinished = true
    this.#setPhase(undefined)
    const result = {
      ...agentResult,
      keys: agentResult.keys + this.#pressedKeys,
      transcript: [...agentResult.transcript, ...this.#entries],
      durationMs,
    }
    if (!this.#isTaken || isOptOut(result.outcome)) return result
    return this.#isOptOutReported
      ? { ...result, outcome: 'self-reported', cause: 'person', detail: messages.reported(), isLineFault: false }
      : { ...result, outcome: 'unconfirmed', cause: 'person', detail: messages.notReported(), isLineFault: false }
  }

  /** Resolves when `predicate` holds after a change, or after `timeoutMs`. */
  async #waitUntil(predicate: () => boolean, timeoutMs?: number): Promise<void> {
    if (predicate()) return
    const { promise, resolve } = Promise.withResolvers<void>()
    using _subscription = this.changed.on(() => predicate() && resolve())
    await (timeoutMs === undefined ? promise : this.#waitForPromise(promise, timeoutMs))
  }

  /** Resolves when `promise` settles or after `timeoutMs`. */
  async #waitForPromise(promise: Promise<void> | undefined, timeoutMs: number): Promise<void> {
    const timeout = Promise.withResolvers<void>()
    using _timer = this.#options.clock.schedule(timeoutMs, timeout.resolve)
    await Promise.race([promise, timeout.promise]).catch(() => {})
  }

  #toOffsetMs(time: number): number {
    return Math.round(time - this.#startedAt)
  }

  #appendEntry(entry: TranscriptEntry): void {
    if (this.#isFinished) return
    this.#entries.push(entry)
    this.#options.onEntry(entry)
  }

  #setPhase(phase: TakeoverView['phase'] | undefined): void {
    this.#phase = phase
    this.changed.emit()
  }

  #setWarning(warning: string): void {
    this.#warning = warning
    this.changed.emit()
  }
}
