import { afterEach, expect, test, vi } from 'vitest'
import { Emitter } from '../../src/common/emitter.ts'
import { DesktopController } from '../../src/host/core/desktop/desktop.ts'
import { macWindows } from '../../src/host/core/desktop/mac-windows.ts'
import { MessageBubble } from '../../src/host/core/desktop/message-bubble.ts'
import { PromptInbox } from '../../src/host/core/permissions/inbox.ts'
import { PromptHotkeys } from '../../src/host/core/permissions/prompt-hotkeys.ts'
import { runProgram } from '../../src/platform/child-process.ts'
import { INPUT_GUARD_MS } from '../../src/protocol/permissions.ts'

vi.mock('../../src/platform/child-process.ts', () => ({ runProgram: vi.fn() }))
afterEach(() => void vi.useRealTimers())

const createRectangle = (x, y, width, height) => ({ x, y, width, height })
const screens = [createRectangle(0, 0, 2560, 1600)]
const bounds = createRectangle(1000, 400, 800, 600)

/** A desktop at scale factor 2, whose prompt is at (1020, 600) to (1780, 980). An undefined `state` is never sent. */
function createDesktop(state) {
  const events = new Emitter<any>()
  const send = ({ type, queryId }: any) =>
    type === 'queryWindow' && state && events.emit({ type: 'window', queryId, state })
  const desktop = new DesktopController(() => '', { value: { size: { width: 460, height: 660 } } } as any, {
    on: events.on,
    send,
  })
  desktop.fitBubbles(300, [], 2, createRectangle(10, 100, 380, 190))
  return desktop
}

test.each([
  ['uncovered', { bounds, screens, windowsAbove: [] }, true],
  [
    'beside a window that covers another bubble',
    { bounds, screens, windowsAbove: [createRectangle(0, 0, 2560, 600)] },
    true,
  ],
  ['covered by one pixel', { bounds, screens, windowsAbove: [createRectangle(1779, 979, 50, 50)] }, false],
  ['partly off screen', { bounds: { ...bounds, x: 1900 }, screens, windowsAbove: [] }, false],
  ['in a window that is not resized yet', { bounds: { ...bounds, height: 2 }, screens, windowsAbove: [] }, false],
  ['unmapped', { screens, windowsAbove: [] }, false],
  ['in an unknown stacking order', undefined, false],
])('a prompt that is %s', async (_, snapshot, expected) => {
  expect(await createDesktop({ snapshot }).isPromptVisible()).toBe(expected)
})

test('a prompt is not visible if the shell does not reply', async () => {
  vi.useFakeTimers()
  const result = createDesktop(undefined).isPromptVisible()
  await vi.runAllTimersAsync()
  expect(await result).toBe(false)
})

test('the Allow hotkey skips a defaultToNo request, and one that became the head during the query', async () => {
  let now = 0
  const inbox = new PromptInbox(() => now)
  const handlers = {}
  const query = Promise.withResolvers()
  new PromptHotkeys(inbox, {
    settings: { current: { hotkeys: { allow: 'allow', deny: 'deny' } }, changed: new Emitter() },
    desktop: { changed: new Emitter(), isPetHidden: false, isPromptVisible: () => query.promise },
    hotkeys: { register: (key, handler) => Object.assign(handlers, { [key]: handler }) && new DisposableStack() },
  } as any)
  const results = [false, false, true, false].map((defaultToNo) =>
    inbox.add({
      kind: 'tool',
      toolName: 'Read',
      origin: { kind: 'pet' },
      preview: { kind: 'other' },
      fields: [],
      warnings: [],
      defaultToNo,
    } as any),
  )
  const pressHotkey = async (key) => {
    inbox.reportVisibility(inbox.head!.id, true)
    now += INPUT_GUARD_MS
    handlers[key]()
    await new Promise(setImmediate)
  }
  await pressHotkey('allow')
  await pressHotkey('deny')
  inbox.reportVisibility(inbox.head!.id, true)
  now += INPUT_GUARD_MS
  query.resolve(true)
  await new Promise(setImmediate)
  for (const key of ['deny', 'allow', 'deny', 'allow']) await pressHotkey(key)
  expect((await Promise.all(results)).map((answer) => answer?.choice)).toEqual(['deny', 'deny', 'deny', 'allow'])
})

test('on macOS, the Dock and transparent windows cover nothing, and a window in another Space is not drawn', async () => {
  const createWindow = (pid, layer, { x, y, width, height }, alpha = 1) => ({
    kCGWindowOwnerPID: pid,
    kCGWindowLayer: layer,
    kCGWindowAlpha: alpha,
    kCGWindowBounds: { X: x, Y: y, Width: width, Height: height },
  })
  const setWindows = (...windows) =>
    vi.mocked(runProgram).mockResolvedValue({ stdout: Buffer.from(JSON.stringify(windows)) } as any)
  const query = { surface: 'bubbles' as const, pid: 7, bounds, screens }
  const banner = createRectangle(1700, 300, 400, 200)
  const terminal = createWindow(9, 0, screens[0])
  setWindows(
    createWindow(1, 25, screens[0], 0),
    createWindow(2, 23, banner),
    createWindow(3, 20, screens[0]),
    createWindow(7, 3, bounds),
    terminal,
  )
  expect(await macWindows.getSnapshot(query)).toEqual({ bounds, windowsAbove: [banner], screens })
  await macWindows.restoreFocus(query)
  expect(vi.mocked(runProgram).mock.lastCall![1].at(-1)).toBe('9')
  setWindows(terminal)
  expect((await macWindows.getSnapshot(query))!.bounds).toBeUndefined()
})

test('bubble messages do not displace one another, and expire only while in view', () => {
  vi.useFakeTimers()
  let service: any
  const bubble = new MessageBubble({
    provide: (_, implementation) => {
      service = implementation
      return { notifyChanged() {} }
    },
  } as any)
  const getTexts = () => service.state().messages.map(({ text }) => text)
  const first = bubble.show({ text: 'first' })
  bubble.show({ text: 'sticky', sticky: true })
  bubble.show({ text: 'last' })
  expect(getTexts()).toEqual(['last', 'sticky', 'first'])
  service.commands.setObscured({ ids: [first] })
  vi.runAllTimers()
  expect(getTexts()).toEqual(['sticky', 'first'])
  service.commands.setObscured({ ids: [] })
  vi.runAllTimers()
  expect(getTexts()).toEqual(['sticky'])
})
