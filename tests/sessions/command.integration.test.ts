import { existsSync, rmSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { getDisplayWidth } from '../../src/host/cli/display-width.ts'
import { runProgram } from '../../src/platform/child-process.ts'
import { runBori, spawnBori, startHost } from '../kit/bori.ts'
import { createSandbox, projectClaudePath, type Sandbox } from '../kit/sandbox.ts'
import { sendHook } from './hook-command.ts'
import { createLineFactory, writeSession } from './lines.ts'
import { startPet } from './pet.ts'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
})
afterEach(() => sandbox.close())

const appendLines = (id: string, ...lines: object[]) => writeSession(sandbox.paths.claudeConfig, id, lines)
const line = createLineFactory('a')

test('bori sessions handles an empty list, and prints aligned columns without control characters', async () => {
  expect(await runBori(sandbox, ['sessions', '--json'])).toEqual({ code: 0, stdout: '[]\n', stderr: '' })
  const korean = createLineFactory('b', { cwd: '/work/내 가계부'.normalize('NFD') })
  appendLines('a', line.prompt('Fix \x1b]0;owned\x07 it'), line.reply('ok'))
  appendLines('b', korean.prompt('Fix 합계'))
  const rows = (await runBori(sandbox, ['sessions'])).stdout.trimEnd().split('\n')
  expect(rows).toEqual([
    expect.stringMatching(/^May be working .* 내 가계부 \(main\) +Fix 합계$/),
    expect.stringMatching(/^Done .* shop \(main\) +Fix ]0;owned it$/),
  ])
  expect(new Set(rows.map((row) => getDisplayWidth(row.split('Fix')[0]!))).size).toBe(1)
  expect(existsSync(sandbox.paths.run)).toBe(false)
})

test.skipIf(process.platform === 'win32')("Bori's own runs stay unlisted when its home is behind a link", async () => {
  const link = join(sandbox.root, 'link')
  symlinkSync(sandbox.paths.home, link)
  appendLines(
    'a',
    createLineFactory('a', { entrypoint: 'sdk-cli', cwd: join(sandbox.paths.run, 'sealed') }).prompt('go'),
  )
  expect((await runBori(sandbox, ['sessions', '--json'], { env: { BORI_HOME: link } })).stdout).toBe('[]\n')
})

test('--watch follows the host, continues when it exits, and detects directories created later', async () => {
  const pet = await startPet(sandbox)
  const { output } = spawnBori(sandbox, ['sessions', '--watch', '--json'])
  const pollLatestList = () => expect.poll(() => JSON.parse(output.stdout.split('\n').at(-2) ?? 'null'))
  await pollLatestList().toEqual([])
  appendLines('a', line.prompt('go'))
  await pollLatestList().toMatchObject([{ id: 'a', status: 'working' }])
  await pet.stop()
  appendLines('a', line.reply('ok'))
  await pollLatestList().toMatchObject([{ id: 'a', status: 'done' }])
  appendLines('b', line.prompt('go'), line.interrupted())
  await pollLatestList().toMatchObject([{ id: 'a' }, { id: 'b', status: 'aborted' }])
  rmSync(join(sandbox.paths.claudeConfig, 'projects', '-work-a', 'a.jsonl'))
  await pollLatestList().toMatchObject([{ id: 'b' }])
})

test('connect and disconnect can be repeated, the doctor and the pet follow, and removed hooks stay removed', async () => {
  const runCommand = async (command: string) => (await runBori(sandbox, [command])).stdout
  const getHooksCheck = async () =>
    JSON.parse((await runBori(sandbox, ['doctor', '--json'])).stdout).find(({ name }: any) => name === 'hooks')
  const pet = await startPet(sandbox)
  for (const expected of [/^Connected/, /^Already/]) expect(await runCommand('connect')).toMatch(expected)
  await expect.poll(() => pet.states.sessions.connected).toBe(true)
  expect(await getHooksCheck()).toMatchObject({ ok: true })
  const env = { BORI_HOME: sandbox.createDirectory('second') }
  await (await startHost(sandbox, { env })).stop()
  expect(await runBori(sandbox, ['disconnect'], { env })).toMatchObject({
    stderr: expect.stringContaining(`belong to the Bori in ${sandbox.paths.home}`),
  })
  expect(await getHooksCheck()).toMatchObject({ ok: true })
  expect((await runBori(sandbox, ['connect'], { env })).stderr).toContain(
    `belonged to the Bori in ${sandbox.paths.home}`,
  )
  await expect.poll(() => pet.states.sessions).toMatchObject({ connected: false, otherHome: env.BORI_HOME })
  await pet.sessions.call('connect')
  await runProgram(projectClaudePath, ['plugin', 'disable', 'bori-pet@skills-dir'], {
    env: sandbox.env,
    cwd: sandbox.root,
  })
  expect(await getHooksCheck()).toMatchObject({ ok: false, fix: expect.stringContaining('plugin enable') })
  for (const expected of [/^Disconnected/, /^Not connected/]) expect(await runCommand('disconnect')).toMatch(expected)
  await expect.poll(() => pet.states.sessions.connected).toBe(false)
  await pet.stop()
  await (await startPet(sandbox)).stop()
  expect(await getHooksCheck()).toMatchObject({ ok: false, fix: expect.stringContaining('bori connect') })
  expect(existsSync(join(sandbox.paths.claudeConfig, 'skills', 'bori-pet'))).toBe(false)
})

test.skipIf(process.platform === 'win32')(
  'unread and dismissed flags survive a restart, which announces nothing',
  async () => {
    appendLines('a', line.prompt('go'))
    appendLines('b', line.prompt('go'))
    const first = await startPet(sandbox)
    await expect.poll(() => first.states.petMood).toEqual({ mood: 'working', count: 2 })
    appendLines('a', line.reply('ok'))
    await expect.poll(() => first.announcements).toEqual(['shop is done'])
    appendLines('b', line.apiError('API Error: 529'))
    await expect.poll(() => first.states.petMood).toEqual({ mood: 'idle', count: 2 })
    await expect.poll(() => first.announcements).toEqual(['shop is done', 'shop stopped with an error'])
    await first.sessions.call('dismiss', { host: null, agent: 'claude', id: 'b' })
    await first.stop()

    const second = await startPet(sandbox)
    await expect.poll(() => second.states.sessions.cards).toMatchObject([{ id: 'a', unread: true }])
    expect(second.announcements).toEqual([])
    appendLines('b', line.prompt('again'))
    await expect.poll(() => second.states.sessions.cards).toMatchObject([{ id: 'a' }, { id: 'b', status: 'working' }])
  },
)

test.skipIf(process.platform === 'win32')("an unanswered subagent's request goes back to the terminal", async () => {
  sandbox.writeSettings({ sessions: { subagentSeconds: 1 } })
  const pet = await startPet(sandbox)
  await pet.sessions.call('connect')
  const request = { session_id: 'a', agent_id: 'helper', tool_name: 'Bash', tool_input: { command: 'make' } }
  expect(await sendHook(sandbox, 'PermissionRequest', request)).toEqual({ code: 0, stdout: '', stderr: '' })
  await pet.waitForNoPrompt()
  await pet.pollStatus('a').toBe('waiting_permission')
})
