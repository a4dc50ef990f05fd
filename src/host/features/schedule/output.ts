import { scheduleLabels } from '../../../common/schedule-labels.ts'
import type { JobView, RunView } from '../../../protocol/schedule.ts'
import { printLine } from '../../cli/output.ts'
import { messages } from './messages.ts'
import { formatTiming } from './timing.ts'

const indentLines = (lines: string): string => lines.replace(/^/gm, ' '.repeat(10))

export function printJob(job: JobView): void {
  const status = job.status === 'scheduled' ? [] : [scheduleLabels[job.status]()]
  printLine(
    `${job.id}  ${[scheduleLabels[job.kind](), formatTiming(job), ...status].join(' · ')}\n${indentLines(job.text)}`,
  )
  if (job.folder) printLine(indentLines(job.error ?? messages.workingDirectory({ directory: job.folder })))
}

export function printRun(run: RunView): void {
  const heading = [run.atInWords, scheduleLabels[run.outcome](), ...(run.late ? [scheduleLabels.late()] : [])].join(
    ' · ',
  )
  printLine(`${run.jobId}  ${heading}\n${indentLines(run.report ? `${run.text}\n→ ${run.report}` : run.text)}`)
}

/** The keys are public: scripts read them from `bori schedule --json`. */
export const serializeJob = (job: JobView): object => ({
  id: job.id,
  kind: job.kind,
  text: job.text,
  when: job.when,
  repeats: job.repeats,
  next: job.next,
  nextInWords: job.nextInWords,
  folder: job.folder,
  status: job.status,
  error: job.error,
})

/** The keys are public: scripts read them from `bori schedule log --json`. */
export const serializeRun = (run: RunView): object => ({
  id: run.id,
  jobId: run.jobId,
  kind: run.kind,
  text: run.text,
  at: run.at,
  atInWords: run.atInWords,
  late: run.late,
  outcome: run.outcome,
  report: run.report,
})
