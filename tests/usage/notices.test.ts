import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { selectNotices, type WarnedWindow } from '../../src/host/features/usage/notices.ts'

const HOUR_MS = 3_600_000

/** Each step is `[hour, percent, resetHour]`. Returns the kinds of the notices of each step. */
function runSteps(steps: [number, number, number | null][]) {
  let warned: WarnedWindow[] = []
  return steps.map(([hour, percent, resetHour]) => {
    const resetsAt = resetHour === null ? null : resetHour * HOUR_MS
    const usage = { agent: 'claude', agentName: 'Claude Code', window: 'five_hour', percent, resetsAt, measuredAt: 0 }
    const result = selectNotices([usage], warned, hour * HOUR_MS)
    warned = result.warned
    return result.notices.map(({ kind }) => kind).join()
  })
}

test('one notice at 80% and one at the reset, in each period', () => {
  expect(
    runSteps([
      [1, 79.9, 5],
      [2, 80, 5],
      [2, 79, 5],
      [3, 100, 5.01],
      [5.02, 100, 5.01],
      [5.1, 100, 5.01],
      [6, 2, 11],
      [7, 90, 11],
    ]),
  ).toEqual(['', 'nearLimit', '', '', 'reset', '', '', 'nearLimit'])
})

test('a window that never reached 80% resets silently', () => {
  expect(
    runSteps([
      [1, 60, 5],
      [5, 60, 5],
    ]),
  ).toEqual(['', ''])
})

test('after a long absence an old reset is not announced, and a new period still warns', () => {
  expect(
    runSteps([
      [1, 90, 5],
      [20, 90, 5],
    ]),
  ).toEqual(['nearLimit', ''])
  expect(
    runSteps([
      [1, 90, 5],
      [20, 90, 23],
    ]),
  ).toEqual(['nearLimit', 'nearLimit'])
})

test('a drop to near zero is a reset, even if early or without a reset time', () => {
  expect(
    runSteps([
      [1, 90, 5],
      [2, 0, 7],
    ]),
  ).toEqual(['nearLimit', 'reset'])
  expect(
    runSteps([
      [1, 90, null],
      [2, 95, null],
      [3, 1, null],
    ]),
  ).toEqual(['nearLimit', '', 'reset'])
})

test('each profile has its own notices', () => {
  const usage = {
    agent: 'claude',
    agentName: 'Claude Code',
    window: 'five_hour',
    percent: 90,
    resetsAt: 9,
    measuredAt: 0,
  }
  const { warned } = selectNotices([{ ...usage, profile: '/work' }], [], 1)
  const { notices } = selectNotices(
    [
      { ...usage, profile: '/work' },
      { ...usage, profile: '/home' },
    ],
    warned,
    2,
  )
  expect(notices).toMatchObject([{ usage: { profile: '/home' } }])
})

test('repeating a measurement never repeats a notice', async () => {
  const step = fc.tuple(fc.nat(30), fc.nat(100), fc.option(fc.nat(30)))
  await fc.assert(
    fc.property(fc.array(step), (steps) =>
      runSteps(steps.flatMap((value) => [value, value])).every((kinds, index) => index % 2 === 0 || kinds === ''),
    ),
    { seed: 15 },
  )
})
