import type { AgentQuota, QuotaUsage, TokenCounts } from '../protocol/usage.ts'
import { formatLocalDate } from './local-time.ts'
import { getMessages, getUiLocale } from './localization.ts'
import { formatElapsedTime } from './session-labels.ts'

export const usageLabels = getMessages('usage', 'labels')

export const QUOTA_WARNING_PERCENT = 80
export const TOKEN_KINDS = ['input', 'output', 'cacheRead', 'cacheWrite'] as const

const MINUTE_MS = 60_000
const WEEKDAY_RANGE_MS = 6 * 24 * 60 * MINUTE_MS
const WINDOW_LABELS = new Map([
  ['five_hour', usageLabels.fiveHour],
  ['seven_day', usageLabels.sevenDay],
  ['spend_limit', usageLabels.spendLimit],
])

/** Whether the window has reset since `percent` was measured. */
export function isQuotaExpired({ resetsAt }: Pick<QuotaUsage, 'resetsAt'>, now: number): boolean {
  return resetsAt !== null && resetsAt <= now
}

export function formatWindowName(window: string): string {
  return WINDOW_LABELS.get(window)?.() ?? window.replaceAll('_', ' ')
}

/** Returns the agent's name, with the name of the profile's directory if there is one. */
export function formatQuotaSource({ agentName, profile }: AgentQuota): string {
  return profile ? `${agentName} (${profile.split(/[\\/]/).at(-1)})` : agentName
}

type AccountQuota = [AgentQuota, ...AgentQuota[]]

/** Returns the windows of each account, in the order of `quota`. */
export function groupByAccount(quota: AgentQuota[]): AccountQuota[] {
  const groups = new Map<string, AccountQuota>()
  for (const usage of quota) {
    const key = `${usage.agent}/${usage.profile}`
    const group = groups.get(key)
    if (group) group.push(usage)
    else groups.set(key, [usage])
  }
  return [...groups.values()]
}

/** Formats the time of day, with the weekday unless it is today, or with the date if the weekday is ambiguous. */
export function formatResetTime(timestamp: number, now: number): string {
  const options: Intl.DateTimeFormatOptions = { hour: 'numeric', minute: '2-digit' }
  if (Math.abs(timestamp - now) > WEEKDAY_RANGE_MS) Object.assign(options, { month: 'short', day: 'numeric' })
  const time = new Date(timestamp).toLocaleString(getUiLocale(), options)
  const needsWeekday = !options.day && formatLocalDate(timestamp) !== formatLocalDate(now)
  return needsWeekday ? usageLabels.weekdayTime({ timestamp, time }) : time
}

/** Returns an empty string if the reset time is unknown. */
export function formatReset(usage: QuotaUsage, now: number): string {
  if (usage.resetsAt === null) return ''
  const time = formatResetTime(usage.resetsAt, now)
  return isQuotaExpired(usage, now) ? usageLabels.wasReset({ time }) : usageLabels.resetsAt({ time })
}

/** Rounds down, so that 100% means that the limit is reached. An expired window has no known figure. */
export function formatPercent(usage: QuotaUsage, now: number): string {
  return isQuotaExpired(usage, now) ? '–' : `${Math.floor(usage.percent)}%`
}

/** Formats the age of the oldest of `windows`. */
export function formatMeasurementAge(windows: QuotaUsage[], now: number): string {
  const measuredAt = Math.min(...windows.map((usage) => usage.measuredAt))
  if (now - measuredAt < MINUTE_MS) return usageLabels.measuredNow()
  return usageLabels.measuredAgo({ age: formatElapsedTime(measuredAt, now) })
}

export function sumTokens(rows: Iterable<TokenCounts>): TokenCounts {
  const sum = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
  for (const row of rows) for (const kind of TOKEN_KINDS) sum[kind] += row[kind]
  return sum
}

export function getTotalTokens(counts: TokenCounts): number {
  return TOKEN_KINDS.reduce((total, kind) => total + counts[kind], 0)
}

export function formatTokenCount(count: number): string {
  const locale = getUiLocale()
  // Korean counts in ten thousands, and does not write "3.72천".
  if (locale === 'ko' && count < 10_000) return count.toLocaleString(locale)
  return count.toLocaleString(locale, { notation: 'compact', maximumSignificantDigits: 3 })
}
