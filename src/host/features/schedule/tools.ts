import { z } from 'zod'
import {
  JOB_ACTIONS,
  type JobRequest,
  jobKindSchema,
  MAX_JOB_TEXT_LENGTH,
  MAX_WHEN_TEXT_LENGTH,
} from '../../../protocol/schedule.ts'
import type { HostCore } from '../../core/core.ts'
import { formatTimestamp } from './describe.ts'
import { messages } from './messages.ts'
import type { JobRequestHandler } from './request-handler.ts'
import type { Scheduler } from './scheduler.ts'
import { getSystemTime } from './trigger.ts'

const MAX_LISTED_RUNS = 10

const jobInputSchema = z.object({
  kind: jobKindSchema.describe('A reminder shows `text` at no cost. A prompt is run by Claude in a new conversation.'),
  text: z
    .string()
    .min(1)
    .max(MAX_JOB_TEXT_LENGTH)
    .describe('Saved as it is. A reminder is the user’s own words, copied; a prompt must stand on its own'),
  when: z
    .string()
    .min(1)
    .max(MAX_WHEN_TEXT_LENGTH)
    .describe(
      'In local time: "in 20 minutes", "tomorrow 15:00", "2030-05-01 09:00", "every 90 minutes", five-field cron, or words for what cron cannot express: "every 2 weeks from 2030-05-06 10:00"',
    ),
})

export function registerScheduleTools(
  { assistant, isTemporary }: Pick<HostCore, 'assistant' | 'isTemporary'>,
  scheduler: Scheduler,
  handler: JobRequestHandler,
): void {
  async function saveJob(request: JobRequest, signal: AbortSignal): Promise<object> {
    const interpretation = (await handler.preview(request)) ? undefined : await handler.interpret(request, signal)
    const job = await handler.save({ ...request, interpretation }, signal)
    return { ...job, ...(isTemporary && { note: messages.petOff() }) }
  }

  assistant.tools.add({
    name: 'schedule_job',
    description:
      'Schedules a reminder or a prompt that survives restarts; use it for anything later or recurring, in place of other timers. Bori asks the user to confirm, so do not ask first.',
    input: jobInputSchema,
    isTrusted: true,
    run: (request, signal, { directory }) =>
      saveJob({ ...request, directory: request.kind === 'prompt' ? directory : undefined }, signal),
  })

  assistant.tools.add({
    name: 'list_jobs',
    description: 'Gives the local time, the scheduled jobs and their latest reports.',
    input: z.object({}),
    isTrusted: true,
    run: () => {
      const time = getSystemTime()
      const { jobs, runs, readError } = scheduler.state
      return {
        now: formatTimestamp(time.now, time),
        zone: time.zone,
        jobs,
        runs: runs.slice(0, MAX_LISTED_RUNS),
        problem: readError,
      }
    },
  })

  assistant.tools.add({
    name: 'change_job',
    description:
      'Removes, pauses, resumes, runs or edits a scheduled job, once the user has confirmed. For "edit", give only the fields that change.',
    input: z.object({
      id: z.string(),
      action: z.enum([...JOB_ACTIONS, 'edit']),
      ...jobInputSchema.partial().shape,
      folder: z.string().max(4096).optional().describe('Absolute working directory of a prompt; empty for the brain'),
    }),
    isTrusted: true,
    run: ({ action, folder, ...request }, signal) =>
      action === 'edit'
        ? saveJob({ ...request, directory: folder }, signal)
        : handler.change(request.id, action, signal),
  })
}
