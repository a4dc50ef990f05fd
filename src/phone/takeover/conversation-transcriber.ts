import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import { getLevelDb, type PcmAudio, resampleAudio, SPEECH_SAMPLE_RATE } from '../../voice/audio/pcm-audio.ts'
import { detectLanguage, hasAlphanumeric } from '../../voice/text/sentences.ts'
import type { Clock } from '../agent/clock.ts'
import { SpeakerChannel, type TimedUtterance } from './speaker-channel.ts'

export type Speaker = 'remote' | 'user'

export interface ConversationTranscriberOptions {
  clock: Clock
  /** Transcribes `audio` at `SPEECH_SAMPLE_RATE`. */
  transcribe(audio: PcmAudio, language: SpeechLanguage | undefined): Promise<string>
  /** Whether the microphone also records the remote side, through a loudspeaker that the page does not control. */
  hasEcho: boolean
  onText(speaker: Speaker, startedAt: number, text: string): void
  onError(error: unknown): void
}

/** The number of remote utterances retained before `start`. The agent's transcription lags by at most this many. */
const MAX_BACKLOG_LENGTH = 2
/** The maximum difference between two measurements of the start of one utterance. */
const START_TOLERANCE_MS = 500
const AUDIBLE_DB = -42
/** Covers the latency of the microphone and the room's reverberation. */
const ECHO_TAIL_MS = 400

/** Transcribes both sides of a call, in the order in which utterances end. Audio is held only in memory. */
export class ConversationTranscriber {
  /** The remote utterances that the agent has not transcribed. Undefined after `start`. */
  #backlog: TimedUtterance[] | undefined = []
  #queue = Promise.resolve()
  #language: SpeechLanguage | undefined
  #echoEndsAt = Number.NEGATIVE_INFINITY
  readonly #channels: Record<Speaker, SpeakerChannel>
  readonly #options: ConversationTranscriberOptions

  constructor(options: ConversationTranscriberOptions) {
    this.#options = options
    this.#channels = {
      remote: new SpeakerChannel(options.clock, (utterance) => {
        if (this.#backlog) this.#backlog = [...this.#backlog, utterance].slice(-MAX_BACKLOG_LENGTH)
        else this.#enqueue('remote', utterance)
      }),
      user: new SpeakerChannel(options.clock, (utterance) => this.#enqueue('user', utterance)),
    }
  }

  pushRemoteAudio(samples: Float32Array, sampleRate: number): void {
    const { hasEcho, clock } = this.#options
    if (hasEcho && getLevelDb(samples) > AUDIBLE_DB) this.#echoEndsAt = clock.now() + ECHO_TAIL_MS
    this.#channels.remote.push(samples, sampleRate)
  }

  pushUserAudio(samples: Float32Array, sampleRate: number): void {
    const isEcho = this.#options.clock.now() < this.#echoEndsAt
    this.#channels.user.push(isEcho ? new Float32Array(samples.length) : samples, sampleRate)
  }

  /** Records that the agent transcribed the remote utterance that began at `startedAt` as `text`. */
  markTranscribed(startedAt: number, text: string): void {
    this.#backlog = this.#backlog?.filter((utterance) => utterance.startedAt > startedAt + START_TOLERANCE_MS)
    // A short Korean phrase is often detected as another language, so Korean is assumed once it has been recognized.
    if (detectLanguage(text, 'en') === 'ko') this.#language = 'ko'
  }

  /** Starts transcribing, beginning with the remote utterances that the agent did not transcribe. */
  start(): void {
    for (const utterance of this.#backlog ?? []) this.#enqueue('remote', utterance)
    this.#backlog = undefined
  }

  /** Ends the current utterances, and resolves when all are transcribed. Never rejects. */
  finish(): Promise<void> {
    for (const channel of Object.values(this.#channels)) channel.flush()
    return this.#queue
  }

  #enqueue(speaker: Speaker, { startedAt, audio }: TimedUtterance): void {
    const { transcribe, onText, onError } = this.#options
    this.#queue = this.#queue
      .then(async () => {
        const text = (await transcribe(resampleAudio(audio, SPEECH_SAMPLE_RATE), this.#language)).trim()
        if (hasAlphanumeric(text)) onText(speaker, startedAt, text)
      })
      .catch(onError)
  }
}
