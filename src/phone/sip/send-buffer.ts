import { concatSamples } from '../../voice/audio/pcm-audio.ts'
import { RTP_FRAME_SAMPLES } from './dtmf.ts'

/** The audio required before sending starts or resumes, which absorbs uneven delivery by the page. */
const PREFILL_SAMPLES = RTP_FRAME_SAMPLES * 5
/** Bounds the delay that a stall can add to the user's voice. */
export const MAX_BUFFERED_SAMPLES = RTP_FRAME_SAMPLES * 40

/** Converts microphone chunks of any length into RTP frames. Drops the oldest audio when it is full. */
export class SendBuffer {
  #samples: Float32Array = new Float32Array(0)
  #isSending = false

  push(samples: Float32Array): void {
    this.#samples = concatSamples([this.#samples, samples]).subarray(-MAX_BUFFERED_SAMPLES)
  }

  /** Returns the next frame, or undefined while the buffer is filling. */
  takeFrame(): Float32Array | undefined {
    this.#isSending = this.#samples.length >= (this.#isSending ? RTP_FRAME_SAMPLES : PREFILL_SAMPLES)
    if (!this.#isSending) return undefined
    const frame = this.#samples.subarray(0, RTP_FRAME_SAMPLES)
    this.#samples = this.#samples.subarray(RTP_FRAME_SAMPLES)
    return frame
  }
}
