import * as fc from 'fast-check'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { Emitter } from '../../src/common/emitter.ts'
import { MAX_HOLD_MS, PromptInbox } from '../../src/host/core/permissions/inbox.ts'
import { INPUT_GUARD_MS } from '../../src/protocol/permissions.ts'

const HOLD_TIMEOUT_MS = 20_000

let inbox: PromptInbox

beforeEach(() => {
  vi.useFakeTimers()
  inbox = new PromptInbox(Date.now)
})
afterEach(() => void vi.useRealTimers())

/** Adds a request to `inbox`. A `held` one is a terminal's that delays its dialog. */
function addRequest(source: 'pet' | 'terminal' | 'held', { isFocused = false, ...overrides } = {}) {
  const abortController = new AbortController()
  const focusChanged = new Emitter<boolean>()
  const onExpired = vi.fn()
  const hold = source === 'held' ? { timeoutMs: HOLD_TIMEOUT_MS, onExpired } : undefined
  const previousCount = inbox.prompts.length
  const result = inbox.add(
    {
      kind: 'tool',
      toolName: 'Bash',
      origin: { kind: source === 'pet' ? 'pet' : 'terminal' },
      preview: { kind: 'command', command: 'make', shell: 'bash' },
      fields: [],
      warnings: [],
      ...overrides,
    },
    abortController.signal,
    source === 'pet' ? undefined : { isFocused, focusChanged, hold },
  )
  return { id: inbox.prompts[previousCount]?.id ?? '', source, result, abortController, focusChanged, onExpired }
}

const listIds = () => inbox.listItems().map(({ id }) => id)

test('a request is allowed only by an answer that names it while it is displayed, after the input guard', async () => {
  const actions = ['pet', 'terminal', 'held', 'abort', 'wait', 'answer', 'answer', 'open', 'postpone', 'focus', 'mute']
  const steps = fc.array(fc.tuple(fc.constantFrom(...actions), fc.nat(4)), { minLength: 20, maxLength: 60 })
  let answerCount = 0
  await fc.assert(
    fc.property(steps, async (sequence) => {
      inbox = new PromptInbox(Date.now)
      const requests: ReturnType<typeof addRequest>[] = []
      const answeredIds = new Set()
      const displayed = { head: { id: '', since: 0 }, chatHead: { id: '', since: 0 } }
      for (const [action, value] of sequence) {
        const request = requests[value]
        const id = request?.id ?? ''
        const previousHead = inbox.head
        if (action === 'pet' || action === 'terminal' || action === 'held') {
          requests.push(addRequest(action))
          if (previousHead) expect(inbox.head).toBe(previousHead)
        }
        if (action === 'wait') vi.advanceTimersByTime(value * 150)
        if (action === 'abort') request?.abortController.abort()
        if (action === 'open' && inbox.open(id)) expect(inbox.head?.id).toBe(id)
        if (action === 'postpone') inbox.postpone(id)
        if (action === 'focus') request?.focusChanged.emit(value % 2 === 0)
        if (action === 'mute') inbox.setTerminalsMuted(value === 0)
        if (action === 'answer' && id) {
          const answer = () => inbox.answer(id, { choice: 'allow' })
          if (Object.values(displayed).some((slot) => slot.id === id && Date.now() - slot.since >= INPUT_GUARD_MS)) {
            answeredIds.add(id)
            answer()
          } else expect(answer).toThrow()
        }
        for (const name of ['head', 'chatHead'] as const) {
          const currentId = inbox[name]?.id ?? ''
          if (currentId !== displayed[name].id) displayed[name] = { id: currentId, since: Date.now() }
        }
        const eligibleIds = inbox
          .listItems()
          .flatMap((item) => (item.isPostponed || item.isTerminalFocused ? [] : item.id))
        expect(eligibleIds.length > 0 ? eligibleIds : [undefined]).toContain(inbox.head?.id)
      }
      inbox.withdraw(() => true)
      for (const { id, result } of requests)
        expect(await result).toEqual(answeredIds.has(id) ? { choice: 'allow' } : undefined)
      expect(vi.getTimerCount()).toBe(0)
      answerCount += answeredIds.size
    }),
    { seed: 11, numRuns: 300 },
  )
  expect(answerCount).toBeGreaterThan(20)
})

test('the hotkey guard starts when the prompt is fully visible, not when it is added', () => {
  const { id } = addRequest('pet')
  const visibilityStates = [true, true, false, true].map((isFullyVisible) => {
    vi.advanceTimersByTime(INPUT_GUARD_MS)
    inbox.reportVisibility(id, isFullyVisible)
    return inbox.isHeadFullyVisible
  })
  expect(visibilityStates).toEqual([false, true, false, false])
})

test('a postponed request stays listed, and returns to the bubble only when opened', () => {
  const [first, second] = [addRequest('terminal'), addRequest('terminal')]
  inbox.postpone(first.id)
  expect(inbox.head?.id).toBe(second.id)
  second.abortController.abort()
  expect([inbox.head, listIds()]).toEqual([undefined, [first.id]])
  inbox.open(first.id)
  expect(inbox.head?.id).toBe(first.id)
})

test('a held request is listed first, and its timeout runs only while its row is in view and the user is idle', async () => {
  const other = addRequest('terminal')
  const held = addRequest('held')
  expect(listIds()).toEqual([held.id, other.id])
  inbox.setObscured([held.id])
  vi.advanceTimersByTime(3 * HOLD_TIMEOUT_MS)
  inbox.setObscured([])
  vi.advanceTimersByTime(HOLD_TIMEOUT_MS - 1)
  inbox.recordInteraction()
  expect(inbox.listItems()[0]?.expiresAt).toBe(Date.now() + HOLD_TIMEOUT_MS)
  vi.advanceTimersByTime(HOLD_TIMEOUT_MS - 1)
  expect(held.onExpired).not.toHaveBeenCalled()
  vi.advanceTimersByTime(1)
  expect([await held.result, held.onExpired.mock.calls.length, listIds()]).toEqual([undefined, 1, [other.id]])
})

test.each(['open', 'postpone'] as const)('after %s, a held request waits until the upper limit', (method) => {
  const { id, onExpired } = addRequest('held')
  inbox[method](id)
  vi.advanceTimersByTime(MAX_HOLD_MS - 1)
  expect(listIds()).toEqual([id])
  vi.advanceTimersByTime(1)
  expect(onExpired).toHaveBeenCalledOnce()
})

test("muting keeps a terminal's requests for later, except those that delay its dialog", async () => {
  const [before, heldBefore, own] = [addRequest('terminal'), addRequest('held'), addRequest('pet')]
  inbox.setTerminalsMuted(true)
  const [during, heldDuring] = [addRequest('terminal'), addRequest('held')]
  expect([listIds(), inbox.open(before.id)]).toEqual([[own.id], false])
  expect(await Promise.all([heldBefore.result, heldDuring.result])).toEqual([undefined, undefined])
  inbox.setTerminalsMuted(false)
  expect(listIds()).toEqual([before.id, own.id, during.id])
})

test('a focused terminal gets no bubble until it loses the focus, and gets a held request back at once', async () => {
  const { id, focusChanged } = addRequest('terminal', { isFocused: true })
  const getHeadAfter = (isFocused) => {
    focusChanged.emit(isFocused)
    return inbox.head?.id
  }
  expect([inbox.head, getHeadAfter(false), getHeadAfter(true)]).toEqual([undefined, id, undefined])
  const held = addRequest('held')
  held.focusChanged.emit(true)
  expect([await held.result, await addRequest('held', { isFocused: true }).result]).toEqual([undefined, undefined])
})

test('a read-only request takes no answer', () => {
  const { id } = addRequest('terminal', { isReadOnly: true } as any)
  vi.advanceTimersByTime(INPUT_GUARD_MS)
  expect(() => inbox.answer(id, { choice: 'allow' })).toThrow('only in its terminal')
})
