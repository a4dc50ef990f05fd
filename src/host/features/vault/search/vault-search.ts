import { setImmediate } from 'node:timers/promises'
import { dispose } from '../../../../common/disposable.ts'
import { type IndexDatabase, isCorruptionError } from '../../../../platform/index-database.ts'
import { deleteNoteIndex, openNoteIndex } from './database.ts'
import { updateIndex } from './indexer.ts'
import { type NoteQuery, type NoteSearchResult, queryIndex } from './query.ts'
import { VaultWatcher } from './watcher.ts'

/** Searches a vault through an index in `indexDirectory`, which it updates before each search. Blocks while it does. */
export class VaultSearch implements Disposable {
  readonly #indexDirectory: string
  #index?: IndexDatabase
  #watcher?: VaultWatcher

  constructor(indexDirectory: string) {
    this.#indexDirectory = indexDirectory
  }

  /** `changedPaths` are checked even if no watch event has named them. A corrupt index is rebuilt. */
  async findNotes(root: string, query: NoteQuery, changedPaths: string[] = []): Promise<NoteSearchResult> {
    // Two iterations of the event loop include a whole poll phase, which delivers the queued watch events.
    await setImmediate()
    await setImmediate()
    try {
      return this.#updateAndQuery(root, query, changedPaths)
    } catch (error) {
      if (!isCorruptionError(error)) throw error
      deleteNoteIndex(this.#indexDirectory)
      return this.#updateAndQuery(root, query, changedPaths)
    }
  }

  [Symbol.dispose](): void {
    dispose(this.#watcher)
    dispose(this.#index)
    this.#watcher = this.#index = undefined
  }

  #updateAndQuery(root: string, query: NoteQuery, changedPaths: string[]): NoteSearchResult {
    try {
      this.#index ??= openNoteIndex(this.#indexDirectory)
      for (const path of changedPaths) this.#watcher?.markChanged(path)
      if (!this.#watcher?.isCompleteFor(root)) {
        dispose(this.#watcher)
        this.#watcher = new VaultWatcher(root, this.#indexDirectory)
      }
      const skipped = updateIndex(this.#index, this.#watcher)
      return { ...queryIndex(this.#index, root, query), skipped }
    } catch (error) {
      // The watcher's changes were consumed, so the next search must scan everything.
      dispose(this)
      throw error
    }
  }
}
