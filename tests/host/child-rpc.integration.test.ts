import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { UserError } from '../../src/common/errors.ts'
import { setUiLocale } from '../../src/common/localization.ts'
import { forkChild } from '../../src/platform/child-process.ts'
import { ChildExitError, RpcChild } from '../../src/platform/child-rpc.ts'
import { createSandbox } from '../kit/sandbox.ts'

const getSourceUrl = (path: string) => new URL(`../../src/${path}`, import.meta.url).href

const ENTRY_SOURCE = `
  import { UserError } from '${getSourceUrl('common/errors.ts')}'
  import { getUiLocale } from '${getSourceUrl('common/localization.ts')}'
  import { serveParent } from '${getSourceUrl('platform/child-rpc.ts')}'
  const parent = serveParent({
    getLocale: getUiLocale,
    async echo(samples) {
      await parent.reportProgress.asEvent(1)
      return samples
    },
    throwUserError() { throw new UserError('Try again.', 'busy') },
    throwSystemError() { throw Object.assign(new Error('no space'), { code: 'ENOSPC' }) },
    crash: () => new Promise(() => process.stderr.write('out of memory', () => process.exit(3))),
  })`

async function startChild(functions = {}) {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  const entry = join(sandbox.root, 'entry.mjs')
  writeFileSync(entry, ENTRY_SOURCE)
  return new RpcChild<any>(forkChild(entry, [], { env: sandbox.env }), functions)
}

test('a call carries typed arrays, events, error codes and the UI locale', async () => {
  const progress: number[] = []
  await using child = await startChild({ reportProgress: (count: number) => progress.push(count) })
  expect(await child.remote.echo(Float32Array.of(0.5))).toEqual(Float32Array.of(0.5))
  expect(progress).toEqual([1])

  const errors = await Promise.all(
    ['throwUserError', 'throwSystemError'].map((name) => child.remote[name]().catch(Object)),
  )
  expect(errors.map((error) => [error instanceof UserError, error.message, error.code])).toEqual([
    [true, 'Try again.', 'busy'],
    [false, 'no space', 'ENOSPC'],
  ])

  onTestFinished(() => setUiLocale('en'))
  setUiLocale('ko')
  expect(await child.remote.getLocale()).toBe('ko')
})

test('a pending call is rejected with the exit code and stderr of a child that crashes', async () => {
  await using child = await startChild()
  const error = await child.remote.crash().catch(Object)
  expect(error).toBeInstanceOf(ChildExitError)
  expect(error.message).toBe('exit 3 out of memory')
})
