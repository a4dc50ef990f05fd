import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { spawn } from 'node-pty'
import { expect, test } from 'vitest'
import { renderDesktopEntry, renderLaunchAgent } from '../../src/host/launch/login-item.ts'
import { createTestSandbox, getLastRequestBody, openChat } from '../chat/harness.ts'
import { boriScriptPath, runBori, spawnBori } from '../kit/bori.ts'
import { listSandboxProcesses, waitUntil } from '../kit/processes.ts'

test('ask works without a running host, continues one conversation, and leaves no process', async () => {
  const sandbox = await createTestSandbox()
  expect(await runBori(sandbox, ['ask', '안녕 \u001b[2J$(id)'])).toEqual({
    code: 0,
    stdout: 'echo: 안녕 [2J$(id)\n',
    stderr: '',
  })
  const concurrentResults = await Promise.all(['one', 'two'].map((word) => runBori(sandbox, ['ask', word])))
  expect(concurrentResults.map(({ stdout }) => stdout)).toEqual(['echo: one\n', 'echo: two\n'])
  expect(getLastRequestBody(sandbox)).toContain('안녕')

  const denied = await runBori(sandbox, ['ask', '--new', 'run: touch no.txt'])
  expect(denied.stderr).toMatch(/touch no\.txt[\s\S]*Denied: there is no terminal/)
  expect(getLastRequestBody(sandbox)).not.toContain('안녕')
  expect(existsSync(join(sandbox.paths.home, 'brain', 'no.txt'))).toBe(false)
  await expect.poll(() => listSandboxProcesses(sandbox)).toEqual([])
})

test('ask connects to the running host and prompts on its own terminal, and quit stops the host', async () => {
  const sandbox = await createTestSandbox()
  const { getReplies, observed, host, settings } = await openChat(sandbox)
  const terminal = spawn(process.execPath, [boriScriptPath, 'ask', 'run: touch yes.txt'], { env: sandbox.env })
  let screen = ''
  terminal.onData((text) => {
    screen += text
  })
  const exited = new Promise((resolve) => terminal.onExit(resolve))
  await waitUntil('the question', () => screen.includes('Allow? [y/N]'))
  expect(observed.head).toBeUndefined()
  terminal.write('y\r')
  expect(await exited).toMatchObject({ exitCode: 0 })
  expect(existsSync(join(sandbox.paths.home, 'brain', 'yes.txt'))).toBe(true)
  expect(getReplies().at(-1)).toMatch(/^result/)

  const loginItemPath = join(sandbox.env.HOME!, '.config', 'autostart', 'bori.desktop')
  await settings.call('set', { path: 'startAtLogin', value: true })
  await expect.poll(() => existsSync(loginItemPath) && readFileSync(loginItemPath, 'utf8')).toContain('bori.js"')
  await settings.call('set', { path: 'startAtLogin', value: false })
  await expect.poll(() => existsSync(loginItemPath)).toBe(false)

  expect(await runBori(sandbox, ['quit'])).toMatchObject({ code: 0 })
  expect(await host.finished).toMatchObject({ code: 0 })
  await expect.poll(() => listSandboxProcesses(sandbox)).toEqual([])
})

test('with no runtime or no display, start prints the reason and falls back to browser mode', async () => {
  const sandbox = await createTestSandbox()
  for (const [env, expectedReason] of [
    [{ BORI_NW: '/no/such/nw', DISPLAY: ':99' }, /BORI_NW names/],
    [{ BORI_NW: '/bin/false' }, /no display/],
  ] as const) {
    const bori = spawnBori(sandbox, [], { env })
    const address = await waitUntil('the address', () => /^http\S+(?=\n)/.exec(bori.output.stdout)?.[0])
    expect(await (await fetch(address)).text()).toContain('<title>Bori</title>')
    expect((await bori.stop()).stderr).toMatch(expectedReason)
  }
})

test('failures exit 1 with a message, usage errors exit 2, and doctor reports a fix for each failed check', async () => {
  const sandbox = await createTestSandbox()
  for (const args of [['bark'], ['ask'], ['ask', ' '], ['doctor', '--loud']]) {
    expect(await runBori(sandbox, args)).toMatchObject({ code: 2, stdout: '' })
  }
  const env = { BORI_CLAUDE: join(sandbox.root, 'gone') }
  expect(await runBori(sandbox, ['ask', 'hi'], { env })).toEqual({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^BORI_CLAUDE names .*\.\n$/),
  })

  const passingResult = await runBori(sandbox, ['doctor', '--json'])
  expect(passingResult.code).toBe(0)
  expect(JSON.parse(passingResult.stdout)).toContainEqual({
    name: 'claude',
    ok: true,
    detail: expect.stringMatching(/^\d+\.\d+/),
    fix: '',
  })
  writeFileSync(sandbox.paths.settings, '{"theme": "pink"}')
  const failingResult = await runBori(sandbox, ['doctor', '--json'], { env })
  const failedChecks = JSON.parse(failingResult.stdout).filter((check: any) => !check.ok)
  expect(failingResult.code).toBe(1)
  expect(failedChecks.map((check: any) => check.name)).toEqual(
    expect.arrayContaining(['claude', 'settings', 'display']),
  )
  expect(failedChecks.filter((check: any) => !check.detail || !check.fix)).toEqual([])
})

test('a login item escapes a path with special characters as one argument', () => {
  const command = ['/opt/내 앱/100% "$x"', 'a&<b']
  expect(renderDesktopEntry(command)).toContain('Exec="/opt/내 앱/100%% \\\\"\\\\$x\\\\"" "a&<b"\n')
  expect(renderLaunchAgent(command)).toContain('<string>/opt/내 앱/100% "$x"</string><string>a&amp;&lt;b</string>')
})
