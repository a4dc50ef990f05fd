import { Emitter } from './emitter.ts'

// Both runtimes have these, but this directory is compiled with the types of neither.
declare function setInterval(callback: () => void, intervalMs: number): unknown
declare function clearInterval(timer: unknown): void

export interface HeartbeatOptions {
  intervalMs: number
  /** The peer is unresponsive after this many intervals without a `recordActivity` call. */
  maxMissCount: number
  /** Sends a ping to the peer. */
  sendPing(): void
}

/** The heartbeat messages between the shell and the host. */
export type ShellPing = { type: 'ping' }
export type HostPong = { type: 'pong'; pid: number }

/**
 * Detects an unresponsive peer. It counts intervals, not elapsed time, so a system suspend or a stall of this process
 * causes no false positive.
 */
export class Heartbeat {
  /** Emits false when the peer becomes unresponsive, and true at the next `recordActivity` call. */
  readonly responsiveChanged = new Emitter<boolean>()
  #timer?: unknown
  #missCount = 0
  readonly #options: HeartbeatOptions

  constructor(options: HeartbeatOptions) {
    this.#options = options
  }

  /** Does nothing when already started. */
  start(): void {
    this.#timer ??= setInterval(() => {
      const { maxMissCount, sendPing } = this.#options
      if (++this.#missCount < maxMissCount) sendPing()
      else if (this.#missCount === maxMissCount) this.responsiveChanged.emit(false)
    }, this.#options.intervalMs)
  }

  stop(): void {
    clearInterval(this.#timer)
    this.#timer = undefined
    this.recordActivity()
  }

  /** Resets the miss count. Call it for each message from the peer. */
  recordActivity(): void {
    const wasUnresponsive = this.#missCount >= this.#options.maxMissCount
    this.#missCount = 0
    if (wasUnresponsive) this.responsiveChanged.emit(true)
  }
}
