import { once } from 'node:events'
import { existsSync, watch as watchDirectory } from 'node:fs'
import { basename, dirname, normalize, sep } from 'node:path'
import { disposeAsync } from '../../../common/disposable.ts'
import type { Log } from '../../../platform/log.ts'
import { isActive } from '../../../protocol/session-status.ts'
import type { ClaudeIntegration } from './integration.ts'
import { getRegistryDirectory, isRegistryFileName } from './session-registry.ts'
import type { ClaudeSessionTracker } from './tracker.ts'
import { getProjectsDirectory } from './transcripts/files.ts'
import { TranscriptWatcher } from './transcripts/watcher.ts'

const READ_THROTTLE_MS = 50
const WAITING_RECHECK_MS = 600
const WORKING_RECHECK_MS = 2_000
/** A rescan drops sessions older than a day, and recovers from lost file system events. */
const RESCAN_INTERVAL_MS = 30 * 60 * 1000

export interface SessionWatchOptions {
  home: string
  /** Called with the name of each file that changes directly in `home`. */
  onHomeFileChange(name: string): void
  integration: ClaudeIntegration
  log: Log
}

/** Calls `tracker.recheck` periodically, but only while a session is active. */
function scheduleRechecks(tracker: ClaudeSessionTracker): Disposable {
  const resources = new DisposableStack()
  let timer: NodeJS.Timeout | undefined
  let dueAt = Number.POSITIVE_INFINITY
  resources.defer(() => clearTimeout(timer))
  resources.use(
    tracker.changed.on(() => {
      const statuses = tracker.listSessions().map(({ status }) => status)
      if (!statuses.some(isActive)) return
      const delayMs = statuses.includes('waiting_permission') ? WAITING_RECHECK_MS : WORKING_RECHECK_MS
      if (Date.now() + delayMs >= dueAt) return
      clearTimeout(timer)
      dueAt = Date.now() + delayMs
      timer = setTimeout(() => {
        dueAt = Number.POSITIVE_INFINITY
        tracker.recheck()
      }, delayMs)
    }),
  )
  return resources
}

/** Reports changes of the registry, the transcripts and the plugin directory of `profile` until disposed. */
async function watchProfile(
  tracker: ClaudeSessionTracker,
  profile: string,
  { integration, log }: SessionWatchOptions,
): Promise<AsyncDisposable> {
  const { watch } = await import('chokidar')
  const registryDirectory = getRegistryDirectory(profile)
  const projectsDirectory = getProjectsDirectory(profile)
  // Two levels below `profile`. `bori connect` may create it at any time.
  const pluginDirectory = integration.getPlugin(profile).directory
  const directories = [profile, registryDirectory, projectsDirectory, dirname(pluginDirectory)]
  const isRegistryFile = (path: string): boolean => dirname(path) === registryDirectory && isRegistryFileName(path)
  const isPluginPath = (path: string): boolean => (path + sep).startsWith(pluginDirectory + sep)
  const isWatched = (path: string): boolean => directories.includes(path) || isRegistryFile(path) || isPluginPath(path)
  await using resources = new AsyncDisposableStack()

  const readTimers = new Map<string, NodeJS.Timeout>()
  resources.defer(() => readTimers.forEach(clearTimeout))
  const scheduleRead = (path: string): void => {
    const readTranscript = (): void => {
      readTimers.delete(path)
      tracker.handleTranscriptChange(path, basename(path, '.jsonl'))
    }
    if (!readTimers.has(path)) readTimers.set(path, setTimeout(readTranscript, READ_THROTTLE_MS))
  }
  const transcriptWatcher = resources.use(new TranscriptWatcher(projectsDirectory, scheduleRead, log))
  const rescanProfile = (): void => {
    transcriptWatcher.restart()
    tracker.scan().catch((error) => log('failed to scan sessions', { error }))
  }

  const watcher = watch(profile, {
    ignoreInitial: true,
    ignorePermissionErrors: true,
    atomic: false,
    // The depth is counted from the nearest existing ancestor of `profile`, hence the margin.
    depth: 5,
    // Chokidar uses forward slashes on Windows too.
    ignored: (path) => !isWatched(normalize(path)),
  })
  resources.defer(() => watcher.close())
  watcher.on('error', (error) => log('failed to watch config directory', { profile, error }))
  watcher.on('all', (_event, path) => {
    if (isRegistryFile(path)) tracker.handleRegistryChange(path)
    else if (isPluginPath(path)) integration.invalidateStatus()
    else if (path === projectsDirectory) rescanProfile()
  })
  resources.use(setInterval(rescanProfile, RESCAN_INTERVAL_MS))

  await once(watcher, 'ready').catch(() => {})
  transcriptWatcher.restart()
  return resources.move()
}

/** Keeps `tracker` up to date with every profile of `integration`, and those that are connected later, until disposed. */
export async function watchSessions(
  tracker: ClaudeSessionTracker,
  options: SessionWatchOptions,
): Promise<AsyncDisposable> {
  const { home, onHomeFileChange, integration, log } = options
  const watchers = new Map<string, AsyncDisposable>()
  const reconcileWatchers = async (): Promise<void> => {
    const { profiles } = integration
    for (const [profile, watcher] of watchers) {
      if (profiles.includes(profile)) continue
      watchers.delete(profile)
      await disposeAsync(watcher)
    }
    for (const profile of profiles) {
      if (!watchers.has(profile)) watchers.set(profile, await watchProfile(tracker, profile, options))
    }
    await tracker.scan()
    integration.invalidateStatus()
  }

  await using resources = new AsyncDisposableStack()
  let reconciling = Promise.resolve()
  resources.defer(() => reconciling.then(() => Promise.all([...watchers.values()].map(disposeAsync))).then(() => {}))
  const scheduleReconcile = (): void => {
    reconciling = reconciling.then(reconcileWatchers).catch((error) => log('failed to watch profiles', { error }))
  }
  resources.use(scheduleRechecks(tracker))
  resources.use(integration.profilesChanged.on(scheduleReconcile))
  if (existsSync(home)) {
    const homeWatcher = watchDirectory(home, (_event, name) => name && onHomeFileChange(name))
    homeWatcher.on('error', () => homeWatcher.close())
    resources.defer(() => homeWatcher.close())
  }
  scheduleReconcile()
  await reconciling
  return resources.move()
}
