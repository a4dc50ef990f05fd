import { decodePcm16 } from '../../common/pcm.ts'

/** The playback delay that lets slightly late chunks play without a gap. */
const JITTER_BUFFER_SECONDS = 0.15
/** A chunk is dropped if it would play later than this, so that a stall does not delay the rest of the call. */
const MAX_DELAY_SECONDS = 1

/** Plays a call's audio chunks as they arrive. */
export class CallAudioPlayer {
  #context?: AudioContext
  #nextStartSeconds = 0

  play({ pcm, sampleRate }: { pcm: string; sampleRate: number }): void {
    const samples = decodePcm16(Uint8Array.from(atob(pcm), (byte) => byte.charCodeAt(0)))
    this.#context ??= new AudioContext({ sampleRate })
    const context = this.#context
    if (context.state !== 'running' || this.#nextStartSeconds > context.currentTime + MAX_DELAY_SECONDS) return
    const buffer = context.createBuffer(1, samples.length, sampleRate)
    buffer.copyToChannel(samples, 0)
    const source = new AudioBufferSourceNode(context, { buffer })
    source.connect(context.destination)
    if (this.#nextStartSeconds < context.currentTime)
      this.#nextStartSeconds = context.currentTime + JITTER_BUFFER_SECONDS
    source.start(this.#nextStartSeconds)
    this.#nextStartSeconds += buffer.duration
  }

  /** Closes the audio context, which otherwise keeps a thread running. The next `play` creates a new one. */
  stop(): void {
    void this.#context?.close()
    this.#context = undefined
    this.#nextStartSeconds = 0
  }
}
