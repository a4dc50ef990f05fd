import type { AdGroup, LinkOnlyAd, OptOutTarget, ScanResult } from '../../protocol/phone.ts'
import { computeFingerprint, getCallKey, getOriginKey, isPhoneNumberOrEmail } from './identity.ts'
import { normalizeMessageText } from './normalize.ts'
import { type ParsedAd, parseAd, truncateMessage } from './parse-ad.ts'

export interface InboxMessage {
  text: string
  /** Empty if unknown. */
  sender: string
  /** Unix time in milliseconds, or undefined if unknown, as for a pasted message. */
  time: number | undefined
}

const ACTIVE_PERIOD_MS = 90 * 24 * 60 * 60 * 1000
/**
 * The number of most recent unclear ads that are stored for Claude to analyze on request; the others are only counted.
 */
export const MAX_UNCLEAR_ADS = 100
/** The number of most recent ads of a group whose times and fingerprints a scan reports. */
export const MAX_RECENT_ADS = 100
const MAX_UNCLONED_GROUPS = 100
const PREVIEW_CHARACTERS = 240

export const isActive = (lastSeen: number, now: number): boolean => now - lastSeen <= ACTIVE_PERIOD_MS

export const sumAdCounts = (...lists: AdGroup[][]): number => lists.flat().reduce((sum, group) => sum + group.count, 0)

/** Truncates the middle of `text`, preserving the advertiser at the start and the opt-out notice at the end. */
function createPreview(text: string, maxLength: number): string {
  const characters = [
    ...text
      .replace(/\[Web발신\]|\ufffc/g, '')
      .replace(/\s+/g, ' ')
      .trim(),
  ]
  if (characters.length <= maxLength) return characters.join('')
  return `${characters.slice(0, maxLength * 0.75).join('')} … ${characters.slice(-maxLength * 0.25).join('')}`
}

/** An undated message sorts as the newest. */
const getSortTime = ({ time }: Pick<InboxMessage, 'time'>): number => time ?? Number.MAX_SAFE_INTEGER

interface PendingGroup {
  ad: ParsedAd
  latest: InboxMessage
  occurrences: { time: number | undefined; fingerprint: number }[]
}

function toAdGroup({ ad, latest, occurrences }: PendingGroup, previewLength: number, now: number): AdGroup {
  const recent = occurrences
    .toReversed()
    .sort((a, b) => getSortTime(b) - getSortTime(a))
    .slice(0, MAX_RECENT_ADS)
  const fingerprints = new Set(recent.map(({ fingerprint }) => fingerprint))
  // The first line may be the subject of an MMS, which is left out when the message is copied.
  const body = isPhoneNumberOrEmail(latest.sender) && /^(?!\[\S+발신\])[^\n]+\n(.+)/s.exec(latest.text)?.[1]
  if (body) fingerprints.add(computeFingerprint(normalizeMessageText(body)))
  const lastSeen = latest.time ?? now
  return {
    sender: latest.sender,
    count: occurrences.length,
    lastSeen: new Date(lastSeen).toISOString(),
    active: isActive(lastSeen, now),
    advertiser: ad.advertiser,
    text: createPreview(latest.text, previewLength),
    fingerprints: [...fingerprints],
    receivedAt: recent.flatMap(({ time }) => (time === undefined ? [] : Math.trunc(time))),
  }
}

/** Groups a stream of ads, retaining only the latest message of each group. */
export class AdAggregator {
  /** The number of received messages, including those that are not ads. */
  messageCount = 0
  /** The number of messages whose text is corrupt. */
  unreadableCount = 0
  warning: string | undefined
  readonly #targets = new Map<string, PendingGroup>()
  readonly #links = new Map<string, PendingGroup>()
  readonly #unclear = new Map<string, PendingGroup>()
  readonly #unclonedGroups = new Set<PendingGroup>()

  addMessage(message: InboxMessage): void {
    const ad = parseAd(message.text, message.sender)
    if (!ad) return
    const sender = message.sender || ad.advertiser
    const originKey = getOriginKey({ sender, fingerprints: [ad.fingerprint] })
    const [groups, key] = ad.number
      ? [this.#targets, `${getCallKey({ number: ad.number, code: ad.code })}/${originKey}`]
      : [ad.link ? this.#links : this.#unclear, originKey]
    const group = groups.get(key)
    const occurrences = group?.occurrences ?? []
    occurrences.push({ time: message.time, fingerprint: ad.fingerprint })
    if (group && getSortTime(group.latest) > getSortTime(message)) return
    const latest = { text: truncateMessage(message.text), sender, time: message.time }
    const updated = Object.assign(group ?? { occurrences }, { ad, latest })
    if (!group) groups.set(structuredClone(key), updated)
    if (this.#unclonedGroups.add(updated).size > MAX_UNCLONED_GROUPS) this.#cloneStrings()
  }

  /** A substring retains its whole source chunk in memory, which a clone does not. */
  #cloneStrings(): void {
    for (const group of this.#unclonedGroups)
      Object.assign(group, structuredClone({ ad: group.ad, latest: group.latest }))
    this.#unclonedGroups.clear()
  }

  toScanResult(source: ScanResult['source'], now: number): ScanResult {
    const listNewestFirst = (groups: Map<string, PendingGroup>): PendingGroup[] =>
      [...groups.values()].sort((a, b) => getSortTime(b.latest) - getSortTime(a.latest))
    const targets = listNewestFirst(this.#targets).map((group): OptOutTarget => {
      const { number, code } = group.ad
      return { number: number ?? '', code, ...toAdGroup(group, PREVIEW_CHARACTERS, now), fullText: group.latest.text }
    })
    const links = listNewestFirst(this.#links).map(
      (group): LinkOnlyAd => ({ link: group.ad.link ?? '', ...toAdGroup(group, PREVIEW_CHARACTERS, now) }),
    )
    const unclear = listNewestFirst(this.#unclear).map((group) => toAdGroup(group, 4 * PREVIEW_CHARACTERS, now))
    return {
      source,
      scannedAt: new Date(now).toISOString(),
      messages: this.messageCount,
      unreadable: this.unreadableCount,
      warning: this.warning,
      ads: sumAdCounts(targets, links, unclear),
      linkOnly: sumAdCounts(links),
      targets,
      links,
      unclear: unclear.slice(0, MAX_UNCLEAR_ADS),
    }
  }
}
