import { existsSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { resolveRealPath } from '../../../../platform/containment.ts'
import type { ChangedFileList, ChangeGroup, SessionChanges } from '../../../../protocol/session-activity.ts'
import { relativizeToolLabel } from '../../shared/labels.ts'
import { EditedFile } from './edited-file.ts'
import type { FileEdit } from './edits.ts'
import type { FileChange } from './file-change.ts'
import { TreeChanges } from './tree-changes.ts'

const MAX_FILE_COUNT = 2000
/** A file's timestamp comes from a coarse clock, which lags by up to one tick. */
const CLOCK_TICK_MS = 16

export interface CommandPeriod {
  startedAt: number
  endedAt: number
}

/** What a session's transcript says about its shell commands. */
export interface CommandHistory {
  /** Undefined if the session has run no tool that may write files without naming them. */
  sessionStartedAt?: number
  periods: CommandPeriod[]
  /** The paths that Claude Code itself reports as changed by a command. */
  changedPaths: Set<string>
  /** Increases with every tool result. */
  revision: number
}

/** Keyed by `ChangedFile.path`, newest first. */
type GroupedChanges = Record<ChangeGroup, Map<string, FileChange>>

function toRelativePath(path: string, cwd: string): string {
  return relativizeToolLabel({ name: '', detail: path.normalize() }, cwd).detail
}

function toFileList(changes: Map<string, FileChange>): ChangedFileList {
  const files = [...changes].map(([path, { lines: _lines, ...file }]) => ({ path, ...file }))
  return {
    items: files.slice(0, MAX_FILE_COUNT),
    totalCount: files.length,
    addedCount: files.reduce((sum, file) => sum + file.addedCount, 0),
    removedCount: files.reduce((sum, file) => sum + file.removedCount, 0),
  }
}

/** One session's changes to files, grouped by the evidence that the session made them. */
export class ChangeLog {
  readonly #editedFiles = new Map<string, EditedFile>()
  readonly #trees = new Map<string, TreeChanges>()

  addEdit(edit: FileEdit, timestamp: number): void {
    this.#editedFiles.getOrInsertComputed(edit.path, (path) => new EditedFile(path)).addEdit({ ...edit, timestamp })
  }

  listChanges(cwd: string, commands: CommandHistory): SessionChanges {
    const groups = this.#readEdits(cwd)
    const isIncomplete = !this.#addTreeChanges(groups, cwd, commands)
    const baseCommit = this.#trees.get(cwd)?.tree.baseCommit
    return {
      edits: toFileList(groups.edits),
      commands: toFileList(groups.commands),
      other: toFileList(groups.other),
      baseCommit,
      isIncomplete,
    }
  }

  findChange(cwd: string, commands: CommandHistory, group: ChangeGroup, path: string): FileChange | undefined {
    const groups = this.#readEdits(cwd)
    if (group !== 'edits') this.#addTreeChanges(groups, cwd, commands)
    return groups[group].get(path)
  }

  #readEdits(cwd: string): GroupedChanges {
    // The paths of a session in a container, or in a worktree that was removed, name nothing on this computer.
    const isLocal = existsSync(cwd)
    const edits = new Map<string, FileChange>()
    for (const [path, file] of [...this.#editedFiles].reverse().sort(([, a], [, b]) => b.editedAt - a.editedAt)) {
      const { change } = file.readState(isLocal)
      if (change) edits.set(toRelativePath(path, cwd), change)
    }
    return { edits, commands: new Map(), other: new Map() }
  }

  /** Returns false if a change may be missing from `groups`. */
  #addTreeChanges(
    groups: GroupedChanges,
    cwd: string,
    { sessionStartedAt, periods, changedPaths, revision }: CommandHistory,
  ): boolean {
    if (sessionStartedAt === undefined) return true
    if (!existsSync(cwd)) return false
    const editedFiles = new Map(this.#editedFiles.values().map((file) => [file.getRealPath(), file]))
    const treeChanges = this.#trees.getOrInsertComputed(cwd, () => new TreeChanges(cwd, sessionStartedAt))
    const { changes, isComplete } = treeChanges.readChanges(editedFiles, revision)
    const realCwd = resolveRealPath(cwd)
    const reportedPaths = new Set(
      changedPaths.values().map((path) => join(resolveRealPath(dirname(path)), basename(path))),
    )
    for (const { path, stats, changedAt, change } of changes) {
      // The time of a deletion is unknown.
      const isDuringCommand =
        stats !== undefined &&
        Math.floor(changedAt) > (editedFiles.get(path)?.editedAt ?? 0) &&
        periods.some(({ startedAt, endedAt }) => changedAt >= startedAt - CLOCK_TICK_MS && changedAt < endedAt + 1)
      groups[isDuringCommand || reportedPaths.has(path) ? 'commands' : 'other'].set(
        toRelativePath(path, realCwd),
        change,
      )
    }
    return isComplete
  }
}
