import { type FSWatcher, statSync, watch } from 'node:fs'
import { dirname, join, sep } from 'node:path'
import { getErrorCode } from '../../../common/errors.ts'
import type { Log } from '../../../platform/log.ts'

/**
 * Watches files and directories that need not exist yet, with one handle per directory and no recursion. `onChange`
 * receives a watched path, an entry of one, or an ancestor of one that was missing.
 */
export class PathWatcher implements Disposable {
  readonly #watchers = new Map<string, { watcher: FSWatcher; inode: number }>()
  readonly #onChange: (path: string) => void
  readonly #log: Log
  readonly #fileStamps = new Map<string, string>()
  #paths = new Set<string>()

  constructor(onChange: (path: string) => void, log: Log) {
    this.#onChange = onChange
    this.#log = log
  }

  /** Replaces the watched paths, and returns whether a handle was added. Call it again when a directory is created. */
  setPaths(paths: string[]): boolean {
    this.#paths = new Set(paths)
    const inodes = new Map<string, number>()
    const addNearestDirectory = (path: string): void => {
      const stats = inodes.has(path) ? undefined : statSync(path, { throwIfNoEntry: false })
      if (stats?.isDirectory()) inodes.set(path, stats.ino)
      else if (!inodes.has(path) && dirname(path) !== path) addNearestDirectory(dirname(path))
    }
    for (const path of this.#paths) {
      try {
        addNearestDirectory(path)
      } catch (error) {
        this.#log('failed to watch path', { path, error })
      }
    }
    for (const [directory, { inode }] of this.#watchers) if (inodes.get(directory) !== inode) this.#close(directory)
    const added = [...inodes].filter(([directory]) => !this.#watchers.has(directory))
    return added.filter(([directory, inode]) => this.#open(directory, inode)).length > 0
  }

  [Symbol.dispose](): void {
    this.setPaths([])
  }

  #open(directory: string, inode: number): boolean {
    try {
      const watcher = watch(directory, (_event, name) => this.#handleEvent(directory, join(directory, name ?? '')))
      this.#watchers.set(directory, { watcher: watcher.on('error', () => this.#close(directory)), inode })
      return true
    } catch (error) {
      if (getErrorCode(error) !== 'ENOENT') this.#log('failed to watch directory', { directory, error })
      return false
    }
  }

  #close(directory: string): void {
    this.#watchers.get(directory)?.watcher.close()
    this.#watchers.delete(directory)
  }

  /** SQLite sets the owner of its log whenever it opens a database, so a read would otherwise cause another read. */
  #hasSameContent(path: string): boolean {
    const stats = statSync(path, { throwIfNoEntry: false })
    const stamp = `${stats?.ino} ${stats?.size} ${stats?.mtimeMs}`
    const isSame = !stats?.isDirectory() && this.#fileStamps.get(path) === stamp
    this.#fileStamps.set(path, stamp)
    return isSame
  }

  #handleEvent(directory: string, path: string): void {
    if (this.#paths.has(path) && this.#hasSameContent(path)) return
    const isWatched = this.#paths.has(directory) || this.#paths.has(path)
    if (isWatched || this.#paths.values().some((watchedPath) => watchedPath.startsWith(path + sep)))
      this.#onChange(path)
  }
}
