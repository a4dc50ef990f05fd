import type { ChangeTotals, DiffLine } from '../protocol/diff.ts'

/** A hunk of a unified diff. Each of `lines` starts with ' ', '+' or '-'. */
export interface DiffHunk {
  oldStart?: number
  newStart?: number
  lines: string[]
}

const NO_NEWLINE_MARKER = '\\ No newline at end of file'
const CHANGE_BY_PREFIX: Record<string, DiffLine['change']> = { '+': 'added', '-': 'removed', ' ': 'same' }

export const GAP_LINE: DiffLine = { change: 'gap', text: '' }

/** A line with an unknown prefix is kept whole as context, so that nothing is omitted. */
function convertHunk({ oldStart, newStart, lines }: DiffHunk): DiffLine[] {
  let oldOffset = 0
  let newOffset = 0
  return lines
    .filter((line) => line !== NO_NEWLINE_MARKER)
    .map((line) => {
      const change = CHANGE_BY_PREFIX[line.charAt(0)]
      return {
        change: change ?? 'same',
        text: change ? line.slice(1) : line,
        oldNumber: change === 'added' || oldStart === undefined ? undefined : oldStart + oldOffset++,
        newNumber: change === 'removed' || newStart === undefined ? undefined : newStart + newOffset++,
      }
    })
}

/** Returns the numbered lines of `hunks`, with a gap line between two hunks. */
export function convertHunks(hunks: DiffHunk[]): DiffLine[] {
  return hunks.flatMap((hunk, index) => (index > 0 ? [GAP_LINE, ...convertHunk(hunk)] : convertHunk(hunk)))
}

export function countChanges(lines: DiffLine[]): ChangeTotals {
  const countLines = (change: DiffLine['change']): number => lines.filter((line) => line.change === change).length
  return { addedCount: countLines('added'), removedCount: countLines('removed') }
}
