import { Emitter } from '../../../common/emitter.ts'
import type { ConnectedClient } from '../../core/server/services.ts'

/** The dictation state shared by the microphone button, the hotkey and `/voice`. Exactly one page records. */
export class DictationController {
  readonly changed = new Emitter()
  isListening = false
  #recordingPage?: ConnectedClient
  #transcriptionController = new AbortController()

  setListening(isListening: boolean): void {
    if (isListening === this.isListening) return
    this.isListening = isListening
    this.#recordingPage = undefined
    this.changed.emit()
  }

  /** Returns true for the first `page` that calls it while listening. Listening stops if that page disconnects. */
  claimMicrophone(page: ConnectedClient): boolean {
    if (!this.isListening || this.#recordingPage) return false
    this.#recordingPage = page
    page.signal.addEventListener('abort', this.#handlePageDisconnect)
    return true
  }

  /** Resolves with the text from `run`, or with null after `cancelTranscription`. */
  async transcribe(run: (signal: AbortSignal) => Promise<string>): Promise<string | null> {
    const { signal } = this.#transcriptionController
    const text = await run(signal).catch((error) => (signal.aborted ? null : Promise.reject(error)))
    return signal.aborted ? null : text
  }

  cancelTranscription(): void {
    this.#transcriptionController.abort()
    this.#transcriptionController = new AbortController()
  }

  readonly #handlePageDisconnect = (): void => {
    if (this.#recordingPage?.signal.aborted) this.setListening(false)
  }
}
