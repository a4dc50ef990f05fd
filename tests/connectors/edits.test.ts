import { expect, test } from 'vitest'
import { applyConnectorEdit } from '../../src/host/features/connectors/edit.ts'
import type { McpServerConfig } from '../../src/host/features/connectors/store.ts'

const httpServer: McpServerConfig = {
  type: 'http',
  url: 'https://one.test/s/private-path/mcp',
  headers: { Authorization: 'Bearer old-token', 'X-Team': 'blue' },
  oauth: { clientId: 'bori' },
}
const stdioServer: McpServerConfig = { type: 'stdio', command: 'npx', args: ['notes@1'], env: { KEY: 'old-key' } }

const applyEdit = (server: McpServerConfig, edit: object) =>
  applyConnectorEdit(server, { target: '', secrets: [], removedSecretNames: [], ...edit })

test('an untouched form changes nothing', () => {
  expect(applyEdit(httpServer, { secrets: [{ name: 'Authorization', value: '' }] })).toEqual(httpServer)
  expect(applyEdit(stdioServer, { secrets: [{ name: 'KEY', value: ' ' }] })).toEqual(stdioServer)
})

test('a new command, or a new path on the same origin, retains the secrets and the OAuth client', () => {
  expect(applyEdit(stdioServer, { target: 'npx notes@2' })).toEqual({ ...stdioServer, args: ['notes@2'] })
  const url = 'https://one.test/sse'
  expect(applyEdit(httpServer, { target: url })).toEqual({ ...httpServer, type: 'sse', url })
})

test('secrets are replaced regardless of header case, and removed', () => {
  const edit = { secrets: [{ name: 'authorization', value: 'new-token' }], removedSecretNames: ['X-Team'] }
  expect(applyEdit(httpServer, edit)).toEqual({ ...httpServer, headers: { authorization: 'Bearer new-token' } })
})

test.each([
  [httpServer, 'https://two.test/mcp', 'Authorization, X-Team'],
  [httpServer, 'http://one.test/mcp', 'Authorization, X-Team'],
  [httpServer, 'npx notes', 'Authorization, X-Team'],
  [stdioServer, 'https://one.test/mcp', 'KEY'],
])('a stored secret does not move to another server: %#', (server, target, names) => {
  expect(() => applyEdit(server, { target })).toThrow(`Enter again or remove: ${names}.`)
})

test('another origin is accepted once every secret is replaced or removed', () => {
  const [target, secrets] = ['https://two.test/mcp', [{ name: 'Authorization', value: 'new-token' }]]
  expect(applyEdit(httpServer, { target, secrets, removedSecretNames: ['X-Team'] })).toEqual({
    type: 'http',
    url: target,
    headers: { Authorization: 'Bearer new-token' },
  })
})

test('an edit is validated like a new connector', () => {
  expect(() => applyEdit(stdioServer, { target: 'npx notes --token=abcdefghij' })).toThrow('seems to hold a secret')
  expect(() => applyEdit(stdioServer, { target: 'npx a && npx b' })).toThrow('without a shell')
  expect(() => applyEdit(stdioServer, { secrets: [{ name: 'OTHER', value: '' }] })).toThrow('“OTHER”')
})
