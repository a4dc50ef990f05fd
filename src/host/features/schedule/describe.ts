import { getMessages, getUiLocale } from '../../../common/localization.ts'
import { messages } from './messages.ts'
import { type ClockTime, DAY_MS, getNextTime, type JobTrigger } from './trigger.ts'

const dayPeriodMessages = getMessages('schedule', 'describe')

// Constructing a `DateTimeFormat` costs far more than using one, and a list needs hundreds.
const formatCache = new Map<string, Intl.DateTimeFormat>()

function formatDateTime(at: number, options: Intl.DateTimeFormatOptions, timeZone = 'UTC'): string {
  const key = JSON.stringify([getUiLocale(), timeZone, options])
  const formatter = formatCache.get(key) ?? new Intl.DateTimeFormat(getUiLocale(), { ...options, timeZone })
  formatCache.set(key, formatter)
  // ICU puts a narrow space before "AM", which a consent bubble would flag as a hidden character.
  const formatted = formatter.format(at).replace(/\s/g, ' ')
  // Some ICU versions leave AM and PM untranslated in Korean.
  return formatted.replace('AM', dayPeriodMessages.am()).replace('PM', dayPeriodMessages.pm())
}

const CLOCK_FORMAT = { hour: 'numeric', minute: '2-digit' } as const
const REFERENCE_SUNDAY = Date.UTC(2023, 0, 1)

/** Formats `at` with an absolute date, never "today", so that it stays correct on a page left open overnight. */
export function formatTimestamp(at: number, { now, zone }: ClockTime): string {
  const needsYear = Math.abs(at - now) > 300 * DAY_MS
  return formatDateTime(
    at,
    { year: needsYear ? 'numeric' : undefined, month: 'short', day: 'numeric', weekday: 'short', ...CLOCK_FORMAT },
    zone,
  )
}

function describeCron(pattern: string): string {
  const [, minute, hour, day, month, weekdays = ''] =
    /^(\d+) (\d+) (\d+|\*|L) (\d+|\*) (\*|1-5|[\d,]+)$/i.exec(pattern) ?? []
  if (!day || (day !== '*' && weekdays !== '*') || (month !== '*' && !Number(day))) return messages.cron({ pattern })
  const time = formatDateTime(Date.UTC(2000, 0, 1, Number(hour), Number(minute)), CLOCK_FORMAT)
  if (month !== '*') {
    return messages.yearly({
      time,
      date: formatDateTime(Date.UTC(2000, Number(month) - 1, Number(day)), { month: 'long', day: 'numeric' }),
    })
  }
  if (day !== '*') return Number(day) ? messages.monthly({ day, time }) : messages.monthEnd({ time })
  if (weekdays === '*') return messages.daily({ time })
  if (weekdays === '1-5' || weekdays === '1,2,3,4,5') return messages.weekdays({ time })
  const sortedWeekdays = weekdays
    .split(',')
    .map((weekday) => Number(weekday) || 7)
    .sort()
  const weekday = sortedWeekdays.length > 1 ? 'short' : 'long'
  return messages.weekly({
    time,
    days: sortedWeekdays.map((number) => formatDateTime(REFERENCE_SUNDAY + number * DAY_MS, { weekday })).join(', '),
  })
}

export function describeTrigger(when: JobTrigger, time: ClockTime): string {
  if (when.kind === 'cron') return describeCron(when.pattern)
  if (when.kind === 'days') {
    const first = Date.parse(`${when.from.slice(0, 16)}Z`)
    const values = { time: formatDateTime(first, CLOCK_FORMAT), weekday: formatDateTime(first, { weekday: 'long' }) }
    return when.days % 7 === 0
      ? messages.everyWeeks({ ...values, count: when.days / 7 })
      : messages.everyDays({ ...values, count: when.days })
  }
  if (when.kind !== 'interval') return formatTimestamp(getNextTime(when, time.now, time.zone) ?? 0, time)
  const [unit, unitMinutes] =
    when.minutes % 1440 === 0 ? ['day', 1440] : when.minutes % 60 === 0 ? ['hour', 60] : ['minute', 1]
  return messages.interval({ unit, count: when.minutes / unitMinutes })
}

/** Returns `text` on one line, truncated to 48 characters. */
export function formatJobTitle(text: string): string {
  const characters = [...text.replace(/\s+/g, ' ')]
  return characters.length > 48 ? `${characters.slice(0, 47).join('')}…` : characters.join('')
}
