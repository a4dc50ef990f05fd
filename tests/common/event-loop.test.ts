import { setImmediate } from 'node:timers/promises'
import { expect, test } from 'vitest'
import { serializeRuns } from '../../src/common/serialize-runs.ts'
import { EventLoopGate } from '../../src/platform/event-loop-gate.ts'

test('the gate admits a burst in order, at most ten in one iteration of the event loop', async () => {
  const gate = new EventLoopGate()
  const admitted: number[] = []
  const indexes = Array.from({ length: 35 }, (_, index) => index)
  const nextIteration = setImmediate().then(() => admitted.length)
  await Promise.all(indexes.map((index) => gate.waitForTurn().then(() => admitted.push(index))))
  expect(admitted).toEqual(indexes)
  expect(await nextIteration).toBeLessThanOrEqual(10)
})

test('calls during a run share one later run, even if that run fails', async () => {
  const runs: PromiseWithResolvers<void>[] = []
  const runTask = serializeRuns(() => runs[runs.push(Promise.withResolvers()) - 1]!.promise)
  const first = runTask()
  await setImmediate()
  const later = [runTask(), runTask()]
  await setImmediate()
  expect(runs).toHaveLength(1)
  runs[0]!.reject(new Error('failed'))
  await expect(first).rejects.toThrow('failed')
  await setImmediate()
  runs[1]!.resolve()
  await Promise.all(later)
  expect(runs).toHaveLength(2)
})
