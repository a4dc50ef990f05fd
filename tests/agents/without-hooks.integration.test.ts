import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdirSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, onTestFinished, test, vi } from 'vitest'
import { formatSessionStatus } from '../../src/common/session-labels.ts'
import { resolvePaths } from '../../src/platform/paths.ts'
import { parseProcessList } from '../../src/session/agents/shared/process-search.ts'
import { SessionMonitor } from '../../src/session/monitor/monitor.ts'
import { createTemporaryDirectory } from '../history/fixtures.ts'
import { TURN_WRITERS } from './records.ts'

// A real agent's server, started by another test file, would count as a process that may run any session.
const startedPids = vi.hoisted((): string[] => [])
vi.mock(import('../../src/platform/directory.ts'), async (importOriginal) => {
  const original = await importOriginal()
  return { ...original, listDirectory: (path) => (path === '/proc' ? startedPids : original.listDirectory(path)) }
})

function createFixture(agent: keyof typeof TURN_WRITERS) {
  const home = realpathSync(createTemporaryDirectory())
  const paths = resolvePaths({ HOME: home, BORI_HOME: join(home, 'bori'), CLAUDE_CONFIG_DIR: join(home, 'claude') })
  const monitor = new SessionMonitor({ paths, log: vi.fn() })
  onTestFinished(() => monitor[Symbol.asyncDispose]())
  return {
    writeTurn: (reply?: string) =>
      TURN_WRITERS[agent](home, { id: randomUUID(), cwd: join(home, 'shop'), prompt: 'Fix', reply }),
    readSession: () => monitor.refresh().then(() => monitor.listSessions()[0]!),
    /** Starts a process that has the agent's name. Resolves to a function that kills it. */
    async startProcess(project: string, ...args: string[]) {
      const cwd = join(home, project)
      mkdirSync(cwd, { recursive: true })
      const child = spawn('/bin/sh', ['-c', 'read _', ...args], { argv0: agent, cwd, env: {} })
      startedPids.push(String(child.pid))
      const exited = once(child, 'exit')
      const kill = async () => void (child.kill('SIGKILL') && (await exited))
      onTestFinished(kill)
      await once(child, 'spawn')
      return kill
    },
  }
}

describe.each(['gemini', 'opencode', 'codex', 'copilot'] as const)('%s without hooks', (agent) => {
  test('is unconfirmed while its process runs, and stopped once that is killed', async () => {
    const { startProcess, writeTurn, readSession } = createFixture(agent)
    const kill = await startProcess('shop')
    await startProcess('blog')
    writeTurn()
    expect(formatSessionStatus(await readSession())).toBe('May be working')
    await kill()
    expect(formatSessionStatus(await readSession())).toBe('Stopped')
  })
})

test('a process that started after the last record does not keep a session working', async () => {
  const { startProcess, writeTurn, readSession } = createFixture('gemini')
  vi.setSystemTime(Date.now() - 10_000)
  writeTurn()
  vi.useRealTimers()
  await startProcess('shop')
  expect(await readSession()).toMatchObject({ status: 'aborted' })
})

test('a server in another directory may be running the session', async () => {
  const { startProcess, writeTurn, readSession } = createFixture('opencode')
  await (await startProcess('shop'))()
  await startProcess('blog', 'serve')
  writeTurn()
  expect(await readSession()).toMatchObject({ status: 'working', isUnconfirmed: true })
})

test.each([
  ['-p', true],
  ['--prompt=hello', true],
  ['run mkdir -p out', false],
])('the argument “%s” makes a run headless: %s', async (argument, headless) => {
  const { startProcess, writeTurn, readSession } = createFixture('gemini')
  const kill = await startProcess('shop', argument)
  writeTurn()
  expect(await readSession()).toMatchObject({ headless })
  await kill()
  expect(await readSession()).toMatchObject({ headless })
})

test('the elapsed times of `ps` give start times', () => {
  const processes = parseProcessList('  12    01:02 node gemini\n345 2-03:00:05 opencode\n', 0)
  expect(processes).toMatchObject([
    { identity: { pid: 12 }, args: ['node', 'gemini'], startedAt: -62_000 },
    { identity: { pid: 345 }, startedAt: -183_605_000 },
  ])
})
