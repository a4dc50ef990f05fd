import { parseRequest } from '../../src/host/features/schedule/request.ts'

export const createTime = (local: string, zone = 'Asia/Seoul') => ({
  now: Temporal.PlainDateTime.from(local).toZonedDateTime(zone).epochMilliseconds,
  zone,
})

export const WEDNESDAY_MORNING = createTime('2027-01-06T10:30')

/**
 * Formats `trigger` as `+MINUTES` for a delay, `every MINUTES`, a cron pattern, or a local time without the year 2027.
 */
export function formatTrigger(trigger, time = WEDNESDAY_MORNING) {
  if (trigger?.kind === 'instant') return `+${(trigger.at - time.now) / 60_000}`
  if (trigger?.kind === 'interval') return `every ${trigger.minutes}`
  return trigger?.kind === 'local' ? trigger.at.slice(0, 16).replace('2027-', '') : trigger?.pattern
}

/** Returns `[trigger, kind, text]`, or undefined if the grammar has no single parse of `text`. */
export function parseTestSentence(text: string, time = WEDNESDAY_MORNING, kind?) {
  const job = parseRequest({ text, kind }, time)
  return job && [formatTrigger(job.when, time), job.kind, job.text]
}
