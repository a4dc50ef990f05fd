import { toDisposable } from '../../common/disposable.ts'
import { Emitter } from '../../common/emitter.ts'
import { UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { MAX_RECORDING_SECONDS } from '../../protocol/voice-providers.ts'
import { messageDraft } from '../chat/draft.ts'
import { desktopClient, postBytes, surface } from '../common/host.ts'
import { showToast, toastOnError } from '../common/toast.ts'
import { openMicrophone } from './microphone.ts'
import { voiceClient } from './service.ts'

const messages = getMessages('voice', 'dictation')

const LEVEL_INTERVAL_MS = 80
/** Recording continues for this long after stop, because users release the key during their last syllable. */
const TRAILING_RECORDING_MS = 250
const MIN_RECORDING_SECONDS = 0.4

/** An input that receives transcripts instead of the chat, while it is visible. */
interface DictationTarget {
  isVisible(): boolean
  insertText(text: string): void
}

/** Records while the host's `isListening` is true, then inserts the transcript into the target or the chat's draft. */
class DictationRecorder {
  readonly changed = new Emitter()
  isListening = false
  transcriptionCount = 0
  levels: number[] = []
  elapsedSeconds = 0
  /** Can exceed 1: a recording may start during the `TRAILING_RECORDING_MS` of the previous one. */
  #openMicrophoneCount = 0
  #isQuickAskOpen = false
  #target?: DictationTarget
  #stopRecording?: (shouldKeep: boolean) => void

  constructor() {
    desktopClient.watch(({ isQuickAskOpen }) => {
      this.#isQuickAskOpen = isQuickAskOpen
    })
    voiceClient.watch(({ isListening }) => {
      if (isListening === this.isListening) return
      this.isListening = isListening
      if (isListening) void toastOnError(this.#recordAndTranscribe())
      else this.#stopRecording?.(true)
      this.changed.emit()
    })
  }

  get isRecording(): boolean {
    return this.#openMicrophoneCount > 0
  }

  setTarget(target: DictationTarget): Disposable {
    this.#target = target
    return toDisposable(() => {
      if (this.#target === target) this.#target = undefined
    })
  }

  setListening(enabled: boolean): void {
    void toastOnError(voiceClient.call('setListening', { enabled }))
  }

  /** Stops listening and discards the recording. */
  cancel(): void {
    this.#stopRecording?.(false)
    this.setListening(false)
  }

  cancelTranscription(): void {
    void toastOnError(voiceClient.call('cancelTranscription'))
  }

  async #recordAndTranscribe(): Promise<void> {
    const stopped = new Promise<boolean>((resolve) => {
      this.#stopRecording = resolve
    })
    const isQuickAsk = surface === 'bubbles'
    if (isQuickAsk !== this.#isQuickAskOpen || !(await voiceClient.call('claimMicrophone'))) return
    // Selected before recording, since the user may open another session during the transcription.
    const target = this.#target?.isVisible() ? this.#target : undefined
    if (!target && !isQuickAsk) void desktopClient.call('openPanel', { page: 'chat' })
    const isRecording = await this.#record(stopped)
    if (!isRecording) return
    const isSilent = this.levels.every((level) => level === 0)
    this.transcriptionCount++
    this.changed.emit()
    try {
      const transcript: string | null = await (await postBytes('dictation', {}, isRecording)).json()
      if (transcript === null) return
      if (transcript && target) target.insertText(transcript)
      else if (transcript) messageDraft.inserted.emit(transcript)
      else if (isSilent) throw new UserError(messages.noAudio())
      else showToast(messages.noSpeech())
    } finally {
      this.transcriptionCount--
      this.changed.emit()
    }
  }

  async #record(stopped: Promise<boolean>): Promise<Blob | undefined> {
    const microphone = await openMicrophone(() => this.setListening(false)).catch((error) => {
      this.setListening(false)
      throw error
    })
    const startedAt = performance.now()
    this.#openMicrophoneCount++
    this.levels = []
    this.elapsedSeconds = 0
    const levelTimer = setInterval(() => {
      this.levels.push(microphone.getLevel())
      this.elapsedSeconds = (performance.now() - startedAt) / 1000
      if (this.elapsedSeconds >= MAX_RECORDING_SECONDS && this.isListening) this.setListening(false)
      this.changed.emit()
    }, LEVEL_INTERVAL_MS)
    const shouldKeep = (await stopped) && performance.now() - startedAt > MIN_RECORDING_SECONDS * 1000
    if (shouldKeep) await new Promise((resolve) => setTimeout(resolve, TRAILING_RECORDING_MS))
    clearInterval(levelTimer)
    const isRecording = await microphone.finishRecording()
    this.#openMicrophoneCount--
    this.changed.emit()
    return shouldKeep ? isRecording : undefined
  }
}

export const dictationRecorder = new DictationRecorder()
