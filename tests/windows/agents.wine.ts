import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { readTextIfPresent } from '../../src/platform/files.ts'
import { CLIS } from '../agents/kit/clis.ts'
import { startAgentModel } from '../agents/kit/model.ts'
import { ENTER } from '../agents/kit/terminal.ts'
import { fetchProgram } from './kit/downloads.ts'
import { createWindowsSandbox } from './kit/sandbox.ts'

const sandbox = await createWindowsSandbox()
const model = await startAgentModel()
afterAll(() => {
  model.close()
  return sandbox.close()
})

/** Configures CLI `id` for the scripted model and installs its hooks. Resolves to the arguments of Node that run it. */
async function connectAgent(id: 'codex' | 'gemini') {
  const files: Record<string, any> = CLIS[id].createFiles(model.url, sandbox.toWindowsPath(sandbox.project))
  // Under Wine a process on a pseudoconsole has no standard handles.
  if (id === 'gemini') files['.gemini/settings.json'].tools = { shell: { enableInteractiveShell: false } }
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(dirname(join(sandbox.home, name)), { recursive: true })
    writeFileSync(join(sandbox.home, name), typeof content === 'string' ? content : JSON.stringify(content))
  }
  Object.assign(sandbox.env, CLIS[id].createEnvironment(model.url))
  expect(await sandbox.runBori('connect')).toMatchObject({ code: 0 })
  return sandbox.toWindowsPath(await fetchProgram(id))
}

test('a row of Gemini CLI waits during its dialog, and works once the command is allowed', async () => {
  const prompt = 'run: ni started; while (-not (Test-Path released)) { sleep 1 }'
  const terminal = sandbox.openTerminal(await fetchProgram('node'), await connectAgent('gemini'), '-i', prompt)
  const waitForStatus = (status: string) =>
    terminal.waitFor(`the status ${status}`, async () => (await sandbox.listSessions())[0]?.status === status)
  await terminal.waitFor('the prompt', () => model.prompts.length > 0)
  await waitForStatus('waiting_permission')
  await terminal.pressUntil(ENTER, () => existsSync(join(sandbox.project, 'started')), 5_000)
  await waitForStatus('working')
  writeFileSync(join(sandbox.project, 'released'), '')
  await waitForStatus('done')
  await terminal.kill()
})

// Codex cannot start a session under Wine, so its hook is run the way Codex runs it.
test('the hook of Codex records a wait, and is harmless after disconnecting', async () => {
  await connectAgent('codex')
  const hooksPath = join(sandbox.home, '.codex/hooks.json')
  const { command } = JSON.parse(readTextIfPresent(hooksPath)!).hooks.PermissionRequest[0].hooks[0]
  const runHook = () =>
    sandbox.runQuery('runWithConsole', 'pwsh', ['-NoProfile', '-Command', command], '{"session_id":"a-1"}')
  expect(await runHook()).toEqual({ code: 0, stdout: '', stderr: '' })
  expect(readTextIfPresent(join(sandbox.paths.home, 'agents/codex/sessions/a-1'))?.split('\n')).toEqual([
    ...['1', 'waiting', expect.stringMatching(/^\d+$/), expect.stringMatching(/^\d+$/), '', '', ''],
    ...[sandbox.toWindowsPath(sandbox.project), ''],
  ])
  expect(await sandbox.runBori('disconnect')).toMatchObject({ code: 0 })
  expect(existsSync(hooksPath)).toBe(false)
  expect(await runHook()).toEqual({ code: 0, stdout: '', stderr: '' })
})
