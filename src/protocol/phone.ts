import { z } from 'zod'
import type { AssistanceView } from './android-line.ts'
import { DIALABLE_LINE_IDS, LINE_IDS, type LineId } from './line-ids.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import type { AndroidSettings } from './settings/android.ts'

/** The inboxes that Bori reads directly from the device. */
export const DEVICE_INBOX_IDS = ['messages', 'adb'] as const
/** Each needs a provider in src/phone/inbox. The ids are stored; `android` is an XML backup. */
const INBOX_IDS = [...DEVICE_INBOX_IDS, 'android', 'pasted', 'table'] as const
export type DeviceInboxId = (typeof DEVICE_INBOX_IDS)[number]
export type InboxId = (typeof INBOX_IDS)[number]

/** `advertiser` and `text` are untrusted message content: displayed to the user, and never returned by an MCP tool. */
const adSchema = z.object({
  /** The sender address of the latest ad. Without one, `advertiser`. */
  sender: z.string(),
  /** Empty unless the name is certain. */
  advertiser: z.string(),
  /** An excerpt of the latest ad. */
  text: z.string(),
  /** Checksums of the texts of the recent ads, the latest first. */
  fingerprints: z.array(z.number()).default([]),
})
export type AdIdentity = Omit<z.infer<typeof adSchema>, 'text'>

const adGroupSchema = adSchema.extend({
  count: z.number(),
  lastSeen: z.iso.datetime(),
  /** Whether an ad was received in the last 90 days. */
  active: z.boolean(),
  /** The Unix times in milliseconds of the recent ads that have a date, newest first. */
  receivedAt: z.array(z.number()).default([]),
})
export type AdGroup = z.infer<typeof adGroupSchema>

export const scanSchema = z.object({
  source: z.object({ kind: z.enum(INBOX_IDS), path: z.string().nullable() }),
  scannedAt: z.iso.datetime(),
  messages: z.number(),
  unreadable: z.number(),
  ads: z.number(),
  linkOnly: z.number(),
  targets: z.array(
    adGroupSchema.extend({ number: z.string(), code: z.string().nullable(), fullText: z.string().optional() }),
  ),
  links: z.array(adGroupSchema.extend({ link: z.string() })),
  unclear: z.array(adGroupSchema),
})
export type ScanResult = z.infer<typeof scanSchema> & {
  /** A localized message about a part of the source that could not be read. */
  warning?: string
}
export type OptOutTarget = ScanResult['targets'][number]
export type LinkOnlyAd = ScanResult['links'][number]
export type ScanCounts = Pick<ScanResult, 'messages' | 'ads' | 'warning'>

const scanRequestSchema = z.object({
  file: z.string().min(1).optional(),
  text: z.string().optional(),
  inbox: z.enum(DEVICE_INBOX_IDS).optional(),
})
export type ScanRequest = z.infer<typeof scanRequestSchema> & {
  /** The phone that the inbox `adb` reads. Comes from the settings, never from a client. */
  phone?: Pick<AndroidSettings, 'serial' | 'name'>
}

const transcriptEntrySchema = z.discriminatedUnion('kind', [
  // `heard` is the remote side; `user-speech` is the user, after taking the call.
  z.object({ kind: z.enum(['heard', 'user-speech']), at: z.number(), text: z.string() }),
  z.object({ kind: z.literal('keys'), at: z.number(), keys: z.string(), reason: z.string(), why: z.string() }),
])
export type CallTranscript = z.infer<typeof transcriptEntrySchema>[]

const calledAdSchema = adSchema.extend({ receivedAt: z.number().nullable() })

export const callRecordSchema = z.object({
  number: z.string(),
  code: z.string().nullable(),
  /** Every selected sender that shares `number` and `code`; one call covers all of them. */
  senders: z.array(z.string()),
  advertiser: z.string(),
  line: z.enum(LINE_IDS),
  time: z.iso.datetime(),
  /** `self-reported` is set by the user after a manual call; the call agent sets the other values. */
  outcome: z.enum(['unsubscribed', 'already', 'unconfirmed', 'needs-you', 'failed', 'self-reported']),
  /** The call agent's end reason, or `interrupted` if Bori exited during the call. */
  cause: z.string(),
  detail: z.string(),
  keys: z.string(),
  transcript: z.array(transcriptEntrySchema),
  /** The user's number that the call was for; null if Bori did not know it. Absent in format 1. */
  ownNumber: z.string().nullable().optional(),
  /** The latest ad of each selected sender at the time of the call. Absent in format 1. */
  ads: z.array(calledAdSchema).optional(),
  /** When the user marked the opt-out as not done. */
  undoneAt: z.iso.datetime().optional(),
})
export type CallRecord = z.infer<typeof callRecordSchema>

export interface LedgerEntry extends CallRecord {
  id: string
  ownNumber: string | null
  /** Whether `ownNumber` is the setting at the time of an upgrade rather than a part of the record. */
  isOwnNumberAssumed: boolean
}

/** The status of a target according to the ledger. */
export interface OptOutStatus {
  outcome: CallRecord['outcome']
  time: string
  /** The user's number that the call was for, if the ledger has it. */
  ownNumber: string | null
  /** Whether an ad was received after the opt-out. */
  stillSending: boolean
}

export interface TargetStatus {
  /** Identifies the target in a `TargetSelector`. */
  key: string
  /** Derived from the calls for the user's present number that are not undone. */
  optOutStatus: OptOutStatus | null
  /** The number that was opted out, if it is not the user's present one. */
  otherOwnNumber: string | null
  /** Whether an ad was received or pasted after an opt-out. */
  hasEvidence: boolean
}

/** A row of the consent bubble. */
export interface ConsentRow extends Pick<OptOutTarget, 'number' | 'code'>, z.infer<typeof calledAdSchema> {
  selected: boolean
  stillSending: boolean
  /** Defined if the row repeats a completed opt-out. */
  optedOutAt?: string
}

/** One number to call in a batch. */
export interface CallJob extends Pick<CallRecord, 'number' | 'code' | 'senders' | 'advertiser'> {
  /** Undefined while the job is pending. */
  outcome?: CallRecord['outcome'] | 'skipped'
  detail?: string
}

export type BatchStep =
  | { kind: 'preparing'; detail: string }
  | { kind: 'calling'; jobIndex: number; startedAt: number; transcript: CallTranscript; isManualControl: boolean }
  | { kind: 'paused'; reason: 'stopped' | 'faults' | 'error'; detail: string }
  | { kind: 'by-hand'; jobIndex: number; remainingCount: number }
  | { kind: 'summary' }

export interface BatchView {
  id: string
  line: LineId
  jobs: CallJob[]
  step: BatchStep
  /** Defined if the line dials the manual calls. */
  assistance?: AssistanceView
}

export type TargetView = Omit<OptOutTarget, 'fingerprints' | 'receivedAt' | 'fullText'> & TargetStatus

/** A scan whose targets have their status in the ledger. */
export type ScanView = Omit<ScanResult, 'targets'> & { targets: TargetView[] }

/** The evidence against a sender, in each format. */
export interface SpamReport {
  text: string
  csv: string
}

export interface PhoneOverview {
  /** The ads of all scans. `source`, `messages` and `unreadable` are those of the last one. */
  scan: ScanView | null
  /** The newest of the `callCount` calls. */
  calls: LedgerEntry[]
  callCount: number
  /** An error message for each stored file that cannot be read. */
  errors: string[]
  availableInboxIds: DeviceInboxId[]
}

export interface PhoneState {
  batch?: BatchView
  /** Whether a call request is waiting for the user to enter their phone number. */
  isAwaitingOwnNumber: boolean
  /** The toolless Claude's answer about the ads. It is displayed only to the user. */
  answer?: string
  /** Incremented when the overview changes. */
  revision: number
}

const shortTextSchema = z.string().max(100)
export const targetSelectorSchema = z.object({
  number: shortTextSchema,
  code: shortTextSchema.nullish(),
  sender: shortTextSchema.nullish(),
  key: z.string().optional(),
})
/** Selects the target with `key`, or else targets by `number`, where an omitted `code` or `sender` matches any value. */
export type TargetSelector = z.infer<typeof targetSelectorSchema>

export const UPLOAD_CHUNK_BYTES = 8_000_000
const voidOutput = declareType<void>()

export const phoneService = {
  name: 'phone',
  state: declareType<PhoneState>(),
  events: declareType<{
    /** An entry of a call placed by the CLI. Sent only to that client. */
    transcriptEntry: CallTranscript[number]
    /** The line only dials the call of the CLI. Sent only to that client. */
    assistanceStarted: { reason: string }
  }>(),
  commands: {
    getOverview: {
      input: z.object({ callLimit: z.int().min(0).default(60) }).prefault({}),
      output: declareType<PhoneOverview>(),
    },
    /** Adds the ads that it finds to the list. */
    scanInbox: { input: scanRequestSchema, output: declareType<ScanCounts>() },
    /** Scans and then deletes the file uploaded to the route `inbox` under `id`. */
    scanUpload: { input: z.object({ id: z.uuid(), name: z.string().max(255) }), output: declareType<ScanCounts>() },
    clearAdList: { input: emptyInputSchema, output: voidOutput },
    /** Returns the number of opt-outs that it marked as not done. */
    undoOptOuts: { input: targetSelectorSchema, output: declareType<number>(), cli: true },
    setCallUndone: {
      input: z.object({ id: z.string().regex(/^[^/\\]+\.json$/), isUndone: z.boolean() }),
      output: voidOutput,
    },
    getSpamReport: { input: targetSelectorSchema, output: declareType<SpamReport>() },
    /** Returns the number of unclear ads in which Claude found an opt-out number. */
    resolveUnclearAds: { input: emptyInputSchema, output: declareType<number>() },
    /** Shows the consent bubble. If `targets` is omitted, it lists all pending targets of the list. */
    requestCalls: {
      input: z.object({ targets: z.array(targetSelectorSchema).optional(), practice: z.boolean().optional() }),
      output: voidOutput,
    },
    /** `null` cancels the prompt; an empty string clears the stored number. */
    setOwnNumber: { input: shortTextSchema.nullable(), output: voidOutput },
    dismissAnswer: { input: emptyInputSchema, output: voidOutput },
    pressKey: { input: z.string().regex(/^[0-9*#]$/), output: voidOutput },
    controlBatch: {
      input: z.enum(['hang-up', 'stop', 'continue', 'by-hand', 'dial', 'finish', 'dismiss']),
      output: voidOutput,
    },
    reportManualCall: {
      input: z.object({ batchId: z.string(), jobIndex: z.number(), isCompleted: z.boolean() }),
      output: voidOutput,
    },
    /** Places one call that the user confirmed on the terminal of the process `pid`. */
    placeCall: {
      input: z.object({
        pid: z.number(),
        target: targetSelectorSchema,
        myNumber: shortTextSchema,
        line: z.enum(DIALABLE_LINE_IDS),
        flow: z.string().optional(),
      }),
      output: declareType<Pick<CallRecord, 'outcome' | 'keys' | 'transcript' | 'detail'>>(),
      cli: true,
    },
    /** Records a manual call that the user reported on the terminal of the process `pid`. */
    recordManualCall: {
      input: z.object({
        pid: z.number(),
        target: targetSelectorSchema,
        myNumber: shortTextSchema.optional(),
        line: z.enum(LINE_IDS),
      }),
      output: voidOutput,
      cli: true,
    },
    /** Returns the line that a call uses if none is specified. */
    getDefaultLine: { input: emptyInputSchema, output: declareType<LineId>(), cli: true },
  },
} as const satisfies ServiceDefinition
