import { statSync } from 'node:fs'
import type { JobDescription, JobPreview, JobView, RunView } from '../../../protocol/schedule.ts'
import { describeTrigger, formatTimestamp } from './describe.ts'
import { messages } from './messages.ts'
import type { JobRun, NewJob, ScheduleData, ScheduledJob } from './store.ts'
import { getDueTime } from './transitions.ts'
import { type ClockTime, getNextTime, isRecurring } from './trigger.ts'

const UPCOMING_COUNT = 3

export function toJobDescription(job: NewJob, time: ClockTime): JobDescription {
  const next = getDueTime(job, time.zone)
  return {
    kind: job.kind,
    text: job.text,
    when: describeTrigger(job.when, time),
    repeats: isRecurring(job.when),
    next: next === undefined ? null : new Date(next).toISOString(),
    nextInWords: next === undefined ? null : formatTimestamp(next, time),
    folder: job.folder,
  }
}

/** Returns the description of `job` with its next occurrences, ignoring `paused`. */
export function createPreview(job: NewJob, time: ClockTime): JobPreview {
  const upcoming: string[] = []
  let next = getNextTime(job.when, time.now, time.zone)
  while (next !== undefined && next > time.now && upcoming.length < (isRecurring(job.when) ? UPCOMING_COUNT : 1)) {
    upcoming.push(formatTimestamp(next, time))
    next = getNextTime(job.when, next, time.zone)
  }
  return { ...toJobDescription(job, time), upcoming }
}

export function isDirectory(path: string): boolean {
  try {
    return statSync(path).isDirectory()
  } catch {
    return false
  }
}

/** Returns the message for a job whose working directory has been moved or deleted. */
export const getDirectoryError = ({ folder }: ScheduledJob): string | undefined =>
  folder && !isDirectory(folder) ? messages.directoryMoved({ directory: folder }) : undefined

/** `activeStatus` overrides the status derived from `job`. */
export function toJobView(job: ScheduledJob, time: ClockTime, activeStatus?: 'running' | 'waiting'): JobView {
  const status = activeStatus ?? (job.tried ? 'unfinished' : job.paused ? 'paused' : 'scheduled')
  return { id: job.id, ...toJobDescription(job, time), status, error: getDirectoryError(job) }
}

/** Returns the jobs sorted by due time. `requestedIds` are those queued for a manual run. */
export function listJobViews(
  { jobs, runs }: ScheduleData,
  time: ClockTime,
  requestedIds: ReadonlySet<string> = new Set(),
): JobView[] {
  const getDueOrLast = (job: ScheduledJob): number => getDueTime(job, time.zone) ?? Number.MAX_SAFE_INTEGER
  const getSortKey = (job: ScheduledJob): number => (job.tried ? 0 : getDueOrLast(job))
  return jobs
    .toSorted((a, b) => getSortKey(a) - getSortKey(b))
    .map((job) => {
      const isRunning = runs.some((run) => run.jobId === job.id && run.outcome === 'running')
      const isWaiting = requestedIds.has(job.id) || getDueOrLast(job) <= time.now
      return toJobView(job, time, isRunning ? 'running' : isWaiting ? 'waiting' : undefined)
    })
}

export function toRunView({ id, jobId, kind, text, at, missed, outcome, report }: JobRun, time: ClockTime): RunView {
  const when = { at: new Date(at).toISOString(), atInWords: formatTimestamp(at, time), late: missed !== undefined }
  return { id, jobId, kind, text, ...when, outcome, report }
}
