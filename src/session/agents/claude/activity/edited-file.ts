import { resolveRealPath } from '../../../../platform/containment.ts'
import { diffLines, mergeEdits } from '../../../merge-edits.ts'
import { type FileLines, revertEdits } from '../../../revert-edits.ts'
import { tryLstat } from '../../../working-tree.ts'
import { expandTabs, type FileEdit } from './edits.ts'
import { createFileChange, decodeLines, type FileChange, getFileRevision, readFileBytes } from './file-change.ts'

type TimedEdit = FileEdit & { timestamp: number }

interface EditedFileState {
  revision: string
  /** Undefined if the edits cancel out or were undone. */
  change?: FileChange
  /** The file without the edits. Undefined if they cannot be separated from other changes. */
  remainder?: { lines: FileLines }
}

/** Returns the net change of `edits` as they were made, without reading the file. */
function mergeRecordedEdits(edits: TimedEdit[], isOutdated: boolean): FileChange | undefined {
  const creationIndex = edits.findLastIndex(({ isCreation }) => isCreation)
  const lastEdits = edits.slice(Math.max(0, creationIndex))
  const hunks = lastEdits.some(({ isUnrecorded }) => isUnrecorded)
    ? undefined
    : mergeEdits(lastEdits.map((edit) => edit.hunks))
  if (hunks?.length === 0 && creationIndex < 0) return undefined
  return createFileChange(hunks, { isNew: creationIndex >= 0, isOutdated: isOutdated || undefined })
}

/** A file that a session's tools edited. `/rewind` leaves no record, so the edits are checked against the disk. */
export class EditedFile {
  readonly #path: string
  readonly #edits: TimedEdit[] = []
  #state: EditedFileState | undefined

  constructor(path: string) {
    this.#path = path
  }

  get editedAt(): number {
    return this.#edits.at(-1)?.timestamp ?? 0
  }

  /** Whether the file existed before its first edit. */
  get existedBefore(): boolean {
    return this.#edits[0]?.isCreation === false
  }

  addEdit(edit: TimedEdit): void {
    if (edit.hunks.length === 0 && !edit.isUnrecorded) return
    // Subagents' transcripts are read after the session's.
    this.#edits.splice(this.#edits.findLastIndex(({ timestamp }) => timestamp <= edit.timestamp) + 1, 0, edit)
    this.#state = undefined
  }

  getRealPath(): string {
    return resolveRealPath(this.#path)
  }

  /** Reads the file only if `isLocal`. */
  readState(isLocal: boolean): EditedFileState {
    const path = isLocal ? this.getRealPath() : undefined
    const stats = path === undefined ? undefined : tryLstat(path)
    const revision = `${this.#edits.length} ${isLocal} ${getFileRevision(stats)}`
    if (this.#state?.revision === revision) return this.#state
    const isOutdated = isLocal && (!stats || Math.floor(stats.ctimeMs) > this.editedAt)
    const rawLines = path && stats ? decodeLines(readFileBytes(path, stats)) : undefined
    const currentLines = rawLines && expandTabs(rawLines)
    const { lines, remainingEdits, isComplete } =
      isLocal && (currentLines || !stats)
        ? revertEdits(currentLines, this.#edits)
        : { lines: undefined, remainingEdits: this.#edits, isComplete: false }
    if (!isComplete) this.#state = { revision, change: mergeRecordedEdits(remainingEdits, isOutdated) }
    else {
      const hunks = diffLines(lines ?? [], currentLines ?? [])
      const isNew = !lines && currentLines !== undefined
      const change = isNew || hunks.length > 0 ? createFileChange(hunks, { isNew }) : undefined
      this.#state = { revision, change, remainder: { lines } }
    }
    return this.#state
  }
}
