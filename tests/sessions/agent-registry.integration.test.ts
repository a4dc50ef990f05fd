import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Emitter } from '../../src/common/emitter.ts'
import { describeRequest } from '../../src/host/core/permissions/describe.ts'
import { checkSessions } from '../../src/host/features/sessions/checks.ts'
import { setConnected } from '../../src/host/features/sessions/connect-command.ts'
import { createSessions } from '../../src/host/features/sessions/feature.ts'
import { listSessions } from '../../src/host/features/sessions/list-command.ts'
import type { PermissionRequest } from '../../src/protocol/permissions.ts'
import type { SessionSnapshot } from '../../src/protocol/session-status.ts'
import { SessionFlagStore } from '../../src/session/monitor/flag-store.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { daemon } from './demo-agent.ts'
import { createLineFactory, writeSession } from './lines.ts'

const { output, loadAbsentAgent } = vi.hoisted(() => ({
  output: { json: undefined as any, stdout: [] as string[], stderr: [] as string[] },
  loadAbsentAgent: vi.fn(),
}))
vi.mock('../../src/session/agents/registry.ts', async (importOriginal) => ({
  AGENTS: {
    ...(await importOriginal<any>()).AGENTS,
    demo: { isInstalled: () => true, load: () => import('./demo-agent.ts') },
    absent: { isInstalled: () => false, load: loadAbsentAgent },
  },
}))
vi.mock('../../src/host/cli/output.ts', () => ({
  printLine: (line: string) => output.stdout.push(line),
  printStderr: (line: string) => output.stderr.push(line),
  printJson: (value: unknown) => Object.assign(output, { json: JSON.parse(JSON.stringify(value)) }),
}))

const createSnapshot = (overrides: Partial<SessionSnapshot> = {}): SessionSnapshot => ({
  host: null,
  id: 'a',
  title: 'Demo task',
  cwd: sandbox.root,
  project: 'api',
  status: 'waiting_permission',
  since: 1,
  activeAt: 1,
  live: true,
  headless: false,
  ...overrides,
})

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
  writeSession(sandbox.paths.claudeConfig, 'a', [createLineFactory('a').prompt('Claude task')])
  Object.assign(daemon, { sessions: [createSnapshot()], isUnreachable: false, isPluginInstalled: false })
  Object.assign(output, { json: undefined, stdout: [], stderr: [] })
})
afterEach(() => sandbox.close())

test('`bori sessions` merges the agents by urgency, and never loads one that is not installed', async () => {
  await listSessions(sandbox.paths, { json: true })
  expect(output.json).toMatchObject([
    { agent: 'demo', host: null, id: 'a', title: 'Demo task' },
    { agent: 'claude', host: null, id: 'a', title: 'Claude task' },
  ])
  expect(loadAbsentAgent).not.toHaveBeenCalled()
})

test('an agent that fails is reported, and the others are still listed', async () => {
  daemon.isUnreachable = true
  await listSessions(sandbox.paths, { json: true })
  expect(output.json).toMatchObject([{ agent: 'claude' }])
  expect(output.stderr).toEqual([expect.stringContaining('connection refused')])
})

test('connect, disconnect and doctor cover every agent', async () => {
  await setConnected(sandbox.paths, true, {})
  expect(output.stdout).toEqual([expect.stringContaining('bori-pet'), expect.stringContaining('demo-plugin')])
  expect(daemon.isPluginInstalled).toBe(true)
  expect(await checkSessions(sandbox.paths)).toMatchObject([{ name: 'hooks' }, { name: 'demo', ok: true }])
  await setConnected(sandbox.paths, false, { json: true })
  expect([output.json.changed, daemon.isPluginInstalled]).toEqual([true, false])
})

test("the host serves an added agent's cards, requests and finished turns, keyed by host, agent and id", async () => {
  let service: any
  const prompts: unknown[] = []
  const showBubble = vi.fn(() => 'message')
  const core: any = {
    paths: sandbox.paths,
    log: vi.fn(),
    settings: { current: { sessions: { cards: 'active', announce: true }, hotkeys: {} }, changed: new Emitter() },
    services: {
      provide(_contract: unknown, implementation: unknown) {
        service = implementation
        return { notifyChanged() {}, emit() {} }
      },
    },
    permissions: {
      async requestTerminalPermission(request: PermissionRequest, origin: any) {
        prompts.push(await describeRequest(request, origin))
        return { choice: 'allow' }
      },
    },
    assistant: { ownsProcess: () => false, tools: { add() {} } },
    hotkeys: { register() {} },
    petMood: { set() {}, emitReaction() {} },
    bubble: { show: showBubble, dismiss() {} },
    menu: { addGroup() {} },
    desktop: { changed: new Emitter() },
  }
  const listCards = () => service.state().cards.map(({ host, agent, id }: any) => [host, agent, id])
  const feature = createSessions(core, { terminal: { ownsProcess: () => false }, listPastProjects: async () => [] })
  sandbox.onClose(() => feature[Symbol.asyncDispose]!())
  await feature.start!()

  daemon.sessions = [createSnapshot(), createSnapshot({ host: 'build-box', since: 2 })]
  daemon.changed.emit()
  expect(listCards()).toEqual([
    [null, 'demo', 'a'],
    ['build-box', 'demo', 'a'],
    [null, 'claude', 'a'],
  ])
  const key = { host: null, agent: 'demo', id: 'a' }
  expect(service.commands.getResumeCommand(key)).toBe('demo resume a')
  expect(await service.commands.jump(key)).toBe(false)
  service.commands.dismiss(key)
  expect(listCards()).toEqual([
    ['build-box', 'demo', 'a'],
    [null, 'claude', 'a'],
  ])

  writeFileSync(join(sandbox.root, 'old.txt'), 'one\n')
  const request: PermissionRequest = {
    toolName: 'apply_patch',
    action: {
      kind: 'fileChanges',
      changes: [
        { kind: 'edit', path: 'old.txt', replacements: [{ search: 'one', replacement: 'two' }] },
        { kind: 'write', path: 'new.txt', content: 'three\n' },
      ],
    },
    parameters: {},
    offeredAnswers: {},
  }
  const answer = await daemon.requestHandler!.ask(request, createSnapshot(), new AbortController().signal)
  expect(answer).toEqual({ choice: 'allow' })
  const files = [
    { operation: 'edit', lines: [{ text: 'one' }, { text: 'two' }] },
    { operation: 'create', lines: [{ text: 'three' }] },
  ]
  expect(prompts).toMatchObject([{ origin: { kind: 'terminal', label: 'api' }, preview: { files } }])

  const finishedSession = createSnapshot({ id: 'b', status: 'done' })
  daemon.sessions = [finishedSession]
  daemon.changed.emit()
  daemon.turnEnded.emit({ session: finishedSession, isFinished: true })
  await expect.poll(() => showBubble).toHaveBeenCalledWith(expect.objectContaining({ title: 'api is done' }))
  expect(service.state().cards[0]).toMatchObject({ agent: 'demo', id: 'b', unread: true })

  await feature[Symbol.asyncDispose]!()
  expect([daemon.watcherCount, daemon.requestHandler]).toEqual([0, undefined])
  expect(core.log).not.toHaveBeenCalled()
})

test('version 1 of sessions.json migrates without loss on the first write', () => {
  const path = join(sandbox.paths.home, 'sessions.json')
  const flags = { unreadAt: 1, dismissedAt: 2, deletedAt: 3, hooked: { pid: 4, at: 5 } }
  writeFileSync(path, JSON.stringify({ version: 1, marks: { a: flags } }))
  const demoKey = { host: 'build-box', agent: 'demo', id: 'a' }
  new SessionFlagStore(sandbox.paths.home, vi.fn()).update([demoKey], { unreadAt: 9 })
  expect(JSON.parse(readFileSync(path, 'utf8'))).toEqual({
    version: 2,
    sessions: [
      { host: null, agent: 'claude', id: 'a', ...flags },
      { ...demoKey, unreadAt: 9 },
    ],
  })
  expect(new SessionFlagStore(sandbox.paths.home, vi.fn()).get(demoKey).unreadAt).toBe(9)
})
