import { once } from 'node:events'
import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { Heartbeat } from '../../src/common/heartbeat.ts'
import { connectToRunningHost } from '../../src/host/cli/connect-host.ts'
import { readAddress } from '../../src/host/core/server/address.ts'
import { getLockState } from '../../src/host/core/server/lock.ts'
import { runProgram, spawnChild, stopChild } from '../../src/platform/child-process.ts'
import { createGate, createTestSandbox } from '../chat/harness.ts'
import { runBori, spawnBori, startHost } from '../kit/bori.ts'
import { listSandboxProcesses, waitUntil } from '../kit/processes.ts'

test('a heartbeat reports a silent peer once, and its recovery', () => {
  vi.useFakeTimers()
  onTestFinished(() => void vi.useRealTimers())
  const heartbeat = new Heartbeat({
    intervalMs: 10,
    maxMissCount: 3,
    sendPing: () => isAlive && heartbeat.recordActivity(),
  })
  const changes: boolean[] = []
  let isAlive = true
  heartbeat.responsiveChanged.on((isResponsive) => changes.push(isResponsive))
  heartbeat.start()
  vi.advanceTimersByTime(1000)
  expect(changes).toEqual([])
  isAlive = false
  vi.advanceTimersByTime(1000)
  heartbeat.recordActivity()
  expect(changes).toEqual([false, true])
})

test('a stopped child handles SIGTERM, and a timeout error names the program', async () => {
  const child = spawnChild('/bin/sh', ['-c', 'trap "exit 7" TERM; echo ready; while :; do sleep 1; done'], { env: {} })
  await once(child.stdout!, 'data')
  child.kill('SIGSTOP')
  await stopChild(child)
  expect(child.exitCode).toBe(7)
  await expect(runProgram('/bin/sleep', ['600'], { timeoutMs: 100, env: {} })).rejects.toThrow(
    'sleep did not finish within 0.1 s',
  )
})

test('every command reports that a stopped host is not responding, and quit ends it', async () => {
  const sandbox = await createTestSandbox()
  const host = await startHost(sandbox)
  const client = await connectToRunningHost(sandbox.paths, 2000)
  host.child.kill('SIGSTOP')
  sandbox.onClose(() => host.child.kill('SIGCONT'))
  await expect(client!.getService('sessions').call('list')).rejects.toMatchObject({ code: 'host_unresponsive' })

  const stderr = expect.stringContaining(`Bori (process ${host.child.pid}) is not responding`)
  for (const args of [['ask', 'hi'], ['start']]) expect(await runBori(sandbox, args)).toMatchObject({ code: 1, stderr })
  expect(await runBori(sandbox, ['sessions', '--json'])).toEqual({ code: 0, stdout: '[]\n', stderr })
  expect(JSON.parse((await runBori(sandbox, ['doctor', '--json'])).stdout)).toContainEqual(
    expect.objectContaining({ name: 'host', ok: false, fix: expect.stringContaining('bori quit') }),
  )
  expect(await runBori(sandbox, ['quit'])).toMatchObject({ code: 0, stderr })
  expect(getLockState(sandbox.paths)).toBe('free')
  await expect.poll(() => listSandboxProcesses(sandbox)).toEqual([])
})

test('quit kills a host whose event loop is blocked', async () => {
  const sandbox = await createTestSandbox()
  const [script, marker] = [join(sandbox.root, 'block.cjs'), join(sandbox.root, 'blocked')]
  writeFileSync(
    script,
    `process.on('SIGUSR2', () => {
      require('fs').writeFileSync(${JSON.stringify(marker)}, '')
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0)
    })`,
  )
  const host = await startHost(sandbox, { env: { NODE_OPTIONS: `--require ${script}` } })
  sandbox.onClose(() => host.child.kill('SIGKILL'))
  host.child.kill('SIGUSR2')
  await waitUntil('the block', () => existsSync(marker))
  expect(await runBori(sandbox, ['quit'])).toMatchObject({ code: 0, stderr: expect.stringMatching(/has stopped\.\n$/) })
  await host.finished
  expect(host.child.signalCode).toBe('SIGKILL')
})

test('quit stops a launcher that is between two hosts', async () => {
  const sandbox = await createTestSandbox()
  const runtime = join(sandbox.root, 'nw')
  // Simulates a shell that is still starting. `bori start` spawns the host before the shell is ready.
  writeFileSync(runtime, '#!/bin/sh\nexec sleep 600\n', { mode: 0o755 })
  const launcher = spawnBori(sandbox, ['start'], { env: { BORI_NW: runtime, DISPLAY: ':none' } })
  const { pid } = await waitUntil('the host', () => readAddress(sandbox.paths))
  process.kill(pid, 'SIGKILL')
  await waitUntil('the lock', () => getLockState(sandbox.paths) === 'free')
  expect(await runBori(sandbox, ['quit'])).toMatchObject({ code: 0, stderr: '' })
  expect(await launcher.finished).toMatchObject({ code: 0 })
  expect((await runBori(sandbox, ['quit'])).stderr).toBe('Bori is not running.\n')
})

test.each(['SIGINT', 'SIGKILL'] as const)(
  'with the pet off, %s to the first command does not fail one that joined it',
  async (signal) => {
    const replyGate = createGate()
    const sandbox = await createTestSandbox(({ text }) =>
      text === 'first' ? { text: 'partial ', holdUntil: replyGate.opened } : undefined,
    )
    sandbox.onClose(replyGate.open)
    const first = spawnBori(sandbox, ['ask', 'first'])
    await waitUntil('the first reply', () => first.output.stdout.includes('partial'))
    const { pid } = readAddress(sandbox.paths)!
    const second = spawnBori(sandbox, ['ask', 'second'])
    const observer = (await connectToRunningHost(sandbox.paths))!
    const conversations = join(sandbox.paths.home, 'conversations')
    await waitUntil('the second message', () =>
      readdirSync(conversations).some((name) => readFileSync(join(conversations, name), 'utf8').includes('"second"')),
    )
    first.child.kill(signal)
    await first.finished
    expect(await second.finished).toMatchObject({ code: 0, stdout: expect.stringMatching(/echo: .*second\n$/s) })

    expect(readAddress(sandbox.paths)?.pid).toBe(pid)
    const consent = observer.getService('schedule').call('save', { text: 'remind me in 20 minutes to stretch' })
    await expect(consent).rejects.toMatchObject({ code: 'nowhere_to_ask' })
    observer.close()
    await expect.poll(() => listSandboxProcesses(sandbox)).toEqual([])
  },
)
