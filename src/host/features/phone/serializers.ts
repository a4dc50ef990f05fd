// The `--json` output of the phone commands. Its keys are public: see docs/commands.md.
import type { CallRecord, CallTranscript, LedgerEntry, OptOutTarget, ScanResult } from '../../../protocol/phone.ts'

function serializeTarget({ number, code, sender, count, lastSeen, active }: OptOutTarget): object {
  return { number, code, sender, count, lastSeen, active }
}

export function serializeScan({ messages, ads, linkOnly, targets }: ScanResult): object {
  return { messages, ads, linkOnly, targets: targets.map(serializeTarget) }
}

function serializeTranscriptEntry(entry: CallTranscript[number]): object {
  return entry.kind !== 'keys'
    ? { kind: entry.kind, at: entry.at, text: entry.text }
    : { kind: 'keys', at: entry.at, keys: entry.keys, reason: entry.reason, why: entry.why }
}

export function serializeCallResult(result: Pick<CallRecord, 'outcome' | 'keys' | 'transcript'>): object {
  return { outcome: result.outcome, keys: result.keys, transcript: result.transcript.map(serializeTranscriptEntry) }
}

export function serializeCallRecord(record: LedgerEntry): object {
  const { number, code, senders, advertiser, line, time, outcome, cause, detail, keys } = record
  const transcript = record.transcript.map(serializeTranscriptEntry)
  const [ownNumber, undoneAt] = [record.isOwnNumberAssumed ? null : record.ownNumber, record.undoneAt ?? null]
  return {
    number,
    code,
    senders,
    advertiser,
    line,
    time,
    outcome,
    cause,
    detail,
    keys,
    transcript,
    ownNumber,
    undoneAt,
  }
}
