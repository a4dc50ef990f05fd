import { findLeadingName } from './advertiser.ts'
import { findAdMarker, findOptOutKeywords } from './keywords.ts'
import { normalizeMessageText } from './normalize.ts'
import { CARRIER_TAG, isConversational, isPromotional, isTransactionNotice } from './not-ads.ts'
import { MAX_BARE_KEYWORD_GAP, parseAd } from './parse-ad.ts'
import { findOptOutNumber, isFollowedByContact } from './proximity.ts'
import { findTollFreeNumbers } from './spans.ts'

/** An opt-out notice, from its keyword to its number, spans at most this many lines. */
const NOTICE_LINE_COUNT = 3
const MAX_NOTICE_CHARACTERS = 120
/** A line with more text before its keyword has an ad's body too. */
const MAX_NOTICE_PREFIX_CHARACTERS = 14
const LEADING_CARRIER_TAG = new RegExp(`^\\s*${CARRIER_TAG.source}`)
/** Matches a line that belongs to the notice above it: a code, a help line, a number or a link. */
const TRAILER_LINE =
  /^[^\p{L}\d]*(?:\p{L}{0,4} ?(?:인증|코드|번호|문의|센터|상담|내선|전화|code|ID|tel)\p{L}{0,4}[^\p{L}\d]*\d|https?:|www\.|[^\p{L}]*$|\d+ ?[#번]?[을를]? ?(?:입력|누르|눌러))/iu
/** Matches a list item or a labelled value, with which no message begins. */
const DETAIL_LINE = /^\s*(?:[-*·■□▶▷※] |[\p{L} ]{1,12}: )/u
/** Matches the rest of a notice after its number, on a line that continues with another ad. */
const NOTICE_TAIL = /^(?:[^\p{L}\d]{0,3}\p{L}{0,4}(?:인증|코드|번호) ?:? ?\d{2,10}| ?[(#]\d{2,10})?[)\]]?/u

interface Line {
  raw: string
  normalized: string
}

/** Splits a line that holds the notices of several numbers after each notice. The parts are normalized. */
function splitLine(raw: string): Line[] {
  const normalized = normalizeMessageText(raw)
  const numbers = findTollFreeNumbers(normalized)
  const ends: number[] = []
  let previousNumber: string | undefined
  for (const [index, number] of numbers.length > 1 ? numbers.entries() : []) {
    const start = Math.max(ends.at(-1) ?? 0, number.start - MAX_NOTICE_CHARACTERS)
    const excerpt = normalized.slice(start, Math.min(number.end + 12, numbers[index + 1]?.start ?? Infinity))
    const offers = findOptOutKeywords(excerpt).filter(({ kind }) => kind === 'offer')
    const match = findOptOutNumber(excerpt, offers, findTollFreeNumbers(excerpt))
    if (!match || start + match.number.start !== number.start) continue
    const end = start + Math.max(match.number.end, match.keyword.end)
    // "무료거부 080-… opt-out 080-…" repeats one notice.
    if (previousNumber === number.value && Math.min(match.keyword.start, match.number.start) < 4) ends.pop()
    ends.push(end + (NOTICE_TAIL.exec(normalized.slice(end, end + 24))?.[0].length ?? 0))
    previousNumber = number.value
  }
  if (ends.length < 2) return [{ raw, normalized }]
  return ends.map((end, index) => {
    const part = normalized.slice(ends[index - 1] ?? 0, index === ends.length - 1 ? undefined : end).trim()
    return { raw: part, normalized: part }
  })
}

/** Returns the text after the ad marker of `line`, or undefined unless the marker introduces an ad. */
function getTextAfterMarker(line: string): string | undefined {
  const marker = findAdMarker(line)
  return marker?.isAdLabel ? line.slice(marker.end).trim() : undefined
}

const getFirstWord = (text: string): string | undefined => /[\p{L}\d]+/u.exec(text)?.[0]

/** Whether `line` has nothing before its opt-out keyword but a number or a short label. */
function isNoticeOnly(line: string): boolean {
  const [keyword] = findOptOutKeywords(line)
  return (
    keyword !== undefined && /^[^\p{L}]*(?:광고|문자|이?메일|전화|sms)?[^\p{L}]*$/iu.test(line.slice(0, keyword.start))
  )
}

/** The lines of one message, while it is being read. */
class PendingMessage {
  readonly rawLines: string[] = []
  #recentLines: string[] = []
  #hasBody = false
  #hasCarrierTag = false
  #isPromotional = false
  /** Whether the first line with text begins with a name and goes on after it. */
  #isNamedStatement: boolean | undefined
  /** The text after the ad marker, once a line has had one. */
  #heading: string | undefined
  /** Defined once the opt-out notice is complete. */
  #notice: { number: string | null; isForTexts: boolean } | undefined

  add({ raw, normalized }: Line): void {
    this.rawLines.push(raw)
    if (normalized.trim() === '') return
    this.#hasCarrierTag ||= LEADING_CARRIER_TAG.test(normalized)
    const body = normalized.replace(LEADING_CARRIER_TAG, '').trim()
    if (body) {
      const name = this.#hasBody ? '' : findLeadingName(body)
      this.#isNamedStatement ??= name !== '' && body.length > name.length + 2
      this.#hasBody = true
    }
    this.#isPromotional ||= isPromotional(body)
    this.#heading ??= getTextAfterMarker(normalized)
    this.#recentLines = [...this.#recentLines, normalized].slice(-NOTICE_LINE_COUNT)
    const text = this.#recentLines.join('\n')
    const keywords = findOptOutKeywords(text)
    if (keywords.length === 0) return
    const match = findOptOutNumber(text, keywords, findTollFreeNumbers(text))
    const offer = keywords.find(({ kind }) => kind === 'offer')
    if (match && (match.keyword.kind !== 'bare' || match.number.start - match.keyword.end <= MAX_BARE_KEYWORD_GAP))
      this.#notice = { number: match.number.value, isForTexts: match.keyword.kind !== 'other-channel' }
    else if (offer && isFollowedByContact(text, offer)) this.#notice ??= { number: null, isForTexts: true }
  }

  /** Whether the normalized, non-empty `line` begins the next message. */
  endsBefore(line: string): boolean {
    if (!this.#hasBody) return false
    const heading = getTextAfterMarker(line)
    const hasCarrierTag = LEADING_CARRIER_TAG.test(line)
    if (this.#notice) return hasCarrierTag || Boolean(heading) || !this.#continuesNotice(line)
    // The subject of an MMS precedes the carrier's tag, and the body repeats its marker and name.
    if (hasCarrierTag && !heading) return this.#hasCarrierTag || this.rawLines.length > 1
    if (heading && !isNoticeOnly(heading)) return getFirstWord(heading) !== getFirstWord(this.#heading ?? '')
    return this.#heading === undefined && this.#endsWithoutNotice(line)
  }

  /** Returns true if `line` starts a new message after buffered lines that have no ad marker or opt-out notice. */
  #endsWithoutNotice(line: string): boolean {
    const [keyword] = findOptOutKeywords(line)
    const isAfterBlankLine = this.rawLines.at(-1)?.trim() === ''
    if (!isAfterBlankLine && !keyword) return false
    if (findLeadingName(line)) return true
    if (keyword && keyword.start <= MAX_NOTICE_PREFIX_CHARACTERS) return false
    const previousLine = this.#recentLines.at(-1) ?? ''
    if (isConversational(previousLine)) return true
    if (DETAIL_LINE.test(line) || isTransactionNotice(line)) return false
    // The name of an unrelated message must not pass to the ad below it.
    return (
      (this.#isNamedStatement === true || isTransactionNotice(previousLine)) &&
      !this.#isPromotional &&
      (isAfterBlankLine || isPromotional(line))
    )
  }

  #continuesNotice(line: string): boolean {
    const keywords = findOptOutKeywords(line)
    if (keywords.length === 0) return TRAILER_LINE.test(line)
    if (!isNoticeOnly(line)) return false
    const match = findOptOutNumber(line, keywords, findTollFreeNumbers(line))
    const { number, isForTexts } = this.#notice ?? {}
    if (!number || !isForTexts || keywords[0]?.kind === 'other-channel') return true
    // A keyword without a contact has its number on the next line.
    return match
      ? match.number.value === number
      : keywords.some((keyword) => isFollowedByContact(line, keyword)) || /\d/.test(line)
  }
}

/** Splits `pastedText` into messages, so that each has at most one opt-out notice. */
export function splitMessages(pastedText: string): string[] {
  let current = new PendingMessage()
  const pendingMessages = [current]
  for (const line of pastedText.split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/).flatMap(splitLine)) {
    if (line.normalized.trim() !== '' && current.endsBefore(line.normalized)) {
      current = new PendingMessage()
      pendingMessages.push(current)
    }
    current.add(line)
  }
  const messages: string[] = []
  let canAppend = false
  for (const { rawLines } of pendingMessages) {
    const text = rawLines.join('\n').trim()
    const normalized = normalizeMessageText(text)
    const isAd = parseAd(text) !== undefined
    // Lines directly below a notice belong to its ad, unless they are a message of their own.
    const isRemainder =
      !isAd &&
      findOptOutKeywords(normalized).length === 0 &&
      !normalized.startsWith('[') &&
      !isConversational(normalized) &&
      !isTransactionNotice(normalized)
    if (canAppend && isRemainder) messages[messages.length - 1] += `\n${text}`
    else messages.push(text)
    canAppend = isAd && rawLines.at(-1)?.trim() !== ''
  }
  return messages
}
