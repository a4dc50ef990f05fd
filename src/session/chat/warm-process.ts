import { disposeAsync } from '../../common/disposable.ts'
import { ClaudeProcess, type ProcessExit, type ProcessHandlers } from './claude-process.ts'
import { Fingerprinter, type LaunchFingerprint } from './fingerprint.ts'
import type { LaunchConfig, SessionStart } from './launch.ts'
import { LaunchWatcher } from './launch-watcher.ts'
import type { InitializeResponse, StreamMessage } from './stream.ts'

/** Timers pause during system sleep, so the wall clock is read at least this often. */
const CLOCK_CHECK_INTERVAL_MS = 60_000
const ACTIVITY_MESSAGE_KINDS: StreamMessage['kind'][] = [
  'result',
  'system/session_state_changed',
  'system/background_tasks_changed',
]

export interface WarmProcessState {
  isBusy: boolean
  idleSinceMs: number
  fingerprint: string
}

/** Returns `keep` while `state.isBusy`, even if `expectedFingerprint` differs or the idle TTL has elapsed. */
export function selectProcessAction(
  state: WarmProcessState,
  expectedFingerprint: string,
  nowMs: number,
  idleTtlMs: number,
): 'keep' | 'restart' | 'stop' {
  if (state.isBusy) return 'keep'
  if (nowMs - state.idleSinceMs >= idleTtlMs) return 'stop'
  return state.fingerprint === expectedFingerprint ? 'keep' : 'restart'
}

export interface WarmProcessOptions {
  handlers: ProcessHandlers
  /** Throws a UserError when `claude` cannot or may not start. */
  getLaunch(): LaunchConfig
  getSession(): SessionStart
  /** Arguments that are not part of the fingerprint. */
  getExtraArguments(): string[]
  isTurnActive(): boolean
  getIdleTtlMs(): number
  /** Runs after `initialize`. Resolves with false if it has terminated `process`. */
  prepare(
    process: ClaudeProcess,
    initializeResponse: InitializeResponse,
    launch: LaunchConfig,
    start: SessionStart,
  ): Promise<boolean>
  /** The process has exited or is being replaced. */
  onDetach(): void
  /** The process has exited without `release` or a restart. */
  onUnexpectedExit(exit: ProcessExit, wasReady: boolean): void
  onChange(): void
}

interface ProcessInstance {
  process: ClaudeProcess
  launch: LaunchConfig
  fingerprint: Pick<LaunchFingerprint, 'digest' | 'accessDigest'>
  /** Resolves with false if the process exits before it is ready. */
  prepared: Promise<boolean>
  isReady: boolean
  /** Needs a restart although no file has changed, as after a sign-in. */
  isStale: boolean
  /** The `accessDigest` that the user has chosen not to wait for. */
  deferredAccessDigest?: string
}

/**
 * `access`: the directories or the MCP servers have changed. `deferred`: the same, but the user has deferred the
 * restart. `files`: any other file that is read at startup has changed.
 */
export type PendingRestartReason = 'access' | 'deferred' | 'files'

/** Keeps one `claude` ready: restarted when its fingerprint changes, stopped when idle. */
export class WarmProcess {
  /** The reason for a restart that is delayed because the process is busy. */
  pendingRestart?: PendingRestartReason
  readonly #options: WarmProcessOptions
  readonly #fingerprinter = new Fingerprinter()
  readonly #watcher = new LaunchWatcher(() => this.reconcile())
  #instance?: ProcessInstance
  /** A start awaits this, so that two processes never open the same session. */
  #previousExit: Promise<unknown> = Promise.resolve()
  #releaseCount = 0
  #idleSinceMs = 0
  #timer?: NodeJS.Timeout

  constructor(options: WarmProcessOptions) {
    this.#options = options
  }

  get process(): ClaudeProcess | undefined {
    return this.#instance?.process
  }

  get launch(): LaunchConfig | undefined {
    return this.#instance?.launch
  }

  get status(): 'cold' | 'starting' | 'warm' {
    if (!this.#instance) return 'cold'
    return this.#instance.isReady ? 'warm' : 'starting'
  }

  /** Resolves with a ready process that is up to date or busy; with undefined if it exits or is released first. */
  async acquire(): Promise<ClaudeProcess | undefined> {
    this.#idleSinceMs = Date.now()
    const current = this.#instance
    const isUsable =
      current &&
      ((current.isReady && current.process.isBusy) ||
        (!current.isStale && current.fingerprint.digest === this.#computeFingerprint().digest))
    const instance = isUsable ? current : await this.#restart()
    return instance && (instance.isReady || (await instance.prepared)) ? instance.process : undefined
  }

  /** Returns true if a message must wait for `pendingRestart`. Only an `access` restart waits for background tasks. */
  shouldDelayMessage(): boolean {
    if (!this.process?.isBusy) return false
    this.#updatePendingRestart()
    return this.pendingRestart === 'access' || (this.pendingRestart !== undefined && !this.process.hasBackgroundTasks)
  }

  /** Lets messages run on the current process until the directory or the servers change again. */
  deferRestart(): void {
    if (this.#instance) this.#instance.deferredAccessDigest = this.#tryComputeFingerprint().accessDigest
    this.reconcile()
  }

  markStale(): void {
    if (this.#instance) this.#instance.isStale = true
  }

  /** Includes the file at `path` in the fingerprint from now on. */
  trackFile(path: string): void {
    this.#fingerprinter.extraFiles.add(path)
  }

  /** Restarts or stops the process if that is due, and updates `pendingRestart`. */
  reconcile(): void {
    if (this.#isBusy()) this.#updatePendingRestart()
    this.#applyProcessAction()
  }

  /** Stops the process, busy or not, and cancels any start in progress. */
  async release(): Promise<void> {
    this.#releaseCount++
    clearTimeout(this.#timer)
    this.#stop()
    await Promise.all([this.#previousExit, disposeAsync(this.#watcher)])
  }

  #isBusy(): boolean {
    return this.#options.isTurnActive() || Boolean(this.process?.isBusy)
  }

  #applyProcessAction(): void {
    clearTimeout(this.#timer)
    const instance = this.#instance
    if (!instance) return
    const isBusy = this.#isBusy()
    if (isBusy) this.#idleSinceMs = Date.now()
    const idleTtlMs = this.#options.getIdleTtlMs()
    const state = { isBusy, idleSinceMs: this.#idleSinceMs, fingerprint: instance.fingerprint.digest }
    const expected = isBusy ? state.fingerprint : this.#tryComputeFingerprint().digest
    const action = selectProcessAction(state, expected, Date.now(), idleTtlMs)
    if (action === 'stop') return void this.release()
    // If it cannot start, the next message reports why.
    if (action === 'restart') this.#restart().catch(() => this.release())
    else if (!isBusy) this.#setPendingRestart(undefined)
    const remainingMs = Math.max(this.#idleSinceMs + idleTtlMs - Date.now(), 10)
    this.#timer = setTimeout(() => this.#applyProcessAction(), Math.min(remainingMs, CLOCK_CHECK_INTERVAL_MS)).unref()
  }

  #updatePendingRestart(): void {
    const instance = this.#instance
    if (!instance) return
    const { digest, accessDigest } = this.#tryComputeFingerprint()
    if (digest === instance.fingerprint.digest) this.#setPendingRestart(undefined)
    else if (accessDigest === instance.fingerprint.accessDigest) this.#setPendingRestart('files')
    else this.#setPendingRestart(accessDigest === instance.deferredAccessDigest ? 'deferred' : 'access')
  }

  #setPendingRestart(pendingRestart: PendingRestartReason | undefined): void {
    if (pendingRestart === this.pendingRestart) return
    this.pendingRestart = pendingRestart
    this.#options.onChange()
  }

  #computeFingerprint(launch = this.#options.getLaunch()): LaunchFingerprint {
    const fingerprint = this.#fingerprinter.compute(launch)
    this.#watcher.update(launch, fingerprint)
    return fingerprint
  }

  /** If `getLaunch` throws, returns digests that match no process. */
  #tryComputeFingerprint(): ProcessInstance['fingerprint'] {
    try {
      return this.#computeFingerprint()
    } catch (error) {
      return { digest: String(error), accessDigest: String(error) }
    }
  }

  /** Resolves with undefined if `release` is called while the old process exits. */
  async #restart(): Promise<ProcessInstance | undefined> {
    const releaseCount = this.#releaseCount
    this.#stop()
    await this.#previousExit
    if (releaseCount !== this.#releaseCount) return undefined
    return this.#instance ?? this.#start()
  }

  #detach(): void {
    this.#instance = undefined
    this.pendingRestart = undefined
    this.#options.onDetach()
  }

  #stop(): void {
    if (!this.#instance) return
    this.#previousExit = this.#instance.process.stop()
    this.#detach()
    this.#options.onChange()
  }

  #start(): ProcessInstance {
    const options = this.#options
    const launch = options.getLaunch()
    const { digest, accessDigest } = this.#computeFingerprint(launch)
    const start = options.getSession()
    const process = new ClaudeProcess({ ...launch, args: [...options.getExtraArguments(), ...launch.args] }, start, {
      ...options.handlers,
      onMessage: (message) => {
        // A process reports lost writes as it exits.
        if (this.#instance !== instance && message.kind !== 'system/session_writes_lost') return
        options.handlers.onMessage(message)
        if (!ACTIVITY_MESSAGE_KINDS.includes(message.kind)) return
        this.#idleSinceMs = Date.now()
        this.#applyProcessAction()
      },
    })
    const prepared = process.ready.then(async (initializeResponse) => {
      if (!initializeResponse || this.#instance !== instance) return false
      instance.isReady =
        (await options.prepare(process, initializeResponse, launch, start)) && this.#instance === instance
      options.onChange()
      return instance.isReady
    })
    const fingerprint = { digest, accessDigest }
    const instance: ProcessInstance = { process, launch, fingerprint, prepared, isReady: false, isStale: false }
    this.#instance = instance
    void process.exited.then((exit) => {
      if (this.#instance !== instance) return
      this.#detach()
      void disposeAsync(this.#watcher)
      options.onUnexpectedExit(exit, instance.isReady)
      options.onChange()
    })
    options.onChange()
    this.#timer = setTimeout(() => this.#applyProcessAction(), 10).unref()
    return instance
  }
}
