import type { Sandbox } from '../kit/sandbox.ts'

/** Returns `sandbox.env` with a made-up subscription in place of the API key. All other traffic ends at the model. */
export function createSubscriptionEnvironment({ env, model }: Sandbox): Record<string, string> {
  const { ANTHROPIC_API_KEY: _apiKey, ...rest } = env
  return { ...rest, CLAUDE_CODE_OAUTH_TOKEN: 'made-up', HTTPS_PROXY: model.url, NO_PROXY: '127.0.0.1' }
}

/** Returns the response headers that report each window as `[fraction, reset timestamp]`. */
export function createQuotaHeaders(windows: Record<'5h' | '7d', [number, number]>): Record<string, string> {
  return Object.fromEntries(
    Object.entries(windows).flatMap(([name, [fraction, resetsAt]]) => [
      [`anthropic-ratelimit-unified-${name}-utilization`, String(fraction)],
      [`anthropic-ratelimit-unified-${name}-reset`, String(Math.round(resetsAt / 1000))],
    ]),
  )
}
