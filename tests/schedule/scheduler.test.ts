import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { mkdtemp } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { afterEach, beforeEach, expect, onTestFinished, test, vi } from 'vitest'
import { disposeAsync } from '../../src/common/disposable.ts'
import { RunAnnouncer } from '../../src/host/features/schedule/announcer.ts'
import { parseRequest } from '../../src/host/features/schedule/request.ts'
import { Scheduler } from '../../src/host/features/schedule/scheduler.ts'
import { createScheduleStore, type ScheduleData } from '../../src/host/features/schedule/store.ts'
import type { RunResult } from '../../src/host/features/schedule/transitions.ts'
import { DAY_MS, MINUTE_MS } from '../../src/host/features/schedule/trigger.ts'
import { resolvePaths } from '../../src/platform/paths.ts'

const HOUR = 60 * MINUTE_MS

beforeEach(() => void vi.useFakeTimers({ now: new Date('2027-01-06T08:00:00+09:00') }))
afterEach(() => void vi.useRealTimers())

/** Creates a scheduler with a fake clock and store. Each prompt runs until `finishPrompt` is called. */
function createHarness() {
  const harness = {
    zone: 'Asia/Seoul',
    disk: { jobs: [], runs: [] } as ScheduleData,
    isDiskFull: false,
    startedPrompts: [] as string[],
    pendingResolvers: [] as ((result: RunResult) => void)[],
    scheduler: undefined as unknown as Scheduler,
    startScheduler() {
      harness.scheduler = new Scheduler({
        store: {
          read: () => structuredClone(harness.disk),
          write(data) {
            if (harness.isDiskFull) throw Object.assign(new Error('full'), { code: 'ENOSPC' })
            harness.disk = data
          },
        },
        getTime: () => ({ now: Date.now(), zone: harness.zone }),
        runPrompt: (job, _id, signal) =>
          new Promise((resolve) => {
            harness.startedPrompts.push(job.text)
            harness.pendingResolvers.push(resolve)
            signal.addEventListener('abort', () => harness.finishPrompt({ outcome: 'stopped', report: '' }))
          }),
        log: () => {},
      })
      harness.scheduler.start()
    },
    addJob: (text: string) =>
      harness.scheduler.add(
        parseRequest(
          { text, kind: text.startsWith('remind') ? undefined : 'prompt' },
          { now: Date.now(), zone: harness.zone },
        )!,
      ),
    async finishPrompt(result: RunResult = { outcome: 'done', report: 'ok' }) {
      harness.pendingResolvers.shift()?.(result)
      await Promise.resolve().then().then().then()
    },
    getRunTimes: () => harness.scheduler.state.runs.map((run) => run.at.slice(5, 16)).reverse(),
    advanceTime: (ms: number) => vi.advanceTimersByTimeAsync(ms),
  }
  harness.startScheduler()
  return harness
}

test('a reminder fires on time, without Claude, and leaves no timer', async () => {
  const harness = createHarness()
  harness.addJob('remind me in 20 minutes to stretch')
  await harness.advanceTime(20 * MINUTE_MS - 1)
  expect(harness.getRunTimes()).toEqual([])
  await harness.advanceTime(1)
  expect(harness.disk).toMatchObject({
    jobs: [],
    runs: [{ text: 'stretch', outcome: 'done', unseen: true, missed: undefined }],
  })
  expect([harness.startedPrompts, vi.getTimerCount()]).toEqual([[], 0])
})

test.each(['off', 'asleep'])('five occurrences missed while %s produce one late run', async (mode) => {
  const harness = createHarness()
  harness.addJob('remind me every day at 9 to stand')
  if (mode === 'off') await disposeAsync(harness.scheduler)
  vi.setSystemTime(Date.now() + 4 * DAY_MS + 4 * HOUR)
  if (mode === 'off') harness.startScheduler()
  await harness.advanceTime(DAY_MS)
  expect(harness.scheduler.state.runs.map((run) => run.late)).toEqual([false, true])
  expect(harness.disk.runs.map((run) => run.unseen)).toEqual([true, false])
})

test('nine o’clock follows the time zone, and “in 10 hours” does not', async () => {
  const harness = createHarness()
  harness.addJob('remind me every day at 9 to stand')
  harness.addJob('remind me today at 3pm to call')
  harness.addJob('remind me in 10 hours to land')
  harness.zone = 'Asia/Bangkok'
  await harness.advanceTime(12 * HOUR)
  expect(harness.getRunTimes()).toEqual(['01-06T02:00', '01-06T08:00', '01-06T09:00'])
})

test.each([
  ['skips', '2027-03-13T12:00Z', '2:30am', ['03-14T07', '03-15T06']],
  ['repeats', '2027-11-06T12:00Z', '1:30am', ['11-07T05', '11-08T06']],
])('an hour that daylight saving time %s still produces one run a day', async (_, start, clock, hours) => {
  vi.setSystemTime(new Date(start))
  const harness = createHarness()
  harness.zone = 'America/New_York'
  harness.addJob(`remind me every day at ${clock} to look`)
  await harness.advanceTime(2 * DAY_MS)
  expect(harness.getRunTimes().map((at) => at.slice(0, 8))).toEqual(hours)
})

test('prompts never overlap, skip occurrences during a run, and block no reminder', async () => {
  const harness = createHarness()
  const slow = harness.addJob('every 5 minutes slow')
  harness.addJob('in 6 minutes other')
  harness.addJob('remind me in 7 minutes')
  await harness.advanceTime(22 * MINUTE_MS)
  expect(harness.startedPrompts).toEqual(['slow'])
  expect(harness.scheduler.state.jobs.map((job) => job.status)).toEqual(['waiting', 'running'])
  expect(harness.disk.runs[0]).toMatchObject({ kind: 'reminder', missed: undefined })
  expect(() => harness.scheduler.change(slow.id, 'run')).toThrow(/running now/)
  await harness.finishPrompt()
  await harness.finishPrompt()
  expect(harness.startedPrompts).toEqual(['slow', 'other'])
  await harness.advanceTime(3 * MINUTE_MS)
  expect(harness.startedPrompts).toEqual(['slow', 'other', 'slow'])
})

test('a hung prompt times out, and a one-off job can then be run again', async () => {
  const harness = createHarness()
  const { id } = harness.addJob('in 1 minute hang')
  await harness.advanceTime(DAY_MS)
  expect(harness.scheduler.state).toMatchObject({
    jobs: [{ status: 'unfinished' }],
    runs: [{ outcome: 'failed', report: expect.stringContaining('30 minutes') }],
  })
  harness.scheduler.change(id, 'run')
  await harness.finishPrompt()
  expect([harness.startedPrompts.length, harness.disk.jobs]).toEqual([2, []])
})

test('a prompt interrupted by a crash is reported and not run twice', async () => {
  const harness = createHarness()
  harness.addJob('in 1 minute send the mail')
  await harness.advanceTime(MINUTE_MS)
  vi.clearAllTimers()
  harness.startScheduler()
  await harness.advanceTime(HOUR)
  expect(harness.startedPrompts).toEqual(['send the mail'])
  expect(harness.scheduler.runs).toMatchObject([{ outcome: 'failed', unseen: true }])
})

test('deleting a run removes its report, and stops it if it is active', async () => {
  const harness = createHarness()
  harness.addJob('every 5 minutes check the build')
  await harness.advanceTime(5 * MINUTE_MS)
  await harness.finishPrompt({ outcome: 'done', report: 'private' })
  await harness.advanceTime(5 * MINUTE_MS)
  for (const { id } of harness.scheduler.runs) harness.scheduler.deleteRun(id)
  await harness.advanceTime(0)
  expect([
    harness.startedPrompts.length,
    harness.disk.runs,
    harness.disk.jobs.length,
    harness.scheduler.isRunning,
  ]).toEqual([2, [], 1, false])
})

test('occurrences during a pause are skipped', async () => {
  const harness = createHarness()
  const { id } = harness.addJob('remind me every day at 9')
  harness.scheduler.change(id, 'pause')
  expect(vi.getTimerCount()).toBe(0)
  await harness.advanceTime(2 * DAY_MS)
  harness.scheduler.change(id, 'resume')
  await harness.advanceTime(2 * HOUR)
  expect(harness.getRunTimes()).toEqual(['01-08T00:00'])
})

test('a clock that was a year ahead does not stall a job', async () => {
  const harness = createHarness()
  const correctTime = Date.now()
  harness.addJob('remind me every day at 9')
  vi.setSystemTime(correctTime + 365 * DAY_MS)
  await harness.advanceTime(MINUTE_MS)
  vi.setSystemTime(correctTime)
  await harness.advanceTime(2 * HOUR)
  expect(harness.getRunTimes().at(-1)).toBe('01-06T00:00')
})

test('on a full disk a new job is rejected, and an existing one runs exactly once', async () => {
  const harness = createHarness()
  harness.addJob('remind me in 1 minute')
  harness.isDiskFull = true
  expect(() => harness.addJob('remind me in 2 minutes')).toThrow('full')
  await harness.advanceTime(HOUR)
  expect(harness.getRunTimes()).toHaveLength(1)
  expect(harness.scheduler.state.writeError).toContain('disk is full')
  harness.isDiskFull = false
  await harness.advanceTime(MINUTE_MS)
  expect([harness.disk.jobs, harness.disk.runs.length, harness.scheduler.state.writeError, vi.getTimerCount()]).toEqual(
    [[], 1, undefined, 0],
  )
})

function attachAnnouncer(harness) {
  const shown = new Map()
  const bubble = {
    show: (options) => shown.set(options.id, options),
    isShowing: (id) => shown.has(id),
    dismiss: (id) => shown.delete(id),
  }
  const core: any = { bubble, petMood: { emitReaction() {} }, settings: { current: {} }, desktop: {} }
  const announcer = new RunAnnouncer(core, harness.scheduler, async () => {})
  harness.scheduler.changed.on(() => announcer.update())
  announcer.update()
  return { shown, core, announcer, getTexts: () => [...shown.values()].map(({ text }) => text) }
}

test('reminders that are due together all survive Do not disturb and a restart', async () => {
  const harness = createHarness()
  const texts = ['stand', 'drink', 'blink']
  const first = attachAnnouncer(harness)
  for (const text of texts) harness.addJob(`remind me in 1 minute to ${text}`)
  harness.addJob('remind me in 2 minutes to walk')
  await harness.advanceTime(MINUTE_MS)
  expect(first.getTexts()).toEqual(texts)

  first.core.settings.current.doNotDisturb = true
  await harness.advanceTime(MINUTE_MS)
  expect(first.getTexts()).toEqual([])
  await disposeAsync(harness.scheduler)

  harness.startScheduler()
  const second = attachAnnouncer(harness)
  expect(second.getTexts()).toEqual([...texts, 'walk'])
  second.shown.delete([...second.shown.keys()][1])
  second.announcer.update()
  expect(harness.disk.runs.filter((run) => run.unseen).map((run) => run.text)).toEqual(['walk', 'blink', 'stand'])
})

test('an unread report stays until a later run of the same text has one', async () => {
  const harness = createHarness()
  const { getTexts } = attachAnnouncer(harness)
  const job = harness.addJob('every 5 minutes check the build')
  await harness.advanceTime(5 * MINUTE_MS)
  await harness.finishPrompt({ outcome: 'done', report: 'red' })
  await harness.advanceTime(5 * MINUTE_MS)
  await harness.finishPrompt({ outcome: 'stopped', report: '' })
  expect(getTexts()).toEqual(['red'])
  await harness.advanceTime(5 * MINUTE_MS)
  await harness.finishPrompt({ outcome: 'done', report: 'green' })
  harness.scheduler.edit(job.id, { ...job, text: 'check the mail' })
  await harness.advanceTime(5 * MINUTE_MS)
  await harness.finishPrompt({ outcome: 'done', report: 'no mail' })
  expect(getTexts()).toEqual(['green', 'no mail'])
})

test.each(['in 2 hours check the build', 'remind me in 2 hours to stand'])(
  '“Run now” leaves “%s” due at its time',
  async (sentence) => {
    const harness = createHarness()
    const { id } = harness.addJob(sentence)
    harness.scheduler.change(id, 'run')
    await harness.finishPrompt()
    expect(harness.scheduler.state.jobs).toMatchObject([{ status: 'scheduled', next: '2027-01-06T01:00:00.000Z' }])
    await harness.advanceTime(2 * HOUR)
    await harness.finishPrompt()
    expect([harness.getRunTimes(), harness.disk.jobs]).toEqual([['01-05T23:00', '01-06T01:00'], []])
  },
)

test('a new time re-arms a one-off job that failed, and a new text does not', async () => {
  const harness = createHarness()
  const job = harness.addJob('in 1 minute check the build')
  await harness.advanceTime(MINUTE_MS)
  await harness.finishPrompt({ outcome: 'failed', report: 'no' })
  harness.scheduler.edit(job.id, { ...job, text: 'check the tests' })
  await harness.advanceTime(HOUR)
  expect(harness.scheduler.state.jobs).toMatchObject([{ text: 'check the tests', status: 'unfinished' }])
  harness.scheduler.edit(job.id, {
    ...harness.scheduler.find(job.id),
    when: { kind: 'instant', at: Date.now() + MINUTE_MS },
  })
  await harness.advanceTime(MINUTE_MS)
  expect(harness.startedPrompts).toEqual(['check the build', 'check the tests'])
})

test('a reminder that cannot be snoozed stays in its bubble', async () => {
  const harness = createHarness()
  const { shown } = attachAnnouncer(harness)
  harness.addJob('remind me in 1 minute to stand')
  await harness.advanceTime(MINUTE_MS)
  harness.isDiskFull = true
  const [{ actions }] = shown.values()
  shown.clear()
  expect(actions[1].run).toThrow('full')
  expect([...shown.values()]).toMatchObject([{ text: 'stand' }])
})

test('a file that does not parse is reported and kept, and works again once repaired', async () => {
  const home = await mkdtemp(join(tmpdir(), 'bori-'))
  onTestFinished(() => rmSync(home, { recursive: true }))
  const store = createScheduleStore(resolvePaths({ BORI_HOME: home }))
  const job = { id: 'a', kind: 'reminder', text: 'x', since: 0, when: { kind: 'cron', pattern: '0 9 * * *' } }
  const broken = JSON.stringify({ jobs: [{ ...job, when: { kind: 'cron', pattern: 'nonsense' } }] })
  writeFileSync(store.path, broken)
  const time = () => ({ now: Date.now(), zone: 'UTC' })
  const scheduler = new Scheduler({ store, getTime: time, runPrompt: () => Promise.reject(), log: () => {} })
  expect(() => scheduler.start()).toThrow(/schedule\.json/)
  expect(() => scheduler.add(parseRequest({ text: 'remind me at 9' }, time())!)).toThrow(/left it as it is/)
  expect([scheduler.state.readError, readFileSync(store.path, 'utf8')]).toEqual([
    expect.stringContaining('pattern'),
    broken,
  ])
  writeFileSync(store.path, `\ufeff${JSON.stringify({ jobs: [job] })}\r\n`)
  expect(scheduler.state.readError).toBeUndefined()
  await vi.advanceTimersByTimeAsync(0)
  expect(scheduler.runs).toHaveLength(1)
})

test('for any event sequence, at most one prompt runs, and a due job waits only for an active prompt', async () => {
  const step = fc.tuple(fc.constantFrom('pass', 'sleep', 'finish', 'restart', 'run', 'pause', 'resume'), fc.nat(45))
  const property = fc.property(fc.array(step, { maxLength: 25 }), async (steps) => {
    const harness = createHarness()
    const ids = ['every 7 minutes a', '*/10 * * * * b', 'remind me every 3 minutes'].map(
      (text) => harness.addJob(text).id,
    )
    for (const [name, amount] of steps) {
      if (name === 'sleep') vi.setSystemTime(Date.now() + amount * HOUR)
      if (name === 'pass' || name === 'sleep') await harness.advanceTime((amount + 1) * MINUTE_MS)
      else if (name === 'finish') await harness.finishPrompt()
      else if (name === 'restart') await disposeAsync(harness.scheduler).then(harness.startScheduler)
      else if (name !== 'run' || !harness.scheduler.isRunning) harness.scheduler.change(ids[amount % 3]!, name)
      const waiting = harness.scheduler.state.jobs.filter((job) => job.status === 'waiting')
      expect(harness.pendingResolvers.length).toBeLessThanOrEqual(1)
      expect(waiting.filter((job) => job.kind === 'reminder' || harness.pendingResolvers.length === 0)).toEqual([])
    }
    await disposeAsync(harness.scheduler)
  })
  await fc.assert(property, { seed: 6, numRuns: 25 })
})
