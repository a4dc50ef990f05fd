import { concatSamples, getLevelDb, splitFrames } from './pcm-audio.ts'

export interface DetectedUtterance {
  /** Undefined for non-speech audio such as a click, a ringback tone or a DTMF tone. */
  samples: Float32Array | undefined
  /** The time elapsed since the speech ended. */
  trailingSilenceMs: number
}

export interface UtteranceListener {
  onStart(): void
  /** Called at a pause. If speech does not resume, `onEnd` receives the same `samples` array. */
  onPause(samples: Float32Array): void
  onEnd(utterance: DetectedUtterance): void
}

const FRAME_MS = 20
/** The silence duration that ends an utterance. */
export const UTTERANCE_END_PAUSE_MS = 600
const PAUSE_FRAMES = UTTERANCE_END_PAUSE_MS / FRAME_MS
const LEAD_IN_FRAMES = 15
const LEAD_OUT_FRAMES = 12
/** Longer than most pauses at a comma. */
const SPECULATIVE_END_FRAMES = 16
const ONSET_FRAMES = 3
const MIN_SPEECH_FRAMES = 8
/** Above `SOFT_MAX_FRAMES` a short pause ends the utterance; at `MAX_FRAMES` it ends unconditionally. */
const SOFT_MAX_FRAMES = 12_000 / FRAME_MS
const MAX_FRAMES = 20_000 / FRAME_MS
const SHORT_PAUSE_FRAMES = 8
const HISTORY_FRAMES = 10_000 / FRAME_MS
const MIN_AUDIBLE_DB = -58
const NOISE_MARGIN_DB = 6
/** Frames more than this below the peak level are not treated as speech. */
const SPEECH_RANGE_DB = 26
/** A tone's level varies by less than this; the level of speech always varies more. */
const MAX_TONE_VARIATION_DB = 1.5

function getPercentile(values: number[], fraction: number): number {
  return values.toSorted((a, b) => a - b)[Math.floor((values.length - 1) * fraction)] ?? MIN_AUDIBLE_DB
}

/**
 * Splits streamed audio into utterances. The threshold lies between the noise floor and the peak level of the last
 * 10 s, so it adapts to hiss, hum and background music at any volume.
 */
export class UtteranceSplitter {
  readonly #frameLength: number
  readonly #levelHistory: number[] = []
  #remainder: Float32Array = new Float32Array(0)
  #frames: Float32Array[] = []
  #activeLevels: number[] = []
  #samplesAtPause: Float32Array | undefined
  #isInUtterance = false
  #activeFrameCount = 0
  #silentFrameCount = 0
  readonly sampleRate: number
  readonly #listener: UtteranceListener

  constructor(sampleRate: number, listener: UtteranceListener) {
    this.sampleRate = sampleRate
    this.#listener = listener
    this.#frameLength = Math.round((sampleRate * FRAME_MS) / 1000)
  }

  push(samples: Float32Array): void {
    const buffered = concatSamples([this.#remainder, samples])
    const frames = splitFrames(buffered, this.#frameLength)
    for (const frame of frames) this.#processFrame(frame)
    this.#remainder = buffered.subarray(frames.length * this.#frameLength)
  }

  /** Ends the current utterance, if any. `elapsedMs` is the time since the last audio was received. */
  flush(elapsedMs = 0): void {
    if (!this.#isInUtterance) return
    const samples = this.#samplesAtPause ?? this.#getSpeechSamples()
    this.#frames = this.#frames.slice(this.#getSpeechFrameCount())
    this.#activeLevels = []
    this.#samplesAtPause = undefined
    this.#isInUtterance = false
    this.#listener.onEnd({ samples, trailingSilenceMs: elapsedMs + this.#silentFrameCount * FRAME_MS })
  }

  #getSpeechFrameCount(): number {
    return this.#frames.length - Math.max(0, this.#silentFrameCount - LEAD_OUT_FRAMES)
  }

  #getSpeechSamples(): Float32Array | undefined {
    const levels = this.#activeLevels
    const isSteadyTone = getPercentile(levels, 0.8) - getPercentile(levels, 0.2) < MAX_TONE_VARIATION_DB
    if (levels.length < MIN_SPEECH_FRAMES || isSteadyTone) return undefined
    return concatSamples(this.#frames.slice(0, this.#getSpeechFrameCount()))
  }

  #getThresholdDb(): number {
    const noiseFloor = getPercentile(this.#levelHistory, 0.1)
    const peak = getPercentile(this.#levelHistory, 0.97)
    const interpolated = Math.min(noiseFloor + 0.45 * (peak - noiseFloor), peak - 12)
    return Math.max(MIN_AUDIBLE_DB, noiseFloor + NOISE_MARGIN_DB, peak - SPEECH_RANGE_DB, interpolated)
  }

  #processFrame(frame: Float32Array): void {
    const level = getLevelDb(frame)
    if (this.#levelHistory.push(level) > HISTORY_FRAMES) this.#levelHistory.shift()
    const isActive = level > this.#getThresholdDb()
    this.#frames.push(frame)
    this.#activeFrameCount = isActive ? this.#activeFrameCount + 1 : 0
    // A single active frame during a pause is a click or a note onset and does not end the pause.
    this.#silentFrameCount = this.#activeFrameCount >= 2 ? 0 : this.#silentFrameCount + 1
    if (this.#isInUtterance) {
      if (isActive) this.#activeLevels.push(level)
      const pauseFrames = this.#frames.length > SOFT_MAX_FRAMES ? SHORT_PAUSE_FRAMES : PAUSE_FRAMES
      if (this.#silentFrameCount === 0) this.#samplesAtPause = undefined
      if (this.#silentFrameCount >= pauseFrames || this.#frames.length >= MAX_FRAMES) this.flush()
      else if (this.#silentFrameCount === SPECULATIVE_END_FRAMES) {
        this.#samplesAtPause = this.#getSpeechSamples()
        if (this.#samplesAtPause) this.#listener.onPause(this.#samplesAtPause)
      }
    } else if (this.#activeFrameCount >= ONSET_FRAMES) {
      this.#isInUtterance = true
      this.#listener.onStart()
    } else if (this.#frames.length > LEAD_IN_FRAMES) this.#frames.shift()
  }
}
