import { toDisposable } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import type { SpeechLanguage } from '../../../protocol/speech-language.ts'
import type { SynthesizedUtterance } from '../../../protocol/voice.ts'
import type { AudioOutput } from './audio-output.ts'
import type { UtteranceStore } from './utterance-store.ts'

const noop = (): void => {}

/** Plays utterances sequentially. At most one utterance is synthesized ahead of the one that is playing. */
export class SpeechQueue {
  readonly changed = new Emitter()
  readonly stopped = new Emitter()
  /** True while audio is playing. */
  isPlaying = false
  #pendingCount = 0
  readonly #muteTokens = new Set<object>()
  #abortController = new AbortController()
  #lastStarted: Promise<unknown> = Promise.resolve()
  #lastEnded: Promise<unknown> = Promise.resolve()
  readonly #utterances: Pick<UtteranceStore, 'create'>
  readonly #audioOutput: Pick<AudioOutput, 'play'>

  constructor(utterances: Pick<UtteranceStore, 'create'>, audioOutput: Pick<AudioOutput, 'play'>) {
    this.#utterances = utterances
    this.#audioOutput = audioOutput
  }

  /** True while any utterance is playing or queued. */
  get isBusy(): boolean {
    return this.#pendingCount > 0
  }

  get isMuted(): boolean {
    return this.#muteTokens.size > 0
  }

  /** Queues `text`. Resolves when its playback ends or `stop` is called. */
  enqueue(text: string, language?: SpeechLanguage): Promise<SynthesizedUtterance | undefined> {
    if (this.isMuted) return Promise.resolve(undefined)
    const { signal } = this.#abortController
    const synthesis = this.#lastStarted.then(() =>
      signal.aborted ? undefined : this.#utterances.create(text, signal, language),
    )
    const playbackReady = Promise.allSettled([synthesis, this.#lastEnded])
    const playback = playbackReady
      .then(async () => {
        const utterance = await synthesis
        if (utterance && !signal.aborted) await this.#play(utterance.file, signal)
        return utterance
      })
      .catch((error) => {
        if (!signal.aborted) throw error
        return undefined
      })
      .finally(() => signal.aborted || this.#setState(this.#pendingCount - 1, false))
    this.#lastStarted = playbackReady
    this.#lastEnded = playback.catch(noop)
    this.#setState(this.#pendingCount + 1, this.isPlaying)
    return playback
  }

  /** Stops playback immediately and discards all queued utterances. */
  stop(): void {
    if (!this.isBusy) return
    this.#abortController.abort()
    this.#abortController = new AbortController()
    this.#setState(0, false)
    this.stopped.emit()
  }

  /** Calls `stop` and discards new utterances until the returned handle is disposed. */
  mute(): Disposable {
    const token = {}
    this.#muteTokens.add(token)
    this.stop()
    return toDisposable(() => void this.#muteTokens.delete(token))
  }

  async waitUntilIdle(): Promise<void> {
    await this.#lastEnded
  }

  #play(file: string, signal: AbortSignal): Promise<void> {
    this.#setState(this.#pendingCount, true)
    return this.#audioOutput.play(file, signal)
  }

  #setState(pendingCount: number, isPlaying: boolean): void {
    this.#pendingCount = pendingCount
    this.isPlaying = isPlaying
    this.changed.emit()
  }
}
