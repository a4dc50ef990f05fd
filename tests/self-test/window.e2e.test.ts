import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { hostname, userInfo } from 'node:os'
import { join } from 'node:path'
import { spawn } from 'node-pty'
import { expect, onTestFinished, test } from 'vitest'
import { boriScriptPath, runBori } from '../kit/bori.ts'
import { fetchTestRuntime, startDesktop } from '../kit/desktop.ts'
import { startDisplay } from '../kit/display.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox } from '../kit/sandbox.ts'

const getOutcomes = (checks: any[]) =>
  Object.fromEntries(checks.map(({ name, status, cause }) => [name, cause ? `${status} ${cause}` : status]))

test('with a person, beside a running pet, it observes each action and leaves their data alone', async () => {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  const { display, waitUntilPetShown, bori } = await startDesktop(sandbox)
  await waitUntilPetShown()
  const runtimePath = join(sandbox.root, 'nw-with-audio')
  const runtimeScript = `#!/bin/sh\nexec '${await fetchTestRuntime()}' --use-fake-device-for-media-stream "$@"\n`
  writeFileSync(runtimePath, runtimeScript, { mode: 0o755 })
  const temporaryDirectory = sandbox.createDirectory('t')
  const terminal = spawn(process.execPath, [boriScriptPath, 'doctor', '--self-test'], {
    cwd: sandbox.root,
    env: { ...sandbox.env, DISPLAY: display.name, BORI_NW: runtimePath, TMPDIR: temporaryDirectory },
    cols: 400,
  })
  let output = ''
  terminal.onData((text) => {
    output += text
  })
  const exitCode = new Promise((resolve) => terminal.onExit((exit) => resolve(exit.exitCode)))
  sandbox.onClose(() => terminal.kill())
  const waitForText = (text: string) =>
    waitUntil(text, () => output.includes(text), 120_000).catch((error) => {
      throw new Error(`${error.message} ${output}`)
    })

  for (const [question, answer] of [
    ['beeps for you to count', 'y'],
    ['How many beeps', '0'],
    ['Test the microphone', 'y'],
  ]) {
    await waitForText(question!)
    terminal.write(`${answer}\r`)
  }
  await waitForText('Press Ctrl+Alt+Shift+K')
  const windowInfo = await display.run('xwininfo', '-name', 'Bori backdrop')
  const [left, top] = [...windowInfo.matchAll(/Absolute upper-left .: +(\d+)/g)].map((match) => Number(match[1]))
  const clickBackdrop = (x: number, y: number) => display.click(left! + x, top! + y)
  await waitUntil('the hotkey', async () => {
    await display.xdotool('key', 'ctrl+alt+shift+k')
    return output.includes('Click Bori, on')
  })
  await clickBackdrop(126, 150)
  await waitForText('Click inside the yellow ring')
  // This click misses the pet's window, so it proves nothing, and it raises the backdrop above the pet.
  await clickBackdrop(10, 10)
  await waitForText('Once more')
  await clickBackdrop(72, 72)
  expect(await exitCode).toBe(1)

  const reportText = readFileSync(join(sandbox.root, 'bori-self-test.json'), 'utf8')
  expect(getOutcomes(JSON.parse(reportText).checks), output).toEqual({
    window: 'passed',
    transparency: 'passed',
    'hit-test': 'passed',
    chat: 'passed',
    hooks: 'passed',
    'hotkey-registration': 'skipped petRunning',
    'audio-playback': 'passed',
    speaker: 'failed notHeard',
    microphone: 'passed',
    'hotkey-press': 'passed',
    'pet-click': 'passed',
    'click-through': 'passed',
    capture: 'passed',
  })
  expect(reportText).not.toContain('/')
  for (const name of [userInfo().username, hostname()]) expect(reportText.split(/[^\w.-]+/)).not.toContain(name)
  expect(reportText.length).toBeLessThan(4000)
  expect(sandbox.model.turns).toEqual([])
  expect(readdirSync(sandbox.paths.claudeConfig)).not.toContain('skills')
  expect(readdirSync(temporaryDirectory).filter((name) => name !== 'node-compile-cache')).toEqual([])
  expect(bori.child.exitCode).toBeNull()
}, 240_000)

test('unattended, it skips what needs a person, and fails without a compositor or with a hotkey in use', async () => {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  const display = await startDisplay(sandbox, { compositor: false })
  // Openbox holds this key by default.
  sandbox.writeSettings({ hotkeys: { chat: 'Alt+F4' } })
  const { code, stdout, stderr } = await runBori(sandbox, ['doctor', '--self-test', '--json', '--report', 'out.json'], {
    env: { DISPLAY: display.name, BORI_NW: await fetchTestRuntime(), BORI_CLAUDE: join(sandbox.root, 'absent') },
  })
  expect(getOutcomes(JSON.parse(stdout)), stderr).toMatchObject({
    window: 'passed',
    transparency: 'failed noCompositor',
    'hit-test': 'passed',
    chat: 'skipped noClaude',
    hooks: 'skipped noClaude',
    'hotkey-registration': 'failed hotkeyRejected',
    speaker: 'skipped unattended',
    microphone: 'skipped unattended',
    'hotkey-press': 'skipped unattended',
    'pet-click': 'skipped unattended',
    'click-through': 'skipped unattended',
    capture: 'passed',
  })
  expect(code).toBe(1)
  expect(stderr).toMatch(/✗ hotkey-registration .*: Alt\+F4\n/)
  expect(JSON.parse(readFileSync(join(sandbox.root, 'out.json'), 'utf8'))).toMatchObject({
    isAttended: false,
    display: { isComposited: false },
    checks: JSON.parse(stdout),
  })
}, 240_000)

test('without a runtime, the window check fails with the cause and the rest are skipped', async () => {
  const sandbox = await createSandbox()
  onTestFinished(() => sandbox.close())
  const runtimePath = join(sandbox.root, 'absent')
  const { code, stdout } = await runBori(sandbox, ['doctor', '--self-test'], { env: { BORI_NW: runtimePath } })
  expect(code).toBe(1)
  expect(stdout).toContain(runtimePath)
  const reportText = readFileSync(join(sandbox.root, 'bori-self-test.json'), 'utf8')
  expect(reportText).not.toContain(sandbox.root)
  const [first, ...others] = JSON.parse(reportText).checks
  expect(first).toMatchObject({ name: 'window', status: 'failed', errorCode: 'no_runtime' })
  expect(new Set(others.map(({ status }: any) => status))).toEqual(new Set(['skipped']))
})
