import { randomUUID } from 'node:crypto'
import { Emitter } from '../common/emitter.ts'
import { getErrorCode, getErrorMessage } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import { isOptOut } from '../common/phone-format.ts'
import type { LineId } from '../protocol/line-ids.ts'
import type { BatchStep, BatchView, CallJob, CallRecord, CallTranscript } from '../protocol/phone.ts'
import type { ActiveCall } from './agent/start-call.ts'
import type { CallResult, TranscriptEntry } from './agent/types.ts'
import { AssistedDialler } from './assisted-dialler.ts'
import type { Ledger } from './ledger/ledger.ts'
import type { AssistedLine } from './line.ts'

const messages = getMessages('phone', 'batch')

const MAX_CONSECUTIVE_FAULTS = 2

/** A line whose dependencies for one call are initialized. */
export interface CallDialler extends AsyncDisposable {
  dial(job: CallJob, onEntry: (entry: TranscriptEntry) => void): ActiveCall
}

export interface CallBatchDependencies {
  line: LineId
  jobs: CallJob[]
  ledger: Pick<Ledger, 'add' | 'flush'>
  /** Called before each call. Passes the reason for any delay to `onWaiting`, and rejects if the line is not ready. */
  openDialler(signal: AbortSignal, onWaiting: (reason: string) => void): Promise<CallDialler>
  /** Called before each call and after a line fault. If it resolves to a line, the remaining calls are manual. */
  getAssistedLine?(): Promise<AssistedLine | undefined>
  now(): number
}

/** Calls the confirmed numbers sequentially, then queues those that require a manual call. */
export class CallBatch {
  readonly id = randomUUID()
  readonly changed = new Emitter()
  /** Emitted after a call has ended and its record is written. */
  readonly callEnded = new Emitter<CallResult>()
  readonly entryAdded = new Emitter<TranscriptEntry>()
  readonly #jobs: CallJob[]
  #step: BatchStep = { kind: 'preparing', detail: '' }
  #manualJobIndexes: number[] = []
  #call: ActiveCall | undefined
  #assistedDialler: AssistedDialler | undefined
  #activeRun: { controller: AbortController; finished: Promise<void> } | undefined
  readonly #dependencies: CallBatchDependencies

  constructor(dependencies: CallBatchDependencies) {
    this.#dependencies = dependencies
    this.#jobs = dependencies.jobs.map((job) => ({ ...job }))
  }

  get view(): BatchView {
    const assistance = this.#assistedDialler?.view
    return { id: this.id, line: this.#dependencies.line, jobs: this.#jobs, step: this.#step, assistance }
  }

  get isBusy(): boolean {
    return this.#activeRun !== undefined || Boolean(this.#assistedDialler?.isBusy)
  }

  /** Starts or resumes the batch. Resolves when it pauses or no automatic call remains. */
  run(): Promise<void> {
    if (this.#activeRun) return this.#activeRun.finished
    if (this.#dependencies.line === 'qr') {
      this.startManualDialling()
      return Promise.resolve()
    }
    const controller = new AbortController()
    const finished = this.#callPendingJobs(controller.signal).then((pausedStep) => {
      this.#activeRun = undefined
      if (pausedStep) this.#setStep(pausedStep)
      else this.#queueManualJobs((job) => !job.outcome || job.outcome === 'needs-you')
    })
    this.#activeRun = { controller, finished }
    return finished
  }

  /** Hangs up and pauses. The interrupted job is retried when the batch resumes. */
  async stop(): Promise<void> {
    this.#activeRun?.controller.abort()
    this.#call?.hangUp()
    await Promise.all([this.#activeRun?.finished, this.#assistedDialler?.hangUp()])
  }

  /** Ends only the current call. */
  hangUp(): void {
    this.#call?.hangUp()
  }

  press(key: string): void {
    if (this.#step.kind !== 'calling') return
    this.#setStep({ ...this.#step, isManualControl: true })
    this.#call?.press(key)
  }

  /** Shows a QR code for each job that has no opt-out, one at a time. */
  startManualDialling(): void {
    if (!this.#activeRun) this.#queueManualJobs((job) => !isOptOut(job.outcome))
  }

  /** Dials the displayed manual job on the assisted line. Resolves when that call has ended. */
  async dialManualJob(): Promise<void> {
    const job = this.#step.kind === 'by-hand' ? this.#jobs[this.#step.jobIndex] : undefined
    if (job && !this.#assistedDialler?.isBusy) await this.#assistedDialler?.dial(job.number)
  }

  /** Records the user's result for the job at `index`. Ignored unless its QR code is displayed. */
  reportManualCall(index: number, isCompleted: boolean): void {
    const job = this.#jobs[index]
    if (!job || this.#step.kind !== 'by-hand' || this.#step.jobIndex !== index) return
    const status = this.#assistedDialler?.view.status
    const wasDialled = status === 'calling' || status === 'ended'
    if (isCompleted) {
      const record = createSelfReportedRecord(job, this.#dependencies.now())
      this.#dependencies.ledger.add(wasDialled ? { ...record, line: this.#dependencies.line } : record)
      Object.assign(job, { outcome: record.outcome, detail: record.detail })
    } else job.outcome ??= 'skipped'
    this.#manualJobIndexes.shift()
    this.#showNextManualJob()
    // The microphone is on in an assisted call, so one starts by itself only when the user is holding the phone.
    if (wasDialled) void this.dialManualJob()
  }

  /** Marks the pending jobs as `skipped` and shows the summary. */
  async finish(): Promise<void> {
    await this.stop()
    for (const job of this.#jobs) job.outcome ??= 'skipped'
    this.#setStep({ kind: 'summary' })
  }

  async #callPendingJobs(signal: AbortSignal): Promise<BatchStep | undefined> {
    const pausedByUser: BatchStep = { kind: 'paused', reason: 'stopped', detail: '' }
    const setPreparing = (detail: string): void => this.#setStep({ kind: 'preparing', detail })
    let faultedJobs: CallJob[] = []
    try {
      runLedgerWrite(() => this.#dependencies.ledger.flush())
      for (const [index, job] of this.#jobs.entries()) {
        if (job.outcome) continue
        if (signal.aborted) return pausedByUser
        setPreparing('')
        if (await this.#switchToAssistedLine(faultedJobs)) return undefined
        await using dialler = await this.#dependencies.openDialler(signal, setPreparing)
        const { outcome, detail, isLineFault } = await this.#placeCall(dialler, job, index, signal)
        if (signal.aborted && !isOptOut(outcome)) {
          job.outcome = job.detail = undefined
          return pausedByUser
        }
        faultedJobs = isLineFault ? [...faultedJobs, job] : []
        if (isLineFault && (await this.#switchToAssistedLine(faultedJobs))) return undefined
        if (faultedJobs.length < MAX_CONSECUTIVE_FAULTS) continue
        // The faults are attributed to the line, so these jobs become pending again.
        for (const item of faultedJobs) item.outcome = item.detail = undefined
        return { kind: 'paused', reason: 'faults', detail }
      }
      return undefined
    } catch (error) {
      return signal.aborted ? pausedByUser : { kind: 'paused', reason: 'error', detail: getErrorMessage(error) }
    }
  }

  /** Resolves to whether the line is limited to dialling, in which case `faultedJobs` become pending again. */
  async #switchToAssistedLine(faultedJobs: CallJob[]): Promise<boolean> {
    const line = await this.#dependencies.getAssistedLine?.()
    this.#assistedDialler = line && new AssistedDialler(line)
    if (!this.#assistedDialler) return false
    this.#assistedDialler.changed.on(() => this.changed.emit())
    for (const job of faultedJobs) job.outcome = job.detail = undefined
    return true
  }

  /** Updates the ledger record after each transcript entry, so that it is accurate after a crash. */
  async #placeCall(dialler: CallDialler, job: CallJob, index: number, signal: AbortSignal): Promise<CallResult> {
    signal.throwIfAborted()
    const updateRecord = runLedgerWrite(() => this.#dependencies.ledger.add(this.#createInitialRecord(job)))
    const transcript: CallTranscript = []
    this.#setStep({
      kind: 'calling',
      jobIndex: index,
      startedAt: this.#dependencies.now(),
      transcript,
      isManualControl: false,
    })
    this.#call = dialler.dial(job, (entry) => {
      transcript.push(entry)
      const keys = transcript.map((item) => (item.kind === 'keys' ? item.keys : '')).join('')
      try {
        updateRecord({ transcript, keys, outcome: keys ? 'unconfirmed' : 'failed' })
      } catch {
        // A write error must not abort the call; the final write reports it.
      }
      this.entryAdded.emit(entry)
      this.changed.emit()
    })
    const result = await this.#call.result
    this.#call = undefined
    const { outcome, cause, detail, keys } = result
    Object.assign(job, { outcome, detail })
    try {
      runLedgerWrite(() => updateRecord({ outcome, cause, detail, keys, transcript: result.transcript }))
    } finally {
      this.callEnded.emit(result)
    }
    return result
  }

  #createInitialRecord({ number, code, senders, advertiser }: CallJob): CallRecord {
    const time = new Date(this.#dependencies.now()).toISOString()
    const interruptedResult = { outcome: 'failed', cause: 'interrupted', detail: messages.interrupted() } as const
    return {
      number,
      code,
      senders,
      advertiser,
      line: this.#dependencies.line,
      time,
      ...interruptedResult,
      keys: '',
      transcript: [],
    }
  }

  #queueManualJobs(predicate: (job: CallJob) => boolean): void {
    // A QR code dials the real number, so a practice batch must never show one.
    const isRealCall = this.#dependencies.line !== 'practice'
    this.#manualJobIndexes = this.#jobs.flatMap((job, index) => (isRealCall && predicate(job) ? [index] : []))
    this.#showNextManualJob()
  }

  #showNextManualJob(): void {
    const [jobIndex] = this.#manualJobIndexes
    this.#setStep(
      jobIndex === undefined
        ? { kind: 'summary' }
        : { kind: 'by-hand', jobIndex, remainingCount: this.#manualJobIndexes.length },
    )
  }

  #setStep(step: BatchStep): void {
    this.#step = step
    // An assisted call belongs to the job that was displayed.
    void this.#assistedDialler?.hangUp()
    this.changed.emit()
  }
}

/** Creates the ledger record of a call that the user reports having dialled manually. */
export function createSelfReportedRecord({ number, code, senders, advertiser }: CallJob, now: number): CallRecord {
  const result = { outcome: 'self-reported', cause: 'self-reported', detail: messages.selfReportedDetail() } as const
  return {
    number,
    code,
    senders,
    advertiser,
    line: 'qr',
    time: new Date(now).toISOString(),
    ...result,
    keys: '',
    transcript: [],
  }
}

function runLedgerWrite<Value>(write: () => Value): Value {
  try {
    return write()
  } catch (error) {
    throw new Error(messages.notRecorded({ cause: getErrorCode(error) ?? getErrorMessage(error) }))
  }
}
