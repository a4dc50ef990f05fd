import { resolve } from 'node:path'
import { expandHome, type Paths } from '../../../platform/paths.ts'
import type { JobAction, JobRequest, scheduleService } from '../../../protocol/schedule.ts'
import { printJson, printStderr } from '../../cli/output.ts'
import { type HostKind, withHost } from '../../cli/with-host.ts'
import { messages } from './messages.ts'
import { printJob, serializeJob } from './output.ts'

/** A validation error arrives within this delay, so no consent hint is printed for it. */
const CONSENT_HINT_DELAY_MS = 300

export interface ScheduleCommandOptions {
  json?: boolean
  when?: string
  reminder?: boolean
  prompt?: boolean
  folder?: string
}

/** Awaits `command`, printing where to answer its consent prompt: in a bubble or another command's terminal. */
function awaitConsent<T>(hostKind: HostKind, command: Promise<T>): Promise<T> {
  const getHint = hostKind === 'pet' ? messages.answerInBubble : messages.answerInOtherTerminal
  const timer =
    hostKind === 'ownTemporary' ? undefined : setTimeout(() => printStderr(getHint()), CONSENT_HINT_DELAY_MS)
  return command.finally(() => clearTimeout(timer))
}

/** Adds a job or, given `target.id`, edits one. */
export function saveJob(
  paths: Paths,
  target: Pick<JobRequest, 'id' | 'text'>,
  options: ScheduleCommandOptions,
): Promise<void> {
  const { json, when, reminder, prompt, folder } = options
  const kind = reminder ? 'reminder' : prompt ? 'prompt' : undefined
  const request: JobRequest = { ...target, when, kind, directory: folder && resolve(expandHome(folder)) }
  return withHost(paths, async (host, hostKind) => {
    const schedule = host.getService<typeof scheduleService>('schedule')
    if (!(await schedule.call('preview', request))) {
      printStderr(messages.interpreting())
      request.interpretation = await schedule.call('interpret', request)
    }
    const job = await awaitConsent(hostKind, schedule.call('save', request))
    if (json) printJson(serializeJob(job))
    else printJob(job)
    if (hostKind !== 'pet') printStderr(messages.petOff())
  })
}

export function changeJob(paths: Paths, id: string, action: JobAction): Promise<void> {
  return withHost(paths, (host, hostKind) =>
    awaitConsent(hostKind, host.getService<typeof scheduleService>('schedule').call('change', { id, action })),
  )
}
