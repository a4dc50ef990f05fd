import { appendFileSync, mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { applyChatChange } from '../../src/common/chat-items.ts'
import { ReplyPrinter } from '../../src/host/features/chat/reply-printer.ts'
import { mergeLoginEnvironment } from '../../src/host/launch/login-environment.ts'
import { getPackagePath } from '../../src/platform/paths.ts'
import type { ChatItem } from '../../src/protocol/chat.ts'
import { ConversationLog } from '../../src/session/chat/conversation-log.ts'
import { findClaude } from '../../src/session/chat/find-claude.ts'
import { Fingerprinter } from '../../src/session/chat/fingerprint.ts'
import { createClaudeEnvironment } from '../../src/session/chat/launch.ts'
import { ReplyReader } from '../../src/session/chat/reply-reader.ts'
import { parseStreamLine } from '../../src/session/chat/stream.ts'
import { selectProcessAction } from '../../src/session/chat/warm-process.ts'
import { listCompletions } from '../../src/ui/chat/completion.ts'
import { projectClaudePath } from '../kit/sandbox.ts'
import { createTestSandbox } from './harness.ts'

const propertyOptions = { seed: 7, numRuns: 300 }

test('after any number of stream restarts, the chat and the terminal contain the reply once', async () => {
  const chunksArbitrary = fc.array(fc.string({ minLength: 1, unit: 'grapheme' }), { minLength: 1, maxLength: 8 })
  await fc.assert(
    fc.property(
      chunksArbitrary,
      fc.array(fc.nat(8), { maxLength: 3 }),
      fc.boolean(),
      (chunks, truncationPoints, endsStreaming) => {
        const createEvent = (event: object, extraFields = {}) => ({ type: 'stream_event', event, ...extraFields })
        const createStream = (count: number) => [
          createEvent({ type: 'message_start' }),
          ...chunks
            .slice(0, count)
            .map((text) => createEvent({ type: 'content_block_delta', index: 0, delta: { text } })),
        ]
        const fullText = chunks.join('')
        const lines = [
          ...truncationPoints.flatMap((chunkCount) => [
            ...createStream(chunkCount),
            createEvent({ type: 'message_stop' }, { abandoned_blocks: { from_block_index: 0 } }),
          ]),
          ...(endsStreaming ? createStream(chunks.length) : []),
          { type: 'assistant', message: { content: [{ type: 'text', text: fullText }] } },
          { type: 'result' },
        ]
        const reader = new ReplyReader()
        const items = new Map<string, ChatItem>()
        let printed = ''
        const printer = new ReplyPrinter((text) => {
          printed += text
        })
        for (const change of lines.flatMap((line) => reader.read(parseStreamLine(JSON.stringify(line))!))) {
          applyChatChange(items, change)
          printer.handleChange(change)
        }
        expect([...items.values()]).toEqual([{ kind: 'reply', id: expect.any(String), text: fullText }])
        expect(printed).toBe(fullText)
      },
    ),
    propertyOptions,
  )
})

test('any stream line is parsed or ignored without throwing', async () => {
  const type = fc.constantFrom('stream_event', 'assistant', 'user', 'system', 'result', 'control_request', 'new_kind')
  const key = fc.constantFrom('event', 'message', 'content', 'subtype', 'usage', 'delta', 'type', 'text', 'index')
  const line = fc.tuple(type, fc.object({ key })).map(([kind, rest]) => JSON.stringify({ ...rest, type: kind }))
  await fc.assert(
    fc.property(fc.oneof(line, fc.string()), (text) => {
      const message = parseStreamLine(text)
      expect(message ? new ReplyReader().read(message) : []).toBeInstanceOf(Array)
    }),
    { seed: 7, numRuns: 2000 },
  )
})

test('a busy process is kept regardless of the idle TTL, and an idle one is stopped after it, including system sleep', () => {
  const hourMs = 3_600_000
  const idleState = { isBusy: false, idleSinceMs: 0, fingerprint: 'a' }
  expect(selectProcessAction({ ...idleState, isBusy: true }, 'b', 9 * hourMs, 0.75 * hourMs)).toBe('keep')
  expect(selectProcessAction(idleState, 'a', 0.74 * hourMs, 0.75 * hourMs)).toBe('keep')
  expect(selectProcessAction(idleState, 'b', 0.74 * hourMs, 0.75 * hourMs)).toBe('restart')
  expect(selectProcessAction(idleState, 'b', 9 * hourMs, 0.75 * hourMs)).toBe('stop')
})

test('the fingerprint changes only with files that claude reads at startup', async () => {
  const sandbox = await createTestSandbox()
  const cwd = sandbox.createDirectory('work/project')
  const launch = {
    program: join(sandbox.root, 'claude.sh'),
    cwd,
    args: [],
    env: {},
    directories: [cwd],
    files: [],
    paths: sandbox.paths,
  }
  const fingerprinter = new Fingerprinter()
  const changesDigest = (path: string, content: string) => {
    const before = fingerprinter.compute(launch).digest
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(path, content)
    return fingerprinter.compute(launch).digest !== before
  }
  const { claudeConfig, claudeState } = sandbox.paths
  const inProject = [
    '.mcp.json',
    'CLAUDE.local.md',
    '../CLAUDE.md',
    'AGENTS.md',
    '../AGENTS.md',
    '.claude/settings.json',
    '.claude/settings.local.json',
  ]
  const inConfig = [
    'settings.json',
    'CLAUDE.md',
    'commands/git/push.md',
    'agents/a.md',
    `projects/${cwd.replace(/\W/g, '-')}/memory/MEMORY.md`,
    'skills/s/SKILL.md',
    'skills/s/hooks/hooks.json',
  ]
  for (const path of [
    launch.program,
    ...inProject.map((name) => join(cwd, name)),
    ...inConfig.map((name) => join(claudeConfig, name)),
  ]) {
    expect([path, changesDigest(path, 'one'), changesDigest(path, 'one'), changesDigest(path, 'three')]).toEqual([
      path,
      true,
      false,
      true,
    ])
  }
  expect(changesDigest(join(cwd, 'CLAUDE.md'), 'Read @docs/style.md')).toBe(true)
  expect(changesDigest(join(cwd, 'docs', 'style.md'), 'Tabs.')).toBe(true)
  expect([...fingerprinter.compute(launch).directories]).toContainEqual(expect.stringMatching(/managed-settings\.d$/))
  expect(changesDigest(join(cwd, 'notes.md'), 'Not loaded.')).toBe(false)
  expect(
    changesDigest(
      claudeState,
      JSON.stringify({ numStartups: 4, projects: { [cwd]: { mcpServers: {}, lastCost: 1 } } }),
    ),
  ).toBe(false)
  expect(changesDigest(claudeState, '{"half')).toBe(false)
  expect(
    changesDigest(claudeState, JSON.stringify({ projects: { [cwd]: { mcpServers: { a: { command: 'a' } } } } })),
  ).toBe(true)
})

test('a partial line in a conversation log does not affect earlier or later entries', async () => {
  const { paths } = await createTestSandbox()
  const createPutChanges = (id: string) => [
    { type: 'put' as const, item: { kind: 'reply' as const, id, text: '한글' } },
  ]
  const log = new ConversationLog(paths.home, 'x')
  log.append(createPutChanges('before'))
  appendFileSync(log.path, Buffer.from('{"type":"put","item":{"text":"한').subarray(0, -1))
  new ConversationLog(paths.home, 'x').append(createPutChanges('after'))
  expect([...log.read().keys()]).toEqual(['before', 'after'])
})

test('claude is found in a minimal environment, and does not inherit a parent claude’s variables', async () => {
  const sandbox = await createTestSandbox()
  const minimalEnv = { HOME: sandbox.env.HOME, PATH: sandbox.createDirectory('empty') }
  expect(() => findClaude(minimalEnv)).toThrow(/not installed/)
  for (const directory of ['nvm', 'home/.local/bin'])
    symlinkSync(projectClaudePath, join(sandbox.createDirectory(directory), 'claude'))
  expect(findClaude(minimalEnv)).toBe(join(sandbox.root, 'home/.local/bin/claude'))
  expect(findClaude({ ...minimalEnv, PATH: getPackagePath('node_modules', '.bin') })).toBe(
    join(sandbox.root, 'home/.local/bin/claude'),
  )
  expect(findClaude(mergeLoginEnvironment(minimalEnv, { PATH: sandbox.createDirectory('nvm'), HOME: '/other' }))).toBe(
    join(sandbox.root, 'nvm/claude'),
  )

  vi.stubEnv('CLAUDECODE', '1')
  const { CLAUDECODE, BORI_OWN } = createClaudeEnvironment()
  vi.unstubAllEnvs()
  expect([CLAUDECODE, BORI_OWN]).toEqual([undefined, '1'])
})

test('completion lists the closest commands first, and only for a bare name', () => {
  const commands = ['recall', 'clear', 'cl'].map((name) => ({ name, description: '' }))
  expect(listCompletions('/C', commands).map(({ name }) => name)).toEqual(['clear', 'cl', 'recall'])
  expect(listCompletions('/cl', commands).map(({ name }) => name)).toEqual(['cl', 'clear'])
  expect(listCompletions('/clear now', commands)).toEqual([])
})
