import { dispose, toDisposable } from '../../common/disposable.ts'
import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import { concatSamples, getLevelDb, type PcmAudio, resampleAudio } from '../../voice/audio/pcm-audio.ts'
import { type Clock, systemClock } from '../agent/clock.ts'
import type { AudioListener, CallConnection, Line } from '../line.ts'
import { createBackgroundGenerator, LINE_SAMPLE_RATE } from './background.ts'
import type { PracticeFlow, SimulatedOutcome } from './flow.ts'
import { FlowPlayer, type PromptPlayer } from './player.ts'
import { toSpokenText } from './pronunciation.ts'

export interface PracticeLineOptions {
  flow: PracticeFlow
  synthesize(text: string, language: SpeechLanguage): Promise<PcmAudio>
  /** An additional listener for the line's audio, used for playback to the user. */
  onAudio?: AudioListener | undefined
  /** The noise level in dBFS. Speech is at -20 dBFS. */
  noiseDb?: number
  clock?: Clock
}

const VOICE_DB = -20
const SILENCE_THRESHOLD = 0.004
const MAX_PAUSE_SAMPLES = LINE_SAMPLE_RATE * 0.25
const CHUNK_MS = 40
const SENTENCE_PAUSE = new Float32Array(LINE_SAMPLE_RATE * 0.7)

/**
 * Removes leading and trailing silence, and limits inner pauses, which voices insert at commas, to `MAX_PAUSE_SAMPLES`.
 */
function trimSilence(samples: Float32Array): Float32Array {
  const isAudible = (sample: number): boolean => Math.abs(sample) > SILENCE_THRESHOLD
  let silentSampleCount = 0
  return samples
    .subarray(Math.max(0, samples.findIndex(isAudible)), samples.findLastIndex(isAudible) + 1)
    .filter((sample) => {
      silentSampleCount = isAudible(sample) ? 0 : silentSampleCount + 1
      return silentSampleCount <= MAX_PAUSE_SAMPLES
    })
}

/** A simulated line that plays a flow as 8 kHz audio and advances it by the received keys. */
export class PracticeLine implements Line {
  readonly presentsCallerId = true
  #player: FlowPlayer | undefined
  readonly #options: PracticeLineOptions

  constructor(options: PracticeLineOptions) {
    this.#options = options
  }

  /** The actual outcome of the last call. */
  get simulatedOutcome(): SimulatedOutcome | undefined {
    return this.#player?.simulatedOutcome
  }

  async dial(_number: string, onAudio: AudioListener, signal: AbortSignal): Promise<CallConnection> {
    const { flow, clock = systemClock, noiseDb = -50 } = this.#options
    // All prompts are synthesized before the call starts, so that synthesis does not compete with recognition for CPU.
    const prompts = new Map<string, Float32Array>()
    for (const { say } of Object.values(flow.steps)) {
      if (!prompts.has(say)) prompts.set(say, await this.#synthesizePrompt(say))
      signal.throwIfAborted()
    }

    let playback: { remainingSamples: Float32Array; onEnd(): void } | undefined
    const playPrompt: PromptPlayer = (text, onEnd) => {
      playback = { remainingSamples: prompts.get(text) ?? new Float32Array(0), onEnd }
      return toDisposable(() => {
        playback = undefined
      })
    }
    const player = new FlowPlayer(flow, playPrompt, clock)
    this.#player = player

    const getBackgroundSample = createBackgroundGenerator(noiseDb, flow.music)
    let dueMs = clock.now()
    let timer: Disposable
    const sendChunk = (): void => {
      const prompt = playback
      const length = (LINE_SAMPLE_RATE * CHUNK_MS) / 1000
      const chunk = Float32Array.from(
        { length },
        (_, index) => getBackgroundSample() + (prompt?.remainingSamples[index] ?? 0),
      )
      dueMs += CHUNK_MS
      timer = clock.schedule(dueMs - clock.now(), sendChunk)
      onAudio(chunk, LINE_SAMPLE_RATE)
      this.#options.onAudio?.(chunk, LINE_SAMPLE_RATE)
      if (!prompt || prompt !== playback) return
      prompt.remainingSamples = prompt.remainingSamples.subarray(length)
      if (prompt.remainingSamples.length > 0) return
      playback = undefined
      prompt.onEnd()
    }
    timer = clock.schedule(0, sendChunk)
    void player.ended.then(() => dispose(timer))
    return player
  }

  async #synthesizePrompt(prompt: string): Promise<Float32Array> {
    const { flow, synthesize } = this.#options
    const segments: Float32Array[] = []
    for (const sentence of prompt.split(/(?<=[.?!])\s+/).filter((part) => /[\p{L}\d]/u.test(part))) {
      const audio = await synthesize(toSpokenText(sentence, flow.language), flow.language)
      const samples = trimSilence(resampleAudio(audio, LINE_SAMPLE_RATE).samples)
      const gain = 10 ** ((VOICE_DB - getLevelDb(samples)) / 20)
      segments.push(
        SENTENCE_PAUSE,
        samples.map((sample) => Math.max(-0.95, Math.min(0.95, sample * gain))),
      )
    }
    return concatSamples(segments.slice(1))
  }
}
