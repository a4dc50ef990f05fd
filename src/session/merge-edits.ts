import { structuredPatch } from 'diff'
import type { DiffHunk } from '../common/diff-lines.ts'

const CONTEXT_LINE_COUNT = 3
/** After this long, a block is displayed as the edits left it, which is correct but may not be minimal. */
const DIFF_TIMEOUT_MS = 200

/** One line with its unified diff prefix, or a count of unchanged lines whose text is unknown. */
type Entry = string | number

/** Returns undefined if `hunks` contradict a known line, which means that something else changed the file. */
function applyEdit(entries: Entry[], hunks: DiffHunk[]): Entry[] | undefined {
  const remaining = entries.toReversed()
  const merged: Entry[] = []
  let lineNumber = 1
  /** Consumes the next line of the current version, or up to `maxCount` unknown lines. */
  function takeLines(maxCount: number): Entry {
    let entry = remaining.pop() ?? maxCount
    for (; typeof entry === 'string' && entry.startsWith('-'); entry = remaining.pop() ?? maxCount) merged.push(entry)
    if (typeof entry === 'number' && entry > maxCount) {
      remaining.push(entry - maxCount)
      entry = maxCount
    }
    lineNumber += typeof entry === 'number' ? entry : 1
    return entry
  }
  for (const { oldStart = 1, lines } of hunks) {
    while (lineNumber < oldStart) merged.push(takeLines(oldStart - lineNumber))
    for (const line of lines) {
      if (line.startsWith('+')) merged.push(line)
      if (!/^[ -]/.test(line)) continue
      const entry = takeLines(1)
      if (typeof entry === 'string' && entry.slice(1).trimEnd() !== line.slice(1).trimEnd()) return undefined
      const isAdded = typeof entry === 'string' && entry.startsWith('+')
      if (!isAdded) merged.push(line)
      else if (line.startsWith(' ')) merged.push(entry)
    }
  }
  return merged.concat(remaining.reverse())
}

/** Returns the minimal hunks between two texts that start at line 1, or `fallbackLines` after the timeout. */
export function diffLines(oldLines: string[], newLines: string[], fallbackLines?: string[]): Required<DiffHunk>[] {
  const joinLines = (lines: string[]): string => lines.map((line) => `${line}\n`).join('')
  const options = { context: CONTEXT_LINE_COUNT, timeout: DIFF_TIMEOUT_MS }
  const patch = structuredPatch('', '', joinLines(oldLines), joinLines(newLines), '', '', options)
  const replaceAll = (): string[] => oldLines.map((line) => `-${line}`).concat(newLines.map((line) => `+${line}`))
  return patch?.hunks ?? [{ oldStart: 1, newStart: 1, lines: fallbackLines ?? replaceAll() }]
}

function toHunks(entries: Entry[]): DiffHunk[] {
  const hunks: DiffHunk[] = []
  let block: string[] = []
  let oldOffset = 0
  let newOffset = 0
  for (const entry of [...entries, 0]) {
    if (typeof entry === 'string') {
      block.push(entry)
      continue
    }
    const omitLines = (prefix: string): string[] =>
      block.flatMap((line) => (line.startsWith(prefix) ? [] : line.slice(1)))
    const [oldLines, newLines] = [omitLines('+'), omitLines('-')]
    for (const { oldStart, newStart, lines } of block.length > 0 ? diffLines(oldLines, newLines, block) : [])
      hunks.push({ oldStart: oldStart + oldOffset, newStart: newStart + newOffset, lines })
    oldOffset += oldLines.length + entry
    newOffset += newLines.length + entry
    block = []
  }
  return hunks
}

/**
 * Combines the consecutive `edits` of one file into their net change, without reading the file. An edit that has no
 * line numbers, or that does not fit its predecessors, is listed after them.
 */
export function mergeEdits(edits: DiffHunk[][]): DiffHunk[] {
  const groups: DiffHunk[][] = []
  let entries: Entry[] = []
  for (const hunks of edits) {
    const hasLineNumbers = hunks.every(({ oldStart }) => oldStart !== undefined)
    const merged = hasLineNumbers ? applyEdit(entries, hunks) : undefined
    if (!merged) groups.push(toHunks(entries))
    if (!hasLineNumbers) groups.push(hunks)
    entries = merged ?? ((hasLineNumbers && applyEdit([], hunks)) || [])
  }
  return [...groups, toHunks(entries)].flat()
}
