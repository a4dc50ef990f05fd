import { Emitter } from '../common/emitter.ts'
import { getErrorMessage } from '../common/errors.ts'

/** Remembers which provider configurations are known to work, by a key that identifies the configuration. */
export class ProviderVerificationCache {
  /** Emitted when a use of a provider ends differently from the previous one. */
  readonly changed = new Emitter()
  readonly #verifiedKeys = new Set<string>()
  readonly #lastUseResults = new Map<string, boolean>()

  /** Returns whether the last use of `key` succeeded or, if it is unused, whether it passed `run`. */
  isWorking(key: string): boolean {
    return this.#lastUseResults.get(key) ?? this.#verifiedKeys.has(key)
  }

  /** Runs `verify` unless it has passed for `key`. Resolves to the error message if it fails. */
  async run(key: string, verify: () => Promise<void>): Promise<string | undefined> {
    if (this.#verifiedKeys.has(key)) return undefined
    return verify().then(() => void this.#verifiedKeys.add(key), getErrorMessage)
  }

  recordUse(key: string, isSuccessful: boolean): void {
    if (this.#lastUseResults.get(key) === isSuccessful) return
    this.#lastUseResults.set(key, isSuccessful)
    if (!isSuccessful) this.#verifiedKeys.delete(key)
    this.changed.emit()
  }
}
