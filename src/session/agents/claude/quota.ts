import { join } from 'node:path'
import { z } from 'zod'
import { JsonStore } from '../../../platform/store.ts'
import type { QuotaUsage } from '../../../protocol/usage.ts'

export const QUOTA_FILE_NAME = 'claude-quota.json'

const quotaSchema = z.object({
  windows: z
    .array(
      z.object({
        /** Each config directory may be signed in to another account. */
        profile: z.string(),
        window: z.string(),
        percent: z.number(),
        resetsAt: z.number().nullable(),
        measuredAt: z.number(),
      }),
    )
    .default([]),
})

const openStore = (home: string): JsonStore<typeof quotaSchema> =>
  new JsonStore(join(home, QUOTA_FILE_NAME), 1, quotaSchema)

/**
 * Stores each of `measured` unless a newer figure is stored. An empty `measured`, from a session with an API key,
 * removes the expired windows of `profile`; the others may belong to a concurrent session with a subscription.
 */
export function recordQuota(home: string, profile: string, measured: QuotaUsage[], now = Date.now()): void {
  const store = openStore(home)
  const { windows } = store.read()
  const isReplaced = (stored: (typeof windows)[number]): boolean =>
    measured.length === 0
      ? (stored.resetsAt ?? 0) <= now
      : measured.some(({ window, measuredAt }) => window === stored.window && measuredAt >= stored.measuredAt)
  const retained = windows.filter((stored) => stored.profile !== profile || !isReplaced(stored))
  const added = measured
    .filter(({ window }) => !retained.some((stored) => stored.profile === profile && stored.window === window))
    .map((usage) => ({ ...usage, profile }))
  if (added.length > 0 || retained.length < windows.length) store.write({ windows: [...retained, ...added] })
}

/** Returns the stored windows of `profiles`. They carry their `profile` only if several profiles are connected. */
export function readQuota(home: string, profiles: string[]): QuotaUsage[] {
  const { windows } = openStore(home).read()
  return windows
    .filter(({ profile }) => profiles.includes(profile))
    .map(({ profile, ...usage }) => (profiles.length > 1 ? { ...usage, profile } : usage))
}
