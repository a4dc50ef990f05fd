import { randomUUID } from 'node:crypto'
import { appendFileSync, mkdtempSync, readFileSync, rmSync, utimesSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { DatabaseSync } from 'node:sqlite'
import * as fc from 'fast-check'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { toShortId } from '../../src/common/history-text.ts'
import { resolvePaths } from '../../src/platform/paths.ts'
import { parseRolloutLine } from '../../src/session/agents/codex/rollout.ts'
import { parseEventLine } from '../../src/session/agents/copilot/event-log.ts'
import { parseChatLine } from '../../src/session/agents/gemini/chat-log.ts'
import { parseMessage } from '../../src/session/agents/opencode/rows.ts'
import { createStore as createOpencodeStore } from '../../src/session/agents/opencode/store.ts'
import { AGENTS } from '../../src/session/agents/registry.ts'
import type { TranscriptEvent } from '../../src/session/agents/shared/events.ts'
import { PathWatcher } from '../../src/session/agents/shared/path-watcher.ts'
import { type ProcessReport, resolveState } from '../../src/session/agents/shared/status.ts'
import { ConversationSummary } from '../../src/session/agents/shared/summary.ts'
import { ConversationHistory } from '../../src/session/history/history.ts'
import { InlineIndexer } from '../../src/session/history/inline-indexer.ts'
import { SessionMonitor } from '../../src/session/monitor/monitor.ts'
import {
  createCodexRecord,
  createCodexRecords,
  createCopilotRecords,
  createGeminiRecords,
  TURN_WRITERS,
  toJsonLines,
} from './records.ts'

const AGENT_IDS = Object.keys(TURN_WRITERS) as (keyof typeof TURN_WRITERS)[]
const SEED = 16

const createTurn = (overrides = {}) => ({
  id: randomUUID(),
  cwd: '/work/shop',
  prompt: '결제 fix',
  reply: 'Which one?',
  ...overrides,
})

function createHome() {
  const home = mkdtempSync(join(tmpdir(), 'bori-agents-'))
  onTestFinished(() => rmSync(home, { recursive: true, force: true }))
  const paths = resolvePaths({
    HOME: home,
    USERPROFILE: home,
    BORI_HOME: join(home, 'bori'),
    CLAUDE_CONFIG_DIR: join(home, 'claude'),
  })
  const monitor = new SessionMonitor({ paths, log: vi.fn() })
  onTestFinished(() => monitor[Symbol.asyncDispose]())
  const listSessions = () => monitor.refresh().then(() => monitor.listSessions())
  return { home, paths, monitor, listSessions }
}

function createSummary(events: TranscriptEvent[]) {
  const summary = new ConversationSummary()
  for (const event of events) summary.apply(event)
  return summary
}

describe.each(AGENT_IDS)('%s', (agent) => {
  test('is loaded only once it is installed, and is then watched without a restart', async () => {
    const { home, monitor, listSessions } = createHome()
    const load = vi.spyOn(AGENTS[agent], 'load')
    await monitor.watch()
    expect(load).not.toHaveBeenCalled()
    TURN_WRITERS[agent](home, createTurn())
    expect(await listSessions()).toMatchObject([
      { agent, status: 'done', title: '결제 fix', project: 'shop', endsWithQuestion: true },
    ])
    const turn = createTurn({ reply: undefined })
    TURN_WRITERS[agent](home, turn)
    await expect.poll(() => monitor.listSessions()[0]).toMatchObject({ id: turn.id, status: 'working', live: false })
  })

  test('keeps a conversation in the history after the agent deletes it', async () => {
    const { home, paths } = createHome()
    const turn = createTurn()
    const path = TURN_WRITERS[agent](home, turn)
    const getIndexFilePath = () => join(home, 'index.md')
    await using history = new ConversationHistory({ ...paths, getIndexFilePath }, new InlineIndexer(), () => {})
    await history.update()
    const expected = { id: turn.id, agent, agentName: AGENTS[agent].displayName, cwd: '/work/shop' }
    expect(history.search({ query: '결제' }).hits).toMatchObject([
      { ...expected, resumeCommand: expect.stringContaining(turn.id) },
    ])
    rmSync(path)
    await history.update('rebuild')
    expect(history.search({ query: 'which' }).hits).toMatchObject([
      { ...expected, source: 'archive', resumeCommand: undefined },
    ])
  })

  test('reports a changed format to the doctor, and shows no wrong status', async () => {
    const { home, monitor, listSessions } = createHome()
    const path = TURN_WRITERS[agent](home, createTurn({ reply: undefined }))
    if (agent === 'opencode') {
      using database = new DatabaseSync(path)
      database.exec('ALTER TABLE message RENAME TO message_v2')
    } else appendFileSync(path, toJsonLines([{ kind: 'turn_finished', time: 1 }]))
    expect(await listSessions()).toEqual([])
    expect(await monitor.agents.get(agent)!.runChecks!()).toMatchObject([
      { name: agent, ok: false, fix: 'Update Bori.' },
    ])
  })
})

test('a long transcript gives its first prompt and its last turn, and an old one is not listed', async () => {
  const { home, monitor, listSessions } = createHome()
  const turn = createTurn()
  const path = TURN_WRITERS.codex(home, turn)
  const output = createCodexRecord(
    { type: 'function_call_output', call_id: 'c', output: '한'.repeat(200_000) },
    'response_item',
  )
  const reply = 'word '.repeat(30_000)
  appendFileSync(
    path,
    toJsonLines([...Array(8).fill(output), ...createCodexRecords({ ...turn, prompt: 'Next', reply }).slice(1)]),
  )
  expect(await listSessions()).toMatchObject([
    { title: '결제 fix', status: 'done', reply: expect.stringMatching(/^word.*…$/) },
  ])
  expect(await monitor.agents.get('codex')!.readLastReply!({ host: null, id: turn.id })).toBe(reply)
  utimesSync(path, 1, 1)
  expect(await listSessions()).toEqual([])
})

test('a line that is half written is read once it is complete', async () => {
  const { home, listSessions } = createHome()
  const path = TURN_WRITERS.copilot(home, createTurn())
  const bytes = readFileSync(path)
  writeFileSync(path, bytes.subarray(0, -20))
  expect(await listSessions()).toMatchObject([{ status: 'working' }])
  appendFileSync(path, bytes.subarray(-20))
  expect(await listSessions()).toMatchObject([{ status: 'done' }])
})

test('a turn that Copilot removes from its log was interrupted, not finished', async () => {
  const { home, monitor, listSessions } = createHome()
  const turn = createTurn()
  const path = TURN_WRITERS.copilot(home, turn)
  const original = readFileSync(path)
  appendFileSync(path, toJsonLines([{ ...createCopilotRecords(turn)[0], timestamp: new Date(Date.now() + 1) }]))
  expect(await listSessions()).toMatchObject([{ status: 'working' }])
  const handleTurnEnd = vi.fn()
  monitor.turnEnded.on(handleTurnEnd)
  writeFileSync(path, original)
  expect(await listSessions()).toMatchObject([{ status: 'aborted' }])
  expect(handleTurnEnd.mock.calls).toMatchObject([[{ isFinished: false }]])
})

test('tokens are counted once for each model call, without the cached ones in the input', async () => {
  const { home, monitor } = createHome()
  const turn = createTurn()
  const tokens = { input: 100, cached: 30, output: 5, thoughts: 2 }
  const reply = { ...createGeminiRecords(turn).at(-1), tokens }
  appendFileSync(TURN_WRITERS.gemini(home, turn), toJsonLines([reply, reply, { ...reply, id: 'm3' }]))
  await monitor.loadAgents()
  expect(await monitor.agents.get('gemini')!.readTokenUsage!(0)).toMatchObject([
    { sessionId: turn.id, input: 140, cacheRead: 60, output: 14 },
  ])
})

test('reading a database with a write-ahead log is not reported as a change of it', async () => {
  const { home, paths } = createHome()
  const path = TURN_WRITERS.opencode(home, createTurn())
  using database = new DatabaseSync(path)
  database.exec('UPDATE session SET title = 1')
  const [logPath, markerPath] = [`${path}-wal`, `${path}-marker`]
  const changedPaths: string[] = []
  using watcher = new PathWatcher((changedPath) => changedPaths.push(changedPath), vi.fn())
  watcher.setPaths([logPath, markerPath])
  database.exec('UPDATE session SET title = 2')
  await expect.poll(() => changedPaths).toEqual([logPath])
  createOpencodeStore(paths).listConversations()
  writeFileSync(markerPath, '')
  await expect.poll(() => changedPaths).toEqual([logPath, markerPath])
})

test('short ids tell apart sessions that started within a minute', () => {
  const ids = [
    '0199aaaa-1d2c-7633-8628-893b0980da50',
    '0199aaaa-a5bd-78c0-99d2-6681613d5f44',
    'ses_d011d58d2ffecX',
    'ses_d011be343ffegb',
  ]
  expect(new Set(ids.map(toShortId)).size).toBe(4)
})

test('no damage to a record makes a parser throw', async () => {
  const turn = createTurn()
  const records = JSON.parse(
    JSON.stringify(
      [createCodexRecords, createGeminiRecords, createCopilotRecords].flatMap((create): object[] => create(turn)),
    ),
  )
  const keys = [
    'type',
    'payload',
    'data',
    'content',
    'item',
    'timestamp',
    'toolCalls',
    'tokens',
    'source',
    '$set',
    'time',
  ]
  const damage = fc.dictionary(fc.constantFrom(...keys), fc.jsonValue({ maxDepth: 2 }), { maxKeys: 2 })
  const property = fc.property(fc.constantFrom<any>(...records), damage, damage, (record, outer, inner) => {
    const value = { ...record, payload: { ...record.payload, ...inner }, data: { ...record.data, ...inner }, ...outer }
    const row = {
      id: 'm',
      data: JSON.stringify({ role: 'assistant', time: { created: 1 }, ...outer }),
      parts: JSON.stringify([inner]),
    }
    const summary = createSummary([
      ...[parseRolloutLine, parseChatLine, parseEventLine].flatMap((parse) => parse(value)),
      ...parseMessage(row),
    ])
    expect(summary.progressAt).not.toBeNaN()
  })
  await fc.assert(property, { seed: SEED, numRuns: 500 })
})

describe('status', () => {
  const at = fc.integer({ min: 1, max: 100 })
  const id = fc.constantFrom('a', 'b')
  const events = fc.array(
    fc.oneof(
      fc.record({
        type: fc.constant('message'),
        at,
        role: fc.constantFrom('user', 'assistant'),
        text: fc.constant('x'),
      }),
      fc.record({
        type: fc.constantFrom('toolCall', 'toolResult', 'stepEnd', 'exit'),
        at,
        id,
        name: id,
        input: fc.constant({}),
      }),
      fc.record({ type: fc.constant('dialog'), at, id, isOpen: fc.boolean() }),
      fc.record({ type: fc.constant('turn'), at, state: fc.constantFrom('working', 'done', 'failed', 'interrupted') }),
    ),
  ) as fc.Arbitrary<TranscriptEvent[]>
  const state = fc.constantFrom<ProcessReport['state']>('opened', 'working', 'waiting', 'idle', undefined)

  test('a session whose process has exited, or is unknown and long silent, is never active', async () => {
    const report = fc.option(fc.record({ isRunning: fc.constant(false), state, at }), { nil: undefined })
    const property = fc.property(events, report, (sequence, processReport) => {
      const resolved = resolveState(createSummary(sequence), processReport, 100, processReport ? 100 : 1e9)
      expect(['working', 'waiting']).not.toContain(resolved?.state)
    })
    await fc.assert(property, { seed: SEED })
  })

  test('a daemon or plugin that reports a wait is believed whatever the transcript says', async () => {
    const property = fc.property(events, at, (sequence, since) => {
      const report = { isRunning: true, isComplete: true, state: 'waiting', at: since } as const
      expect(resolveState(createSummary(sequence), report, 100, 100)).toEqual({ state: 'waiting', since })
    })
    await fc.assert(property, { seed: SEED })
  })

  test.each([
    ['a hook’s wait ends with the tool’s result', { state: 'waiting', at: 15 }, 'working'],
    ['a later wait counts', { state: 'waiting', at: 25 }, 'waiting'],
    ['an idle agent has time to record how the turn ended', { state: 'idle', at: 9_000 }, 'working'],
    ['an idle agent that recorded nothing is done', { state: 'idle', at: 25 }, 'done'],
    ['a turn of an earlier process was interrupted', { state: 'opened', at: 25 }, 'interrupted'],
  ] as const)('%s', (_title, report, expected) => {
    const summary = createSummary([
      { type: 'toolCall', at: 10, id: 'a', name: 'bash', input: {} },
      { type: 'toolResult', at: 20, id: 'a' },
    ])
    expect(resolveState(summary, { isRunning: true, ...report }, 20, 10_000)?.state).toBe(expected)
  })
})
