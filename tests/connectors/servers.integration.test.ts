import { readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { connectToRunningHost } from '../../src/host/cli/connect-host.ts'
import { probeConnectors } from '../../src/host/features/connectors/probe.ts'
import type { connectorsService } from '../../src/protocol/connectors.ts'
import { runBori, startHost } from '../kit/bori.ts'
import { listClaudeProcesses, listSandboxProcesses, waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { createSimulatedUser } from '../schedule/simulated-user.ts'
import { NOTES_COMMAND, startHttpMcpServer } from './notes.ts'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
})
afterEach(() => sandbox.close())

async function startConnectorsHost() {
  const host = await startHost(sandbox)
  const connectors = host.page.getService<typeof connectorsService>('connectors')
  const states: (typeof connectorsService)['state'][] = []
  connectors.watch((state) => states.push(state))
  const user = await createSimulatedUser(host.page)
  const waitForHealth = (name: string) =>
    waitUntil(`the test of ${name}`, () => {
      const health = states.at(-1)?.connectors.find((connector) => connector.name === name)?.health
      return health && !['testing', 'untested'].includes(health.state) ? health : undefined
    })
  async function callFindTool(name: string) {
    const turnCount = sandbox.model.turns.length
    await host.page.getService<any>('chat').call('send', { text: `tool: mcp__${name}__find {"word":"보리"}` })
    await user.answer('allow')
    return (
      await waitUntil('the result', () => sandbox.model.turns.slice(turnCount).find((turn) => turn.results.length > 0))
    ).results[0]!.text
  }
  return { ...host, connectors, states, user, waitForHealth, callFindTool }
}

function findFilesContaining(directory: string, secret: string) {
  return readdirSync(directory, { recursive: true, encoding: 'utf8' }).filter((file) => {
    try {
      return readFileSync(join(directory, file), 'latin1').includes(secret)
    } catch {
      // The path is a directory, or the file was deleted after the listing.
      return false
    }
  })
}

test('added servers are usable without restarting Bori, do not leak secrets, and stop when removed', async () => {
  const httpServer = await startHttpMcpServer('web-hush-token')
  sandbox.onClose(httpServer.close)
  const { connectors, states, waitForHealth, callFindTool, stop } = await startConnectorsHost()
  const { pid: initialPid } = await waitUntil('the warm process', () => listClaudeProcesses(sandbox)[0])

  await connectors.call('add', {
    name: 'local',
    target: NOTES_COMMAND,
    secrets: [{ name: 'NOTES_KEY', value: 'good-hush-key' }],
  })
  await connectors.call('add', {
    name: 'web',
    target: httpServer.url,
    secrets: [{ name: 'Authorization', value: 'web-hush-token' }],
  })
  for (const name of ['local', 'web'])
    expect(await waitForHealth(name)).toEqual({ state: 'connected', tools: ['find'] })
  const getRestartedFlags = () =>
    listClaudeProcesses(sandbox).map(({ pid, command }) => pid !== initialPid && command.includes('mcp.json'))
  await expect.poll(getRestartedFlags).toEqual([true])
  expect(await callFindTool('local')).toBe('보리 found for a key of 13 letters')
  expect(await callFindTool('web')).toBe('보리 found for the web')

  const listed = await runBori(sandbox, ['ask', 'tool: mcp__bori__list_connectors {}'])
  expect(listed.stdout).toContain('"connected"')
  expect(JSON.stringify([states, listSandboxProcesses(sandbox), sandbox.model.turns])).not.toContain('-hush-')
  const filesWithSecrets = findFilesContaining(sandbox.paths.home, '-hush-').sort()
  expect(filesWithSecrets).toEqual(['connectors.json', join('run', 'connectors', 'mcp.json')])
  for (const file of filesWithSecrets) expect(statSync(join(sandbox.paths.home, file)).mode & 0o777).toBe(0o600)

  const listServerProcesses = () =>
    listSandboxProcesses(sandbox).filter(({ command }) => command.includes('notes-server'))
  await connectors.call('setEnabled', { name: 'local', enabled: false })
  await expect.poll(listServerProcesses).toEqual([])
  await connectors.call('remove', { name: 'web' })
  expect(findFilesContaining(sandbox.paths.home, 'web-hush')).toEqual([])
  await connectors.call('setEnabled', { name: 'local', enabled: true })
  await waitUntil('the server', () => listServerProcesses()[0])
  await stop()
  await expect.poll(() => listSandboxProcesses(sandbox)).toEqual([])
})

test('each connection error is reported without secrets, and a fix takes effect in the chat', async () => {
  const [httpServer, dead, guarded] = await Promise.all([
    startHttpMcpServer('right-token'),
    startHttpMcpServer(''),
    startHttpMcpServer('', { signIn: true }),
  ])
  await dead.close()
  for (const server of [httpServer, guarded]) sandbox.onClose(server.close)
  const stored = {
    key: { command: process.execPath, args: [NOTES_COMMAND.split('"')[3]], env: { NOTES_KEY: 'wrong-hush-key' } },
    missing: { command: 'no-such-program' },
    silent: { command: 'true' },
    token: { url: httpServer.url, headers: { Authorization: 'Bearer wrong-hush-token' } },
    dead: { url: `${dead.url}?token=query-hush` },
    guarded: { url: guarded.url },
  }
  const file = { version: 1, connectors: Object.entries(stored).map(([name, server]) => ({ name, server })) }
  writeFileSync(join(sandbox.paths.home, 'connectors.json'), JSON.stringify(file))
  const { connectors, states, waitForHealth, callFindTool } = await startConnectorsHost()
  await connectors.call('test', {})
  const errors = {
    key: 'The key ••• was not accepted.',
    missing: 'no-such-program was not found',
    silent: 'without speaking MCP',
    token: 'wants a valid token',
    dead: 'Nothing answers at',
  }
  for (const [name, error] of Object.entries(errors))
    expect(await waitForHealth(name)).toEqual({ state: 'failed', error: expect.stringContaining(error) })
  expect(await waitForHealth('guarded')).toEqual({ state: 'needsSignIn' })
  expect(JSON.stringify(states)).not.toContain('hush')

  await connectors.call('update', {
    name: 'token',
    target: '',
    secrets: [{ name: 'Authorization', value: 'right-token' }],
  })
  expect((await waitForHealth('token')).state).toBe('connected')
  expect(await callFindTool('token')).toContain('found for the web')

  // Installing the program changes no stored state, so only the `test` command triggers a reconnect.
  const program = `#!/bin/sh\nNOTES_KEY=good exec ${NOTES_COMMAND}\n`
  writeFileSync(join(sandbox.createDirectory('bin'), 'no-such-program'), program, { mode: 0o755 })
  await connectors.call('test', { name: 'missing' })
  expect(await callFindTool('missing')).toContain('a key of 4 letters')
})

test('Claude needs consent to add a connector, the CLI cannot add one, and a corrupt file does not break the chat', async () => {
  const httpServer = await startHttpMcpServer('')
  sandbox.onClose(httpServer.close)
  const { connectors, states, user } = await startConnectorsHost()
  const client = (await connectToRunningHost(sandbox.paths))!
  await expect(
    client.getService<typeof connectorsService>('connectors').call('add', { name: 'x', target: httpServer.url }),
  ).rejects.toThrow(/own window/)
  client.close()

  const runAddConnector = (target: string) =>
    runBori(sandbox, ['ask', `tool: mcp__bori__add_connector ${JSON.stringify({ name: 'web', target })}`])
  expect((await runAddConnector('HIDDEN=1 true')).stdout).toContain('go in the form')
  for (const choice of ['deny', 'allow'] as const) {
    const result = runAddConnector(httpServer.url)
    expect(await user.answer(choice)).toMatchObject({
      title: 'Add the connector web?',
      body: [expect.any(String), httpServer.url],
    })
    expect((await result).stdout).toContain(choice === 'allow' ? '"connected"' : 'nothing has changed')
    expect(states.at(-1)!.connectors).toHaveLength(choice === 'allow' ? 1 : 0)
  }

  const path = join(sandbox.paths.home, 'connectors.json')
  writeFileSync(path, '{"connectors": [{"key": hush-hush')
  const errorMessage = await connectors
    .call('add', { name: 'x', target: httpServer.url })
    .catch((error) => error.message)
  expect(errorMessage).toContain('left it as it is')
  expect(errorMessage).not.toContain('hush')
  expect((await runBori(sandbox, ['ask', 'hello'])).stdout).toContain('echo: hello')
  expect(readFileSync(path, 'utf8')).toBe('{"connectors": [{"key": hush-hush')
})

test('the probe uses the working directory and environment of the chat', async () => {
  const [project, other] = [sandbox.createDirectory('project'), sandbox.createDirectory('other')]
  writeFileSync(join(project, 'server.sh'), `#!/bin/sh\nexec ${NOTES_COMMAND}\n`, { mode: 0o755 })
  writeFileSync(
    join(sandbox.createDirectory('project/.claude'), 'settings.json'),
    '{"env":{"NOTES_KEY":"good-project"}}',
  )
  writeFileSync(
    join(sandbox.paths.home, 'trusted-folders.json'),
    JSON.stringify({ version: 1, folders: [project, other] }),
  )
  sandbox.writeSettings({ chat: { folder: project } })
  const { connectors, states, waitForHealth, callFindTool } = await startConnectorsHost()
  await connectors.call('add', { name: 'local', target: './server.sh' })
  expect(await waitForHealth('local')).toEqual({ state: 'connected', tools: ['find'] })
  expect(await callFindTool('local')).toContain('a key of 12 letters')

  sandbox.writeSettings({ chat: { folder: other } })
  await expect.poll(() => states.at(-1)!.connectors[0]!.health.state).toBe('untested')
  await connectors.call('test', {})
  expect(await waitForHealth('local')).toEqual({
    state: 'failed',
    error: expect.stringContaining('./server.sh was not found'),
  })
})

test('the probe kills an unresponsive claude and reports it', async () => {
  const program = join(sandbox.createDirectory('bin'), 'frozen')
  writeFileSync(program, '#!/bin/sh\nexec sleep 600\n', { mode: 0o755 })
  const connectors = [
    { name: 'local', enabled: true, server: { type: 'stdio' as const, command: 'true', args: [], env: {} } },
  ]
  const request = { connectors, signal: new AbortController().signal, report: () => {} }
  await expect(
    probeConnectors(sandbox.paths, { program, cwd: sandbox.root, env: sandbox.env }, request, 100),
  ).rejects.toThrow(/did not respond/)
  expect(listSandboxProcesses(sandbox)).toEqual([])
})
