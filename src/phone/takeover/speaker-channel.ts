import { dispose } from '../../common/disposable.ts'
import type { PcmAudio } from '../../voice/audio/pcm-audio.ts'
import { UTTERANCE_END_PAUSE_MS, UtteranceSplitter } from '../../voice/audio/utterance-splitter.ts'
import type { Clock } from '../agent/clock.ts'

export interface TimedUtterance {
  /** The time on the clock at which the utterance began. */
  startedAt: number
  audio: PcmAudio
}

/** Splits the audio of one side of a call into utterances. */
export class SpeakerChannel {
  #splitter: UtteranceSplitter | undefined
  #packetGapTimer: Disposable | undefined
  #startedAt = 0
  readonly #clock: Clock
  readonly #onUtterance: (utterance: TimedUtterance) => void

  constructor(clock: Clock, onUtterance: (utterance: TimedUtterance) => void) {
    this.#clock = clock
    this.#onUtterance = onUtterance
  }

  push(samples: Float32Array, sampleRate: number): void {
    this.#splitter ??= new UtteranceSplitter(sampleRate, {
      onStart: () => {
        this.#startedAt = this.#clock.now()
      },
      onPause: () => {},
      onEnd: ({ samples }) =>
        samples && this.#onUtterance({ startedAt: this.#startedAt, audio: { samples, sampleRate } }),
    })
    this.#splitter.push(samples)
    // Some lines send no packets during silence.
    dispose(this.#packetGapTimer)
    this.#packetGapTimer = this.#clock.schedule(UTTERANCE_END_PAUSE_MS + (samples.length / sampleRate) * 1000, () =>
      this.flush(),
    )
  }

  /** Ends the current utterance, if any. */
  flush(): void {
    dispose(this.#packetGapTimer)
    this.#splitter?.flush()
  }
}
