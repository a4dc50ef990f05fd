import { HANDS_FREE_SAMPLE_RATE, type HandsFreePhase } from '../../../protocol/hands-free.ts'
import { detectSpeechSegments } from '../../../voice/audio/activity.ts'
import { concatSamples } from '../../../voice/audio/pcm-audio.ts'
import { UtteranceSplitter } from '../../../voice/audio/utterance-splitter.ts'

/** Both are measured in received audio. Noise restarts neither. */
export const HANDS_FREE_LIMITS_SECONDS = { idle: 45, total: 30 * 60 }
/** While the user may be speaking over a reply, this much audio at a time is checked for a voice. */
const INTERRUPTION_WINDOW_SAMPLES = HANDS_FREE_SAMPLE_RATE * 0.4
/** A shorter transcript, such as "yes", may occur in a reply by chance. */
const MIN_ECHO_LENGTH = 8

export interface HandsFreeDependencies {
  transcribe(samples: Float32Array): Promise<string>
  send(text: string): void
  stopSpeaking(): void
  /** What Bori is doing apart from this session. */
  getActivity(): 'idle' | 'thinking' | 'speaking' | 'blocked'
  /** The text of the reply that is being spoken. */
  getSpokenText(): string
  onChange(): void
  onEnd(error?: unknown): void
}

const toComparable = (text: string): string => text.toLowerCase().replace(/[^\p{L}\p{N}]/gu, '')

/** Turns a microphone stream into chat messages. It has no access to permission requests. */
export class HandsFreeSession implements Disposable {
  lastTranscript = ''
  readonly #dependencies: HandsFreeDependencies
  readonly #splitter: UtteranceSplitter
  /** Set while the user is speaking. `spokenText` is the reply that was playing when they began. */
  #utterance?: { window: Float32Array; spokenText: string; isIgnored: boolean }
  /** Started at a short pause, so that it has a head start if the pause ends the utterance. */
  #earlyTranscription?: { samples: Float32Array; text: Promise<string> }
  #transcriptionCount = 0
  #transcriptionQueue = Promise.resolve()
  /** The parts of a message whose speaker paused and went on. */
  #parts: string[] = []
  #seconds = { idle: 0, total: 0 }
  #isEnded = false

  constructor(dependencies: HandsFreeDependencies) {
    this.#dependencies = dependencies
    this.#splitter = new UtteranceSplitter(HANDS_FREE_SAMPLE_RATE, {
      onStart: () => {
        const activity = dependencies.getActivity()
        const spokenText = activity === 'speaking' ? dependencies.getSpokenText() : ''
        this.#utterance = { window: new Float32Array(0), spokenText, isIgnored: activity === 'blocked' }
      },
      onPause: (samples) => {
        if (this.#utterance?.isIgnored || this.#transcriptionCount > 0) return
        this.#earlyTranscription = { samples, text: dependencies.transcribe(samples) }
        // An error is reported if the result is used.
        this.#earlyTranscription.text.catch(() => {})
      },
      onEnd: ({ samples }) => this.#endUtterance(samples),
    })
  }

  get phase(): HandsFreePhase {
    const activity = this.#dependencies.getActivity()
    if (activity === 'blocked' || activity === 'speaking') return activity
    if (this.#utterance) return 'hearing'
    return activity === 'thinking' || this.#transcriptionCount > 0 ? 'thinking' : 'listening'
  }

  push(samples: Float32Array): void {
    if (this.#isEnded) return
    this.#splitter.push(samples)
    this.#detectInterruption(samples)
    const seconds = samples.length / HANDS_FREE_SAMPLE_RATE
    const isWaiting = ['idle', 'blocked'].includes(this.#dependencies.getActivity())
    this.#seconds = { idle: isWaiting ? this.#seconds.idle + seconds : 0, total: this.#seconds.total + seconds }
    const isIdle =
      this.#seconds.idle >= HANDS_FREE_LIMITS_SECONDS.idle && !this.#utterance && this.#transcriptionCount === 0
    if (isIdle || this.#seconds.total >= HANDS_FREE_LIMITS_SECONDS.total) this.#dependencies.onEnd()
    else this.#dependencies.onChange()
  }

  [Symbol.dispose](): void {
    this.#isEnded = true
  }

  #detectInterruption(samples: Float32Array): void {
    const utterance = this.#utterance
    if (!utterance || this.#dependencies.getActivity() !== 'speaking') return
    utterance.window = concatSamples([utterance.window, samples])
    if (utterance.window.length < INTERRUPTION_WINDOW_SAMPLES) return
    if (detectSpeechSegments(utterance.window).length > 0) this.#dependencies.stopSpeaking()
    utterance.window = new Float32Array(0)
  }

  #endUtterance(samples: Float32Array | undefined): void {
    const { spokenText = '', isIgnored = false } = this.#utterance ?? {}
    const early = this.#earlyTranscription
    this.#utterance = undefined
    this.#earlyTranscription = undefined
    this.#transcriptionCount++
    const transcribeUtterance = async (): Promise<string> => {
      if (!samples || isIgnored || this.#isEnded) return ''
      return early?.samples === samples ? early.text : this.#dependencies.transcribe(samples)
    }
    this.#transcriptionQueue = this.#transcriptionQueue
      .then(transcribeUtterance)
      .then(
        (text) => this.#handleTranscript(text.trim(), spokenText),
        (error) => this.#isEnded || this.#dependencies.onEnd(error),
      )
      .then(() => {})
  }

  #handleTranscript(text: string, spokenText: string): void {
    this.#transcriptionCount--
    if (this.#isEnded) return
    const comparable = toComparable(text)
    // A loudspeaker can defeat echo cancellation. Only the user's words may be sent as the user's.
    const isEcho = comparable.length >= MIN_ECHO_LENGTH && toComparable(spokenText).includes(comparable)
    if (comparable && !isEcho) {
      this.#parts.push(text)
      this.#seconds.idle = 0
    }
    if (this.#parts.length > 0 && !this.#utterance && this.#transcriptionCount === 0) {
      this.lastTranscript = this.#parts.splice(0).join(' ')
      this.#dependencies.send(this.lastTranscript)
    }
    this.#dependencies.onChange()
  }
}
