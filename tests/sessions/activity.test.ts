import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { applyPatch, structuredPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { ActivityLog } from '../../src/session/agents/claude/activity/log.ts'
import { ActivityReader } from '../../src/session/agents/claude/activity/reader.ts'
import { mergeEdits } from '../../src/session/merge-edits.ts'
import { revertEdits } from '../../src/session/revert-edits.ts'
import { createTemporaryDirectory } from '../history/fixtures.ts'
import { createLineFactory, toJsonl } from './lines.ts'

const line = createLineFactory('s')
const toText = (lines: string[]) => lines.map((text) => `${text}\n`).join('')
const diffVersions = (before: string[], after: string[]) =>
  structuredPatch('', '', toText(before), toText(after), '', '', { context: 3 }).hunks
let callCount = 0
function createCall(name: string, input: object, toolUseResult?: object, timestampMs = Date.now()) {
  const id = `t${++callCount}`
  return [line.toolUse(id, name, input, timestampMs), { ...line.toolResult(id, 'ok', timestampMs), toolUseResult }]
}
function createLog(...lines: unknown[]) {
  const log = new ActivityLog()
  for (const value of lines.flat()) log.addLine(value)
  return log
}

test('the merged edits turn the first version of a file into the last', async () => {
  const splice = fc.record({
    index: fc.nat(70),
    deleteCount: fc.nat(4),
    inserted: fc.array(fc.constantFrom('a', 'b', '', '-c', '+d'), { maxLength: 4 }),
  })
  const property = fc.property(
    fc.nat(60),
    fc.array(fc.array(splice, { maxLength: 3 }), { maxLength: 8 }),
    (length, steps) => {
      const first = Array.from({ length }, (_, index) => `line ${index}`)
      let last = first
      const edits = steps.map((splices) => {
        const previous = last
        for (const { index, deleteCount, inserted } of splices) last = last.toSpliced(index, deleteCount, ...inserted)
        return diffVersions(previous, last)
      })
      const hunks = mergeEdits(edits).map(({ oldStart, newStart, lines }) => {
        const [oldLines, newLines] = ['+', '-'].map((sign) =>
          lines.filter((text) => !text.startsWith(sign)).map((text) => text.slice(1)),
        )
        expect(first.slice(oldStart! - 1, oldStart! - 1 + oldLines!.length)).toEqual(oldLines)
        expect(last.slice(newStart! - 1, newStart! - 1 + newLines!.length)).toEqual(newLines)
        return {
          oldStart: oldStart!,
          newStart: newStart!,
          oldLines: oldLines!.length,
          newLines: newLines!.length,
          lines,
        }
      })
      expect(applyPatch(toText(first), { ...structuredPatch('', '', '', ''), hunks })).toBe(toText(last))
    },
  )
  await fc.assert(property, { seed: 15, numRuns: 300 })
})

test('after any prefix of the edits, reverting finds the first version and the edits that were undone', async () => {
  const splice = fc.record({ index: fc.nat(40), deleteCount: fc.nat(3), insertCount: fc.integer({ min: 1, max: 3 }) })
  const steps = fc.array(fc.array(splice, { minLength: 1, maxLength: 3 }), { maxLength: 6 })
  const property = fc.property(fc.nat(40), steps, fc.nat(6), (length, splicesByEdit, keptCount) => {
    let lineCount = 0
    const createLines = (count: number) => Array.from({ length: count }, () => `line ${lineCount++}`)
    const versions = [createLines(length)]
    const edits = splicesByEdit.map((splices) => {
      const previous = versions.at(-1)!
      let next = previous
      for (const { index, deleteCount, insertCount } of splices)
        next = next.toSpliced(index, deleteCount, ...createLines(insertCount))
      versions.push(next)
      return { isCreation: false, hunks: diffVersions(previous, next) }
    })
    expect(revertEdits(versions[keptCount] ?? versions.at(-1), edits)).toEqual({
      lines: versions[0],
      remainingEdits: edits.slice(0, keptCount),
      isComplete: true,
    })
  })
  await fc.assert(property, { seed: 15, numRuns: 500 })
})

test.each([
  ['last', ['a', 'b', 'c', 'd']],
  ['first', ['b', 'c', 'd', 'e']],
])('a deletion of the %s line is told apart from its undoing', (_name, after) => {
  const before = ['a', 'b', 'c', 'd', 'e']
  const edits = [{ isCreation: false, hunks: diffVersions(before, after) }]
  expect(revertEdits(after, edits)).toMatchObject({ lines: before, remainingEdits: edits })
  expect(revertEdits(before, edits)).toMatchObject({ lines: before, remainingEdits: [] })
})

test('a reverted edit disappears, and one that follows an outside change is listed separately', () => {
  expect(mergeEdits([diffVersions(['a', 'b'], ['a', 'c']), diffVersions(['a', 'c'], ['a', 'b'])])).toEqual([])
  const hunks = mergeEdits([diffVersions(['a', 'b'], ['a', 'c']), diffVersions(['x', 'c'], ['x', 'd'])])
  expect(hunks.map(({ lines }) => lines)).toEqual([
    [' a', '-b', '+c'],
    [' x', '-c', '+d'],
  ])
})

test('a created file that is edited counts only its final lines, also with tabs and CRLF', () => {
  const file_path = '/absent/shop/src/환불.go'.normalize('NFD')
  const log = createLog(
    createCall('Write', { file_path, content: 'func f() {\r\n\tone()\r\n}\r\n' }, { type: 'create' }),
    createCall(
      'Edit',
      { file_path },
      { structuredPatch: diffVersions(['func f() {', '  one()', '}'], ['func f() {', '  two()', '}']) },
    ),
  )
  expect(log.getActivity('/absent/shop', 0).changes.edits.items).toEqual([
    { path: 'src/환불.go', isNew: true, addedCount: 3, removedCount: 0 },
  ])
  expect(log.getFileChanges('/absent/shop', 0, 'edits', 'src/환불.go').lines[1]).toMatchObject({
    text: '  two()',
    newNumber: 2,
  })
  expect(log.getFileChanges('/absent/shop', 0, 'edits', '/etc/passwd').lines).toEqual([])
})

test('lists and diffs over their limits report what they omit', () => {
  const commands = Array.from({ length: 250 }, (_, index) =>
    createCall('Bash', { command: `echo ${index}` }, {}, index + 1),
  )
  const log = createLog(
    ...commands,
    createCall('Write', { file_path: '/a', content: 'x\n'.repeat(3005) }, { type: 'create' }),
  )
  const activity = log.getActivity('/absent', 0)
  expect([activity.commands.totalCount, activity.commands.items.length, activity.commands.items[0]!.label]).toEqual([
    250,
    200,
    'echo 249',
  ])
  expect([activity.changes.edits.addedCount, log.getFileChanges('/absent', 0, 'edits', '/a').omittedLineCount]).toEqual(
    [3005, 5],
  )
})

test('a job of an earlier process is not running, and a repeated line is counted once', () => {
  const call = createCall('Bash', { command: 'npm run dev' }, { backgroundTaskId: 'b1' }, 1000)
  const log = createLog(call, call)
  const listStatuses = (startedAt: number) =>
    log.getActivity('', startedAt).backgroundTasks.items.map(({ status }) => status)
  expect([listStatuses(500), listStatuses(2000)]).toEqual([['running'], ['stopped']])
})

test('no tool input or result makes the log throw', async () => {
  const keys = [
    'file_path',
    'content',
    'edits',
    'todos',
    'structuredPatch',
    'task',
    'taskId',
    'command',
    'status',
    'type',
  ]
  const record = fc.dictionary(
    fc.constantFrom(...keys),
    fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('/a', 'create')),
  )
  const name = fc.constantFrom(
    'Edit',
    'MultiEdit',
    'Write',
    'NotebookEdit',
    'Bash',
    'Agent',
    'TodoWrite',
    'TaskCreate',
    'TaskUpdate',
  )
  const property = fc.property(fc.array(fc.tuple(name, record, record)), fc.jsonValue(), (calls, otherLine) => {
    const { changes } = createLog([otherLine], ...calls.map((call) => createCall(...call))).getActivity('/absent', 0)
    expect(changes.edits.totalCount).toBeLessThanOrEqual(calls.length)
  })
  await fc.assert(property, { seed: 15, numRuns: 100 })
})

test("the reader adds appended lines and subagents' edits, and starts over when a transcript is replaced", () => {
  const directory = createTemporaryDirectory()
  const path = join(directory, 's.jsonl')
  const reader = new ActivityReader()
  const read = () => reader.readLog(path).getActivity('/absent', 0)
  writeFileSync(path, toJsonl(...createCall('Bash', { command: 'one' })))
  expect(read().commands.totalCount).toBe(1)
  writeFileSync(path, toJsonl(...createCall('Bash', { command: 'two' })), { flag: 'a' })
  mkdirSync(join(directory, 's', 'subagents'), { recursive: true })
  const edit = createCall('Edit', { file_path: '/absent/a', old_string: 'a\nb', new_string: 'a\nc\nd' })
  writeFileSync(join(directory, 's', 'subagents', 'agent-1.jsonl'), toJsonl(...edit))
  expect(read()).toMatchObject({ commands: { totalCount: 2 }, changes: { edits: { addedCount: 2, removedCount: 1 } } })
  writeFileSync(path, toJsonl(...createCall('Bash', { command: 'three' })))
  expect(read()).toMatchObject({ commands: { items: [{ label: 'three' }] }, changes: { edits: { totalCount: 1 } } })
})
