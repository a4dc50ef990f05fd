import { existsSync, type FSWatcher, watch } from 'node:fs'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { dispose } from '../../common/disposable.ts'
import { listDirectory } from '../../platform/directory.ts'

/**
 * Tracks whether any transcript may have changed, so that a search need not stat each one. Watches directories, not
 * files, and only until the first change, so a busy session adds no cost.
 */
export class TranscriptChangeDetector {
  #watchers: FSWatcher[] = []
  #watchedRoots: string[] = []
  readonly #getProjectsDirectories: () => string[]
  readonly #onChange: () => void

  constructor(getProjectsDirectories: () => string[], onChange: () => void) {
    this.#getProjectsDirectories = getProjectsDirectories
    this.#onChange = onChange
  }

  /** True after a change of a file or of the list of directories, before the first `reset`, and if `fs.watch` fails. */
  get isDirty(): boolean {
    return this.#watchers.length === 0 || !isDeepStrictEqual(this.#watchedRoots, this.#getProjectsDirectories())
  }

  /** Clears `isDirty` and resumes watching. Call it before reading the transcripts. */
  reset(): void {
    if (!this.isDirty) return
    dispose(this)
    this.#watchedRoots = this.#getProjectsDirectories()
    const handleChange = (): void => {
      dispose(this)
      this.#onChange()
    }
    const watchDirectory = (directory: string): void => {
      this.#watchers.push(watch(directory, { persistent: false }, handleChange).on('error', handleChange))
    }
    try {
      for (const root of this.#watchedRoots) {
        // A profile that has never been prompted has no projects directory.
        watchDirectory(existsSync(root) ? root : dirname(root))
        for (const name of listDirectory(root)) watchDirectory(join(root, name))
      }
    } catch {
      dispose(this)
    }
  }

  [Symbol.dispose](): void {
    for (const watcher of this.#watchers.splice(0)) watcher.close()
  }
}
