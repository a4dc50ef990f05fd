import { extractAdvertiser } from './advertiser.ts'
import { findSenderCode } from './code.ts'
import { computeFingerprint } from './identity.ts'
import { findAdMarker, findOptOutKeywords } from './keywords.ts'
import { normalizeMessageText } from './normalize.ts'
import { hasInformalEnding, isQuotedByPerson, isTransactionNotice } from './not-ads.ts'
import { findOptOutLink, findOptOutNumber, isFollowedByContact } from './proximity.ts'
import { findLinks, findTollFreeNumbers } from './spans.ts'

/** An ad and its opt-out contact. It is unclear if both `number` and `link` are null. */
export interface ParsedAd {
  /** Empty unless the name is certain. */
  advertiser: string
  fingerprint: number
  /** Digits only. */
  number: string | null
  code: string | null
  link: string | null
}

/**
 * Every ad contains all substrings of one of these sets, in NFC or NFD, so a reader can skip other messages without
 * decoding them. They are single syllables because senders insert spaces and invisible characters between syllables.
 */
export const AD_PREFILTER_SETS = [
  ['080'],
  ['광', '고'],
  ['수', '신'],
  ['거', '부'],
  ['거', '절'],
  ['\u1100'],
  ['\u1109'],
]

const MAX_CHARACTERS = 8000
/** The maximum number of characters between 거부 alone and its number. */
export const MAX_BARE_KEYWORD_GAP = 4

/** Returns only the start and the end of `message` if it exceeds `MAX_CHARACTERS`, which no real text message does. */
export function truncateMessage(message: string): string {
  const half = MAX_CHARACTERS / 2
  return message.length > MAX_CHARACTERS ? `${message.slice(0, half)}\n${message.slice(-half)}` : message
}

/** Parses `message`, received from `sender`. Returns undefined if it is not an ad. */
export function parseAd(message: string, sender = ''): ParsedAd | undefined {
  if (!AD_PREFILTER_SETS.some((set) => set.every((substring) => message.includes(substring)))) return undefined
  const text = normalizeMessageText(truncateMessage(message))
  const marker = findAdMarker(text)
  const keywords = findOptOutKeywords(text).filter((keyword) => marker || keyword.kind !== 'hint')
  // An ad's body can be informal too, so only the text from the formal footer onward is tested.
  const footer = keywords.findLast((keyword) => keyword.value.startsWith('무'))
  if (
    !marker?.isAdLabel &&
    (keywords.length === 0 || hasInformalEnding(text.slice(footer?.start)) || isTransactionNotice(text))
  )
    return undefined

  const links = findLinks(text)
  const numbers = findTollFreeNumbers(text).filter(
    (number) =>
      !links.some((link) => link.start <= number.start && number.start < link.end) ||
      keywords.some((keyword) => keyword.start === number.end),
  )
  const explicitKeywords = keywords.filter(({ kind }) => kind !== 'bare' && kind !== 'hint')
  const ad: ParsedAd = {
    advertiser: extractAdvertiser(text, marker),
    fingerprint: computeFingerprint(text),
    number: null,
    code: null,
    link: null,
  }

  const match = findOptOutNumber(text, keywords, numbers)
  if (match && isQuotedByPerson(text, sender, match, marker)) return undefined
  // Without a marker, 거부 alone is accepted only if the number directly follows it.
  const isAdjacent = match && Math.abs(match.number.start - match.keyword.end) <= MAX_BARE_KEYWORD_GAP
  if (match && (marker || match.keyword.kind !== 'bare' || isAdjacent)) {
    return { ...ad, number: match.number.value, code: findSenderCode(text, match) }
  }
  const link = findOptOutLink(text, marker ? keywords : explicitKeywords, links)
  if (link) return { ...ad, link: link.value }

  const lacksContact = !explicitKeywords.some((keyword) => isFollowedByContact(text, keyword))
  if (!marker?.isAdLabel && (explicitKeywords.length === 0 || (!marker && lacksContact))) return undefined
  // By law, an ad may omit the opt-out number if it is sent from that number.
  return {
    ...ad,
    number: (explicitKeywords.length > 0 && lacksContact && findTollFreeNumbers(sender)[0]?.value) || null,
  }
}
