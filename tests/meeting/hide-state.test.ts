import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { type HideEvent, type HideState, reduceHideState } from '../../src/host/features/meeting/hide-state.ts'

const reduceAll = (...events: HideEvent[]) => events.reduce<HideState>(reduceHideState, { isUnderFullScreen: false })
const fullScreen = (isUnderFullScreen): HideEvent => ({ kind: 'fullScreen', isUnderFullScreen })

test('a timed hide ends at its time, unless a full-screen window is then open', () => {
  const hide: HideEvent = { kind: 'hide', untilMs: 100 }
  expect(reduceAll(hide, { kind: 'clock', nowMs: 99 }).reason).toEqual({ kind: 'user', untilMs: 100 })
  expect(reduceAll(hide, { kind: 'clock', nowMs: 100 }).reason).toBeUndefined()
  expect(reduceAll(hide, fullScreen(true), { kind: 'clock', nowMs: 500 }).reason).toEqual({ kind: 'fullScreen' })
})

test('a pet shown under a full-screen window stays until the next one opens', () => {
  const shown = [fullScreen(true), { kind: 'show' } as const, fullScreen(true)]
  expect(reduceAll(...shown).reason).toBeUndefined()
  expect(reduceAll(...shown, fullScreen(false), fullScreen(true)).reason).toEqual({ kind: 'fullScreen' })
})

test('only the user ends a hide that has no time', async () => {
  const eventArbitrary = fc.oneof(
    fc.boolean().map(fullScreen),
    fc.nat().map((nowMs): HideEvent => ({ kind: 'clock', nowMs })),
  )
  await fc.assert(
    fc.property(fc.array(eventArbitrary), fc.array(eventArbitrary), (before, after) => {
      const events: HideEvent[] = [...before, { kind: 'hide' }, ...after]
      expect(reduceAll(...events).reason?.kind).toBe('user')
      expect(reduceAll(...events, { kind: 'show' }).reason).toBeUndefined()
    }),
    { seed: 17 },
  )
})
