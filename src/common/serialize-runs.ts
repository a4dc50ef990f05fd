/**
 * Returns a function that settles with a run of `task` that starts after the call. Runs never overlap, and the calls
 * made during one run share the next.
 */
export function serializeRuns(task: () => Promise<void>): () => Promise<void> {
  let activeRun = Promise.resolve()
  let queuedRun: Promise<void> | undefined
  const startRun = (): Promise<void> => {
    queuedRun = undefined
    activeRun = task()
    return activeRun
  }
  return () => {
    queuedRun ??= activeRun.then(startRun, startRun)
    return queuedRun
  }
}
