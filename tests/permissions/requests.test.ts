import { mkdirSync, mkdtempDisposableSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createTwoFilesPatch } from 'diff'
import * as fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { setUiLocale } from '../../src/common/localization.ts'
import { formatFieldName, formatToolName } from '../../src/common/tool-labels.ts'
import { getBubblesLayout } from '../../src/host/core/desktop/layout.ts'
import { describeRequest } from '../../src/host/core/permissions/describe.ts'
import { diffLines, parseUnifiedDiff } from '../../src/host/core/permissions/edit-diff.ts'
import { readRepositoryInfo } from '../../src/host/core/permissions/repository.ts'
import { toPermissionAnswer } from '../../src/host/core/permissions/responses.ts'
import { RequestContext } from '../../src/session/agents/claude/hooks/request-context.ts'

const createTemporaryDirectory = () => mkdtempDisposableSync(join(tmpdir(), 'bori-'))

test('each line of a diff, computed or parsed, has its number in the old and the new file', async () => {
  const file = fc.array(fc.constantFrom('a', 'b', '', '-- a', '++ b', '@@ c', '\\ d', '한글'), {
    maxLength: 30,
    size: 'max',
  })
  await fc.assert(
    fc.property(file, file, (before, after) => {
      const [oldText, newText] = [before, after].map((lines) => lines.map((line) => `${line}\n`).join(''))
      const lines = diffLines(oldText, newText)
      for (const { change, text, oldNumber, newNumber } of lines.filter((line) => line.change !== 'gap')) {
        expect(oldNumber && before[oldNumber - 1]).toBe(change === 'added' ? undefined : text)
        expect(newNumber && after[newNumber - 1]).toBe(change === 'removed' ? undefined : text)
      }
      expect(parseUnifiedDiff(createTwoFilesPatch('a', 'b', oldText, newText, '', '', { context: 2 }))).toEqual(lines)
    }),
    { seed: 5, numRuns: 300 },
  )
})

test('a patch without hunk numbers or headers loses no line', () => {
  const listLines = (diff) => parseUnifiedDiff(diff).map(({ change, text, newNumber }) => [change, text, newNumber])
  expect(listLines('@@ def main():\n-a\n+b\nstray\n')).toEqual([
    ['same', 'def main():', undefined],
    ['removed', 'a', undefined],
    ['added', 'b', undefined],
    ['same', 'stray', undefined],
  ])
  expect(listLines('--- comment\n+b').map(([, text]) => text)).toEqual(['-- comment', 'b'])
})

test.skipIf(process.platform === 'win32')("a remote session's paths are never looked up on this computer", async () => {
  using directory = createTemporaryDirectory()
  writeFileSync(join(directory.path, 'target.txt'), 'local secret\nold\n')
  symlinkSync('target.txt', join(directory.path, 'link.txt'))
  const changes = [
    { kind: 'write', content: 'new' },
    { kind: 'edit', replacements: [{ search: 'old', replacement: 'new' }] },
    { kind: 'patch', diff: '@@\n-old\n+new' },
    { kind: 'delete' },
  ].map((change) => ({ ...change, path: 'link.txt' }))
  const describeFrom = async (host) => {
    const request: any = { toolName: 'Edit', action: { kind: 'fileChanges', changes }, parameters: {} }
    const session = { host, agent: 'claude', id: 'a' }
    return JSON.stringify(await describeRequest(request, { kind: 'terminal', cwd: directory.path, session }))
  }
  expect(await describeFrom(null)).toMatch(/local secret.*target\.txt/)
  const remotePrompt = await describeFrom('build-box')
  expect(remotePrompt).not.toMatch(/local secret|target\.txt/)
  expect(remotePrompt).toContain('This file is on build-box')
})

test('the repository, worktree and branch come from the files of Git', async () => {
  using directory = createTemporaryDirectory()
  const files = {
    'shop/.git/HEAD': 'ref: refs/heads/기능/환불\r\n',
    'shop/.git/worktrees/fix/HEAD': `${'ab12'.repeat(10)}\n`,
    'shop/.git/worktrees/fix/commondir': '../..\n',
    'shop/.git/modules/lib/HEAD': 'ref: refs/heads/.invalid\n',
    'shop/lib/.git': 'gitdir: ../.git/modules/lib\n',
    'fix/.git': `gitdir: ${join(directory.path, 'shop/.git/worktrees/fix')}\n`,
    'broken/.git': 'nonsense',
  }
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(join(directory.path, path, '..'), { recursive: true })
    writeFileSync(join(directory.path, path), content)
  }
  const readInfo = (path) => readRepositoryInfo(join(directory.path, path))
  expect(await Promise.all(['shop/src/api', 'fix', 'shop/lib', 'broken'].map(readInfo))).toEqual([
    { repository: 'shop', branch: '기능/환불' },
    { repository: 'shop', worktree: 'fix', branch: 'ab12ab1' },
    { repository: 'lib' },
    {},
  ])
  expect(await readRepositoryInfo('')).toEqual({})
})

test('an answer carries a mode or a stop only if the request offered it', () => {
  const getAnswer = (offered, response) => toPermissionAnswer(offered, response)
  expect(getAnswer({}, { choice: 'allow', mode: 'auto' })).toEqual({ choice: 'allow' })
  expect(getAnswer({ modes: ['acceptEdits'] }, { choice: 'allow' })).toEqual({ choice: 'allow' })
  expect(getAnswer({ modes: ['manual', 'auto'] }, { choice: 'allow' })).toEqual({ choice: 'allow', mode: 'manual' })
  expect(getAnswer({}, { choice: 'deny', stopsTurn: true })).toEqual({ choice: 'deny' })
  expect(getAnswer({ canStop: true }, { choice: 'deny', stopsTurn: true })).toEqual({ choice: 'deny', stopsTurn: true })
})

test("a request shows the message of its own turn, and a subagent's that of the turn that started it", () => {
  const context = new RequestContext()
  const applyEvent = (hook_event_name, fields) =>
    context.applyHookEvent({ hook_event_name, session_id: 's', ...fields })
  const transcript = { tools: [], lastPrompt: { text: 'before the host', promptId: 'p0' } }
  applyEvent('UserPromptSubmit', { prompt_id: 'p1', prompt: 'first\nmessage' })
  applyEvent('PreToolUse', { prompt_id: 'p1', agent_id: 'a' })
  applyEvent('UserPromptSubmit', { prompt_id: 'p2', prompt: 'second' })
  applyEvent('PreToolUse', { prompt_id: 'p2', agent_id: 'a' })
  applyEvent('UserPromptSubmit', { prompt_id: 'p3', prompt: '<task-notification>done' })
  const requests: any[] = [
    { prompt_id: 'p0' },
    { prompt_id: 'p2', agent_id: 'a' },
    { prompt_id: 'p3' },
    { prompt_id: 'p4' },
  ]
  expect(requests.map((payload) => context.getUserPrompt(payload, transcript))).toEqual([
    'before the host',
    'first message',
    'second',
    undefined,
  ])
})

test('the mode check ignores late events and those of other tools and subagents', async () => {
  const context = new RequestContext()
  const mode = context.waitForMode('Edit')
  const event = {
    hook_event_name: 'PostToolUse',
    session_id: 's',
    tool_name: 'Edit',
    permission_mode: 'default',
  } as const
  for (const overrides of [{ hook_event_name: 'PreToolUse' }, { tool_name: 'Read' }, { agent_id: 'a' }] as const)
    context.applyHookEvent({ ...event, ...overrides })
  context.applyHookEvent({ ...event, permission_mode: 'acceptEdits' })
  expect(await mode).toBe('acceptEdits')
})

test('tools and fields have display names in each language, and unknown ones are spelled as words', () => {
  onTestFinished(() => setUiLocale('en'))
  const tools = [
    'AskUserQuestion',
    'mcp__bori__save_note',
    'github · create_issue',
    'mcp__notes__save_note',
    'constructor',
  ]
  const fields = ['run_in_background', 'pullRequestURL', '-A', '_id']
  const listNames = () => [...tools.map(formatToolName), ...fields.map(formatFieldName)]
  const otherTools = ['Create issue (github)', 'Save note (notes)', 'Constructor']
  const otherFields = ['Pull request URL', '-A', '_id']
  expect(listNames()).toEqual(['Ask you a question', 'Save a note', ...otherTools, 'In the background', ...otherFields])
  setUiLocale('ko')
  expect(listNames()).toEqual(['질문하기', '노트 저장', ...otherTools, '백그라운드 실행', ...otherFields])
})

test('the wide view stays on the screen, and leaves the column of the other cards where it was', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 320, max: 3000 }), fc.nat(100), (width, percent) => {
      const workArea = { x: -200, y: 0, width, height: 800 }
      const pet = { x: -200 + Math.round(((width - 121) * percent) / 100), y: 650, width: 121, height: 120 }
      const [narrow, wide] = [false, true].map((isWide) => getBubblesLayout(pet, 300, [{ workArea }] as any, isWide))
      const [left, right] = wide.columnMargins
      expect([wide.bounds.x + left, wide.bounds.width - left - right]).toEqual([narrow.bounds.x, narrow.bounds.width])
      expect(
        Math.min(left, right, wide.bounds.x + 200, width - 200 - wide.bounds.x - wide.bounds.width),
      ).toBeGreaterThanOrEqual(0)
    }),
    { seed: 3 },
  )
})
