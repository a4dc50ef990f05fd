const MAX_CRASH_COUNT = 5
const CRASH_WINDOW_MS = 30_000

/** Detects a process that crashes too often to be restarted. */
export class CrashLoopDetector {
  #crashTimestamps: number[] = []

  /** Records a crash at `now`. Returns true if `MAX_CRASH_COUNT` crashes occurred within `CRASH_WINDOW_MS`. */
  recordCrash(now = Date.now()): boolean {
    this.#crashTimestamps = [...this.#crashTimestamps.filter((timestamp) => now - timestamp < CRASH_WINDOW_MS), now]
    return this.#crashTimestamps.length >= MAX_CRASH_COUNT
  }
}
