import type { ChangeTotals, DiffLine } from './diff.ts'

/** `stopped`: interrupted, or its session's process exited first. `denied`: it never ran. */
export type JobStatus = 'running' | 'succeeded' | 'failed' | 'stopped' | 'denied'

/** A shell command, a subagent or a background task. */
export interface SessionJob {
  /** A command's text, or a description. */
  label: string
  status: JobStatus
  startedAt: number
}

export interface ChangedFile extends ChangeTotals {
  /** Relative to the session's `cwd` if the file is under it. */
  path: string
  isNew: boolean
  isDeleted?: boolean
  /** Something else has overwritten a part of the edits, so the diff shows them as they were made. */
  isOutdated?: boolean
  /** The file is binary or too large, or its earlier content is unknown. Both counts are 0. */
  lacksDiff?: boolean
}

export interface SessionTask {
  subject: string
  status: 'pending' | 'in_progress' | 'completed'
}

/** The most recent `items` of a list that has `totalCount`, newest first. */
export interface RecentList<Item> {
  items: Item[]
  totalCount: number
}

/**
 * `edits`: made by the session's file tools. `commands`: last written while one of its shell commands ran. `other`:
 * written at another time since its start. The last two may include anyone's changes.
 */
export const CHANGE_GROUPS = ['edits', 'commands', 'other'] as const
export type ChangeGroup = (typeof CHANGE_GROUPS)[number]

export type ChangedFileList = RecentList<ChangedFile> & ChangeTotals

export interface SessionChanges extends Record<ChangeGroup, ChangedFileList> {
  /** The commit that `commands` and `other` are compared with. */
  baseCommit?: string
  /** The directory could not be compared in full, so `commands` and `other` may lack files. */
  isIncomplete: boolean
}

/** Returns the count of distinct files in `edits` and `commands`. */
export function countChangedFiles({ edits, commands }: SessionChanges): number {
  const editedPaths = new Set(edits.items.map(({ path }) => path))
  return edits.totalCount + commands.totalCount - commands.items.filter(({ path }) => editedPaths.has(path)).length
}

/** What a session and its subagents have done. */
export interface SessionActivity {
  changes: SessionChanges
  commands: RecentList<SessionJob>
  subagents: RecentList<SessionJob>
  backgroundTasks: RecentList<SessionJob>
  /** In the order of creation. */
  tasks: SessionTask[]
}

/** The changes that a session made to one file. */
export interface FileChanges {
  lines: DiffLine[]
  /** The count of lines that follow `lines` and exceed the limit. */
  omittedLineCount: number
}
