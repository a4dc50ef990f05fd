import type { Log } from '../../platform/log.ts'

export function installSignalHandlers(onSignal: () => unknown): void {
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, onSignal)
}

/** Logs uncaught errors instead of exiting, so that an error in one feature does not end an active turn or call. */
export function installCrashHandlers(log: Log): void {
  for (const kind of ['uncaughtException', 'unhandledRejection'] as const) {
    process.on(kind, (error: unknown) =>
      log('unhandled error', { kind, error: error instanceof Error ? error.stack : error }),
    )
  }
}
