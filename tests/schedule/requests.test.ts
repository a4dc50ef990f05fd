import { tmpdir } from 'node:os'
import { afterEach, beforeEach, expect, test, vi } from 'vitest'
import { UserError } from '../../src/common/errors.ts'
import { JobRequestHandler } from '../../src/host/features/schedule/request-handler.ts'
import { Scheduler } from '../../src/host/features/schedule/scheduler.ts'
import { getSystemTime } from '../../src/host/features/schedule/trigger.ts'

beforeEach(() => void vi.useFakeTimers({ now: new Date('2027-01-06T08:00:00Z') }))
afterEach(() => void vi.useRealTimers())

const SENTENCE = 'remind me to oil the chain every other Friday'
const VALID_ANSWER = { kind: 'reminder', text: 'oil the chain', schedule: { type: 'delay', seconds: 600 } }

function createHandler() {
  const claude = { ask: vi.fn(), [Symbol.asyncDispose]: vi.fn() }
  const confirmAction = vi.fn()
  const assistant = {
    workingDirectory: '/brain',
    brainDirectory: '/brain',
    openToollessClient: vi.fn(() => claude),
    trustedDirectories: { confirm: vi.fn() },
  }
  const store = { read: () => ({ jobs: [], runs: [] }), write() {} }
  const scheduler = new Scheduler({ store, getTime: getSystemTime, runPrompt: vi.fn(), log() {} })
  const handler = new JobRequestHandler(
    { assistant, isTemporary: false, getChatDirectory: () => assistant.workingDirectory } as any,
    scheduler,
    confirmAction,
  )
  const saveWithClaude = async (request, signal = new AbortController().signal) =>
    handler.save({ ...request, interpretation: await handler.interpret(request, signal) }, 'user')
  return { claude, confirmAction, assistant, scheduler, handler, saveWithClaude }
}

test('a preview never starts Claude, and Claude’s answer may be in a code fence', async () => {
  const { claude, assistant, handler, saveWithClaude } = createHandler()
  expect(await handler.preview({ text: SENTENCE })).toBeNull()
  await expect(handler.save({ text: SENTENCE }, 'user')).rejects.toThrow('cannot tell when')
  expect(assistant.openToollessClient).not.toHaveBeenCalled()
  claude.ask.mockResolvedValue(`\`\`\`json\n${JSON.stringify(VALID_ANSWER)}\n\`\`\``)
  expect(await saveWithClaude({ text: SENTENCE })).toMatchObject({
    text: 'oil the chain',
    next: '2027-01-06T08:10:00.000Z',
  })
  expect(claude[Symbol.asyncDispose]).toHaveBeenCalledOnce()
})

test.each([
  ['Sure, I will remind you.', /no usable answer/],
  [{ error: 'ambiguous' }, /more than one time/],
  [{ error: 'unsupported' }, /with an end/],
  [{ ...VALID_ANSWER, text: 'Oil the bicycle chain' }, /no usable answer/],
  [{ ...VALID_ANSWER, kind: 'command' }, /no usable answer/],
  [{ ...VALID_ANSWER, schedule: { type: 'cron', pattern: '0 9 * *' } }, /no usable answer/],
  [{ ...VALID_ANSWER, schedule: { type: 'cron', pattern: '0 9 * * *', until: '2027-02-01' } }, /no usable answer/],
  [{ ...VALID_ANSWER, schedule: { type: 'once', at: '2027-02-30T09:00' } }, /no usable answer/],
  [{ ...VALID_ANSWER, schedule: { type: 'days', days: 14, from: 'Friday' } }, /no usable answer/],
  [{ ...VALID_ANSWER, schedule: { type: 'once', at: '2026-01-01T09:00' } }, /has passed/],
  [{ ...VALID_ANSWER, schedule: { type: 'interval', minutes: 0.5 } }, /once a minute/],
  [{ ...VALID_ANSWER, schedule: { type: 'interval', minutes: 1e300 } }, /10 years/],
])('the answer %j saves nothing', async (answer, message) => {
  const { claude, scheduler, saveWithClaude } = createHandler()
  claude.ask.mockResolvedValue(typeof answer === 'string' ? answer : JSON.stringify(answer))
  await expect(saveWithClaude({ text: SENTENCE })).rejects.toThrow(message)
  expect(scheduler.state.jobs).toEqual([])
})

test('a missing, unresponsive or cancelled Claude yields an error that names the cause, and its process is closed', async () => {
  const { claude, assistant, saveWithClaude } = createHandler()
  assistant.openToollessClient.mockImplementationOnce(() => {
    throw new UserError('Claude Code is not installed.')
  })
  await expect(saveWithClaude({ text: SENTENCE })).rejects.toThrow(/oil the chain.+not installed.+Write the time like/)

  claude.ask.mockImplementation(() => {
    vi.runOnlyPendingTimers()
    return new Promise(() => {})
  })
  await expect(saveWithClaude({ text: SENTENCE })).rejects.toThrow('within 45 seconds')

  const controller = new AbortController()
  claude.ask.mockImplementation(() => new Promise(() => controller.abort()))
  await expect(saveWithClaude({ text: SENTENCE }, controller.signal)).rejects.toThrow('Stopped')
  expect([claude[Symbol.asyncDispose].mock.calls.length, vi.getTimerCount()]).toEqual([2, 0])
})

test('consent that arrives after the request was aborted changes nothing', async () => {
  const { confirmAction, scheduler, handler } = createHandler()
  const { id } = await handler.save({ text: 'remind me in 1 hour to stand' }, 'user')
  const { jobs } = scheduler.state
  for (const request of [
    (signal) => handler.save({ text: 'remind me in 2 hours to sit' }, signal),
    (signal) => handler.save({ id, text: 'sit' }, signal),
    (signal) => handler.change(id, 'remove', signal),
  ]) {
    const controller = new AbortController()
    confirmAction.mockImplementation(() => controller.abort())
    await expect(request(controller.signal)).rejects.toThrow('Stopped')
  }
  expect(scheduler.state.jobs).toEqual(jobs)
})

test('consent does not apply to a job that was edited while the prompt was open', async () => {
  const { confirmAction, scheduler, handler } = createHandler()
  const { id } = await handler.save({ text: 'in 1 hour check the build' }, 'user')
  confirmAction.mockImplementation(() => handler.save({ id, text: 'check the mail' }, 'user'))
  await expect(handler.change(id, 'run', new AbortController().signal)).rejects.toThrow('was edited')
  expect(scheduler.state.jobs).toMatchObject([{ text: 'check the mail', status: 'scheduled' }])
})

test('an edit changes only the fields that it names, and its text is never parsed as a time', async () => {
  const { assistant, handler } = createHandler()
  const { id } = await handler.save({ text: 'remind me every day at 9am to stand' }, 'user')
  const edit = (fields) => handler.save({ id, ...fields }, 'user')
  expect(await edit({ text: 'call at 5pm' })).toMatchObject({ id, text: 'call at 5pm', when: 'Every day at 9:00 AM' })
  await expect(edit({ directory: tmpdir() })).rejects.toThrow('A reminder has no folder')
  await expect(edit({ kind: 'prompt', directory: tmpdir() })).rejects.toThrow('not allowed to work')
  assistant.trustedDirectories.confirm.mockResolvedValue(true)
  await edit({ kind: 'prompt', directory: tmpdir() })
  expect(await edit({ when: 'hourly' })).toMatchObject({
    kind: 'prompt',
    text: 'call at 5pm',
    when: 'Every hour',
    folder: tmpdir(),
  })
  expect(await edit({ directory: '' })).toMatchObject({ folder: undefined })
  await expect(edit({})).rejects.toThrow('Nothing to change')
})
