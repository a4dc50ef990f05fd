import { isOptOut } from '../../common/phone-format.ts'
import { forEachInSlices } from '../../platform/time-slices.ts'
import type { AdIdentity, OptOutStatus, OptOutTarget, TargetStatus } from '../../protocol/phone.ts'
import { AdvertiserIndex, getCallKey, getSenderKey, getTargetKey } from '../inbox/identity.ts'
import type { CallSummary } from './ledger.ts'

/** A target with its status, and the opt-outs that hold for it, newest first. */
export type TrackedTarget = OptOutTarget & TargetStatus & { optOuts: CallSummary[] }

/** Whether `call` was made for `ownNumber`. It counts as such if either number is unknown. */
export function isForOwnNumber(call: Pick<CallSummary, 'ownNumber'>, ownNumber: string): boolean {
  if (!ownNumber || !call.ownNumber || call.ownNumber === ownNumber) return true
  return getSenderKey(call.ownNumber) === getSenderKey(ownNumber)
}

/** A record of format 1 has only `senders`, and the name of the first one. */
function listCallAds({ ads, senders, advertiser }: CallSummary): AdIdentity[] {
  return (
    ads ?? senders.map((sender, index) => ({ sender, advertiser: index === 0 ? advertiser : '', fingerprints: [] }))
  )
}

/** Returns the calls that were made for each of `targets`, in the order of `calls`. */
async function matchCalls(targets: OptOutTarget[], calls: CallSummary[]): Promise<Map<OptOutTarget, CallSummary[]>> {
  const groups = Map.groupBy(targets, getCallKey)
  const indexes = new Map<OptOutTarget[], AdvertiserIndex<OptOutTarget>>()
  const matches = new Map<OptOutTarget, CallSummary[]>()
  await forEachInSlices(calls, (call) => {
    const group = groups.get(getCallKey(call))
    if (!group) return
    const index = indexes.getOrInsertComputed(group, () => new AdvertiserIndex(group))
    const ads = listCallAds(call)
    // A call to a bare number applies to a target only if no other target has the same number and code.
    const coveredTargets = ads.length === 0 && group.length === 1 ? group : ads.flatMap((ad) => index.find(ad))
    for (const target of new Set(coveredTargets)) matches.getOrInsert(target, []).push(call)
  })
  return matches
}

function trackTarget(target: OptOutTarget, targetCalls: CallSummary[], ownNumber: string): TrackedTarget {
  const standingCalls = targetCalls.filter((call) => !call.undoneAt)
  const ownCalls = standingCalls.filter((call) => isForOwnNumber(call, ownNumber))
  // A line that reports that the ads resume has cancelled every earlier opt-out.
  const cancellationIndex = ownCalls.findIndex((call) => call.cause === 'undone')
  const optOuts = ownCalls
    .slice(0, cancellationIndex < 0 ? undefined : cancellationIndex)
    .filter((call) => isOptOut(call.outcome))
  const call = optOuts[0] ?? ownCalls[0]
  const optOutStatus: OptOutStatus | null = call
    ? {
        outcome: call.outcome,
        time: call.time,
        ownNumber: call.isOwnNumberAssumed ? null : call.ownNumber,
        stillSending: optOuts.length > 0 && (target.receivedAt[0] ?? 0) > Date.parse(call.time),
      }
    : null
  const otherOptOut = standingCalls.find((item) => isOptOut(item.outcome) && !isForOwnNumber(item, ownNumber))
  return {
    ...target,
    key: getTargetKey(target),
    optOutStatus,
    otherOwnNumber: optOuts.length === 0 ? (otherOptOut?.ownNumber ?? null) : null,
    hasEvidence: optOuts.some(({ time }) => target.lastSeen > time),
    optOuts,
  }
}

/** Returns `targets`, each with its status for `ownNumber` according to `calls`, which must be sorted newest first. */
export async function addOptOutStatuses(
  targets: OptOutTarget[],
  calls: CallSummary[],
  ownNumber: string,
): Promise<TrackedTarget[]> {
  const matches = await matchCalls(targets, calls)
  const trackedTargets: TrackedTarget[] = []
  await forEachInSlices(targets, (target) =>
    trackedTargets.push(trackTarget(target, matches.get(target) ?? [], ownNumber)),
  )
  return trackedTargets
}
