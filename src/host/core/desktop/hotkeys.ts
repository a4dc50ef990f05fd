import { toDisposable } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import { isUsableHotkey } from '../../../protocol/hotkey.ts'
import type { ShellConnection } from './shell-connection.ts'

/** Presses of the same key less than this far apart are treated as auto-repeat. */
const REPEAT_GAP_MS = 750

/** Global hotkeys. A key is registered with the system only while it has a registration here. */
export class HotkeyRegistry {
  readonly changed = new Emitter()
  /** Keys whose registration failed because the system or another program uses them. */
  readonly rejectedKeys = new Set<string>()
  readonly #registrations = new Set<{ key: string; onPress(): void }>()
  #lastPress = { key: '', timestamp: 0 }
  readonly #shell?: ShellConnection
  readonly #now: () => number

  constructor(shell?: ShellConnection, now: () => number = () => performance.now()) {
    this.#shell = shell
    this.#now = now
    shell?.on((event) => {
      if (event.type === 'hotkey') this.#handlePress(event.key)
      if (event.type !== 'hotkeyRejected') return
      this.rejectedKeys.add(event.key)
      this.changed.emit()
    })
  }

  /** Calls `onPress` for `key` until disposed. An empty `key` registers nothing. */
  register(key: string, onPress: () => void): Disposable {
    const registration = { key, onPress }
    if (isUsableHotkey(key)) this.#registrations.add(registration)
    // Retries a rejected key. If it is still in use, the shell sends `hotkeyRejected` again.
    if (this.rejectedKeys.delete(key)) this.changed.emit()
    this.#syncWithShell()
    return toDisposable(() => {
      this.#registrations.delete(registration)
      this.#syncWithShell()
    })
  }

  #syncWithShell(): void {
    this.#shell?.send({
      type: 'hotkeys',
      keys: [...new Set([...this.#registrations].map((registration) => registration.key))],
    })
  }

  #handlePress(key: string): void {
    const isRepeat = key === this.#lastPress.key && this.#now() - this.#lastPress.timestamp < REPEAT_GAP_MS
    this.#lastPress = { key, timestamp: this.#now() }
    if (!isRepeat) [...this.#registrations].findLast((registration) => registration.key === key)?.onPress()
  }
}
