import { Emitter } from '../../../common/emitter.ts'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { isOptOut } from '../../../common/phone-format.ts'
import { CallBatch, type CallBatchDependencies } from '../../../phone/batch.ts'
import {
  addCallSubject,
  addCarriedRows,
  buildConsentList,
  type ConsentList,
  createCallJobs,
  filterRowsByJobs,
  listUnfinishedJobs,
} from '../../../phone/consent-rows.ts'
import type { AssistedLine } from '../../../phone/line.ts'
import {
  type OwnNumber,
  PLACEHOLDER_OWN_NUMBER,
  parseOwnNumber,
  validateTargetSelector,
} from '../../../phone/numbers.ts'
import type { PhoneStore } from '../../../phone/store.ts'
import { isRealLine, type LineId } from '../../../protocol/line-ids.ts'
import type { CallJob, CallRecord, ConsentRow, TargetSelector } from '../../../protocol/phone.ts'
import type { HostCore } from '../../core/core.ts'
import { createConsentRequest } from './consent.ts'
import type { DiallerDependencies, DialOptions } from './dialler.ts'

const messages = getMessages('phone', 'batchController')

const PRACTICE_TARGET = { number: '0800000000' }

export type CallBatchControllerDependencies = Pick<HostCore, 'settings' | 'permissions' | 'petMood' | 'isTemporary'> &
  DiallerDependencies & { store: PhoneStore }

/** Obtains the user's consent and owns the single active `CallBatch`. */
export class CallBatchController implements AsyncDisposable {
  readonly changed = new Emitter()
  /** The last real batch that was requested in a window. The next one includes its unfinished rows. */
  #windowBatch: { batch: CallBatch; rows: ConsentRow[] } | undefined
  /** A practice batch or the call of a CLI command. It hides `#windowBatch` until it is dismissed. */
  #interimBatch: CallBatch | undefined
  #isAwaitingConsent = false
  #resolveNumberPrompt: (() => void) | undefined
  readonly #dependencies: CallBatchControllerDependencies

  constructor(dependencies: CallBatchControllerDependencies) {
    this.#dependencies = dependencies
  }

  get batch(): CallBatch | undefined {
    return this.#interimBatch ?? this.#windowBatch?.batch
  }

  get isAwaitingOwnNumber(): boolean {
    return this.#resolveNumberPrompt !== undefined
  }

  /** The user's number, or `PLACEHOLDER_OWN_NUMBER` if it is not set. */
  get ownNumber(): OwnNumber {
    return parseOwnNumber(this.#dependencies.settings.current.phone.myNumber || PLACEHOLDER_OWN_NUMBER)
  }

  setOwnNumber(input: string | null): void {
    if (input !== null)
      this.#dependencies.settings.set('phone.myNumber', input.trim() && parseOwnNumber(input).international)
    this.#resolveNumberPrompt?.()
  }

  #listUnfinishedJobs(): CallJob[] {
    return this.#windowBatch ? listUnfinishedJobs(this.#windowBatch.batch.view) : []
  }

  /** The rows of the last real batch in a window that are not finished. */
  listUnfinishedRows(): ConsentRow[] {
    return filterRowsByJobs(this.#windowBatch?.rows ?? [], this.#listUnfinishedJobs())
  }

  async #loadConsentList(
    selectors: TargetSelector[] | undefined,
    isPractice: boolean,
  ): Promise<[ConsentList, OwnNumber]> {
    if (isPractice && !selectors)
      return [buildConsentList([PRACTICE_TARGET], []), parseOwnNumber(PLACEHOLDER_OWN_NUMBER)]
    const { ownNumber } = this
    const consentList = buildConsentList(
      selectors?.map((selector) => validateTargetSelector(selector, ownNumber)),
      await this.#dependencies.store.trackTargets(),
    )
    for (const row of consentList.rows) validateTargetSelector(row, ownNumber)
    const carriedRows = isPractice ? [] : this.listUnfinishedRows()
    return [{ ...consentList, rows: addCarriedRows(consentList.rows, carriedRows) }, ownNumber]
  }

  /** Shows the consent bubble and starts a batch for the selected rows. Resolves to undefined if the user declines. */
  async requestCalls(
    selectors: TargetSelector[] | undefined,
    isPractice: boolean,
    signal?: AbortSignal,
  ): Promise<CallBatch | undefined> {
    this.#throwIfBusy()
    const requestedLine = isPractice ? 'practice' : (this.#dependencies.lines.getPreferredLine() ?? 'qr')
    this.#isAwaitingConsent = true
    try {
      const [{ rows, completedCount }] = await this.#loadConsentList(selectors, isPractice)
      if (rows.length === 0) throw new UserError(completedCount > 0 ? messages.allDone() : messages.noScan())
      if (this.#dependencies.isTemporary) throw new UserError(messages.noWindow())
      const assistedLine = await this.#getAssistedLine(requestedLine, true)
      const line = assistedLine ? requestedLine : await this.#dependencies.liveCall.offerSpeech(requestedLine, signal)
      if (!line) return undefined
      if (isRealLine(line) && !(await this.#ensureOwnNumber(signal))) return undefined
      // Recomputed, since the number just entered may belong to another country.
      const [consentList, ownNumber] = await this.#loadConsentList(selectors, isPractice)
      const unfinishedJobs = this.#listUnfinishedJobs()
      const selectedIds = await this.#dependencies.permissions.confirm(
        createConsentRequest(consentList, line, ownNumber, unfinishedJobs.length, assistedLine?.reason),
        signal,
      )
      if (!selectedIds?.length) return undefined
      // The earlier batch's card stays usable while the consent bubble is open.
      const doneRows = new Set(
        filterRowsByJobs(
          consentList.rows,
          unfinishedJobs.filter((job) => isOptOut(job.outcome)),
        ),
      )
      const selectedIndexes = new Set(selectedIds.map(Number))
      const selectedRows = consentList.rows.filter((row, index) => selectedIndexes.has(index) && !doneRows.has(row))
      this.#isAwaitingConsent = false
      if (selectedRows.length === 0) throw new UserError(messages.allDone())
      const batch = this.createBatch(selectedRows, { line, ownNumber, interactive: true })
      void batch.run()
      return batch
    } finally {
      this.#isAwaitingConsent = false
    }
  }

  /** Creates a batch for `rows`, which the user must have confirmed. */
  createBatch(rows: ConsentRow[], options: DialOptions): CallBatch {
    this.#throwIfBusy()
    const { store, petMood, settings } = this.#dependencies
    // The call agent is loaded only for a call, since loading it with the Ads page would stall the event loop.
    const openDialler: CallBatchDependencies['openDialler'] = async (...args) =>
      (await import('./dialler.ts')).createDiallerFactory(this.#dependencies, options)(...args)
    const isPlaceholder = options.line === 'qr' && !settings.current.phone.myNumber
    const ownNumber = isPlaceholder ? null : options.ownNumber.international
    const ledger = {
      add: (record: CallRecord) => store.ledger.add(addCallSubject(record, rows, ownNumber)),
      flush: () => store.ledger.flush(),
    }
    const batch = new CallBatch({
      line: options.line,
      jobs: createCallJobs(rows),
      ledger,
      openDialler,
      getAssistedLine: () => this.#getAssistedLine(options.line, options.interactive),
      now: Date.now,
    })
    batch.callEnded.on(() => store.changed.emit())
    let wasBusy = false
    batch.changed.on(() => {
      const { step, jobs } = batch.view
      const isBusy = step.kind === 'preparing' || step.kind === 'calling'
      petMood.set('phone', isBusy ? 'phone' : undefined)
      const isStoppedByUser = step.kind === 'paused' && step.reason === 'stopped'
      if (wasBusy && !isBusy && !isStoppedByUser && !batch.view.assistance)
        petMood.emitReaction(jobs.some((job) => isOptOut(job.outcome)) ? 'celebrate' : 'fail')
      wasBusy = isBusy
      this.changed.emit()
    })
    const isInterim = options.line === 'practice' || !options.interactive
    this.#interimBatch = isInterim ? batch : undefined
    if (!isInterim) this.#windowBatch = { batch, rows }
    else if (this.#listUnfinishedJobs().length === 0) this.#windowBatch = undefined
    return batch
  }

  async dismissBatch(): Promise<void> {
    const { batch } = this
    await batch?.stop()
    if (this.#interimBatch === batch) this.#interimBatch = undefined
    if (this.#windowBatch?.batch === batch) this.#windowBatch = undefined
    this.changed.emit()
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#resolveNumberPrompt?.()
    await this.batch?.stop()
    this.#dependencies.store.ledger.flush()
  }

  async #getAssistedLine(line: LineId, isInteractive: boolean): Promise<AssistedLine | undefined> {
    return isRealLine(line) ? this.#dependencies.lines.getAssistedLine(line, isInteractive) : undefined
  }

  #throwIfBusy(): void {
    if (this.#isAwaitingConsent || this.batch?.isBusy) throw new UserError(messages.busy(), 'phone_busy')
  }

  async #ensureOwnNumber(signal?: AbortSignal): Promise<boolean> {
    const { settings, petMood } = this.#dependencies
    if (settings.current.phone.myNumber) return true
    await new Promise<void>((resolve) => {
      this.#resolveNumberPrompt = resolve
      signal?.addEventListener('abort', () => resolve())
      petMood.set('phone', 'needsYou')
      this.changed.emit()
    })
    this.#resolveNumberPrompt = undefined
    petMood.set('phone', undefined)
    this.changed.emit()
    return Boolean(settings.current.phone.myNumber)
  }
}
