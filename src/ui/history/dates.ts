import { formatLocalDate } from '../../common/local-time.ts'
import { getUiLocale } from '../../common/localization.ts'
// Sets the locale, which the formats below read when this module is evaluated.
import '../common/host.ts'

/** Returns the local date `days` calendar days before today, as YYYY-MM-DD. */
export function getDateDaysAgo(days: number): string {
  const date = new Date()
  return formatLocalDate(date.setDate(date.getDate() - days))
}

const relativeFormat = new Intl.RelativeTimeFormat(getUiLocale(), { numeric: 'auto' })
const currentYearFormat = new Intl.DateTimeFormat(getUiLocale(), { month: 'short', day: 'numeric', weekday: 'short' })
const otherYearFormat = new Intl.DateTimeFormat(getUiLocale(), { year: 'numeric', month: 'short', day: 'numeric' })

export const formatClockTime = new Intl.DateTimeFormat(getUiLocale(), { timeStyle: 'short' }).format

export function formatDayLabel(date: string): string {
  const daysAgo = [0, 1].find((days) => getDateDaysAgo(days) === date)
  if (daysAgo !== undefined) return relativeFormat.format(-daysAgo, 'day').replace(/^./, (first) => first.toUpperCase())
  const format = date.slice(0, 4) === getDateDaysAgo(0).slice(0, 4) ? currentYearFormat : otherYearFormat
  return format.format(new Date(`${date}T12:00`))
}
