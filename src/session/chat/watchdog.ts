const TICK_MS = 2500

export interface WatchdogOptions {
  /** Returns how long the process may stay silent, or undefined if no output is expected. */
  getTimeoutMs(): number | undefined
  /** Sends a request that a healthy process answers at once. */
  sendPing(): void
  onTimeout(): void
}

/** Detects a process that produces no output. It counts timer ticks, so time spent in system sleep is excluded. */
export class Watchdog {
  #timer?: NodeJS.Timeout
  #silentMs = 0
  readonly #options: WatchdogOptions

  constructor(options: WatchdogOptions) {
    this.#options = options
  }

  /** Starts the timer if it is not running. It stops by itself when no output is expected. */
  arm(): void {
    this.#timer ??= setInterval(() => this.#tick(), TICK_MS).unref()
  }

  recordOutput(): void {
    this.#silentMs = 0
  }

  disarm(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
    this.#silentMs = 0
  }

  #tick(): void {
    const timeoutMs = this.#options.getTimeoutMs()
    this.#silentMs += TICK_MS
    if (timeoutMs === undefined) this.disarm()
    else if (this.#silentMs > timeoutMs) {
      this.disarm()
      this.#options.onTimeout()
    } else if (this.#silentMs === 2 * TICK_MS) this.#options.sendPing()
  }
}
