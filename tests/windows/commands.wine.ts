import { once } from 'node:events'
import { readdirSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { readTextIfPresent } from '../../src/platform/files.ts'
import { waitUntil } from '../kit/processes.ts'
import { getHookCommand } from '../sessions/hook-command.ts'
import { installTestModels } from '../voice/models.ts'
import { fetchShell } from './kit/downloads.ts'
import { getNetworkVariables } from './kit/network.ts'
import { createWindowsSandbox } from './kit/sandbox.ts'

const sandbox = await createWindowsSandbox()
afterAll(() => sandbox.close())
const { paths, runBori, runQuery, toWindowsPath } = sandbox

test('a pid counts as reused if its process started after it was seen', async () => {
  expect(await runQuery('isRunning', 1000)).toBe(true)
  expect(await runQuery('isRunning', -60_000)).toBe(false)
})

test('a terminal has the focus while the owner of its pseudoconsole is the foreground window', async () => {
  expect(await sandbox.runScript('terminal-windows.ts')).toMatchObject({ stdout: 'true\nfalse\n', stderr: '' })
})

// The `powershell.exe` of Wine prints nothing.
test('a practice call needs no answer from PowerShell', async () => {
  const options = ['--my-number', '010-0000-1234', '--line', 'practice', '--text', '--yes', '--json']
  const { stdout, stderr } = await runBori('unsubscribe', '080-000-0001', ...options)
  expect(stdout, stderr).toContain('"unsubscribed"')
  expect(stderr).not.toContain('Warning')
})

test('Bori’s own Claude cannot agree to a call, even without BORI_OWN', async () => {
  const args = [sandbox.boriScript, 'unsubscribe', '080-000-0001', '--line', 'practice', '--text', '--yes']
  const claudeFlags = '--permission-prompt-tool mcp__bori__unsubscribe'
  // The query's process is the parent, and has the flags of Bori's `claude` in its command line.
  const { stderr } = await runQuery('runWithConsole', 'node', args, claudeFlags)
  expect(stderr).toContain('cannot agree to a call')
})

test('set-up fetches the Visual C++ runtime that the system lacks, and then speech works', async () => {
  await installTestModels(paths.cache, 'whisper-base', 'piper-ljspeech')
  // Disables Wine's own implementations.
  sandbox.env.WINEDLLOVERRIDES += ';msvcp140,msvcp140_1,msvcp140_atomic_wait,vcruntime140,vcruntime140_1=n'
  const setup = await sandbox.spawnBori(['setup', 'audio'], getNetworkVariables(sandbox)).finished
  expect(setup).toMatchObject({ code: 0 })
  expect(readdirSync(join(paths.cache, 'runtimes'))).toContainEqual(expect.stringContaining('visual-cpp'))
  expect(await runBori('say', 'Please open the window.', '--out', '음성 파일.wav')).toMatchObject({ code: 0 })
  expect(await runBori('transcribe', '음성 파일.wav')).toMatchObject({ stdout: expect.stringMatching(/the window/) })
})

test('after a power cut, neither shell’s hook sends a prompt to the port’s next owner', async () => {
  const bashPath = toWindowsPath(await fetchShell('bash'))
  const connect = async (variables = {}) => {
    expect(await sandbox.spawnBori(['connect'], variables).finished).toMatchObject({ code: 0 })
    return getHookCommand(paths.claudeConfig, 'UserPromptSubmit')
  }
  const powerShellCommand = await connect()
  const bashCommand = await connect({ CLAUDE_CODE_GIT_BASH_PATH: bashPath })
  const payload = JSON.stringify({ hook_event_name: 'UserPromptSubmit', session_id: 'a', prompt: '비밀' })
  // Bash cannot fork under Wine, so a trap records that the hook is about to run curl, and exits.
  const curlTrap = `set -T; trap 'case $BASH_COMMAND in *curl\\ -q*) printf x >>curl.log; exit; esac' DEBUG`
  const curlLogPath = join(paths.run, 'curl.log')
  const runBashHook = () => runQuery('runWithConsole', bashPath, ['-c', `${curlTrap}; ${bashCommand}`], payload)

  const host = sandbox.spawnBori(['start', '--no-window'], { CLAUDE_CODE_GIT_BASH_PATH: bashPath })
  const config = await waitUntil('the listener', () => readTextIfPresent(join(paths.run, 'hooks.curl')))
  await runBashHook()
  expect(readTextIfPresent(curlLogPath)).toBe('x')
  await runBori('quit')
  await host.finished

  // The files survive, and both the pid and the port are in use again.
  const requests: string[] = []
  await using server = createServer((request, response) => response.end(String(requests.push(request.url!))))
  await once(server.listen(Number(/127\.0\.0\.1:(\d+)/.exec(config)![1]), '127.0.0.1'), 'listening')
  writeFileSync(join(paths.run, 'hooks.curl'), config.replace(/^# 1 \d+/, `# 1 ${await runQuery('getServicePid')}`))
  writeFileSync(join(paths.run, 'hooks.alive'), '')
  await runBashHook()
  const result = await runQuery('runWithConsole', 'pwsh', ['-NoProfile', '-Command', powerShellCommand], payload)
  expect(result).toEqual({ code: 0, stdout: '', stderr: '' })
  expect([readTextIfPresent(curlLogPath), requests]).toEqual(['x', []])
})
