import { DAY_MS, isCron, type JobTrigger, MINUTE_MS } from '../trigger.ts'
import { type ClockPhrase, splitDayAndTime } from './clock.ts'
import { parseDays, type RecurringDays } from './days.ts'
import { normalizePhrase } from './normalize.ts'

const UNITS = {
  weeks: 'w|weeks?|주일?',
  days: 'd|days?|일',
  hours: 'h|hrs?|hours?|시간',
  minutes: 'm|mins?|minutes?|분',
  seconds: 's|secs?|seconds?|초',
}
const DURATION = `(?=\\d)${Object.entries(UNITS)
  .map(([unit, names]) => `(?:(?<${unit}>\\d{1,5}(?:\\.\\d+)?) ?(?:${names})(?: (?:and )?(?=\\d))?)?`)
  .join('')}`
const DELAY = new RegExp(
  `^(?:(?:in|after|timer for) ${DURATION}|${DURATION} ?(?:from now|later|[뒤후]에?|있다가|타이머))$`,
)
const INTERVAL = new RegExp(`^(?:every ${DURATION}|(?:매 ?)?${DURATION} ?(?:마다|간격으로))$`)
const CRON = /^[\d*][\d*,/-]* [\d*][\d*,/-]*( \S+){3}$/
const ISO_DATE_TIME = /^\d{4}-\d\d-\d\d[t ]\d\d:\d\d(?::\d\d(?:\.\d+)?)?(?<offset>z|[+-]\d\d:\d\d)?$/i

export interface ParsedTime {
  trigger: JobTrigger
  /** The assumed hour, if the phrase specifies neither AM nor PM. */
  inferredHour?: number
}

function parseDuration(pattern: RegExp, phrase: string): { days: number; milliseconds: number } | undefined {
  const groups = pattern.exec(phrase)?.groups
  if (!groups) return undefined
  const [weeks = 0, days = 0, hours = 0, minutes = 0, seconds = 0] = Object.keys(UNITS).map((unit) =>
    Number(groups[unit] ?? 0),
  )
  const dayCount = weeks * 7 + days
  const milliseconds = Math.round((dayCount % 1) * DAY_MS + (hours * 60 + minutes) * MINUTE_MS + seconds * 1000)
  return { days: Math.floor(dayCount), milliseconds }
}

/** Returns undefined unless `text` is a valid ISO 8601 date and time. Without an offset it is wall-clock time. */
export function parseIsoDateTime(text: string): JobTrigger | undefined {
  const match = ISO_DATE_TIME.exec(text)
  if (!match) return undefined
  try {
    if (match.groups?.offset) return { kind: 'instant', at: Temporal.Instant.from(text).epochMilliseconds }
    return { kind: 'local', at: Temporal.PlainDateTime.from(text).toString() }
  } catch {
    return undefined
  }
}

/** On a named day, 9 to 11 mean AM and 12 to 5 PM. 6 to 8 keep both candidates. */
const selectDaytimeHours = (hours: number[]): number[] =>
  hours.length > 1 ? hours.filter((hour) => hour >= 6 && hour <= 20) : hours

function toCronTrigger({ day, weekdays }: RecurringDays, hour: number, minute: number): JobTrigger[] {
  if (day !== undefined && hour >= 24) return []
  const shifted = weekdays && [...new Set(weekdays.map((weekday) => (weekday + Math.floor(hour / 24)) % 7))].sort()
  const pattern = [minute, hour % 24, day ?? '*', '*', shifted?.join(',') ?? '*'].join(' ')
  return isCron(pattern) ? [{ kind: 'cron', pattern }] : []
}

function resolveClockPhrase(clock: ClockPhrase, zonedNow: Temporal.ZonedDateTime): ParsedTime[] {
  const { hours, minute, isInferred, repeats } = clock
  if (hours.length === 0) return []
  const now = zonedNow.toPlainDateTime()
  const today = now.toPlainDate()
  const days = clock.days ? parseDays(clock.days, today) : repeats ? {} : [today, today.add({ days: 1 })]
  const toParsedTime = (trigger: JobTrigger, hour: number): ParsedTime => ({
    trigger,
    ...(isInferred && { inferredHour: hour }),
  })
  if (!days) return []
  if (!Array.isArray(days)) {
    return selectDaytimeHours(hours).flatMap((hour) =>
      toCronTrigger(days, hour, minute).map((trigger) => toParsedTime(trigger, hour)),
    )
  }

  const isToday = days.length === 1 && days[0]?.equals(today)
  // After midnight, "tonight at 1" can mean this night or the next.
  if (repeats || (isToday && now.hour < 5 && hours.some((hour) => hour > 24))) return []
  const isNextOccurrence = isToday || !clock.days
  const candidates = days.flatMap((date) =>
    (isNextOccurrence ? hours : selectDaytimeHours(hours)).map((hour) =>
      date.toPlainDateTime().add({ hours: clock.days ? hour : hour % 24, minutes: minute }),
    ),
  )
  const future = candidates.filter((candidate) => Temporal.PlainDateTime.compare(candidate, now) > 0)
  // A past time is returned, so that the error message can include it.
  const matches = future.length === 0 ? candidates.slice(-1) : isNextOccurrence ? future.slice(0, 1) : future
  // "At 3", typed at 16:00, is either 03:00 or 15:00 tomorrow.
  if (isNextOccurrence && isInferred && matches.some(({ hour }) => hour < 7)) return []
  return matches.map((at) => toParsedTime({ kind: 'local', at: at.toString() }, at.hour))
}

/** Parses the forms that have no day or clock part to disambiguate. Returns undefined for any other. */
function parseExactPhrase(phrase: string, now: Temporal.ZonedDateTime): JobTrigger | undefined {
  if (CRON.test(phrase) && isCron(phrase)) return { kind: 'cron', pattern: phrase }
  const delay = parseDuration(DELAY, phrase)
  if (delay) return { kind: 'instant', at: now.add(delay).epochMilliseconds }
  const step = parseDuration(INTERVAL, phrase)
  if (step)
    return {
      kind: 'interval',
      minutes: (step.days * DAY_MS + step.milliseconds) / MINUTE_MS,
      from: now.epochMilliseconds,
    }
  return parseIsoDateTime(phrase)
}

/**
 * Returns every parse of the whole of `phrase`, in English, Korean, ISO 8601 or cron; empty if the grammar rejects it.
 */
export function parseTimePhrase(phrase: string, now: Temporal.ZonedDateTime): ParsedTime[] {
  const normalized = normalizePhrase(phrase)
  const trigger = parseExactPhrase(normalized, now)
  return trigger ? [{ trigger }] : splitDayAndTime(normalized).flatMap((clock) => resolveClockPhrase(clock, now))
}
