import { toDisposable } from '../../common/disposable.ts'

export interface Clock {
  /** Returns a monotonic time in milliseconds with an arbitrary origin. */
  now(): number
  schedule(delayMs: number, callback: () => void): Disposable
}

export const systemClock: Clock = {
  now: () => performance.now(),
  schedule(delayMs, callback) {
    const timer = setTimeout(callback, delayMs)
    return toDisposable(() => clearTimeout(timer))
  },
}

export function sleepOnClock(clock: Clock, delayMs: number): Promise<void> {
  return new Promise((resolve) => clock.schedule(delayMs, resolve))
}
