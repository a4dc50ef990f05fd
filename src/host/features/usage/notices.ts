import { isQuotaExpired, QUOTA_WARNING_PERCENT } from '../../../common/usage-format.ts'
import type { AgentQuota } from '../../../protocol/usage.ts'

/** A drop below this means an early reset. A smaller drop only means that two sessions reported out of order. */
const EARLY_RESET_PERCENT = QUOTA_WARNING_PERCENT / 2
/** A reset that happened longer ago, while Bori was off, is not announced. */
const MAX_RESET_NOTICE_DELAY_MS = 60 * 60_000
/** The reset time of one window varies by less than this between measurements. */
const RESET_TIME_TOLERANCE_MS = 10 * 60_000

/** A window whose warning was shown, and whose reset was not. */
export interface WarnedWindow {
  agent: string
  profile?: string
  window: string
  resetsAt: number | null
}

export interface QuotaNotice {
  kind: 'nearLimit' | 'reset'
  usage: AgentQuota
}

/** `profile` is absent while only one profile is connected. */
function isSameWindow(a: WarnedWindow, b: WarnedWindow): boolean {
  return a.agent === b.agent && a.window === b.window && (a.profile ?? b.profile) === (b.profile ?? a.profile)
}

/** Returns one notice when a window reaches the warning level and one when it then resets, and the new `warned`. */
export function selectNotices(
  quota: AgentQuota[],
  warned: WarnedWindow[],
  now: number,
): { notices: QuotaNotice[]; warned: WarnedWindow[] } {
  const notices: QuotaNotice[] = []
  // The agent of an unmatched record may not have been read yet.
  const nextWarned = warned.filter(
    (record) =>
      !isQuotaExpired(record, now - MAX_RESET_NOTICE_DELAY_MS) && !quota.some((usage) => isSameWindow(record, usage)),
  )
  for (const usage of quota) {
    const { agent, profile, window, resetsAt, percent } = usage
    const record = warned.find((candidate) => isSameWindow(candidate, usage))
    const isExpired = isQuotaExpired(usage, now)
    const isNextPeriod = (resetsAt ?? 0) - (record?.resetsAt ?? Number.POSITIVE_INFINITY) > RESET_TIME_TOLERANCE_MS
    const hasReset =
      record && (isExpired || percent < EARLY_RESET_PERCENT || (isNextPeriod && isQuotaExpired(record, now)))
    const isNearLimit = !isExpired && percent >= QUOTA_WARNING_PERCENT
    if (isNearLimit && (!record || hasReset)) notices.push({ kind: 'nearLimit', usage })
    else if (hasReset && now - (record.resetsAt ?? now) < MAX_RESET_NOTICE_DELAY_MS)
      notices.push({ kind: 'reset', usage })
    if (isNearLimit || (record && !hasReset)) nextWarned.push({ agent, profile, window, resetsAt })
  }
  return { notices, warned: nextWarned }
}
