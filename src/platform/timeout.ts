/** Settles as `operation` does or, after `timeoutMs`, as `onTimeout` does. `operation` is not cancelled. */
export async function withTimeout<Result, Fallback>(
  operation: Promise<Result>,
  timeoutMs: number,
  onTimeout: () => Fallback,
): Promise<Result | Awaited<Fallback>> {
  let timer: NodeJS.Timeout | undefined
  const expiry = new Promise((resolve) => {
    timer = setTimeout(resolve, timeoutMs)
  })
  try {
    return await Promise.race([operation, expiry.then(onTimeout) as Promise<Awaited<Fallback>>])
  } finally {
    clearTimeout(timer)
  }
}
