import { isOptOut, isPending } from '../common/phone-format.ts'
import type { BatchView, CallJob, CallRecord, ConsentRow, TargetSelector } from '../protocol/phone.ts'
import { getCallKey, getSenderKey, getTargetKey } from './inbox/identity.ts'
import { isLatestUndated } from './inbox/merge-scans.ts'
import type { TrackedTarget } from './ledger/opt-out-status.ts'

export interface ConsentList {
  rows: ConsentRow[]
  /** The number of targets omitted because their opt-out is complete. */
  completedCount: number
}

export function matchesSelector(target: TrackedTarget, { key, number, code, sender }: TargetSelector): boolean {
  if (key) return target.key === key
  if (target.number !== number || (code && target.code !== code)) return false
  return !sender || getSenderKey(sender) === getSenderKey(target.sender)
}

function createRow(target: TrackedTarget, selected: boolean): ConsentRow {
  const { number, code, sender, advertiser, text, fingerprints, lastSeen, optOutStatus } = target
  return {
    ...{ number, code, sender, advertiser, text, fingerprints, selected },
    receivedAt: isLatestUndated(target) ? null : Date.parse(lastSeen),
    stillSending: optOutStatus?.stillSending ?? false,
    optedOutAt: isPending(target) ? undefined : optOutStatus?.time,
  }
}

/** Returns the row of a number that no known ad names. */
export function createBareRow({ number, code = null }: TargetSelector): ConsentRow {
  return {
    number,
    code,
    sender: '',
    advertiser: '',
    text: '',
    fingerprints: [],
    receivedAt: null,
    selected: true,
    stillSending: false,
  }
}

/**
 * Returns the rows of the consent bubble for `selectors`, or for all pending `targets` if `selectors` is undefined. A
 * completed target is listed only if a selector matches it, and is selected only if nothing else is listed.
 */
export function buildConsentList(selectors: TargetSelector[] | undefined, targets: TrackedTarget[]): ConsentList {
  if (!selectors) {
    const rows = targets.filter(isPending).map((target) => createRow(target, target.active))
    return { rows, completedCount: targets.length - rows.length }
  }
  const targetsByNumber = Map.groupBy(targets, (target) => target.number)
  const matchedTargets = new Set<TrackedTarget>()
  const bareRows = new Map<string, ConsentRow>()
  for (const selector of selectors) {
    const matches = targetsByNumber.get(selector.number)?.filter((target) => matchesSelector(target, selector)) ?? []
    for (const target of matches) matchedTargets.add(target)
    // A number that is not in the list is offered even if it was called before, since it may have been reassigned.
    if (matches.length === 0) bareRows.set(getCallKey(createBareRow(selector)), createBareRow(selector))
  }
  const isRepeat = bareRows.size === 0 && !matchedTargets.values().some(isPending)
  const rows = [...matchedTargets].map((target) => createRow(target, isRepeat || isPending(target)))
  return { rows: [...rows, ...bareRows.values()], completedCount: 0 }
}

/** Returns the jobs that a batch has yet to call or to offer. */
export function listUnfinishedJobs({ jobs, step }: BatchView): CallJob[] {
  if (step.kind === 'by-hand') return jobs.slice(step.jobIndex).filter((job) => !isOptOut(job.outcome))
  return step.kind === 'summary' ? [] : jobs.filter((job) => !job.outcome || job.outcome === 'needs-you')
}

/** Returns those of `rows` that one of `jobs` calls. */
export function filterRowsByJobs(rows: ConsentRow[], jobs: Pick<CallJob, 'number' | 'code'>[]): ConsentRow[] {
  const callKeys = new Set(jobs.map(getCallKey))
  return rows.filter((row) => callKeys.has(getCallKey(row)))
}

/** Returns `rows` followed by `carriedRows`, without duplicates. Each of `carriedRows` is selected. */
export function addCarriedRows(rows: ConsentRow[], carriedRows: ConsentRow[]): ConsentRow[] {
  const rowsByKey = new Map(rows.map((row) => [getTargetKey(row), row]))
  for (const row of carriedRows)
    rowsByKey.set(getTargetKey(row), { ...(rowsByKey.get(getTargetKey(row)) ?? row), selected: true })
  return [...rowsByKey.values()]
}

/** Returns one job for each distinct number and code in `rows`. */
export function createCallJobs(rows: ConsentRow[]): CallJob[] {
  return [...Map.groupBy(rows, getCallKey).values()].flatMap((group) =>
    group.slice(0, 1).map(({ number, code, advertiser }) => {
      return { number, code, advertiser, senders: group.map((row) => row.sender).filter(Boolean) }
    }),
  )
}

/** Returns `record` with the user's number and the ads of those `rows` that its call covers. */
export function addCallSubject(record: CallRecord, rows: ConsentRow[], ownNumber: string | null): CallRecord {
  const ads = filterRowsByJobs(rows, [record])
    .filter((row) => row.fingerprints.length > 0)
    .map(({ sender, advertiser, fingerprints, text, receivedAt }) => ({
      sender,
      advertiser,
      fingerprints,
      text,
      receivedAt,
    }))
  return { ...record, ownNumber, ads }
}
