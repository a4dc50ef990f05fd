import { randomBytes, randomUUID } from 'node:crypto'
import { Emitter } from '../../../common/emitter.ts'
import { describeError, UserError } from '../../../common/errors.ts'
import type { Log } from '../../../platform/log.ts'
import type { JobAction, ScheduleState } from '../../../protocol/schedule.ts'
import { messages } from './messages.ts'
import type { JobRun, NewJob, ScheduleData, ScheduledJob } from './store.ts'
import {
  correctClockSkew,
  getDueTime,
  type RunResult,
  recordRunEnd,
  recordRunStart,
  updateJob,
  updateRuns,
} from './transitions.ts'
import { type ClockTime, MINUTE_MS } from './trigger.ts'
import { listJobViews, toRunView } from './views.ts'

const MAX_JOBS = 200
/** Prompts run sequentially, so a hung prompt must not block the others indefinitely. */
const RUN_TIMEOUT_MINUTES = 30
/** Timers are suspended during system sleep, so the clock is polled at this interval while a job is pending. */
const CLOCK_POLL_INTERVAL_MS = MINUTE_MS

export interface SchedulerDependencies {
  store: { read(): ScheduleData; write(data: ScheduleData): void }
  getTime(): ClockTime
  /** Runs `job` in the conversation `id`. */
  runPrompt(job: ScheduledJob, id: string, signal: AbortSignal): Promise<RunResult>
  log: Log
}

/** Stores the jobs, and runs each when it is due. */
export class Scheduler {
  readonly changed = new Emitter()
  readonly #dependencies: SchedulerDependencies
  readonly #manualRunIds = new Set<string>()
  #cachedData?: ScheduleData
  /** The error message of the last failed write, while `#cachedData` is newer than the file. */
  #writeError?: string
  #isStarted = false
  #timer?: NodeJS.Timeout
  #activeRun?: { job: ScheduledJob; abortController: AbortController; completion: Promise<void> }

  constructor(dependencies: SchedulerDependencies) {
    this.#dependencies = dependencies
  }

  get state(): ScheduleState {
    try {
      const time = this.#dependencies.getTime()
      const runs = this.#data.runs.map((run) => toRunView(run, time))
      return { jobs: listJobViews(this.#data, time, this.#manualRunIds), runs, writeError: this.#writeError }
    } catch (error) {
      return { jobs: [], runs: [], readError: describeError(error).message }
    }
  }

  get runs(): JobRun[] {
    return this.#cachedData?.runs ?? []
  }

  get isRunning(): boolean {
    return this.#activeRun !== undefined
  }

  /**
   * Throws while the file does not parse. Runs stored as `running` belonged to a crashed host, and are marked failed.
   */
  get #data(): ScheduleData {
    if (!this.#cachedData) {
      const interruptedFields = { outcome: 'failed', report: messages.interrupted(), unseen: true } as const
      this.#cachedData = updateRuns(
        this.#dependencies.store.read(),
        (run) => run.outcome === 'running',
        interruptedFields,
      )
      // The file may have been repaired since `start`.
      if (this.#isStarted) queueMicrotask(() => this.#tick())
    }
    return this.#cachedData
  }

  /** Throws if the file does not parse. */
  start(): void {
    this.#isStarted = true
    this.#tick()
  }

  find(id: string): ScheduledJob {
    const job = this.#data.jobs.find((candidate) => candidate.id === id)
    if (!job) throw new UserError(messages.unknownJob({ id }))
    return job
  }

  assertCapacity(): void {
    if (this.#data.jobs.length >= MAX_JOBS) throw new UserError(messages.tooManyJobs({ limit: MAX_JOBS }))
  }

  add(newJob: NewJob): ScheduledJob {
    this.assertCapacity()
    const job = { id: randomBytes(4).toString('hex'), ...newJob, paused: false, tried: false }
    this.#commit({ ...this.#data, jobs: [...this.#data.jobs, job] })
    return job
  }

  /** Replaces the definition of job `id`. A new trigger re-enables a one-off job that has already been attempted. */
  edit(id: string, { kind, text, when, folder }: NewJob): ScheduledJob {
    const timing = when !== this.find(id).when && { when, since: this.#dependencies.getTime().now, tried: false }
    const edited = { ...this.find(id), kind, text, folder, ...timing }
    this.#commit(updateJob(this.#data, id, edited))
    return edited
  }

  change(id: string, action: JobAction): void {
    const { paused } = this.find(id)
    const isActive = this.#activeRun?.job.id === id
    if (action === 'run') {
      if (isActive) throw new UserError(messages.alreadyRunning())
      this.#manualRunIds.add(id)
      this.#tick()
      return
    }
    this.#manualRunIds.delete(id)
    if (action === 'remove') {
      this.#commit({ ...this.#data, jobs: this.#data.jobs.filter((job) => job.id !== id) })
      if (isActive) this.stop()
    } else if (paused !== (action === 'pause')) {
      // Occurrences during a pause do not count as missed.
      this.#commit(updateJob(this.#data, id, { paused: !paused, since: this.#dependencies.getTime().now }))
    }
  }

  /** Removes run `id` from the log and stops it if it is active. Throws if the file cannot be read or written. */
  deleteRun(id: string): void {
    const run = this.#data.runs.find((candidate) => candidate.id === id)
    if (!run) return
    this.#commit({ ...this.#data, runs: this.#data.runs.filter((other) => other !== run) })
    if (run.outcome === 'running') this.stop()
  }

  markRead(ids: string[]): void {
    if (ids.length > 0) this.#saveBestEffort(updateRuns(this.#data, (run) => ids.includes(run.id), { unseen: false }))
  }

  stop(result: RunResult = { outcome: 'stopped', report: messages.stopped() }): void {
    this.#activeRun?.abortController.abort(result)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isStarted = false
    clearTimeout(this.#timer)
    this.stop({ outcome: 'failed', report: messages.interrupted() })
    await this.#activeRun?.completion
    if (this.#writeError) this.#saveBestEffort(this.#data)
  }

  /** Applies a user's change. Throws and keeps the previous data if the write fails. */
  #commit(data: ScheduleData): void {
    this.#dependencies.store.write(data)
    this.#cachedData = data
    this.#writeError = undefined
    this.#tick()
  }

  /**
   * Applies `data` in memory even if the write fails, or a due job would run repeatedly. The write is retried on each
   * tick.
   */
  #saveBestEffort(data: ScheduleData): void {
    if (data === this.#cachedData && !this.#writeError) return
    this.#cachedData = data
    try {
      this.#dependencies.store.write(data)
      this.#writeError = undefined
    } catch (error) {
      if (!this.#writeError) this.#dependencies.log('schedule: saving failed', { error })
      this.#writeError = messages.writeFailed({ cause: describeError(error).message })
      this.#timer ??= setTimeout(() => this.#tick(), CLOCK_POLL_INTERVAL_MS).unref()
    }
  }

  #tick(): void {
    clearTimeout(this.#timer)
    this.#timer = undefined
    if (!this.#isStarted) return
    if (this.#data.jobs.length > 0 || this.#writeError) this.#runDueJobs(this.#dependencies.getTime())
    this.changed.emit()
  }

  #runDueJobs(time: ClockTime): void {
    let data = correctClockSkew(this.#data, time.now)
    const getDueAt = (job: ScheduledJob): number =>
      this.#manualRunIds.has(job.id) ? 0 : (getDueTime(job, time.zone) ?? Number.POSITIVE_INFINITY)
    const dueJobs = data.jobs.filter((job) => getDueAt(job) <= time.now).sort((a, b) => getDueAt(a) - getDueAt(b))
    for (const job of dueJobs.filter(({ kind }) => kind === 'reminder')) {
      const id = randomUUID()
      data = recordRunEnd(recordRunStart(data, job, id, time), id, { outcome: 'done', report: '' }, time.now)
      this.#manualRunIds.delete(job.id)
    }
    this.#saveBestEffort(data)
    const prompt = dueJobs.find(({ kind }) => kind === 'prompt')
    if (prompt && !this.#activeRun) this.#startPrompt(prompt, time)

    // A queued prompt needs no timer: it starts when the active run ends.
    const upcomingTimes = this.#data.jobs.map(getDueAt).filter((next) => next > time.now && Number.isFinite(next))
    if (upcomingTimes.length === 0) return
    clearTimeout(this.#timer)
    this.#timer = setTimeout(
      () => this.#tick(),
      Math.min(Math.min(...upcomingTimes) - time.now, CLOCK_POLL_INTERVAL_MS),
    ).unref()
  }

  #startPrompt(job: ScheduledJob, time: ClockTime): void {
    const id = randomUUID()
    const abortController = new AbortController()
    this.#manualRunIds.delete(job.id)
    this.#saveBestEffort(recordRunStart(this.#data, job, id, time))
    const handleTimeout = (): void =>
      this.stop({ outcome: 'failed', report: messages.runTimedOut({ minutes: RUN_TIMEOUT_MINUTES }) })
    const timeoutTimer = setTimeout(handleTimeout, RUN_TIMEOUT_MINUTES * MINUTE_MS).unref()
    const completion = this.#dependencies
      .runPrompt(job, id, abortController.signal)
      .catch((error): RunResult => ({ outcome: 'failed', report: describeError(error).message }))
      .then((result) => {
        clearTimeout(timeoutTimer)
        this.#activeRun = undefined
        const wasInterrupted = abortController.signal.aborted && result.outcome !== 'done'
        this.#saveBestEffort(
          recordRunEnd(
            this.#data,
            id,
            wasInterrupted ? abortController.signal.reason : result,
            this.#dependencies.getTime().now,
          ),
        )
        this.#tick()
      })
    this.#activeRun = { job, abortController, completion }
  }
}
