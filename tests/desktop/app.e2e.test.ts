import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { getShellExitAction } from '../../src/host/launch/shell-exit.ts'
import { createTestSandbox } from '../chat/harness.ts'
import { runBori, spawnBori } from '../kit/bori.ts'
import { createAppDirectory, fetchTestRuntime } from '../kit/desktop.ts'
import { startDisplay } from '../kit/display.ts'
import { listClaudeProcesses, listSandboxProcesses, waitUntil } from '../kit/processes.ts'

/** Starts NW.js without `bori start` as its parent, as a double click on the packaged app does. */
async function startPackagedApp() {
  const sandbox = await createTestSandbox()
  const display = await startDisplay(sandbox)
  const program = await fetchTestRuntime()
  const flags = [`--user-data-dir=${join(sandbox.paths.home, 'app')}`, '--no-sandbox', createAppDirectory(sandbox)]
  const listAppProcesses = () =>
    listSandboxProcesses(sandbox).filter(({ command }) => /\/nw |\/node |crashpad|claude|--type=/.test(command))
  sandbox.onClose(async () => {
    await runBori(sandbox, ['quit'])
    await waitUntil('the app to end', () => listAppProcesses().length === 0)
  })
  const spawnApp = () =>
    spawn(program, flags, {
      env: { ...sandbox.env, DISPLAY: display.name, BORI_NW: program },
      stdio: 'ignore',
    })
  const isWindowMapped = (title: string) =>
    display.run('xwininfo', '-name', title).then(
      (text) => text.includes('IsViewable'),
      () => false,
    )
  const app = spawnApp()
  const warmProcess = await waitUntil('a warm claude', () => listClaudeProcesses(sandbox)[0])
  return { sandbox, display, app, warmProcess, spawnApp, listAppProcesses, isWindowMapped }
}

test('opening the app again shows the panel, and the app restarts after a renderer crash', async () => {
  const { sandbox, display, app, warmProcess, spawnApp, listAppProcesses, isWindowMapped } = await startPackagedApp()
  for (let attempt = 0; attempt < 2; attempt++) {
    await once(spawnApp(), 'exit')
    await waitUntil('the chat', () => isWindowMapped('Bori'))
    await waitUntil('Escape to close it', async () => {
      await display.xdotool('key', 'Escape')
      return !(await isWindowMapped('Bori'))
    })
  }
  const appExited = once(app, 'exit')
  process.kill(listAppProcesses().find(({ command }) => command.includes('--type=renderer'))!.pid, 'SIGKILL')
  await appExited
  await waitUntil('a new host', () => listClaudeProcesses(sandbox).some(({ pid }) => pid !== warmProcess.pid))
  await waitUntil('the pet', () => isWindowMapped('Bori pet'))
})

test.each(['SIGKILL', 'SIGTERM'] as const)('after %s to the app, no process remains or restarts', async (signal) => {
  const { app, listAppProcesses } = await startPackagedApp()
  app.kill(signal)
  // On a restart, the host would spawn the next app before exiting, so the process list would never be empty.
  await expect.poll(listAppProcesses).toEqual([])
})

test('`bori start` restarts NW.js when its renderer dies before the first window', async () => {
  const sandbox = await createTestSandbox()
  const display = await startDisplay(sandbox)
  const wrapper = join(sandbox.root, 'nw')
  const killOnce = `[[ $line == 'bori started '* ]] && mkdir '${wrapper}.killed' 2>/dev/null && kill -9 \${line##* }`
  const script = `exec '${await fetchTestRuntime()}' "$@" 2> >(while read -r line; do echo "$line" >&2; ${killOnce}; done)`
  writeFileSync(wrapper, `#!/bin/bash\n${script}\n`, { mode: 0o755 })
  spawnBori(sandbox, ['start'], { env: { DISPLAY: display.name, BORI_NW: wrapper } })
  await waitUntil('a warm claude', () => listClaudeProcesses(sandbox)[0])
  await waitUntil('the pet', async () => (await display.run('xwininfo', '-root', '-tree')).includes('"Bori pet"'))
  expect(existsSync(`${wrapper}.killed`)).toBe(true)
})

test('`bori start` restarts NW.js after a crash, but not after a requested exit or a failed startup', () => {
  const getAction = (exit: object) =>
    getShellExitAction({ hasStarted: true, code: null, signal: null, wasTerminated: false, ...exit })
  expect([{ code: 0 }, { signal: 'SIGSEGV' }].map(getAction)).toEqual(['restart', 'restart'])
  const intentionalExitActions = [{ quitError: '' }, { wasTerminated: true }, { hasStarted: false }].map((overrides) =>
    getAction({ code: 0, ...overrides }),
  )
  expect(intentionalExitActions).toEqual(['exit', 'exit', 'exit'])
  const failureActions = [{ signal: 'SIGKILL' }, { code: 1 }, { signal: 'SIGSEGV', hasStarted: false }].map(getAction)
  expect(failureActions).toEqual(['fail', 'fail', 'fail'])
})
