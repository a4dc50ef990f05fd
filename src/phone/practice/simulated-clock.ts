import { setImmediate } from 'node:timers/promises'
import { toDisposable } from '../../common/disposable.ts'
import type { Clock } from '../agent/clock.ts'

interface Timer {
  dueMs: number
  run(): void
}

/** A clock that advances directly to the next timer, so that a simulated call takes no real time. */
export class SimulatedClock implements Clock {
  readonly #timers = new Set<Timer>()
  readonly #pendingOperations = new Set<Promise<unknown>>()
  #now = 0
  #isRunning = false

  now(): number {
    return this.#now
  }

  schedule(ms: number, run: () => void): Disposable {
    const timer = { dueMs: this.#now + Math.max(0, ms), run }
    this.#timers.add(timer)
    if (!this.#isRunning) void this.#runTimers()
    return toDisposable(() => void this.#timers.delete(timer))
  }

  /** Pauses the clock until `operation` settles, and returns `operation`. */
  pauseDuring<Result>(operation: Promise<Result>): Promise<Result> {
    const releaseOperation = (): boolean => this.#pendingOperations.delete(settled)
    const settled: Promise<unknown> = operation.then(releaseOperation, releaseOperation)
    this.#pendingOperations.add(settled)
    return operation
  }

  async #runTimers(): Promise<void> {
    this.#isRunning = true
    while (this.#timers.size > 0) {
      // Runs the continuations of all promises that the last timer settled.
      await setImmediate()
      if (this.#pendingOperations.size > 0) await Promise.all(this.#pendingOperations)
      else this.#fireNextTimer()
    }
    this.#isRunning = false
  }

  #fireNextTimer(): void {
    const [timer] = [...this.#timers].sort((a, b) => a.dueMs - b.dueMs)
    if (!timer) return
    this.#timers.delete(timer)
    this.#now = timer.dueMs
    timer.run()
  }
}
