import { expect, onTestFinished, test, vi } from 'vitest'
import { dispose } from '../../src/common/disposable.ts'
import { Emitter } from '../../src/common/emitter.ts'

/** Resolves with the reason of the next unhandled rejection, which vitest would otherwise report as a failure. */
function captureUnhandledRejection() {
  const vitestListeners = process.listeners('unhandledRejection')
  process.removeAllListeners('unhandledRejection')
  onTestFinished(() => {
    for (const listener of vitestListeners) process.on('unhandledRejection', listener)
  })
  return new Promise((resolve) => process.once('unhandledRejection', resolve))
}

test('a listener that throws does not skip the others, and its error is reported', async () => {
  const rejection = captureUnhandledRejection()
  const error = new Error('listener failed')
  const emitter = new Emitter<number>()
  const calls: unknown[] = []
  emitter.on((payload) => calls.push(['first', payload]))
  emitter.on(() => {
    throw error
  })
  emitter.on((payload) => calls.push(['last', payload]))
  emitter.emit(7)
  expect(calls).toEqual([
    ['first', 7],
    ['last', 7],
  ])
  expect(await rejection).toBe(error)
})

test('a listener that disposes its subscription during an emit does not skip the next one', () => {
  const emitter = new Emitter()
  const firstListener = vi.fn(() => dispose(subscription))
  const secondListener = vi.fn()
  const subscription = emitter.on(firstListener)
  emitter.on(secondListener)
  emitter.emit()
  emitter.emit()
  expect(firstListener).toHaveBeenCalledTimes(1)
  expect(secondListener).toHaveBeenCalledTimes(2)
})
