import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { SLICE_MS } from './time-slices.ts'

/** Bounds the work that callers defer, such as socket writes, which `SLICE_MS` does not cover. */
const MAX_CALLERS_PER_ITERATION = 10

/** Admits callers in order, for at most `SLICE_MS` in each iteration of the event loop, so that a burst does not stall it. */
export class EventLoopGate {
  #lastTurn = Promise.resolve()
  #slice?: { deadline: number; callerCount: number; ended: Promise<void> }

  /** The caller's synchronous work after the `await` counts towards the slice. */
  waitForTurn(): Promise<void> {
    this.#lastTurn = this.#lastTurn.then(async () => {
      const slice = this.#slice
      if (slice && (slice.callerCount >= MAX_CALLERS_PER_ITERATION || performance.now() > slice.deadline))
        await slice.ended
      this.#slice ??= {
        deadline: performance.now() + SLICE_MS,
        callerCount: 0,
        ended: yieldToEventLoop().then(() => {
          this.#slice = undefined
        }),
      }
      this.#slice.callerCount++
    })
    return this.#lastTurn
  }
}
