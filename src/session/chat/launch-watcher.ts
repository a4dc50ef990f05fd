import { existsSync } from 'node:fs'
import { dirname, resolve, sep } from 'node:path'
import type { FSWatcher } from 'chokidar'
import { disposeAsync } from '../../common/disposable.ts'
import type { LaunchFingerprint } from './fingerprint.ts'
import type { LaunchConfig } from './launch.ts'

const DEBOUNCE_MS = 150

/**
 * Calls `onChange` when a path in a fingerprint may have changed. Outside `launch.directories` it watches only existing
 * files, since directories such as `/` and the home directory change often. The fingerprint computed before each
 * message detects new files there.
 */
export class LaunchWatcher implements AsyncDisposable {
  #watcher?: Promise<FSWatcher>
  #watchedPathsKey = ''
  #timer?: NodeJS.Timeout
  readonly #onChange: () => void

  constructor(onChange: () => void) {
    this.#onChange = onChange
  }

  update(launch: LaunchConfig, { files, directories }: LaunchFingerprint): void {
    const key = [...files, ...directories].join('\n')
    if (key === this.#watchedPathsKey) return
    void disposeAsync(this)
    this.#watchedPathsKey = key
    const roots = [...launch.directories, launch.paths.claudeConfig]
    const isInRoots = (path: string): boolean => roots.some((root) => path.startsWith(root + sep))
    const externalFiles = [...files].filter((path) => !isInRoots(path) && existsSync(path))
    const watchedPaths = new Set([...roots, ...externalFiles])
    for (let path of [...files, ...directories]) for (; isInRoots(path); path = dirname(path)) watchedPaths.add(path)
    const ignored = (path: string): boolean =>
      !watchedPaths.has(resolve(path)) && !directories.has(dirname(resolve(path)))
    this.#watcher = import('chokidar').then(({ watch }) =>
      watch([...roots, ...externalFiles], { ignored, ignoreInitial: true, ignorePermissionErrors: true })
        .on('all', () => this.#scheduleNotification())
        // A file may have changed before the watcher was ready.
        .on('ready', () => this.#scheduleNotification())
        .on('error', () => {}),
    )
  }

  /** Stops watching. A later `update` starts a new watcher. */
  async [Symbol.asyncDispose](): Promise<void> {
    const watcher = this.#watcher
    this.#watcher = undefined
    this.#watchedPathsKey = ''
    clearTimeout(this.#timer)
    await (await watcher)?.close()
  }

  #scheduleNotification(): void {
    clearTimeout(this.#timer)
    this.#timer = setTimeout(this.#onChange, DEBOUNCE_MS).unref()
  }
}
