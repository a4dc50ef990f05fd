import { setTimeout as sleep } from 'node:timers/promises'

/** The timeout of every step that needs no user action. */
export const STEP_TIMEOUT_MS = 30_000
const POLL_INTERVAL_MS = 100

/** Resolves with the first result of `read` that `isAccepted`, or with the last one after `timeoutMs`. */
export async function pollUntil<Result>(
  read: () => Result | Promise<Result>,
  {
    isAccepted = Boolean,
    timeoutMs = STEP_TIMEOUT_MS,
  }: { isAccepted?: (result: Result) => boolean; timeoutMs?: number } = {},
): Promise<Result> {
  for (const deadline = performance.now() + timeoutMs; ; await sleep(POLL_INTERVAL_MS)) {
    const result = await read()
    if (isAccepted(result) || performance.now() >= deadline) return result
  }
}
