import { createInterface } from 'node:readline'
import type { Readable } from 'node:stream'
import { disposeAsync } from '../../common/disposable.ts'
import { forkChild } from '../../platform/child-process.ts'
import { type RemoteFunctions, RpcChild } from '../../platform/child-rpc.ts'
import { getEntryPath } from '../../platform/paths.ts'
import type { EngineFunctions } from './contract.ts'
import { HEARTBEAT_DESCRIPTOR, HEARTBEAT_INTERVAL_MS } from './heartbeat.ts'

export type EngineJob<Result> = (remote: RemoteFunctions<EngineFunctions>) => Promise<Result>

export interface EngineJobLimits {
  signal?: AbortSignal
  /** The maximum duration without CPU usage. */
  stallTimeoutMs: number
  /** The maximum CPU time, which is independent of system load. Bounds an infinite loop. */
  cpuLimitMs: number
}

/** The process used no CPU for `stallTimeoutMs` and was killed. */
export class EngineStalledError extends Error {}

/**
 * A child process running speech.entry.ts. It is killed after `idleTimeoutMs` without jobs, when its last job aborts,
 * or when a job exceeds its `EngineJobLimits`.
 */
export class EngineProcess implements AsyncDisposable {
  readonly #child: RpcChild<EngineFunctions>
  #jobCount = 0
  #cpuMs = 0
  #idleTimer?: NodeJS.Timeout
  hasExited = false
  readonly #idleTimeoutMs: number

  constructor(idleTimeoutMs: number, runtimeRoot = '') {
    this.#idleTimeoutMs = idleTimeoutMs
    const child = forkChild(getEntryPath('speech'), [runtimeRoot], {
      stdio: ['ignore', 'ignore', 'pipe', 'ipc', 'pipe'],
      // Without this, ONNX Runtime uploads usage data to Microsoft.
      env: { ...process.env, ORT_DISABLE_TELEMETRY: '1' },
    })
    this.#child = new RpcChild(child, {})
    createInterface({ input: child.stdio[HEARTBEAT_DESCRIPTOR] as Readable })
      .on('error', () => {})
      .on('line', (line) => {
        this.#cpuMs = Number(line)
      })
    child.once('exit', () => this.#markExited()).once('error', () => this.#markExited())
  }

  get pid(): number | undefined {
    return this.#child.process.pid
  }

  async run<Result>(job: EngineJob<Result>, limits: EngineJobLimits): Promise<Result> {
    const { signal } = limits
    signal?.throwIfAborted()
    clearTimeout(this.#idleTimer)
    this.#jobCount++
    const watchdog = this.#startWatchdog(limits)
    const { promise, resolve, reject } = Promise.withResolvers<Result>()
    const handleAbort = (): void => reject(signal?.reason)
    signal?.addEventListener('abort', handleAbort)
    try {
      job(this.#child.remote).then(resolve, reject)
      return await promise
    } finally {
      clearInterval(watchdog)
      signal?.removeEventListener('abort', handleAbort)
      if (--this.#jobCount === 0) {
        if (signal?.aborted) void disposeAsync(this)
        else if (!this.hasExited)
          this.#idleTimer = setTimeout(() => void disposeAsync(this), this.#idleTimeoutMs).unref()
      }
    }
  }

  [Symbol.asyncDispose](): Promise<void> {
    this.#markExited()
    return disposeAsync(this.#child)
  }

  /**
   * Counts timer ticks instead of elapsed time, so that system suspend or a blocked host is not detected as a stall.
   */
  #startWatchdog({ stallTimeoutMs, cpuLimitMs }: EngineJobLimits): NodeJS.Timeout {
    const startCpuMs = this.#cpuMs
    let previousCpuMs = startCpuMs
    let stalledMs = 0
    return setInterval(() => {
      stalledMs = this.#cpuMs === previousCpuMs ? stalledMs + HEARTBEAT_INTERVAL_MS : 0
      previousCpuMs = this.#cpuMs
      if (stalledMs >= stallTimeoutMs) this.#kill(new EngineStalledError(`no response for ${stallTimeoutMs / 1000} s`))
      else if (this.#cpuMs - startCpuMs > cpuLimitMs)
        this.#kill(new Error(`not finished after ${Math.round(cpuLimitMs / 1000)} s of CPU time`))
    }, HEARTBEAT_INTERVAL_MS)
  }

  #kill(error: Error): void {
    this.#markExited()
    this.#child.remote.$close(error)
    // A stopped process would not handle SIGTERM.
    this.#child.process.kill('SIGKILL')
  }

  #markExited(): void {
    this.hasExited = true
    clearTimeout(this.#idleTimer)
  }
}
