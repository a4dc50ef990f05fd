import type { ChildProcess } from 'node:child_process'
import { disposeAsync } from '../common/disposable.ts'

/** A child process that starts when it is first used, and stops after `idleTimeoutMs` without a call. */
export class OnDemandChild<Child extends AsyncDisposable & { process: ChildProcess }> implements AsyncDisposable {
  readonly #startChild: () => Child
  readonly #idleTimeoutMs: number
  #child?: Child
  #pendingCount = 0
  #idleTimer?: NodeJS.Timeout

  constructor(startChild: () => Child, idleTimeoutMs: number) {
    this.#startChild = startChild
    this.#idleTimeoutMs = idleTimeoutMs
  }

  async run<Result>(call: (child: Child) => Promise<Result>): Promise<Result> {
    clearTimeout(this.#idleTimer)
    if (!this.#child?.process.connected) this.#child = this.#startChild()
    this.#pendingCount++
    try {
      return await call(this.#child)
    } finally {
      if (--this.#pendingCount === 0)
        this.#idleTimer = setTimeout(() => void disposeAsync(this), this.#idleTimeoutMs).unref()
    }
  }

  /** Stops the child. A later `run` starts another. */
  async [Symbol.asyncDispose](): Promise<void> {
    clearTimeout(this.#idleTimer)
    const child = this.#child
    this.#child = undefined
    await disposeAsync(child)
  }
}
