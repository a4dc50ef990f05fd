import type { CheckProvider } from '../../core/checks.ts'
import { messages } from './messages.ts'
import { createScheduleStore } from './store.ts'
import { getSystemTime } from './trigger.ts'
import { getDirectoryError } from './views.ts'

export const checkSchedule: CheckProvider = async (paths) => {
  const { jobs } = createScheduleStore(paths).read()
  const brokenJob = jobs.find(getDirectoryError)
  const detail =
    (brokenJob && getDirectoryError(brokenJob)) ?? messages.jobCount({ count: jobs.length, zone: getSystemTime().zone })
  const fix = brokenJob ? `bori schedule edit ${brokenJob.id} --folder PATH` : ''
  return [{ name: 'schedule', ok: !brokenJob, detail, fix }]
}
