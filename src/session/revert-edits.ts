import type { DiffHunk } from '../common/diff-lines.ts'

const CONTEXT_LINE_COUNT = 3

/** The lines of a file, or undefined if it does not exist. */
export type FileLines = string[] | undefined

export interface RecordedEdit {
  hunks: DiffHunk[]
  isCreation: boolean
}

export interface RevertResult<Edit> {
  /** The file without the edits that it still contains. */
  lines: FileLines
  /** The edits that were not undone, oldest first. */
  remainingEdits: Edit[]
  /** False if something else overwrote one of `remainingEdits`, so that `lines` may contain parts of them. */
  isComplete: boolean
}

interface PatchResult {
  lines: FileLines
  /** The total offset of the hunks from their recorded line numbers. */
  distance: number
}

const getSide = ({ lines }: DiffHunk, sign: '+' | '-'): string[] =>
  lines.flatMap((line) => (line.startsWith(sign) || line.startsWith(' ') ? line.slice(1) : []))

/** Returns the index of the occurrence of `block` that is nearest to `expectedIndex` and ends at or before `end`. */
function findBlock(lines: string[], block: string[], expectedIndex: number, end: number): number | undefined {
  if (block.length === 0) return lines.length === 0 ? 0 : undefined
  const lastIndex = end - block.length
  const startIndex = Math.max(0, Math.min(expectedIndex, lastIndex))
  const isMatch = (index: number): boolean =>
    index >= 0 && index <= lastIndex && block.every((line, offset) => lines[index + offset] === line)
  for (let distance = 0; distance <= Math.max(startIndex, lastIndex - startIndex); distance++) {
    if (isMatch(startIndex + distance)) return startIndex + distance
    if (isMatch(startIndex - distance)) return startIndex - distance
  }
  return undefined
}

/** Applies `edit` to `original`, or its inverse if `isReverse`. Returns undefined if it does not fit. */
function applyEdit(
  original: FileLines,
  { hunks, isCreation }: RecordedEdit,
  isReverse: boolean,
): PatchResult | undefined {
  if (isCreation) {
    const createdLines = hunks.flatMap((hunk) => getSide(hunk, '+'))
    if (!isReverse) return original ? undefined : { lines: createdLines, distance: 0 }
    const isUnchanged =
      original?.length === createdLines.length && original.every((line, index) => line === createdLines[index])
    return isUnchanged ? { lines: undefined, distance: 0 } : undefined
  }
  if (!original || hunks.length === 0) return undefined
  const parts: string[][] = []
  let end = original.length
  let distance = 0
  for (const hunk of hunks.toReversed()) {
    const start = isReverse ? hunk.newStart : hunk.oldStart
    const block = getSide(hunk, isReverse ? '+' : '-')
    const index = start === undefined ? undefined : findBlock(original, block, start - 1, end)
    if (start === undefined || index === undefined) return undefined
    parts.push(original.slice(index + block.length, end), getSide(hunk, isReverse ? '-' : '+'))
    distance += Math.abs(index - Math.max(0, start - 1))
    end = index
  }
  return { lines: [original.slice(0, end), ...parts.reverse()].flat(), distance }
}

/** A deletion at the start or the end of a file lacks context there, so its result also matches the file before it. */
function isBoundaryDeletion({ hunks }: RecordedEdit): boolean {
  return hunks.some((hunk) => {
    const contextLines = [...hunk.lines.slice(0, CONTEXT_LINE_COUNT), ...hunk.lines.slice(-CONTEXT_LINE_COUNT)]
    return getSide(hunk, '-').length > getSide(hunk, '+').length && contextLines.some((line) => !line.startsWith(' '))
  })
}

/** Removes `edits`, which are oldest first, from a file's `currentLines`, and finds those that were undone. */
export function revertEdits<Edit extends RecordedEdit>(currentLines: FileLines, edits: Edit[]): RevertResult<Edit> {
  const undoneEdits = new Set<Edit>()
  const unmatchedEdits = new Set<Edit>()
  let lines = currentLines
  for (const [index, edit] of [...edits.entries()].reverse()) {
    const reverted = applyEdit(lines, edit, true)
    let reapplied = applyEdit(lines, edit, false)
    const margin = (reapplied?.distance ?? Infinity) - (reverted?.distance ?? Infinity)
    if (reverted && (margin > 0 || (margin === 0 && !isBoundaryDeletion(edit)))) lines = reverted.lines
    else if (!reapplied) unmatchedEdits.add(edit)
    else {
      undoneEdits.add(edit)
      // A later edit that fits only on top of this one was undone with it.
      for (const laterEdit of unmatchedEdits.size > 0 ? edits.slice(index + 1) : []) {
        const result: PatchResult | undefined = applyEdit(reapplied.lines, laterEdit, false)
        if (result && unmatchedEdits.delete(laterEdit)) undoneEdits.add(laterEdit)
        reapplied = result ?? reapplied
      }
    }
  }
  return {
    lines,
    remainingEdits: edits.filter((edit) => !undoneEdits.has(edit)),
    isComplete: unmatchedEdits.size === 0,
  }
}
