import { setTimeout as sleep } from 'node:timers/promises'

const RETRYABLE_STATUSES = [429, 502, 503, 504]
const MAX_RETRY_COUNT = 3
const INITIAL_BACKOFF_MS = 500

/** Parses a `Retry-After` header, which is a number of seconds or an HTTP date, into a delay in milliseconds. */
export function parseRetryAfter(header: string | null | undefined, nowMs: number): number | undefined {
  const value = header?.trim() ?? ''
  const delayMs = /^\d+(\.\d+)?$/.test(value)
    ? Number(value) * 1000
    : value.endsWith('GMT')
      ? Date.parse(value) - nowMs
      : Number.NaN
  return Number.isNaN(delayMs) ? undefined : Math.max(0, delayMs)
}

export class HttpError extends Error {
  readonly retryAfterMs: number | undefined
  readonly status: number

  constructor(status: number, retryAfter?: string | null, detail = '') {
    super(`HTTP ${status} ${detail}`.trim())
    this.status = status
    this.retryAfterMs = parseRetryAfter(retryAfter, Date.now())
  }

  get isRetryable(): boolean {
    return RETRYABLE_STATUSES.includes(this.status)
  }
}

export interface RetryOptions {
  /** A request whose `Retry-After` exceeds this fails immediately. */
  maxDelayMs: number
  signal?: AbortSignal
  onDelay?(delayMs: number): void
}

/** Repeats `sendRequest` after a retryable `HttpError`, never sooner than its `Retry-After`. */
export async function retryRequest<Result>(
  sendRequest: () => Promise<Result>,
  { maxDelayMs, signal, onDelay }: RetryOptions,
): Promise<Result> {
  for (let retryCount = 0; ; retryCount++) {
    try {
      return await sendRequest()
    } catch (error) {
      if (!(error instanceof HttpError && error.isRetryable) || retryCount === MAX_RETRY_COUNT) throw error
      const delayMs = error.retryAfterMs ?? INITIAL_BACKOFF_MS * 2 ** retryCount
      if (delayMs > maxDelayMs) throw error
      onDelay?.(delayMs)
      await sleep(delayMs, undefined, { signal })
    }
  }
}
