import { once } from 'node:events'
import { mkdtempDisposableSync, readFileSync } from 'node:fs'
import { connect } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, test, vi } from 'vitest'
import { parseRequest as parseCodexRequest } from '../../src/session/agents/codex/requests.ts'
import { parseRequest as parseCopilotRequest } from '../../src/session/agents/copilot/requests.ts'
import { parseRequest as parseOpencodeRequest } from '../../src/session/agents/opencode/requests.ts'
import { PluginBridge } from '../../src/session/agents/shared/bridge.ts'

const parseCommand = (params: object) =>
  parseCodexRequest('item/commandExecution/requestApproval', { threadId: 't', command: 'ls', ...params }, undefined)

test.each([
  ["/bin/bash -lc 'rm -rf build'", 'rm -rf build'],
  [`/usr/bin/zsh -c "echo 'a b'"`, "echo 'a b'"],
  ['/bin/sh -c ls', 'ls'],
  ["/tmp/evil/bash -lc 'ls'", undefined],
  ["/bin/bash -lc 'ls' '; rm x'", undefined],
  ['/bin/bash -lc "echo \\"$HOME\\""', undefined],
])("Codex's shell wrapper is dropped from %s only if that hides nothing", (command, expected) => {
  expect(parseCommand({ command })?.request.action).toMatchObject({ command: expected ?? command })
})

test('a parameter that Bori does not know is displayed', () => {
  const extra = { additionalPermissions: { network: true } }
  expect(parseCommand({ ...extra, approvalId: null })?.request.parameters).toEqual(extra)
  const request = { kind: 'shell', fullCommandText: 'ls', toolCallId: 'c', requestSandboxBypass: true }
  expect(parseCopilotRequest({ request })?.parameters).toEqual({ requestSandboxBypass: true })
  const properties = { permission: 'external_directory', patterns: ['/etc/*'], metadata: { filepath: '/etc/hosts' } }
  expect(parseOpencodeRequest({ type: 'permission.asked', properties, fromSubagent: false })).toMatchObject({
    parameters: { patterns: ['/etc/*'], filepath: '/etc/hosts' },
  })
})

test('a request that Bori cannot display in full is left to the terminal', () => {
  const secretQuestion = { id: 'q', question: 'Password?', isSecret: true, options: [{ label: 'a' }] }
  expect([
    parseCommand({ kind: 'writeStdin' }),
    parseCommand({ command: ['ls'] }),
    parseCommand({ environmentId: 'remote' }),
    parseCommand({ availableDecisions: ['cancel'] }),
    parseCodexRequest('item/fileChange/requestApproval', { itemId: 'unseen' }, undefined),
    parseCodexRequest('item/tool/requestUserInput', { questions: [secretQuestion] }, undefined),
    parseCodexRequest('item/tool/call', {}, undefined),
    parseCopilotRequest({ request: { kind: 'extension-permission-access' } }),
    parseCopilotRequest({ request: { kind: 'write', fileName: 'a', diff: '', fileEdits: [{}, {}] } }),
    parseOpencodeRequest({ type: 'permission.asked', properties: {} }),
  ]).toEqual(Array(10).fill(undefined))
})

test('the bridge ignores a client without the secret, and a client cannot answer its own request', async () => {
  using directory = mkdtempDisposableSync(join(tmpdir(), 'bori-bridge-'))
  const addressPath = join(directory.path, 'bridge.json')
  const bridge = new PluginBridge(addressPath, vi.fn())
  const handleRequest = vi.fn(() => new Promise<undefined>(() => {}))
  using _listener = await bridge.listen({ handleRequest, handleSessionsChange() {} })
  const { port, token, proof } = JSON.parse(readFileSync(addressPath, 'utf8'))
  const request = `${JSON.stringify({ type: 'request', id: 'r', sessionId: 's', payload: {} })}\n`

  const stranger = connect(port, '127.0.0.1')
  stranger.write(`${proof}\n`)
  expect(await text(stranger)).toBe('')

  const plugin = connect(port, '127.0.0.1')
  plugin.write(`${token}\n`)
  expect(String(await once(plugin, 'data'))).toBe(`${proof}\n`)
  plugin.end(`not JSON\n${request}${JSON.stringify({ type: 'answer', id: 'r', answer: { choice: 'allow' } })}\n`)
  expect(await text(plugin)).toBe('')
  expect(handleRequest).toHaveBeenCalledOnce()
})
