import { toDisposable } from './disposable.ts'

/** An emitter for a single event with a typed payload. */
export class Emitter<Payload = void> {
  readonly #listeners = new Set<(payload: Payload) => void>()

  readonly on = (listener: (payload: Payload) => void): Disposable => {
    this.#listeners.add(listener)
    return toDisposable(() => this.#listeners.delete(listener))
  }

  /** Calls every listener. An error from one surfaces as an unhandled rejection, which the host logs. */
  emit(payload: Payload): void {
    for (const listener of [...this.#listeners]) {
      try {
        listener(payload)
      } catch (error) {
        void Promise.reject(error)
      }
    }
  }
}
