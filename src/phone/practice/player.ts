import { dispose, toDisposable } from '../../common/disposable.ts'
import { type Clock, sleepOnClock } from '../agent/clock.ts'
import type { CallConnection, CallTermination } from '../line.ts'
import type { FlowStep, PracticeFlow, SimulatedOutcome } from './flow.ts'

/** Plays `text` and then calls `onEnd`. Disposing the result stops the playback. */
export type PromptPlayer = (text: string, onEnd: () => void) => Disposable

const RESPONSE_DELAY_MS = 600
const KEY_DURATION_MS = 160
/** The timeout for key input. A step without keys advances after `STEP_GAP_MS` instead. */
const KEY_TIMEOUT_MS = 5000
const STEP_GAP_MS = 2000
const INTER_KEY_TIMEOUT_MS = 1500
const MAX_REPEATS = 2

/** Simulates the remote side of a practice call: advances through a flow by the received keys. */
export class FlowPlayer implements CallConnection {
  readonly #end = Promise.withResolvers<CallTermination>()
  readonly ended = this.#end.promise
  /** Set once the call reaches a step with `end`. */
  simulatedOutcome: SimulatedOutcome | undefined
  #isEnded = false
  #step: FlowStep | undefined
  #repeatCount = 0
  #enteredKeys = ''
  #pendingTask: Disposable = toDisposable(() => {})
  readonly #flow: PracticeFlow
  readonly #playPrompt: PromptPlayer
  readonly #clock: Clock

  constructor(flow: PracticeFlow, playPrompt: PromptPlayer, clock: Clock) {
    this.#flow = flow
    this.#playPrompt = playPrompt
    this.#clock = clock
    this.#scheduleTask(RESPONSE_DELAY_MS, () => this.#enterStep(flow.start))
  }

  async press(key: string): Promise<void> {
    this.#handleKey(key)
    await sleepOnClock(this.#clock, KEY_DURATION_MS)
  }

  async hangUp(): Promise<void> {
    this.end({ reason: 'local' })
  }

  end(end: CallTermination): void {
    this.#isEnded = true
    dispose(this.#pendingTask)
    this.#end.resolve(end)
  }

  #scheduleTask(delayMs: number, callback: () => void): void {
    dispose(this.#pendingTask)
    if (!this.#isEnded) this.#pendingTask = this.#clock.schedule(delayMs, callback)
  }

  #enterStep(name: string): void {
    this.#step = this.#flow.steps[name]
    this.#repeatCount = 0
    this.simulatedOutcome = this.#step?.end
    this.#playStep()
  }

  #playStep(): void {
    const step = this.#step
    if (!step) return
    this.#enteredKeys = ''
    this.#pendingTask = this.#playPrompt(step.say, () => {
      const advancesWithoutInput = !step.keys && step.timeout !== undefined && step.say !== ''
      if (step.end) this.end({ reason: 'remote' })
      else this.#scheduleTask(advancesWithoutInput ? STEP_GAP_MS : KEY_TIMEOUT_MS, () => this.#handleTimeout())
    })
  }

  #handleTimeout(): void {
    const nextStepName = this.#step?.timeout
    if (nextStepName === undefined) this.#repeatStep()
    else this.#enterStep(nextStepName)
  }

  #repeatStep(): void {
    if (this.#repeatCount++ < MAX_REPEATS) this.#playStep()
    else this.end({ reason: 'remote' })
  }

  #handleKey(key: string): void {
    if (this.#isEnded || !this.#step || this.#step.end) return
    this.#enteredKeys += key
    const keys = this.#step.keys ?? {}
    const nextStepName = keys[this.#enteredKeys]
    const hasLongerMatch = Object.keys(keys).some(
      (other) => other !== this.#enteredKeys && other.startsWith(this.#enteredKeys),
    )
    // Waits for the end of an invalid entry, so that its remaining digits are not applied to the repeated prompt.
    if (nextStepName === undefined)
      this.#scheduleTask(hasLongerMatch ? KEY_TIMEOUT_MS : INTER_KEY_TIMEOUT_MS, () => this.#repeatStep())
    else if (hasLongerMatch) this.#scheduleTask(INTER_KEY_TIMEOUT_MS, () => this.#enterStep(nextStepName))
    else {
      this.#step = undefined
      this.#scheduleTask(RESPONSE_DELAY_MS, () => this.#enterStep(nextStepName))
    }
  }
}
