import '../src/common/disposable.ts'
import type { ShellEvent } from '../src/protocol/shell.ts'

/** Registering blocks the thread of every page, so the bubble that a key belongs to is painted first. */
const REGISTER_DELAY_MS = 40

/** Keeps the registered global hotkeys equal to the set that the host requests. */
export class GlobalHotkeys implements Disposable {
  readonly #shortcuts = new Map<string, nw.Shortcut>()
  #timer?: ReturnType<typeof setTimeout>
  readonly #emit: (event: ShellEvent) => void

  constructor(emit: (event: ShellEvent) => void) {
    this.#emit = emit
  }

  scheduleKeys(keys: string[]): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(() => this.setKeys(keys), REGISTER_DELAY_MS)
  }

  setKeys(keys: string[]): void {
    clearTimeout(this.#timer)
    for (const [key, shortcut] of this.#shortcuts) {
      if (keys.includes(key)) continue
      nw.App.unregisterGlobalHotKey(shortcut)
      this.#shortcuts.delete(key)
    }
    for (const key of keys.filter((requestedKey) => !this.#shortcuts.has(requestedKey))) {
      const active = (): void => this.#emit({ type: 'hotkey', key })
      const failed = (): void => this.#emit({ type: 'hotkeyRejected', key })
      // On Windows NW.js drops the Command modifier, and would take the remaining keys from every program.
      if (process.platform === 'win32' && key.includes('Command+')) {
        failed()
        continue
      }
      try {
        const shortcut = new nw.Shortcut({ key, active, failed })
        nw.App.registerGlobalHotKey(shortcut)
        this.#shortcuts.set(key, shortcut)
      } catch {
        failed()
      }
    }
  }

  [Symbol.dispose](): void {
    this.setKeys([])
  }
}
