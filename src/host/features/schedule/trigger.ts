import { Cron } from 'croner'
import { z } from 'zod'
import { createRequirementOptions } from '../../../common/schema-issues.ts'
import { messages } from './messages.ts'

export const MINUTE_MS = 60_000
export const DAY_MS = 24 * 60 * MINUTE_MS

export const timestampSchema = z.number().min(0).max(8e15)

export const isCron = (pattern: string): boolean =>
  !pattern.includes(':') && Cron.validate(pattern, { mode: '5-part' }).valid

const localTimeSchema = z.iso.datetime({ local: true })

export const triggerSchema = z.discriminatedUnion('kind', [
  /** "In 20 minutes": the same instant in every time zone. */
  z.object({ kind: z.literal('instant'), at: timestampSchema }),
  /** "Tomorrow at nine": wall-clock time in the system's current time zone. */
  z.object({ kind: z.literal('local'), at: localTimeSchema }),
  z.object({ kind: z.literal('interval'), minutes: z.number().min(1), from: timestampSchema }),
  /** "Every other Monday at ten": at `from`, then every `days` calendar days at the same wall-clock time. */
  z.object({ kind: z.literal('days'), days: z.int().min(1).max(3660), from: localTimeSchema }),
  z.object({
    kind: z.literal('cron'),
    pattern: z.string().refine(isCron, createRequirementOptions(messages.cronPattern)),
  }),
])

export type JobTrigger = z.output<typeof triggerSchema>

export interface ClockTime {
  now: number
  /** An IANA time zone name. */
  zone: string
}

/** Returns the current time and the system's current time zone. */
export function getSystemTime(): ClockTime {
  // Node rereads the time zone only when `TZ` is assigned or deleted, and the zone may have changed.
  if (process.env.TZ === undefined) delete process.env.TZ
  const { timeZone } = new Intl.DateTimeFormat().resolvedOptions()
  return { now: Date.now(), zone: timeZone && timeZone !== 'Etc/Unknown' ? timeZone : 'UTC' }
}

export const toZonedTime = ({ now, zone }: ClockTime): Temporal.ZonedDateTime =>
  Temporal.Instant.fromEpochMilliseconds(Math.floor(now)).toZonedDateTimeISO(zone)

export const isRecurring = ({ kind }: JobTrigger): boolean => kind !== 'instant' && kind !== 'local'

/** Returns the first occurrence after `since`. A one-off trigger returns its own time, even if that has passed. */
export function getNextTime(trigger: JobTrigger, since: number, zone: string): number | undefined {
  switch (trigger.kind) {
    case 'instant':
      return trigger.at
    case 'local':
      return Temporal.ZonedDateTime.from(`${trigger.at}[${zone}]`).epochMilliseconds
    case 'interval': {
      const step = trigger.minutes * MINUTE_MS
      return trigger.from + (Math.floor((since - trigger.from) / step) + 1) * step
    }
    case 'days': {
      const first = Temporal.PlainDateTime.from(trigger.from.replace('Z', ''))
      const elapsedDays = first.toPlainDate().until(toZonedTime({ now: since, zone }).toPlainDate()).days
      const index = Math.max(0, Math.floor(elapsedDays / trigger.days))
      return [index, index + 1]
        .map((count) => first.add({ days: count * trigger.days }).toZonedDateTime(zone).epochMilliseconds)
        .find((at) => at > since)
    }
    case 'cron':
      return new Cron(trigger.pattern, { timezone: zone }).nextRun(new Date(since))?.getTime()
  }
}
