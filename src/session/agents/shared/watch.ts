import type { Log } from '../../../platform/log.ts'
import { forEachInSlices } from '../../../platform/time-slices.ts'
import { isActive } from '../../../protocol/session-status.ts'
import { PathWatcher } from './path-watcher.ts'
import type { SessionTracker } from './tracker.ts'

const READ_THROTTLE_MS = 50
/** A process can be killed, or a dialog answered, without any file changing. */
const RECHECK_INTERVAL_MS = 2_000
/** A rescan drops sessions older than a day, and recovers from lost file system events. */
const RESCAN_INTERVAL_MS = 30 * 60 * 1000

export interface WatchTargets {
  /** Returns the files and directories to watch, given the ids of the sessions that were changed or are tracked. */
  listPaths(sessionIds: string[]): string[]
  /** Returns the id of the session that a change of `path` affects. After undefined, all sessions are scanned. */
  getSessionId(path: string): string | undefined
}

/** Keeps `tracker` up to date until disposed. `beforeRead` runs before it reads a change. */
export function watchSessions(
  tracker: SessionTracker,
  targets: WatchTargets,
  { log, beforeRead }: { log: Log; beforeRead(isScan: boolean): void },
): Disposable {
  const resources = new DisposableStack()
  const changedIds = new Set<string | undefined>()
  /** A session's directory may be created long before its transcript. */
  const seenIds = new Set<string>()
  let readTimer: NodeJS.Timeout | undefined
  let recheckTimer: NodeJS.Timeout | undefined
  resources.defer(() => [readTimer, recheckTimer].forEach(clearTimeout))

  function scheduleRead(id: string | undefined): void {
    changedIds.add(id)
    readTimer ??= setTimeout(readChanges, READ_THROTTLE_MS)
  }
  const watcher = resources.use(new PathWatcher((path) => scheduleRead(targets.getSessionId(path)), log))

  function readChanges(): void {
    const ids = [...changedIds].filter((id) => id !== undefined)
    const needsScan = changedIds.has(undefined) || ids.some((id) => !tracker.sessions.get(id)?.conversation)
    readTimer = undefined
    changedIds.clear()
    beforeRead(needsScan)
    if (!needsScan) return void tracker.recheck(ids)
    tracker.scan()
    for (const id of ids) seenIds.add(id)
    // A file may have been written between the scan and the start of a new watch.
    if (watcher.setPaths(targets.listPaths([...seenIds.union(tracker.sessions)]))) scheduleRead(undefined)
  }

  function scheduleRecheck(): void {
    const listActiveIds = (): string[] =>
      tracker.listSessions().flatMap(({ id, status }) => (isActive(status) ? id : []))
    if (recheckTimer || resources.disposed || listActiveIds().length === 0) return
    // The timers of all agents are aligned, so that the process wakes once.
    recheckTimer = setTimeout(
      async () => {
        await forEachInSlices(listActiveIds(), (id) => resources.disposed || tracker.recheck([id]))
        recheckTimer = undefined
        scheduleRecheck()
      },
      RECHECK_INTERVAL_MS - (Date.now() % RECHECK_INTERVAL_MS),
    )
  }
  resources.use(tracker.changed.on(scheduleRecheck))
  resources.use(
    setInterval(() => {
      seenIds.clear()
      scheduleRead(undefined)
    }, RESCAN_INTERVAL_MS),
  )

  watcher.setPaths(targets.listPaths([]))
  changedIds.add(undefined)
  readChanges()
  scheduleRecheck()
  return resources
}
