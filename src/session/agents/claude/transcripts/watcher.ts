import { type FSWatcher, watch } from 'node:fs'
import { join } from 'node:path'
import { getErrorCode } from '../../../../common/errors.ts'
import { listDirectory } from '../../../../platform/directory.ts'
import type { Log } from '../../../../platform/log.ts'
import { isTranscriptName } from './files.ts'

/**
 * Reports changed transcripts, with one watch handle per project. Chokidar would stat every transcript at launch, which
 * takes 50 MB for 10,000 of them.
 */
export class TranscriptWatcher implements Disposable {
  readonly #watchers = new Map<string, FSWatcher>()
  readonly #root: string
  readonly #onChange: (path: string) => void
  readonly #log: Log

  constructor(root: string, onChange: (path: string) => void, log: Log) {
    this.#root = root
    this.#onChange = onChange
    this.#log = log
  }

  /** Must be called again when `root` is created or deleted. */
  restart(): void {
    this[Symbol.dispose]()
    this.#watchDirectory(this.#root, (name) => this.#handleProjectChange(join(this.#root, name)))
    for (const name of listDirectory(this.#root)) this.#watchProject(join(this.#root, name))
  }

  [Symbol.dispose](): void {
    for (const watcher of this.#watchers.values()) watcher.close()
    this.#watchers.clear()
  }

  /** A new project's first transcript is written before its directory is watched. */
  #handleProjectChange(directory: string): void {
    this.#watchProject(directory)
    for (const name of listDirectory(directory).filter(isTranscriptName)) this.#onChange(join(directory, name))
  }

  #watchProject(directory: string): void {
    this.#watchDirectory(directory, (name) => isTranscriptName(name) && this.#onChange(join(directory, name)))
  }

  #watchDirectory(directory: string, onEntryChange: (name: string) => void): void {
    this.#watchers.get(directory)?.close()
    this.#watchers.delete(directory)
    try {
      // Windows emits `change` for a directory on each write inside it. Only `rename` means creation or deletion.
      const watcher = watch(
        directory,
        (event, name) => name && (directory !== this.#root || event === 'rename') && onEntryChange(name),
      )
      this.#watchers.set(
        directory,
        watcher.on('error', () => watcher.close()),
      )
    } catch (error) {
      if (getErrorCode(error) !== 'ENOENT') this.#log('failed to watch transcript directory', { directory, error })
    }
  }
}
