import type { CallSummary } from '../../../phone/ledger/ledger.ts'
import type { ScanResult, ScanView } from '../../../protocol/phone.ts'

// Output for a Claude that has tools. It excludes all text from advertisers and from call transcripts.

/** Returns `sender` if it is a phone number, otherwise null: an email address or a name is untrusted text. */
export const sanitizeSender = (sender: string): string | null => (/^\+?[\d -]{3,20}$/.test(sender) ? sender : null)

const MAX_LISTED_ITEMS = 100

export function serializeRedactedScan(scan: ScanView): object {
  const { messages, ads, linkOnly, unreadable, targets } = scan
  return {
    messages,
    ads,
    linkOnly,
    unreadable,
    warning: scan.warning,
    unclearSenders: scan.unclear.length,
    targetCount: targets.length,
    activeCount: targets.filter((target) => target.active).length,
    targets: targets
      .slice(0, MAX_LISTED_ITEMS)
      .map(({ number, code, sender, count, lastSeen, active, optOutStatus }) => {
        const status = optOutStatus && {
          outcome: optOutStatus.outcome,
          time: optOutStatus.time,
          stillSending: optOutStatus.stillSending,
        }
        return { number, code, sender: sanitizeSender(sender), count, lastSeen, active, ...status }
      }),
  }
}

/** Returns `scan` without the names, texts and links that advertisers wrote. */
export function redactScan<Result extends ScanResult | ScanView>(scan: Result): Result {
  const targets = scan.targets.map((target) => ({
    ...target,
    sender: sanitizeSender(target.sender) ?? '',
    advertiser: '',
    text: '',
    fullText: undefined,
  }))
  return { ...scan, targets, links: [], unclear: [] }
}

export function serializeRedactedCalls(calls: CallSummary[]): object[] {
  return calls.slice(0, MAX_LISTED_ITEMS).map(({ number, code, senders, line, time, outcome, cause, undoneAt }) => {
    return { number, code, senders: senders.map(sanitizeSender), line, time, outcome, cause, undoneAt }
  })
}
