import { join } from 'node:path'
import { z } from 'zod'
import type { Paths } from '../../../platform/paths.ts'
import { JsonStore } from '../../../platform/store.ts'
import { jobKindSchema, RUN_OUTCOMES } from '../../../protocol/schedule.ts'
import { timestampSchema, triggerSchema } from './trigger.ts'

/** Version 2 only adds the trigger kind `days`, so a version 1 file needs no migration. */
const FORMAT_VERSION = 2

const jobSchema = z.object({
  id: z.string(),
  kind: jobKindSchema,
  text: z.string(),
  when: triggerSchema,
  /** A prompt's working directory; undefined for the brain directory. */
  folder: z.string().optional(),
  paused: z.boolean().default(false),
  /** Occurrences up to this timestamp have been processed. */
  since: timestampSchema,
  /** True once a one-off job has started at or after its due time. The job is removed when a run succeeds. */
  tried: z.boolean().default(false),
})

const runSchema = z.object({
  /** For a prompt, also the conversation id. */
  id: z.guid(),
  jobId: z.string(),
  kind: jobKindSchema,
  text: z.string(),
  at: timestampSchema,
  /** The due time, if the run started late. */
  missed: timestampSchema.optional(),
  outcome: z.enum(RUN_OUTCOMES),
  report: z.string().default(''),
  /** True until the run's bubble is dismissed, so that it is shown again after a restart. */
  unseen: z.boolean().default(false),
})

// Jobs and runs share one file, so that recording a run and advancing its job is one atomic write.
const scheduleSchema = z.object({ jobs: z.array(jobSchema).default([]), runs: z.array(runSchema).default([]) })

export type ScheduledJob = z.output<typeof jobSchema>
export type NewJob = Pick<ScheduledJob, 'kind' | 'text' | 'when' | 'folder' | 'since'>
export type JobRun = z.output<typeof runSchema>
export type ScheduleData = z.output<typeof scheduleSchema>

export const createScheduleStore = (paths: Paths): JsonStore<typeof scheduleSchema> =>
  new JsonStore(join(paths.home, 'schedule.json'), FORMAT_VERSION, scheduleSchema)
