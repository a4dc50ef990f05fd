import type { Paths } from '../../../platform/paths.ts'
import { printJson, printStderr } from '../../cli/output.ts'
import { messages } from './messages.ts'
import { printJob, printRun, serializeJob, serializeRun } from './output.ts'
import { createScheduleStore } from './store.ts'
import { getSystemTime } from './trigger.ts'
import { listJobViews, toRunView } from './views.ts'

export function listJobs(paths: Paths, { json }: { json?: boolean }): void {
  const jobs = listJobViews(createScheduleStore(paths).read(), getSystemTime())
  if (json) printJson(jobs.map(serializeJob))
  else if (jobs.length === 0) printStderr(messages.noJobs())
  else jobs.forEach(printJob)
}

export function listRuns(paths: Paths, jobId: string | undefined, { json }: { json?: boolean }): void {
  const time = getSystemTime()
  const { runs: storedRuns } = createScheduleStore(paths).read()
  const runs = storedRuns.filter((run) => !jobId || run.jobId === jobId).map((run) => toRunView(run, time))
  if (json) printJson(runs.map(serializeRun))
  else if (runs.length === 0) printStderr(messages.noRuns())
  else runs.toReversed().forEach(printRun)
}
