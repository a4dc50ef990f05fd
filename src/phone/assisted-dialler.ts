import { Emitter } from '../common/emitter.ts'
import { getErrorMessage } from '../common/errors.ts'
import type { AssistanceView } from '../protocol/android-line.ts'
import type { AssistedLine } from './line.ts'

/** Places one call at a time on a line that only dials. The user listens, presses the keys and reports the result. */
export class AssistedDialler {
  readonly changed = new Emitter()
  view: AssistanceView
  #controller = new AbortController()
  /** Resolves when the last call has ended. */
  #finished = Promise.resolve()
  readonly #line: AssistedLine

  constructor(line: AssistedLine) {
    this.#line = line
    this.view = { reason: line.reason, status: 'idle', detail: '' }
  }

  get isBusy(): boolean {
    return this.view.status === 'dialling' || this.view.status === 'calling'
  }

  /** Ends the current call and dials `number`. Resolves when the new call has ended. Never rejects. */
  dial(number: string): Promise<void> {
    const previous = this.hangUp()
    const { signal } = this.#controller
    this.#setStatus('dialling')
    this.#finished = previous.then(() => this.#placeCall(number, signal))
    return this.#finished
  }

  hangUp(): Promise<void> {
    this.#controller.abort()
    this.#controller = new AbortController()
    this.#setStatus('idle')
    return this.#finished
  }

  async #placeCall(number: string, signal: AbortSignal): Promise<void> {
    const setStatus = (status: AssistanceView['status'], detail?: string): void => {
      if (!signal.aborted) this.#setStatus(status, detail)
    }
    try {
      signal.throwIfAborted()
      const connection = await this.#line.dial(number, signal, (reason) => setStatus('dialling', reason))
      setStatus('calling')
      const aborted = new Promise<undefined>((resolve) => signal.addEventListener('abort', () => resolve(undefined)))
      const termination = signal.aborted ? undefined : await Promise.race([connection.ended, aborted])
      await connection.hangUp()
      setStatus('ended', termination?.reason === 'fault' ? termination.detail : '')
    } catch (error) {
      setStatus('failed', getErrorMessage(error))
    }
  }

  #setStatus(status: AssistanceView['status'], detail = ''): void {
    this.view = { ...this.view, status, detail }
    this.changed.emit()
  }
}
