// Pure state transitions over `ScheduleData`.
import type { JobRun, NewJob, ScheduleData, ScheduledJob } from './store.ts'
import { type ClockTime, DAY_MS, getNextTime, isRecurring, MINUTE_MS } from './trigger.ts'

const MAX_STORED_RUNS = 100
const MAX_REPORT_LENGTH = 4000
const LATE_THRESHOLD_MS = 2 * MINUTE_MS

export type RunResult = Pick<JobRun, 'outcome' | 'report'>

// Computing a cron occurrence is slow. Jobs are immutable, so the object is a valid cache key.
const dueTimeCache = new WeakMap<NewJob, { zone: string; at?: number }>()

/**
 * Returns the first occurrence after `job.since`, which may be in the past. Undefined if `job.paused` or `job.tried`.
 */
export function getDueTime(job: NewJob & Partial<ScheduledJob>, zone: string): number | undefined {
  if (job.paused || job.tried) return undefined
  if (dueTimeCache.get(job)?.zone !== zone) dueTimeCache.set(job, { zone, at: getNextTime(job.when, job.since, zone) })
  return dueTimeCache.get(job)?.at
}

export function updateJob(data: ScheduleData, id: string, patch: Partial<ScheduledJob>): ScheduleData {
  return { ...data, jobs: data.jobs.map((job) => (job.id === id ? { ...job, ...patch } : job)) }
}

export function updateRuns(
  data: ScheduleData,
  predicate: (run: JobRun) => boolean,
  patch: Partial<JobRun>,
): ScheduleData {
  return data.runs.some(predicate)
    ? { ...data, runs: data.runs.map((run) => (predicate(run) ? { ...run, ...patch } : run)) }
    : data
}

/**
 * Resets each `since` that is over a day after `now`. A clock that was set too far ahead would otherwise stall the job.
 */
export function correctClockSkew(data: ScheduleData, now: number): ScheduleData {
  const skewedJobs = data.jobs.filter((job) => job.since > now + DAY_MS)
  return skewedJobs.reduce((result, job) => updateJob(result, job.id, { since: now }), data)
}

/**
 * Adds run `id` and advances `job`. Persist the result before the run starts, so that a crash cannot repeat a prompt.
 */
export function recordRunStart(
  data: ScheduleData,
  job: ScheduledJob,
  id: string,
  { now, zone }: ClockTime,
): ScheduleData {
  const due = getDueTime(job, zone) ?? Number.POSITIVE_INFINITY
  const missed = now - due > LATE_THRESHOLD_MS ? due : undefined
  const run: JobRun = {
    id,
    jobId: job.id,
    kind: job.kind,
    text: job.text,
    at: now,
    missed,
    outcome: 'running',
    report: '',
    unseen: false,
  }
  // Unread and active runs are exempt from `MAX_STORED_RUNS`.
  const runs = [run, ...data.runs].filter(
    (candidate, index) => index < MAX_STORED_RUNS || candidate.unseen || candidate.outcome === 'running',
  )
  // A manual run before a one-off job's due time leaves the job scheduled.
  return updateJob({ ...data, runs }, job.id, {
    since: now,
    tried: job.tried || (!isRecurring(job.when) && due <= now),
  })
}

/** Records the result of run `id`. Occurrences that came due during the run are skipped. */
export function recordRunEnd(
  data: ScheduleData,
  id: string,
  { outcome, report }: RunResult,
  now: number,
): ScheduleData {
  const { jobId = '', text } = data.runs.find((run) => run.id === id) ?? {}
  const truncated = report.length > MAX_REPORT_LENGTH ? `${report.slice(0, MAX_REPORT_LENGTH)}…` : report
  const unseen = outcome !== 'stopped'
  // The new bubble replaces those of the job's earlier runs with the same text.
  const superseded = updateRuns(data, (run) => unseen && run.jobId === jobId && run.text === text, { unseen: false })
  const ended = updateRuns(superseded, (run) => run.id === id, { outcome, report: truncated, unseen })
  const jobs = data.jobs.filter((job) => !(job.id === jobId && job.tried && outcome === 'done'))
  return updateJob({ ...ended, jobs }, jobId, { since: now })
}
