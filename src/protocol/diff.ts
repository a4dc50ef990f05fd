export interface DiffLine {
  /** A `gap` stands for unchanged lines between two hunks. */
  change: 'same' | 'added' | 'removed' | 'gap'
  text: string
  /** The 1-based line numbers before and after the change. Both are undefined if the position is unknown. */
  oldNumber?: number
  newNumber?: number
}

export interface FileDiff {
  path: string
  operation: 'create' | 'overwrite' | 'edit' | 'delete'
  lines: DiffLine[]
}

export interface ChangeTotals {
  addedCount: number
  removedCount: number
}
