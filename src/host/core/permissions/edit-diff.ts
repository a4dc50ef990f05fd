import { structuredPatch } from 'diff'
import { convertHunks, type DiffHunk } from '../../../common/diff-lines.ts'
import type { DiffLine } from '../../../protocol/diff.ts'
import type { TextReplacement } from '../../../protocol/permissions.ts'

const DIFF_TIMEOUT_MS = 200
const CONTEXT_LINE_COUNT = 2
const HUNK_HEADER_PATTERN = /^@@(?: -(\d{1,9})(?:,\d+)? \+(\d{1,9})(?:,\d+)? @@)?/

/** A correct but not minimal diff: the range between the common first and last lines is removed and added whole. */
function diffChangedRange(before: string[], after: string[]): DiffHunk {
  const maxCommonCount = Math.min(before.length, after.length)
  let prefixCount = 0
  let suffixCount = 0
  while (prefixCount < maxCommonCount && before[prefixCount] === after[prefixCount]) prefixCount++
  while (prefixCount + suffixCount < maxCommonCount && before.at(-1 - suffixCount) === after.at(-1 - suffixCount))
    suffixCount++
  const markRange = (lines: string[], prefix: string): string[] =>
    lines.slice(prefixCount, lines.length - suffixCount).map((text) => prefix + text)
  const start = prefixCount + 1
  return { oldStart: start, newStart: start, lines: [...markRange(before, '-'), ...markRange(after, '+')] }
}

export function diffLines(before: string, after: string): DiffLine[] {
  const patch = structuredPatch('', '', before, after, '', '', {
    context: CONTEXT_LINE_COUNT,
    timeout: DIFF_TIMEOUT_MS,
  })
  return convertHunks(patch?.hunks ?? [diffChangedRange(before.split('\n'), after.split('\n'))])
}

/** Diffs two excerpts whose position in their file is unknown, so the lines have no numbers. */
export function diffExcerpts(before: string, after: string): DiffLine[] {
  return diffLines(before, after).map(({ change, text }) => ({ change, text }))
}

/** Parses a unified diff of one file. Only the file header before the first `@@` line is omitted. */
export function parseUnifiedDiff(diff: string): DiffLine[] {
  const lines = diff ? diff.replace(/\n$/, '').split('\n') : []
  const headerEnd = lines.findIndex((line) => !/^(?:diff |index |Index: |={10}|--- |\+\+\+ |$)/.test(line))
  const hasHeader = headerEnd < 0 || lines[headerEnd]?.startsWith('@@')
  const hunks: DiffHunk[] = [{ lines: [] }]
  for (const line of hasHeader ? lines.slice(headerEnd < 0 ? lines.length : headerEnd) : lines) {
    const header = HUNK_HEADER_PATTERN.exec(line)
    if (!header) hunks.at(-1)?.lines.push(line)
    else if (header[1]) hunks.push({ oldStart: Number(header[1]), newStart: Number(header[2]), lines: [] })
    // Without numbers, the text after `@@` is the line that locates the hunk.
    else hunks.push({ lines: line.length > 2 ? [line.slice(2)] : [] })
  }
  return convertHunks(hunks.filter((hunk) => hunk.lines.length > 0))
}

/**
 * Applies `edits` in order. Returns undefined if a `search` string is absent, or is ambiguous without
 * `replacesAll`, or if the result would be longer than `maxLength`.
 */
export function applyEdits(text: string, edits: TextReplacement[], maxLength: number): string | undefined {
  let result = text
  for (const { search, replacement, replacesAll } of edits) {
    if (!search) {
      if (result.trim()) return undefined
      result = replacement
      continue
    }
    // Deleting a line's text also deletes its line break.
    const takesLineBreak = !replacement && !search.endsWith('\n') && result.includes(`${search}\n`)
    const parts = result.split(takesLineBreak ? `${search}\n` : search)
    const matchCount = parts.length - 1
    if (matchCount === 0 || (matchCount > 1 && !replacesAll) || matchCount * replacement.length > maxLength)
      return undefined
    result = parts.join(replacement)
  }
  return result
}
