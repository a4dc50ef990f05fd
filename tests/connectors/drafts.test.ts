import { homedir } from 'node:os'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import {
  createPresetDraft,
  joinCommand,
  parseConnectorDraft,
  splitCommand,
} from '../../src/host/features/connectors/draft.ts'
import { applySecrets, redactSecrets } from '../../src/host/features/connectors/secrets.ts'

const parseDraft = (target: string, name = 'notes', secrets: { name: string; value: string }[] = []) =>
  parseConnectorDraft({ name, target, secrets })

test.each([
  ['npx -y @scope/server', { command: 'npx', args: ['-y', '@scope/server'] }],
  ['$ npx  server \\\n  --root="my 노트"', { command: 'npx', args: ['server', '--root=my 노트'] }],
  ['"C:\\Program Files\\x\\s.exe" C:\\data', { command: 'C:\\Program Files\\x\\s.exe', args: ['C:\\data'] }],
  ['~/bin/s My\\ Files “a b”', { command: `${homedir()}/bin/s`, args: ['My Files', 'a b'] }],
  ['API_KEY=a=b uvx s --token-file ./t --max-tokens 10000000', { command: 'uvx', env: { API_KEY: 'a=b' } }],
  [' https://example.com/mcp\n', { type: 'http', url: 'https://example.com/mcp' }],
  ['https://example.com/sse', { type: 'sse' }],
  ['{"command":"s","env":{"A":"b"}}', { command: 's', env: { A: 'b' } }],
  ['"x": {"url":"https://example.com/"},', { type: 'http' }],
  ['s C:\\data\\ --all', { args: ['C:\\data\\', '--all'] }],
  ['`npx -y server`', { command: 'npx', args: ['-y', 'server'] }],
  ['```json\n{"mcp":{"servers":{"x":{"url":"https://example.com/sse"}}}}\n```', { type: 'sse' }],
  ['{"type":"streamable-http","url":"https://example.com/"}', { type: 'http' }],
  ['{"x":{"serverUrl":"https://example.com/"}}', { type: 'http', url: 'https://example.com/' }],
  ['{"command":"s","args":["--port",80],"env":{"DEBUG":true}}', { args: ['--port', '80'], env: { DEBUG: 'true' } }],
  ['{"url":"https://example.com/","oauth":{"clientId":"c","callbackPort":3118}}', { oauth: { callbackPort: 3118 } }],
])('%j parses to the expected server', (target, server) => expect(parseDraft(target).server).toMatchObject(server))

test('a long unclosed code fence parses without backtracking', () => {
  expect(parseDraft(`\`\`\`${' '.repeat(16_000)}x`).server).toMatchObject({ args: ['x'] })
})

test('a pasted configuration provides the connector name', () => {
  expect(parseDraft('{"mcpServers":{"my files":{"command":"s"}}}', '').name).toBe('my-files')
})

test.each([
  ['', /Enter the server/],
  ['s "open', /not closed/],
  ['cd x && s', /without a shell/],
  ['claude mcp add x -- s', /after “--”/],
  ['ftp://example.com', /https/],
  ['https://me:pw@example.com', /password/],
  ['{"env":{"KEY":"hunter2hunter2"', /^That is not valid JSON\. [a-z ,.]+$/i],
  ['{"mcpServers":{"a":{"command":"s"},"b":{"command":"s"}}}', /exactly one/],
  ['s --api-key sk-1234567890', /under Secrets/],
  ['s --access-token=1234567890', /under Secrets/],
  ['docker run -e GITHUB_TOKEN=ghp_1234567890 s', /under Secrets/],
  ['s postgres://me:pw@db/x', /under Secrets/],
  ['mcp-remote https://example.com --header "Authorization: Bearer 1234567890"', /under Secrets/],
])('%j is rejected with a remediation message', (target, expectedMessage) =>
  expect(() => parseDraft(target)).toThrow(expectedMessage),
)

test.each(['', 'Bori', 'a__b', '노트', '__proto__', 'a'.repeat(33)])('the name %j is rejected', (name) => {
  expect(() => parseDraft('s', name)).toThrow(/Give it a name/)
})

test('a secret cannot inject a header, and an empty row keeps the stored value', () => {
  const { server } = parseDraft('https://example.com', 'x', [
    { name: 'Authorization:', value: ' abc\n' },
    { name: '', value: '' },
  ])
  expect(server).toMatchObject({ headers: { Authorization: 'Bearer abc' } })
  expect(applySecrets(server, [{ name: 'Authorization', value: '' }])).toEqual(server)
  expect(() => applySecrets(server, [{ name: 'X', value: 'a\r\nHost: b' }])).toThrow(/one line/)
})

test('the presets match their vendors’ documentation', () => {
  for (const input of ['t0k=', 'Bearer t0k=', 'https://mcp.zapier.com/api/v1/connect?token=t0k%3D']) {
    expect(parseConnectorDraft(createPresetDraft('zapier', input)).server).toEqual({
      type: 'http',
      url: 'https://mcp.zapier.com/api/v1/connect',
      headers: { Authorization: 'Bearer t0k=' },
    })
  }
  expect(() => createPresetDraft('zapier', 'https://mcp.zapier.com/')).toThrow(/Paste the token/)
  expect(parseConnectorDraft(createPresetDraft('notebooklm', '')).server).toMatchObject({
    command: 'uvx',
    args: ['--from', 'notebooklm-py[mcp]', 'notebooklm-mcp'],
  })
})

test('secrets from headers, path and query are redacted from an error', () => {
  const { server } = parseDraft('https://example.com/s/path-secret/mcp?k=query%2Fsecret', 'x', [
    { name: 'Authorization', value: 'head-secret' },
  ])
  expect(redactSecrets('401 head-secret path-secret query/secret query%2Fsecret mcp', server)).toBe(
    '401 ••• ••• ••• ••• mcp',
  )
})

test('any JSON parses to a connector or throws a usage error', async () => {
  const key = fc.constantFrom('mcpServers', 'mcp', 'servers', 'url', 'command', 'args', 'env', 'type', '__proto__')
  const leaf = fc.constantFrom<unknown>(null, 1, 's', 'https://example.com', [], ['a', 1])
  const { value } = fc.letrec((tie) => ({ value: fc.oneof(leaf, fc.dictionary(key, tie('value'), { maxKeys: 3 })) }))
  await fc.assert(
    fc.property(value, (json) => {
      try {
        expect(parseDraft(JSON.stringify(json)).name).toBe('notes')
      } catch (error) {
        expect(error).toMatchObject({ code: 'usage' })
      }
    }),
    { seed: 6, numRuns: 300 },
  )
})

test('joinCommand and splitCommand round-trip any argv', async () => {
  const argumentArbitrary = fc.string({ unit: fc.constantFrom(...'a한 "\'&|;=~-/$'), maxLength: 6 })
  await fc.assert(
    fc.property(fc.array(argumentArbitrary), (argv) => void expect(splitCommand(joinCommand(argv))).toEqual(argv)),
    { seed: 6 },
  )
})
