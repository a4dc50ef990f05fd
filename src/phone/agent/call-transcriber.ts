import { dispose } from '../../common/disposable.ts'
import { getErrorMessage } from '../../common/errors.ts'
import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import { getLevelDb, resampleAudio, SPEECH_SAMPLE_RATE } from '../../voice/audio/pcm-audio.ts'
import {
  type DetectedUtterance,
  UTTERANCE_END_PAUSE_MS,
  UtteranceSplitter,
} from '../../voice/audio/utterance-splitter.ts'
import { INAUDIBLE_MARKER, type TranscriptionHints } from '../../voice/engine/contract.ts'
import { isPromptEcho } from '../../voice/whisper/hallucination.ts'
import type { TranscriptSink } from './call-session.ts'
import type { Clock } from './clock.ts'
import { KOREAN_LEXICON } from './rules/korean-lexicon.ts'

/** Transcribes one utterance of 16 kHz `samples`. */
export type TranscribeUtterance = (samples: Float32Array, hints: TranscriptionHints) => Promise<string>

/** Domain terms only. A recognizer may echo its hints, so they must not contain a confirmation or a menu key. */
export const VOCABULARY_HINTS: Record<SpeechLanguage, string[]> = {
  ko: [
    '광고 문자 수신거부 안내입니다.',
    '고객님의 동의 철회,',
    '등록 및 해제',
    '처리를 위해',
    '별표,',
    '우물정자를',
    '눌러 주세요.',
  ],
  en: ['Opt out,', 'unsubscribe,', 'do not call list,', 'pound key.'],
}

/** Matches punctuation only, or a non-speech annotation such as [music]. */
const NON_SPEECH_PATTERN = /^[\s\p{P}\p{S}]*$|^[[(♪].*[\])♪]$/u
const KOREAN_OR_ENGLISH = /[가-힣]|\b(press|the|to|you|your|please|for|is)\b/i
const OTHER_SCRIPT = /[^\P{L}\p{Script=Latin}]/u
/** Below the noise floor of any real phone line. */
const NO_SIGNAL_DB = -75
const NO_SIGNAL_TIMEOUT_MS = 20_000
/** Longer than the ring timeout after which a line reports `no-answer`. */
const NO_AUDIO_TIMEOUT_MS = 62_000
/** A silent call shorter than both of these durations is not reported as a capture failure. */
const MIN_AUDIO_DURATION_MS = 2000
const MIN_CALL_DURATION_MS = 8000

/** Transcribes call audio utterance by utterance, in order, and reports `dead-capture` if the audio has no signal. */
export class CallTranscriber implements Disposable {
  #splitter: UtteranceSplitter | undefined
  #completeUtterance: ReturnType<TranscriptSink['beginUtterance']> | undefined
  #queue = Promise.resolve()
  #pendingJobCount = 0
  /** A transcription started during a pause, before the pause was confirmed as the end of the utterance. */
  #speculative: { samples: Float32Array; textPromise: Promise<string> } | undefined
  #packetGapTimer: Disposable | undefined
  /** Selects the vocabulary hints only. The recognizer detects the language of each utterance. */
  #language: SpeechLanguage = 'ko'
  #noAudioTimer: Disposable | undefined
  #placedAt = 0
  #hasKoreanSpeech = false
  #hasSignal = false
  #receivedAudioMs = 0
  #isDisposed = false
  readonly #sink: TranscriptSink
  readonly #transcribe: TranscribeUtterance
  readonly #clock: Clock
  readonly #noAudioHint: string | undefined

  constructor(sink: TranscriptSink, transcribe: TranscribeUtterance, clock: Clock, noAudioHint: string | undefined) {
    this.#sink = sink
    this.#transcribe = transcribe
    this.#clock = clock
    this.#noAudioHint = noAudioHint
  }

  readonly handleAudio = (samples: Float32Array, sampleRate: number): void => {
    if (this.#isDisposed) return
    // Signal is detected by level, not by text, because a recognizer hallucinates text for silence.
    this.#hasSignal ||= getLevelDb(samples) > NO_SIGNAL_DB
    this.#receivedAudioMs += (samples.length / sampleRate) * 1000
    if (this.#receivedAudioMs >= NO_SIGNAL_TIMEOUT_MS) this.#failIfNoSignal()
    this.#splitter ??= new UtteranceSplitter(sampleRate, {
      onStart: () => {
        this.#completeUtterance = this.#sink.beginUtterance()
      },
      onPause: (speech) => this.#transcribeSpeculatively(speech, sampleRate),
      onEnd: (utterance) => this.#handleUtterance(utterance, sampleRate),
    })
    this.#splitter.push(samples)
    // Some lines send no packets during silence.
    dispose(this.#packetGapTimer)
    this.#packetGapTimer = this.#clock.schedule(UTTERANCE_END_PAUSE_MS + (samples.length / sampleRate) * 1000, () =>
      this.flush(UTTERANCE_END_PAUSE_MS),
    )
  }

  /** Ends the current utterance. `elapsedMs` is the time since the last audio was received. */
  flush(elapsedMs = 0): void {
    this.#splitter?.flush(elapsedMs)
  }

  /** Starts the `NO_AUDIO_TIMEOUT_MS` timer. A firewall may block all audio packets, including silent ones. */
  handleCallPlaced(): void {
    this.#placedAt = this.#clock.now()
    if (!this.#isDisposed) this.#noAudioTimer = this.#clock.schedule(NO_AUDIO_TIMEOUT_MS, () => this.#failIfNoSignal())
  }

  /** Flushes the last utterance. Reports `dead-capture` if a call above the minimum duration had no signal. */
  handleRemoteHangUp(): void {
    this.flush()
    if (this.#receivedAudioMs >= MIN_AUDIO_DURATION_MS || this.#clock.now() - this.#placedAt >= MIN_CALL_DURATION_MS)
      this.#failIfNoSignal()
  }

  [Symbol.dispose](): void {
    this.#isDisposed = true
    dispose(this.#packetGapTimer)
    dispose(this.#noAudioTimer)
  }

  #failIfNoSignal(): void {
    if (!this.#hasSignal) this.#sink.reportFailure('dead-capture', this.#noAudioHint)
  }

  /** Runs only if no job is pending, because the result may be discarded. */
  #transcribeSpeculatively(samples: Float32Array, sampleRate: number): void {
    if (this.#pendingJobCount > 0) return
    const textPromise = this.#transcribeSamples(samples, sampleRate)
    this.#speculative = { samples, textPromise }
    this.#enqueue(() => textPromise)
  }

  #handleUtterance({ samples, trailingSilenceMs }: DetectedUtterance, sampleRate: number): void {
    const completeUtterance = this.#completeUtterance
    const endedAt = this.#clock.now() - trailingSilenceMs
    const speculativeText = this.#speculative?.samples === samples ? this.#speculative?.textPromise : undefined
    this.#enqueue(async () => {
      completeUtterance?.(
        samples && !this.#isDisposed ? await (speculativeText ?? this.#transcribeSamples(samples, sampleRate)) : '',
        endedAt,
      )
    })
  }

  #enqueue(job: () => Promise<unknown>): void {
    this.#pendingJobCount++
    this.#queue = this.#queue
      .then(job)
      .catch((error) => this.#sink.reportFailure('fault', getErrorMessage(error)))
      .then(() => void this.#pendingJobCount--)
  }

  async #transcribeSamples(samples: Float32Array, sampleRate: number): Promise<string> {
    const vocabulary = VOCABULARY_HINTS[this.#language]
    const hints: TranscriptionHints = { vocabulary, lexicon: KOREAN_LEXICON }
    const resampled = resampleAudio({ samples, sampleRate }, SPEECH_SAMPLE_RATE).samples
    let text = (await this.#transcribe(resampled, hints)).trim()
    // A short Korean phrase is sometimes detected as another language and transliterated, so it is retried as Korean.
    const foreignPattern = this.#hasKoreanSpeech ? /\p{L}/u : OTHER_SCRIPT
    if (foreignPattern.test(text) && !KOREAN_OR_ENGLISH.test(text)) {
      text = (await this.#transcribe(resampled, { ...hints, language: 'ko' })).trim()
    }
    if (NON_SPEECH_PATTERN.test(text.replaceAll(INAUDIBLE_MARKER, '').trim()) || isPromptEcho(text, vocabulary))
      return ''
    const isKorean = /[가-힣]/.test(text)
    if (KOREAN_OR_ENGLISH.test(text)) this.#language = isKorean ? 'ko' : 'en'
    this.#hasKoreanSpeech ||= isKorean
    return text
  }
}
