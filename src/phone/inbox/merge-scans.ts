import { formatLocalDate } from '../../common/local-time.ts'
import { forEachInSlices } from '../../platform/time-slices.ts'
import type { AdGroup, ScanResult } from '../../protocol/phone.ts'
import { isActive, MAX_RECENT_ADS, MAX_UNCLEAR_ADS, sumAdCounts } from './aggregator.ts'
import { AdvertiserIndex, getCallKey, isPhoneNumberOrEmail } from './identity.ts'

const MINUTE_MS = 60_000

/** Whether the latest ad of `group` has no date of its own, so that `lastSeen` is the time at which it was added. */
export const isLatestUndated = (group: AdGroup): boolean => Date.parse(group.lastSeen) !== group.receivedAt[0]

/** Returns the union of two lists of times, newest first. An export may have dropped the seconds or the time of day. */
function mergeTimes(first: number[], second: number[]): number[] {
  const getMinute = (time: number): number => Math.floor(time / MINUTE_MS)
  const knownMinutes = new Set(first.map(getMinute))
  const times = [...first, ...second.filter((time) => !knownMinutes.has(getMinute(time)))].sort((a, b) => b - a)
  return times.filter((time, index) => {
    const laterTime = times[index - 1]
    const isDateOnly = time % MINUTE_MS === 0 && new Date(time).setHours(0, 0) === time
    return !(
      isDateOnly &&
      laterTime !== undefined &&
      laterTime !== time &&
      formatLocalDate(laterTime) === formatLocalDate(time)
    )
  })
}

/** Combines two groups of one advertiser. An ad that is in both counts once, with the date that either knows. */
export function combineGroups<Group extends AdGroup>(first: Group, second: Group): Group {
  const isDatedIn = (group: Group, other: Group): boolean =>
    isLatestUndated(group) && other.receivedAt.length > 0 && other.fingerprints.includes(group.fingerprints[0] ?? -1)
  const isFirstLatest = isDatedIn(second, first) || (!isDatedIn(first, second) && first.lastSeen > second.lastSeen)
  const [latest, other] = isFirstLatest ? [first, second] : [second, first]
  const fingerprints = [...new Set([...latest.fingerprints, ...other.fingerprints])]
  const times = mergeTimes(first.receivedAt, second.receivedAt)
  const [base, addition] = first.receivedAt.length >= second.receivedAt.length ? [first, second] : [second, first]
  const undatedCount = addition.receivedAt.length > 0 ? 0 : fingerprints.length - base.fingerprints.length
  return {
    ...latest,
    sender: isPhoneNumberOrEmail(latest.sender) ? latest.sender : other.sender || latest.sender,
    count: Math.max(base.count + undatedCount, addition.count, times.length),
    fingerprints,
    receivedAt: times.slice(0, MAX_RECENT_ADS),
  }
}

/** Combines the groups that have the same scope and advertiser. Returns them newest first. */
async function mergeGroups<Group extends AdGroup>(
  groups: Group[],
  getScope: (group: Group) => string,
  now: number,
): Promise<Group[]> {
  const indexes = new Map<string, AdvertiserIndex<Group>>()
  const merged = new Map<Group, Group>()
  // Groups with an address are indexed first, so that a pasted ad joins them whichever was added first.
  const { true: addressed = [], false: unaddressed = [] } = Object.groupBy(
    groups,
    (group) => `${isPhoneNumberOrEmail(group.sender)}`,
  )
  await forEachInSlices([...addressed, ...unaddressed], (group) => {
    const index = indexes.getOrInsertComputed(getScope(group), () => new AdvertiserIndex())
    const [match] = index.find(group)
    if (!match) index.add(group)
    const existing = match && merged.get(match)
    const combined = existing ? combineGroups(existing, group) : group
    merged.set(match ?? group, { ...combined, active: isActive(Date.parse(combined.lastSeen), now) })
  })
  return [...merged.values()].sort((a, b) => Number(a.lastSeen < b.lastSeen) - Number(a.lastSeen > b.lastSeen))
}

/** Returns `list` with the ads of `scan` added. Adding the same ads again changes no count. */
export async function mergeScans(list: ScanResult | undefined, scan: ScanResult): Promise<ScanResult> {
  if (!list) return scan
  const now = Date.parse(scan.scannedAt)
  const targets = await mergeGroups([...list.targets, ...scan.targets], getCallKey, now)
  const links = await mergeGroups([...list.links, ...scan.links], () => '', now)
  // An unclear ad for which Claude found a number is a target already.
  const targetFingerprints = new Set(targets.map((target) => target.fingerprints[0]))
  const unclear = (await mergeGroups([...list.unclear, ...scan.unclear], () => '', now)).filter(
    (ad) => !targetFingerprints.has(ad.fingerprints[0]),
  )
  const countUnlistedAds = (item: ScanResult): number => item.ads - sumAdCounts(item.targets, item.links, item.unclear)
  return {
    ...scan,
    ads: sumAdCounts(targets, links, unclear) + Math.max(countUnlistedAds(list), countUnlistedAds(scan)),
    linkOnly: sumAdCounts(links),
    targets,
    links,
    unclear: unclear.slice(0, MAX_UNCLEAR_ADS),
  }
}
