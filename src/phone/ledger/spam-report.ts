import { stringify } from 'csv-stringify/sync'
import { lineDescriptions } from '../../common/line-labels.ts'
import { formatLocalDate, formatLocalTime } from '../../common/local-time.ts'
import { getMessages } from '../../common/localization.ts'
import { formatPhoneNumber, outcomeLabels } from '../../common/phone-format.ts'
import type { LedgerEntry, OptOutTarget, SpamReport } from '../../protocol/phone.ts'
import { AdvertiserIndex, isPhoneNumberOrEmail } from '../inbox/identity.ts'
import { isLatestUndated } from '../inbox/merge-scans.ts'

const messages = getMessages('ads', 'report')
const statusMessages = getMessages('ads', 'status')

/** A sender with an ad after an opt-out, and the records of its opt-outs, newest first. */
export interface OptOutViolation {
  target: OptOutTarget
  optOuts: LedgerEntry[]
}

interface ReportEvent {
  /** Undefined if the time is unknown. */
  time: number | undefined
  label: string
  content: string
}

const formatTime = (time: number | undefined): string =>
  time === undefined ? '' : `${formatLocalDate(time)} ${formatLocalTime(time)}`

function formatTranscript({ transcript }: LedgerEntry): string {
  const lines = transcript.map((entry) => {
    const text =
      entry.kind === 'keys'
        ? messages.pressed({ keys: entry.keys })
        : entry.kind === 'heard'
          ? entry.text
          : messages.userSpeech({ text: entry.text })
    return `[${Math.round(entry.at / 1000)}s] ${text}`
  })
  return lines.join('\n')
}

function listCallEvents(call: LedgerEntry): ReportEvent[] {
  const time = Date.parse(call.time)
  const ownNumber = call.ownNumber && formatPhoneNumber(call.ownNumber)
  const details = [
    `${outcomeLabels[call.outcome]()}: ${call.detail}`,
    ownNumber && statusMessages[call.isOwnNumberAssumed ? 'assumedOwnNumber' : 'ownNumber']({ ownNumber }),
    call.line !== 'qr' && messages.line({ line: lineDescriptions[call.line]() }),
  ]
  const events = [{ time, label: messages.call(), content: details.filter(Boolean).join('\n') }]
  if (call.transcript.length > 0) events.push({ time, label: messages.transcript(), content: formatTranscript(call) })
  return events
}

/** Returns the events of `evidence`, oldest first. Only the latest ad has its text. */
function listEvents({ target, optOuts }: OptOutViolation): ReportEvent[] {
  const firstOptOut = optOuts.at(-1)
  if (!firstOptOut) return []
  const lastSeen = Date.parse(target.lastSeen)
  const latestText = target.fullText ?? target.text
  const laterAds = target.receivedAt
    .filter((time) => time > Date.parse(firstOptOut.time))
    .map((time, index) => ({
      time,
      label: messages.laterAd(),
      content: index === 0 && time === lastSeen ? latestText : '',
    }))
  if (isLatestUndated(target)) laterAds.push({ time: lastSeen, label: messages.pastedAd(), content: latestText })
  const earlierAds = new AdvertiserIndex(firstOptOut.ads).find(target).slice(0, 1)
  return [
    ...earlierAds.map((ad) => ({ time: ad.receivedAt ?? undefined, label: messages.earlierAd(), content: ad.text })),
    ...[...optOuts.flatMap(listCallEvents), ...laterAds].sort((a, b) => (a.time ?? 0) - (b.time ?? 0)),
  ]
}

/** Returns the label and value of each field that identifies `target`. A value is empty if it is unknown. */
function listTargetFields({ advertiser, sender, number, code }: OptOutTarget): [label: string, value: string][] {
  return [
    [messages.advertiser(), advertiser || (isPhoneNumberOrEmail(sender) ? '' : sender)],
    [messages.sender(), isPhoneNumberOrEmail(sender) ? formatPhoneNumber(sender) : ''],
    // In a cell of its own, a code would lose its leading zeros.
    [messages.number(), formatPhoneNumber(number) + (code ? ` (${messages.code()} ${code})` : '')],
  ]
}

/** Quotes each line, so that the text of an ad cannot pose as a part of the report. */
const quoteLines = (text: string): string[] =>
  text ? text.split(/\r\n|[\n\r\v\f\u0085\u2028\u2029]/).map((line) => `  > ${line}`) : []

/** Formats the evidence for a spam report as plain text and as CSV in which no cell is a formula. */
export function formatSpamReport(evidenceList: OptOutViolation[]): SpamReport {
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions()
  const sections = evidenceList.map((evidence) => ({
    fields: listTargetFields(evidence.target),
    events: listEvents(evidence),
  }))
  const paragraphs = sections.flatMap(({ fields, events }) => [
    fields.flatMap(([label, value]) => (value ? `${label}: ${value.replace(/\s+/g, ' ')}` : [])),
    ...events.map(({ time, label, content }) => [`${formatTime(time)}  ${label}`.trim(), ...quoteLines(content)]),
  ])
  const header = [
    `${messages.time()} (${timeZone})`,
    messages.event(),
    messages.content(),
    ...(sections[0]?.fields ?? []).map(([label]) => label),
  ]
  const rows = sections.flatMap(({ fields, events }) =>
    events.map(({ time, label, content }) => [formatTime(time), label, content, ...fields.map(([, value]) => value)]),
  )
  return {
    text: [[messages.title(), messages.timeZone({ timeZone })], ...paragraphs]
      .map((lines) => lines.join('\n'))
      .join('\n\n'),
    // Excel reads a file without a byte order mark in the system's code page.
    csv: stringify([header, ...rows], { bom: true, quoted: true, escape_formulas: true }),
  }
}
