import { diffLines } from '../../../merge-edits.ts'
import { type TouchedFile, type TreeListing, WorkingTree } from '../../../working-tree.ts'
import type { EditedFile } from './edited-file.ts'
import { expandTabs } from './edits.ts'
import {
  createFileChange,
  decodeLines,
  type FileChange,
  getFileRevision,
  MAX_FILE_BYTES,
  readFileBytes,
} from './file-change.ts'

const BATCH_SIZE = 100
/** The files that remain after this long are compared in a later read. */
const COMPARISON_TIMEOUT_MS = 3000
const SLOW_LISTING_MS = 300
/** After a slow listing, the next one waits this many times as long. */
const LISTING_BACKOFF_FACTOR = 10

/** Returns the time before which a listing that began at `startedAt`, and ends now, is not repeated. */
function getBackoffDeadline(startedAt: number): number {
  const durationMs = performance.now() - startedAt
  return durationMs > SLOW_LISTING_MS ? startedAt + durationMs * LISTING_BACKOFF_FACTOR : 0
}

export interface TreeChange extends TouchedFile {
  change: FileChange
}

interface TreeComparison {
  changes: TreeChange[]
  /** False if a change may be missing. */
  isComplete: boolean
}

/** The differences between a session's directory and the commit at its start, without the edits of its file tools. */
export class TreeChanges {
  readonly tree: WorkingTree
  readonly #comparisons = new Map<string, { revision: string; change?: FileChange }>()
  #listing: (TreeListing & { logRevision: number; expiresAt: number }) | undefined
  #retryAt = 0

  constructor(directory: string, startedAt: number) {
    this.tree = new WorkingTree(directory, startedAt)
  }

  /** `editedFiles` is keyed by real path. Returns the newest change first. */
  readChanges(editedFiles: Map<string, EditedFile>, logRevision: number): TreeComparison {
    const startedAt = performance.now()
    try {
      if (startedAt >= this.#retryAt) return this.#compareTree(editedFiles, logRevision)
    } catch {
      // Git is missing, rejects the repository or timed out, or the directory is too large to walk.
      this.#retryAt = getBackoffDeadline(startedAt)
    }
    return { changes: [], isComplete: false }
  }

  #compareTree(editedFiles: Map<string, EditedFile>, logRevision: number): TreeComparison {
    const { files, isComplete } = this.#listFiles(logRevision)
    const getRevision = ({ path, stats }: TouchedFile): string =>
      editedFiles.get(path)?.readState(true).revision ?? getFileRevision(stats)
    const staleFiles = files.filter((file) => this.#comparisons.get(file.path)?.revision !== getRevision(file))
    const deadline = performance.now() + COMPARISON_TIMEOUT_MS
    while (staleFiles.length > 0 && performance.now() < deadline) {
      for (const [tree, batch] of Map.groupBy(staleFiles.splice(0, BATCH_SIZE), (file) => file.tree)) {
        const filteredNames = tree.listFilteredNames(batch.map(({ name }) => name))
        const blobs = tree.readBlobs(
          batch.flatMap(({ name, blobId }) => (blobId && !filteredNames.has(name) ? blobId : [])),
          MAX_FILE_BYTES,
        )
        for (const file of batch) {
          const baseBytes = filteredNames.has(file.name) ? undefined : blobs.get(file.blobId ?? '')
          const change = this.#compareFile(file, baseBytes, editedFiles.get(file.path))
          this.#comparisons.set(file.path, { revision: getRevision(file), change })
        }
      }
    }
    const changes = files.flatMap((file) => {
      const { change } = this.#comparisons.get(file.path) ?? {}
      return change ? { ...file, change } : []
    })
    return { changes, isComplete: isComplete && staleFiles.length === 0 }
  }

  /** A new `logRevision` ends the backoff of a complete listing, but not of one that may have timed out. */
  #listFiles(logRevision: number): TreeListing {
    const startedAt = performance.now()
    const cached = this.#listing
    if (cached && startedAt < cached.expiresAt && (cached.logRevision === logRevision || !cached.isComplete))
      return cached
    const listing = this.tree.listTouchedFiles()
    listing.files.sort((a, b) => b.changedAt - a.changedAt)
    this.#listing = { ...listing, logRevision, expiresAt: getBackoffDeadline(startedAt) }
    return listing
  }

  /** Returns undefined if `file` differs from `baseBytes` only by the edits of `editedFile`, or by its line endings. */
  #compareFile(
    { tree, path, stats, blobId, isNew }: TouchedFile,
    baseBytes: Buffer | undefined,
    editedFile?: EditedFile,
  ): FileChange | undefined {
    const { remainder } = editedFile?.readState(true) ?? {}
    const exists = remainder ? remainder.lines !== undefined : stats !== undefined
    if (!exists && !blobId) return undefined
    if (stats && blobId && stats.size > MAX_FILE_BYTES && tree.matchesBlob(path, stats.size, blobId)) return undefined
    // A write by rename resets the birth time that `isNew` relies on.
    const flags = { isNew: isNew && !editedFile?.existedBefore, isDeleted: !stats || undefined }
    const bytes = stats && !remainder ? readFileBytes(path, stats) : undefined
    if (bytes && baseBytes?.equals(bytes)) return undefined
    const baseLines = flags.isNew ? [] : decodeLines(baseBytes)
    const lines = exists ? (remainder?.lines ?? decodeLines(bytes)) : []
    if (!baseLines || !lines) {
      const isLastWrittenByTool = editedFile && stats && Math.floor(stats.ctimeMs) <= editedFile.editedAt
      return isLastWrittenByTool ? undefined : createFileChange(undefined, flags)
    }
    const hunks = diffLines(remainder ? expandTabs(baseLines) : baseLines, lines)
    return hunks.length > 0 || flags.isNew || flags.isDeleted ? createFileChange(hunks, flags) : undefined
  }
}
