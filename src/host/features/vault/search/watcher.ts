import { type FSWatcher, statSync, watch } from 'node:fs'
import { basename, dirname, join, sep } from 'node:path'
import { dispose } from '../../../../common/disposable.ts'
import { isSkipped, normalizeName } from '../vault-files.ts'

/** Linux has no recursive watch. On Windows a watch on a subdirectory would prevent renaming its ancestors. */
const IS_RECURSIVE = process.platform !== 'linux'
/** The system drops events when its queue is full, at 16,384 on Linux, and Node does not report that. */
const MAX_EVENT_COUNT = 2_000
/** Bounds the effect of any change that has no event, such as a write through a new hard link. */
const MAX_AGE_MS = 300_000

function getDirectoryId(path: string): string {
  const { dev, ino } = statSync(path)
  return `${dev} ${ino}`
}

/** Records which files of the vault at `root` may have changed, so that a search need not stat each note. */
export class VaultWatcher implements Disposable {
  readonly root: string
  readonly #rootId: string
  readonly #createdAt = Date.now()
  readonly #directories = new Set<string>()
  readonly #watchers: FSWatcher[] = []
  #changes = new Map<string, Set<string>>()
  #eventCount = 0
  #isComplete: boolean

  /** A vault on another device than `localDirectory` is not watched: a network share has no events for remote writes. */
  constructor(root: string, localDirectory: string) {
    this.root = root
    this.#rootId = getDirectoryId(root)
    this.#isComplete = statSync(root).dev === statSync(localDirectory).dev
  }

  /** Returns false if `takeChanges` may lack a change under `root`, in which case a new watcher is needed. */
  isCompleteFor(root: string): boolean {
    const isRecent = Date.now() - this.#createdAt < MAX_AGE_MS
    return this.#isComplete && isRecent && root === this.root && getDirectoryId(root) === this.#rootId
  }

  hasDirectory(directory: string): boolean {
    return this.#directories.has(directory)
  }

  /** Call it before reading `directory`. */
  addDirectory(directory: string): void {
    this.#directories.add(directory)
    if (!this.#isComplete || (IS_RECURSIVE && directory !== this.root)) return
    try {
      const watcher = watch(directory, { persistent: false, recursive: IS_RECURSIVE }, (eventType, name) =>
        this.#handleEvent(directory, eventType, name),
      )
      this.#watchers.push(watcher.on('error', () => dispose(this)))
    } catch {
      dispose(this)
    }
  }

  markChanged(path: string): void {
    if (this.#directories.has(dirname(path)))
      this.#changes.getOrInsert(dirname(path), new Set()).add(normalizeName(basename(path)))
    else dispose(this)
  }

  /** Returns the normalized names that changed since the last call, by directory. */
  takeChanges(): Map<string, Set<string>> {
    const changes = this.#changes
    this.#changes = new Map()
    this.#eventCount = 0
    return changes
  }

  /** Stops watching, after which `isCompleteFor` returns false. */
  [Symbol.dispose](): void {
    this.#isComplete = false
    for (const watcher of this.#watchers.splice(0)) watcher.close()
  }

  #handleEvent(directory: string, eventType: string, name: string | null): void {
    const path = join(directory, name ?? '')
    // The event for a watched directory itself has that directory's name.
    const isDirectoryEvent = eventType === 'rename' && (this.#directories.has(path) || name === basename(directory))
    if (!name || isDirectoryEvent || ++this.#eventCount > MAX_EVENT_COUNT) dispose(this)
    else if (!name.split(sep).some(isSkipped)) this.markChanged(path)
  }
}
