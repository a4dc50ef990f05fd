import { z } from 'zod'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'

export const MAX_JOB_TEXT_LENGTH = 4000
export const MAX_WHEN_TEXT_LENGTH = 200

/** A `reminder` only displays its text. A `prompt` is sent to Claude. */
export const jobKindSchema = z.enum(['reminder', 'prompt'])

export type JobKind = z.output<typeof jobKindSchema>

export const RUN_OUTCOMES = ['running', 'done', 'failed', 'stopped'] as const

export type RunOutcome = (typeof RUN_OUTCOMES)[number]

/** A job's definition, formatted for display. `next` is ISO 8601; `when` and `nextInWords` are localized. */
export interface JobDescription {
  kind: JobKind
  text: string
  when: string
  repeats: boolean
  next: string | null
  nextInWords: string | null
  /** A prompt's working directory; undefined for the brain directory. */
  folder?: string
}

export interface JobPreview extends JobDescription {
  /** The next few occurrences, in the user's language. */
  upcoming: string[]
}

export interface JobView extends JobDescription {
  id: string
  /** The error that prevents the job from running. */
  error?: string
  /** `waiting`: due, and queued behind another prompt. `unfinished`: a one-off job whose run did not succeed. */
  status: 'scheduled' | 'paused' | 'waiting' | 'running' | 'unfinished'
}

export interface RunView {
  id: string
  jobId: string
  kind: JobKind
  text: string
  at: string
  atInWords: string
  /** True if the run started late, for a missed occurrence. */
  late: boolean
  outcome: RunOutcome
  report: string
}

export interface ScheduleState {
  jobs: JobView[]
  /** Newest first. */
  runs: RunView[]
  /** The error from reading `schedule.json`. */
  readError?: string
  /** The error from writing `schedule.json`. */
  writeError?: string
}

/** Claude's parse of text that the grammar does not accept. The host revalidates it on every use. */
export const jobInterpretationSchema = z.object({
  kind: jobKindSchema,
  /** Must be a verbatim span of the request's text. */
  text: z.string().max(MAX_JOB_TEXT_LENGTH),
  schedule: z.discriminatedUnion('type', [
    z.strictObject({ type: z.literal('delay'), seconds: z.int().min(1).max(1e10) }),
    z.strictObject({ type: z.literal('once'), at: z.string().max(40) }),
    z.strictObject({ type: z.literal('interval'), minutes: z.number().positive() }),
    z.strictObject({ type: z.literal('days'), days: z.int().min(1), from: z.string().max(40) }),
    z.strictObject({ type: z.literal('cron'), pattern: z.string().max(MAX_WHEN_TEXT_LENGTH) }),
  ]),
})

export type JobInterpretation = z.output<typeof jobInterpretationSchema>

const idSchema = z.string().max(100)

const requestSchema = z.object({
  /** The job to edit, which keeps every field that is omitted. Without it the request is for a new job. */
  id: idSchema.optional(),
  /** For a new job without `when`, a sentence that includes the time. Otherwise the job's literal text. */
  text: z.string().max(MAX_JOB_TEXT_LENGTH).optional(),
  when: z.string().max(MAX_WHEN_TEXT_LENGTH).optional(),
  /** If omitted for a new job, it is inferred from the wording. */
  kind: jobKindSchema.optional(),
  /** A prompt's working directory; empty for the brain. A new job defaults to the chat's. */
  directory: z.string().max(4096).optional(),
  /** The output of `interpret`, for a request whose `preview` is null. */
  interpretation: jobInterpretationSchema.optional(),
})

export type JobRequest = z.output<typeof requestSchema>

export const JOB_ACTIONS = ['remove', 'pause', 'resume', 'run'] as const

export type JobAction = (typeof JOB_ACTIONS)[number]

/** From a page, `save` and `change` apply immediately. From the CLI they first require the user's consent. */
export const scheduleService = {
  name: 'schedule',
  state: declareType<ScheduleState>(),
  events: {},
  commands: {
    /** Uses no model. Null if the request needs an `interpretation`. */
    preview: { input: requestSchema, output: declareType<JobPreview | null>(), cli: true },
    /** Sends the request to a Claude session with no tools. */
    interpret: { input: requestSchema, output: declareType<JobInterpretation>(), cli: true },
    save: { input: requestSchema, output: declareType<JobView>(), cli: true },
    change: { input: z.object({ id: idSchema, action: z.enum(JOB_ACTIONS) }), output: declareType<void>(), cli: true },
    stop: { input: emptyInputSchema, output: declareType<void>() },
    /** Continues a run's conversation in the chat. */
    openRun: { input: z.object({ id: idSchema }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
