import { join } from 'node:path'
import { Emitter } from '../common/emitter.ts'
import { getErrorMessage, UserError } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import { formatPhoneNumber, isOptOut } from '../common/phone-format.ts'
import { forEachInSlices } from '../platform/time-slices.ts'
import {
  DEVICE_INBOX_IDS,
  type OptOutTarget,
  type PhoneOverview,
  type ScanResult,
  type SpamReport,
  type TargetSelector,
} from '../protocol/phone.ts'
import { AdList } from './ad-list.ts'
import { matchesSelector } from './consent-rows.ts'
import { mergeScans } from './inbox/merge-scans.ts'
import { inboxProviders } from './inbox/registry.ts'
import { type CallSummary, Ledger } from './ledger/ledger.ts'
import { getLedgerDirectory } from './ledger/ledger-directory.ts'
import { addOptOutStatuses, isForOwnNumber, type TrackedTarget } from './ledger/opt-out-status.ts'

const messages = getMessages('ads', 'report')

/** Persists the list of ads and the ledger, and derives each target's status from both. */
export class PhoneStore {
  readonly changed = new Emitter()
  readonly ledger: Ledger
  readonly adList: AdList
  readonly #getOwnNumber: () => string

  /** `getOwnNumber` returns the setting `phone.myNumber`, for which statuses are derived. */
  constructor(home: string, getOwnNumber: () => string) {
    this.ledger = new Ledger(getLedgerDirectory(home))
    this.adList = new AdList(join(home, 'phone', 'scan.json'))
    this.#getOwnNumber = getOwnNumber
  }

  /** Adds the ads of `scan` to the list. A scan without ads changes nothing. */
  async addScan(scan: ScanResult): Promise<void> {
    if (scan.ads === 0) return
    // The whole text of an ad is needed only as evidence, which presupposes a call.
    const calledNumbers = new Set((await this.ledger.readSummaries()).calls.map((call) => call.number))
    const targets = scan.targets.map((target) =>
      calledNumbers.has(target.number) ? target : { ...target, fullText: undefined },
    )
    await this.updateList((list) => mergeScans(list, { ...scan, targets, warning: undefined }))
  }

  async updateList(transform: Parameters<AdList['update']>[0]): Promise<void> {
    await this.adList.update(transform)
    this.changed.emit()
  }

  /** Returns `targets`, by default those of the list, with their statuses. */
  async trackTargets(targets: OptOutTarget[] = this.adList.read()?.targets ?? []): Promise<TrackedTarget[]> {
    return addOptOutStatuses(targets, (await this.ledger.readSummaries()).calls, this.#getOwnNumber())
  }

  /** Returns the list, and the newest `callLimit` calls. */
  async getOverview(callLimit: number): Promise<PhoneOverview> {
    const { calls: summaries, errors } = await this.ledger.readSummaries()
    const newest = await this.ledger.read(summaries.slice(0, callLimit).map((call) => call.id))
    const overview = {
      calls: newest.calls,
      callCount: summaries.length,
      errors: [...new Set([...errors, ...newest.errors])],
      availableInboxIds: DEVICE_INBOX_IDS.filter((id) => inboxProviders[id].device.isAvailable()),
    }
    try {
      const list = this.adList.read()
      if (!list) return { ...overview, scan: null }
      const targets = (await addOptOutStatuses(list.targets, summaries, this.#getOwnNumber())).map(
        ({ optOuts: _optOuts, fingerprints: _fingerprints, receivedAt: _receivedAt, fullText: _fullText, ...target }) =>
          target,
      )
      return { ...overview, scan: { ...list, targets } }
    } catch (error) {
      return { ...overview, scan: null, errors: [getErrorMessage(error), ...overview.errors] }
    }
  }

  /** Marks the calls `ids` as undone, or restores them. */
  async setUndone(ids: string[], isUndone: boolean): Promise<void> {
    const undoneAt = isUndone ? new Date().toISOString() : undefined
    try {
      await forEachInSlices(ids, (id) => this.ledger.setUndone(id, undoneAt))
    } finally {
      this.changed.emit()
    }
  }

  /** Undoes the opt-outs of the target `key`, or else all of the user's at `number` and `code`. Returns their count. */
  async undoOptOuts({ key, number, code }: TargetSelector): Promise<number> {
    const isSelected = (call: CallSummary): boolean =>
      call.number === number &&
      (!code || call.code === code) &&
      isOptOut(call.outcome) &&
      !call.undoneAt &&
      isForOwnNumber(call, this.#getOwnNumber())
    const calls = key
      ? ((await this.trackTargets()).find((target) => target.key === key)?.optOuts ?? [])
      : (await this.ledger.readSummaries()).calls.filter(isSelected)
    await this.setUndone(
      calls.map((call) => call.id),
      true,
    )
    return calls.length
  }

  /** Reports on the targets that match `selector` and have an ad after an opt-out. Throws a UserError if none has. */
  async createSpamReport(selector: TargetSelector, targets?: OptOutTarget[]): Promise<SpamReport> {
    const offenders = (await this.trackTargets(targets)).filter(
      (target) => target.hasEvidence && matchesSelector(target, selector),
    )
    if (offenders.length === 0) throw new UserError(messages.noEvidence({ number: formatPhoneNumber(selector.number) }))
    const evidenceList = await Promise.all(
      offenders.map(async (target) => ({
        target,
        optOuts: (await this.ledger.read(target.optOuts.map((call) => call.id))).calls,
      })),
    )
    return (await import('./ledger/spam-report.ts')).formatSpamReport(evidenceList)
  }
}
