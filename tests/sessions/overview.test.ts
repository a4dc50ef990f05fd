import { expect, onTestFinished, test, vi } from 'vitest'
import { Emitter } from '../../src/common/emitter.ts'
import { selectPetCards } from '../../src/host/features/sessions/cards.ts'
import { probeIdleSessions } from '../../src/host/features/sessions/exit-probe.ts'
import { SessionLauncher } from '../../src/host/features/sessions/launcher.ts'
import { SessionListModel } from '../../src/host/features/sessions/list-model.ts'
import { SessionNavigator } from '../../src/host/features/sessions/navigator.ts'
import { bindSessionsToPet } from '../../src/host/features/sessions/pet-binding.ts'
import type { TerminalSession } from '../../src/protocol/session-status.ts'
import { settingsSchema } from '../../src/protocol/settings.ts'
import { SessionFlagStore } from '../../src/session/monitor/flag-store.ts'
import { createTemporaryDirectory } from '../history/fixtures.ts'

const createSession = (id: string, overrides: Partial<TerminalSession> = {}): TerminalSession => ({
  host: null,
  agent: 'demo',
  id,
  title: id,
  cwd: import.meta.dirname,
  project: 'api',
  status: 'done',
  since: 1,
  activeAt: 1,
  live: true,
  headless: false,
  ...overrides,
})

function createOverview(sessions: TerminalSession[], capabilities = {}) {
  const monitor: any = {
    changed: new Emitter(),
    turnEnded: new Emitter(),
    flags: new SessionFlagStore(createTemporaryDirectory(), vi.fn()),
    agents: new Map([['demo', { listSessions: () => sessions, ...capabilities }]]),
    listSessions: () => sessions,
  }
  const core: any = {
    settings: { current: settingsSchema.parse({}), changed: new Emitter() },
    desktop: { openPanel: vi.fn() },
    permissions: { openSessionRequest: () => false },
    hotkeys: { register: vi.fn() },
    bubble: { show: vi.fn(), dismiss() {} },
    petMood: { set() {}, emitReaction: vi.fn() },
    menu: { addGroup() {} },
  }
  return { monitor, core, model: new SessionListModel(monitor) }
}

test('the process of a session that asked a question is probed until it exits, and no other idle one is', async () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const session = createSession('a')
  let pid = process.pid
  const { core, model, monitor } = createOverview([session], { findTerminalProcess: () => ({ pid }) })
  monitor.refresh = vi.fn()
  using _probe = probeIdleSessions(core.settings, model, monitor)
  monitor.changed.emit()
  await vi.advanceTimersByTimeAsync(1)
  expect(vi.getTimerCount()).toBe(0)

  session.endsWithQuestion = true
  monitor.changed.emit()
  await vi.advanceTimersByTimeAsync(6000)
  expect(monitor.refresh).not.toHaveBeenCalled()
  pid = 2 ** 31 - 1
  await vi.advanceTimersByTimeAsync(6000)
  expect(monitor.refresh).toHaveBeenCalledOnce()
})

test("a remote session's pid and paths are never looked up, even if they exist on this computer", async () => {
  const session = createSession('a', { host: 'build-box' })
  const findTerminalProcess = vi.fn(() => ({ pid: process.pid }))
  const { monitor, model } = createOverview([session], { findTerminalProcess, activity: {} })
  expect(model.cards).toMatchObject([
    { canJump: false, hasActivity: false, agentLabel: { displayName: 'demo', mark: 'de' } },
  ])
  expect([
    await model.jumpToTerminal(session),
    await model.isTerminalFocused(session),
    model.getActivitySource(session),
  ]).toEqual([false, false, undefined])
  expect(await new SessionLauncher({} as any, monitor, async () => []).listProjects()).toEqual({
    projects: [],
    agents: [],
  })
  expect(findTerminalProcess).not.toHaveBeenCalled()
})

test('a question is announced without confetti, and with only the actions that the agent supports', async () => {
  const sessions = [
    createSession('a', { endsWithQuestion: true, messaging: 'ready' }),
    createSession('b', { host: 'build-box' }),
  ]
  const { monitor, core, model } = createOverview(sessions)
  bindSessionsToPet(core, model)
  for (const session of sessions) monitor.turnEnded.emit({ session, isFinished: true })
  await expect.poll(() => core.petMood.emitReaction.mock.calls.flat()).toEqual(['wave', 'celebrate'])
  expect(core.bubble.show.mock.calls.flat()).toMatchObject([
    { title: 'api has a question', actions: [{ label: 'Answer' }] },
    { title: 'api (build-box) is done', actions: [{ label: 'Read' }] },
  ])
})

test('rows and the hotkey go from requests to questions to unread sessions, oldest first', () => {
  const sessions = [
    createSession('read'),
    createSession('working', { status: 'working' }),
    createSession('unread'),
    createSession('ended', { endsWithQuestion: true, live: false }),
    createSession('question', { endsWithQuestion: true }),
    createSession('newer', { status: 'waiting_permission', since: 3 }),
    createSession('older', { status: 'waiting_permission', since: 2 }),
  ]
  const { monitor, core, model } = createOverview(sessions)
  monitor.flags.update([sessions[2]], { unreadAt: 5 })
  expect(selectPetCards(model.cards, 'active').map(({ id }) => id)).toEqual([
    'older',
    'newer',
    'question',
    'unread',
    'working',
  ])

  new SessionNavigator(core, model).bindHotkey()
  const [hotkey, pressHotkey] = core.hotkeys.register.mock.calls[0]
  expect(hotkey).not.toMatch(/^Ctrl\+Alt\+.$/)
  for (let count = 0; count < 5; count++) pressHotkey()
  expect(core.desktop.openPanel.mock.calls.map(([, key]: string[]) => key!.split('/').at(-1))).toEqual([
    'older',
    'newer',
    'question',
    'unread',
    'older',
  ])

  sessions.length = 0
  monitor.changed.emit()
  pressHotkey()
  expect(core.bubble.show.mock.calls).toMatchObject([[{ text: 'No session needs you right now.' }]])
})
