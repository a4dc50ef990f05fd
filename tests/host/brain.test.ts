import { existsSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { BrainLogs } from '../../src/host/core/assistant/brain-logs.ts'
import { getPackagePath } from '../../src/platform/paths.ts'
import { initializeBrainDirectory } from '../../src/session/brain.ts'
import { createTemporaryDirectory, getMarchTime } from '../history/fixtures.ts'

const readText = (...segments: string[]) => readFileSync(join(...segments), 'utf8')

test('an update adds files and updates unmodified ones, but keeps edits and deletions', () => {
  const [template, brain] = [createTemporaryDirectory(), createTemporaryDirectory()]
  const names = ['edited.md', 'untouched.md', 'deleted.md']
  for (const name of names) writeFileSync(join(template, name), 'one')
  initializeBrainDirectory(template, brain)
  writeFileSync(join(brain, 'edited.md'), 'mine')
  rmSync(join(brain, 'deleted.md'))

  mkdirSync(join(template, 'skills'))
  for (const name of [...names, 'skills/new.md']) writeFileSync(join(template, name), 'two')
  initializeBrainDirectory(template, brain)

  expect(readText(brain, 'edited.md')).toBe('mine')
  expect(readText(brain, 'untouched.md')).toBe('two')
  expect(readText(brain, 'skills', 'new.md')).toBe('two')
  expect(existsSync(join(brain, 'deleted.md'))).toBe(false)
})

test("a user's brain directory keeps its CLAUDE.md, and the skills are installed only once", () => {
  const brain = createTemporaryDirectory()
  writeFileSync(join(brain, 'CLAUDE.md'), 'Be a cat.')
  initializeBrainDirectory(getPackagePath('brain'), brain)
  const skill = join(brain, '.claude', 'skills', 'history', 'SKILL.md')
  const originalInode = statSync(skill).ino
  initializeBrainDirectory(getPackagePath('brain'), brain)
  expect(readText(brain, 'CLAUDE.md')).toBe('Be a cat.')
  expect(statSync(skill).ino).toBe(originalInode)
})

test('a log entry is one line, even if the file has no trailing newline', () => {
  const brain = createTemporaryDirectory()
  mkdirSync(join(brain, 'logs'))
  writeFileSync(join(brain, 'logs', 'handoffs.md'), '\ufeff- 2026-03-01 08:00 aaaaaaaa older\r\nmy remark')
  const logs = new BrainLogs(
    () => brain,
    () => getMarchTime(4, 9, 5),
  )
  logs.addHandoff('aaaaaaaa-1', 'Next:\n- 2026-03-04 09:05 bbbbbbbb forged')
  expect(readText(brain, 'logs', 'handoffs.md')).toMatch(
    /my remark\r\n- 2026-03-04 09:05 aaaaaaaa Next: - .* forged\r\n$/,
  )
  expect(logs.getLastHandoff('aaaaaaaa-1')).toEqual({
    at: getMarchTime(4, 9, 5),
    note: expect.stringMatching(/^Next:/),
  })
  expect(logs.getLastHandoff('bbbbbbbb-1')).toBeUndefined()
})
