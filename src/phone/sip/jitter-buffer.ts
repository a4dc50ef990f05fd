export interface ReceivedFrame {
  ssrc: number
  sequence: number
  /** Empty for a packet without audio, such as a telephone event. */
  samples: Float32Array
}

/** The maximum time for which later packets are buffered while one is missing. */
export const REORDER_TIMEOUT_MS = 80
/** A larger sequence number jump is treated as a new stream rather than as loss. */
const MAX_SEQUENCE_GAP = 100

/** Reorders RTP packets, drops duplicates, and conceals losses so that the audio duration is preserved. */
export class JitterBuffer {
  readonly #bufferedFrames = new Map<number, { samples: Float32Array; arrivalMs: number }>()
  #ssrc: number | undefined
  #nextSequence = 0
  #lastSamples: Float32Array = new Float32Array(0)

  /** Buffers a frame and returns the audio that is ready at `now`. */
  push({ ssrc, sequence, samples }: ReceivedFrame, now: number): Float32Array[] {
    const sequenceOffset = ((sequence - this.#nextSequence) << 16) >> 16
    const isNewStream = ssrc !== this.#ssrc || Math.abs(sequenceOffset) > MAX_SEQUENCE_GAP
    const flushed = isNewStream ? this.drain(Number.POSITIVE_INFINITY) : []
    if (isNewStream) {
      this.#ssrc = ssrc
      this.#nextSequence = sequence
    }
    if ((isNewStream || sequenceOffset >= 0) && !this.#bufferedFrames.has(sequence))
      this.#bufferedFrames.set(sequence, { samples, arrivalMs: now })
    return [...flushed, ...this.drain(now)]
  }

  /** Removes and returns the audio that is in sequence, or that has been buffered for `REORDER_TIMEOUT_MS`. */
  drain(now: number): Float32Array[] {
    const ready: Float32Array[] = []
    while (this.#bufferedFrames.size > 0) {
      const buffered = this.#bufferedFrames.get(this.#nextSequence)
      const [oldest] = this.#bufferedFrames.values()
      if (!buffered && oldest && now - oldest.arrivalMs < REORDER_TIMEOUT_MS) break
      // A lost packet is replaced by an attenuated copy of the previous one, since silence would split a word.
      const samples = buffered?.samples ?? this.#lastSamples.map((sample) => sample / 2)
      this.#bufferedFrames.delete(this.#nextSequence)
      this.#nextSequence = (this.#nextSequence + 1) & 0xffff
      this.#lastSamples = samples
      if (samples.length > 0) ready.push(samples)
    }
    return ready
  }
}
