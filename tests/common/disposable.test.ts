import { expect, test } from 'vitest'
import { combineDisposables, dispose, toDisposable } from '../../src/common/disposable.ts'

test('combined resources are disposed once and in reverse order, even if one throws', () => {
  const disposedNames: string[] = []
  const combined = combineDisposables(
    toDisposable(() => disposedNames.push('first')),
    toDisposable(() => {
      throw new Error('disposal failed')
    }),
    toDisposable(() => disposedNames.push('last')),
  )
  expect(() => dispose(combined)).toThrow('disposal failed')
  dispose(combined)
  expect(disposedNames).toEqual(['last', 'first'])
})
