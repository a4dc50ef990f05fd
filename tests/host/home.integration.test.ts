import { mkdirSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { dispose } from '../../src/common/disposable.ts'
import { getAddressPath, readAddress } from '../../src/host/core/server/address.ts'
import { acquireHostLock, getLockPath, getLockState } from '../../src/host/core/server/lock.ts'
import { checkHost } from '../../src/host/launch/host-checks.ts'
import { createTestSandbox } from '../chat/harness.ts'
import { runBori, startHost } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'

test.each<[string, (path: string) => void]>([
  ['garbage', (path) => writeFileSync(path, 'x'.repeat(5000))],
  ['half a database header', (path) => writeFileSync(path, `SQLite format 3\0${'\xff'.repeat(200)}`)],
  ['a directory', (path) => mkdirSync(join(path, 'inner'), { recursive: true })],
])('a lock file that is %s is found by the doctor, and repaired by the next host', async (_, corruptFile) => {
  const { paths, createDirectory } = await createTestSandbox()
  createDirectory('bori/run')
  corruptFile(getLockPath(paths))
  expect((await checkHost(paths))[1]).toMatchObject({
    ok: false,
    detail: expect.stringMatching(/host\.lock is damaged/),
  })
  const unlock = acquireHostLock(paths)!
  expect([getLockState(paths), acquireHostLock(paths)]).toEqual(['held', undefined])
  dispose(unlock)
  expect(await checkHost(paths)).toMatchObject([{ ok: true }, { ok: true }])
})

test('a damaged host.json is replaced, before the host starts and while it runs', async () => {
  const sandbox = await createTestSandbox()
  const { paths } = sandbox
  mkdirSync(getAddressPath(paths), { recursive: true })
  expect((await checkHost(paths))[1]?.detail).toMatch(/host\.json is damaged/)
  const host = await startHost(sandbox)
  for (const corruptFile of [
    () => writeFileSync(getAddressPath(paths), '{"port":-1}'),
    () => rmSync(getAddressPath(paths)),
  ]) {
    corruptFile()
    expect(await waitUntil('the address', () => readAddress(paths))).toMatchObject({ pid: host.child.pid })
  }
  writeFileSync(getLockPath(paths), 'x'.repeat(5000))
  expect(acquireHostLock(paths)).toBeUndefined()
})

test('a home that cannot be written is named with its remedy, by a command and by the doctor', async () => {
  const sandbox = await createTestSandbox()
  const env = { BORI_HOME: join(sandbox.paths.claudeState, 'home') }
  const cause = `Bori cannot write in ${env.BORI_HOME}: a file stands where a folder should be.`
  expect(await runBori(sandbox, ['ask', 'hi'], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${cause} Make it a folder`),
  })
  const doctor = await runBori(sandbox, ['doctor', '--json'], { env })
  expect(doctor.code).toBe(1)
  expect(JSON.parse(doctor.stdout)).toContainEqual(expect.objectContaining({ name: 'home', ok: false, detail: cause }))
})

test.runIf(process.platform === 'linux')('the doctor finds a full disk', async () => {
  const { paths } = await createTestSandbox()
  symlinkSync('/dev/full', join(paths.home, `probe-${process.pid}`))
  expect((await checkHost(paths))[0]).toMatchObject({
    ok: false,
    detail: `Bori cannot write in ${paths.home}: the disk is full.`,
    fix: expect.stringContaining('Free some space'),
  })
})
