import type { QuotaUsage } from '../../protocol/usage.ts'
import type { StreamMessageByKind } from './stream.ts'

export function parseRateLimitEvent(event: StreamMessageByKind<'rate_limit_event'>, measuredAt: number): QuotaUsage[] {
  return Object.entries(event.rate_limit_info?.unifiedWindows ?? {}).map(([window, { utilization, resetsAt }]) => ({
    window,
    percent: Math.min(Math.round(utilization * 1000) / 10, 100),
    resetsAt: resetsAt ? resetsAt * 1000 : null,
    measuredAt,
  }))
}
