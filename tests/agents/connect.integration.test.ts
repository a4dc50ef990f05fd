import { execFileSync } from 'node:child_process'
import { existsSync, globSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { parse } from 'jsonc-parser'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { SessionMonitor } from '../../src/session/monitor/monitor.ts'
import { runBori } from '../kit/bori.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { writeFile } from './records.ts'

const AGENT_DIRECTORIES = ['.codex', '.gemini', '.config/opencode', '.copilot']

let sandbox: Sandbox
let home: string
beforeEach(async () => {
  sandbox = await createSandbox()
  home = sandbox.env.HOME!
  for (const directory of AGENT_DIRECTORIES) mkdirSync(join(home, directory), { recursive: true })
})
afterEach(() => sandbox.close())

/** Returns the content of every file under the agents' directories, and null for each directory. */
function readAgentFiles() {
  const paths = AGENT_DIRECTORIES.flatMap((directory) => globSync(join(home, directory, '**')))
  return Object.fromEntries(paths.map((path) => [path, statSync(path).isFile() ? readFileSync(path, 'utf8') : null]))
}

async function loadIntegration(agent: string, paths = sandbox.paths) {
  const monitor = new SessionMonitor({ paths, log: () => {} })
  await monitor.loadAgents()
  return monitor.agents.get(agent)!.integration!
}

test('`bori connect` sets up each installed agent and says what it needs, and `bori uninstall` leaves no trace', async () => {
  writeFile(join(home, '.codex/hooks.json'), '{"hooks":{"SessionStart":[{"hooks":[{"command":"mine"}]}]}}')
  mkdirSync(join(home, '.copilot/extensions'))
  const originalFiles = readAgentFiles()
  const { code, stdout, stderr } = await runBori(sandbox, ['connect'])
  expect([code, stdout.match(/^[^:]+(?=: Connected)/gm)]).toEqual([
    0,
    ['Claude Code', 'Codex', 'Gemini CLI', 'opencode', 'Copilot CLI'],
  ])
  expect(stderr).toMatch(/Codex will ask you to trust.*Restart Gemini.*Restart opencode.*copilot --experimental/s)
  // Codex identifies a trusted hook by its index.
  expect(JSON.parse(readFileSync(join(home, '.codex/hooks.json'), 'utf8')).hooks.SessionStart[0].hooks).toEqual([
    { command: 'mine' },
  ])
  expect(JSON.parse((await runBori(sandbox, ['connect', '--json'])).stdout)).toMatchObject({ changed: false })
  await runBori(sandbox, ['uninstall'])
  expect(readAgentFiles()).toEqual(originalFiles)
})

test('a file that does not parse, or is not Bori’s, is left alone while the other agents are connected', async () => {
  const settingsPath = writeFile(join(home, '.gemini/settings.json'), '{"theme": ')
  const pluginPath = writeFile(join(home, '.config/opencode/plugins/bori-pet.js'), '// Mine')
  const { code, stdout, stderr } = await runBori(sandbox, ['connect'])
  expect([code, stdout]).toEqual([1, expect.stringContaining('Codex: Connected')])
  for (const path of [settingsPath, pluginPath]) expect(stderr).toContain(path)
  await runBori(sandbox, ['disconnect'])
  expect([settingsPath, pluginPath].map((path) => readFileSync(path, 'utf8'))).toEqual(['{"theme": ', '// Mine'])
})

test('disconnecting restores the bytes of any settings file', async () => {
  const integration = await loadIntegration('gemini')
  const path = join(home, '.gemini/settings.json')
  const groups = fc.array(fc.constant({ hooks: [{ command: 'echo 한글' }] }), { maxLength: 2 })
  const hooks = fc.dictionary(fc.constantFrom('SessionStart', 'Notification', 'BeforeTool'), groups)
  const document = fc.record({ hooks, ui: fc.constant({ theme: 'dark' }) }, { requiredKeys: [] })
  const source = fc
    .tuple(
      document,
      fc.constantFrom<string | number>(0, 2, 4, '\t'),
      fc.constantFrom('', '\ufeff', '// Mine\n'),
      fc.constantFrom('', '\n'),
      fc.constantFrom('\n', '\r\n', ' // note\n'),
    )
    .map(([value, indent, prefix, suffix, newline]) =>
      `${prefix}${JSON.stringify(value, null, indent)}${suffix}`.replaceAll('\n', newline),
    )
  const property = fc.asyncProperty(
    fc.oneof(
      { weight: 8, arbitrary: source },
      { weight: 1, arbitrary: fc.constantFrom('', '\n', '// Mine', '{ }', undefined) },
    ),
    async (original) => {
      if (original === undefined) rmSync(path, { force: true })
      else writeFileSync(path, original)
      expect([await integration.install(), await integration.install()]).toEqual([true, false])
      expect(parse(readFileSync(path, 'utf8')).hooks.Notification.at(-1).hooks).toMatchObject([{ name: 'bori-pet' }])
      await integration.uninstall()
      expect(existsSync(path) ? readFileSync(path, 'utf8') : undefined).toBe(original)
    },
  )
  await fc.assert(property, { seed: 16, numRuns: 60 })
})

test.each(['codex', 'opencode'])('another home cannot disconnect %s, but can take it over', async (agent) => {
  const originalFiles = readAgentFiles()
  await (await loadIntegration(agent)).install()
  const otherIntegration = await loadIntegration(agent, { ...sandbox.paths, home: sandbox.createDirectory('other') })
  expect(otherIntegration.getStatus()).toEqual({ isInstalled: false, otherHome: sandbox.paths.home })
  expect([await otherIntegration.uninstall(), await otherIntegration.install()]).toEqual([false, true])
  await otherIntegration.uninstall()
  expect(readAgentFiles()).toEqual(originalFiles)
})

test('the hook prints nothing and succeeds, whatever its input, its path or the state of Bori', async () => {
  const boriHome = sandbox.createDirectory("보리's $home")
  const integration = await loadIntegration('codex', { ...sandbox.paths, home: boriHome })
  await integration.install()
  const { command } = JSON.parse(readFileSync(join(home, '.codex/hooks.json'), 'utf8')).hooks.PermissionRequest[0]
    .hooks[0]
  const runHook = (input: string) =>
    execFileSync('/bin/sh', ['-c', `${command} 2>&1`], { input, env: sandbox.env, encoding: 'utf8' })
  const payloads = [
    { session_id: 'good', tool_input: { session_id: 'inner', text: 'x'.repeat(1e6) } },
    { session_id: '../escape' },
    {},
  ]
  expect(payloads.map((payload) => runHook(JSON.stringify(payload)))).toEqual(['', '', ''])
  expect(globSync('*/*', { cwd: join(boriHome, 'agents/codex') })).toEqual(['sessions/good'])
  await integration.uninstall()
  expect(runHook('')).toBe('')
})
