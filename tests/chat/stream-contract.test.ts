import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { getPackagePath } from '../../src/platform/paths.ts'
import { isSupportedVersion } from '../../src/session/chat/claude-version.ts'
import { inboundRequestSchema, OUTBOUND_REQUEST_SUBTYPES } from '../../src/session/chat/control-requests.ts'
import { ReplyReader } from '../../src/session/chat/reply-reader.ts'
import { parseStreamLine, streamMessageSchemas } from '../../src/session/chat/stream.ts'

const declarations = readFileSync(getPackagePath('node_modules/@anthropic-ai/claude-agent-sdk/sdk.d.ts'), 'utf8')
  .replace(/\/\*\*[\s\S]*?\*\//g, '')
  .replaceAll('\r', '')

/** Expands the union `name` to the `type` and `subtype` literals of its members. */
function listMembers(name) {
  const body = new RegExp(`declare type ${name} = ([\\s\\S]*?);\\n\\n`).exec(declarations)![1]!
  if (!body.includes('{')) return body.split('|').flatMap((part) => listMembers(part.trim().replace('coreTypes.', '')))
  const readLiteral = (field) => new RegExp(`^    ${field}: '(\\w+)'`, 'm').exec(body)?.[1]
  return [{ type: readLiteral('type'), subtype: readLiteral('subtype') }]
}

function reduceLines(...lines) {
  const reader = new ReplyReader()
  const changes = lines.flatMap((line) => reader.read(parseStreamLine(JSON.stringify(line))!))
  return { changes, outcome: reader.outcome, texts: changes.map((change: any) => change.item?.text) }
}

test('every message type of the installed SDK has a schema, and so a case in the exhaustive switch', () => {
  const kinds = listMembers('StdoutMessage').map(({ type, subtype }) =>
    type === 'system' ? `system/${subtype}` : type,
  )
  expect(kinds.length).toBeGreaterThan(40)
  expect(kinds.filter((kind) => !(kind in streamMessageSchemas))).toEqual([])
})

test('every control request of the installed SDK is classified as inbound or outbound', () => {
  const known = [
    ...OUTBOUND_REQUEST_SUBTYPES,
    ...inboundRequestSchema.options.map((option) => option.shape.subtype.value),
  ]
  const subtypes = listMembers('SDKControlRequestInner').map(({ subtype }) => subtype)
  expect(subtypes.length).toBeGreaterThan(35)
  expect(subtypes.filter((subtype) => !known.includes(subtype))).toEqual([])
})

test('an unknown or malformed message is reported once, with its text if it has any', () => {
  const { texts } = reduceLines(
    { type: 'novelty' },
    { type: 'novelty' },
    { type: 'system', subtype: 'banner', content: 'Read this' },
    { type: 'system', subtype: 'notification' },
    { type: 'constructor' },
    { type: 'system', subtype: 'vcs_state_changed' },
  )
  expect(texts).toEqual([
    expect.stringContaining('(novelty)'),
    'Read this',
    expect.stringContaining('(system/notification)'),
    expect.stringContaining('(constructor)'),
  ])
})

test.each([
  [{ subtype: 'informational', content: '\u001b[1mHeads up\u001b[0m' }, /^Heads up$/],
  [{ subtype: 'notification', text: 'Low credit' }, /Low credit/],
  [{ subtype: 'local_command_output', content: 'Total cost' }, /Total cost/],
  [{ subtype: 'model_refusal_no_fallback', content: 'Declined' }, /Declined/],
  [{ subtype: 'status', compact_error: 'Too few messages' }, /Too few/],
  [{ subtype: 'hook_response', hook_id: '1', hook_name: 'Start', outcome: 'error', stderr: 'no jq' }, /Start.*no jq/],
  [{ subtype: 'plugin_install', status: 'failed', name: 'lint', error: '404' }, /lint.*404/],
  [{ subtype: 'session_writes_lost' }, /disk was full/],
  [{ type: 'auth_status', output: ['Open the link'] }, /Open the link/],
  [{ type: 'result', result: 'Unknown skill: x' }, /Unknown skill/],
  [{ type: 'result', terminal_reason: 'hook_stopped' }, /hook_stopped/],
])('%j is shown', (message, expected) => {
  expect(reduceLines({ type: 'system', ...message }).texts).toEqual([expect.stringMatching(expected)])
})

test('a reply that a refusal retracts is removed', () => {
  const { changes } = reduceLines(
    { type: 'assistant', uuid: 'a', message: { content: [{ type: 'text', text: 'partial' }] } },
    { type: 'system', subtype: 'model_refusal_fallback', content: 'Switched', retracted_message_uuids: ['a'] },
  )
  expect(changes).toMatchObject([
    {},
    { type: 'remove', id: (changes[0] as any).item.id },
    { item: { text: 'Switched' } },
  ])
})

test('versions are compared numerically', () => {
  const versions = ['2.1.300', '2.1.1000 (Claude Code)', '2.10.0', '3.0.0-beta', '2.1.299', '2.1.31', 'dev', undefined]
  expect(versions.map(isSupportedVersion)).toEqual([true, true, true, true, false, false, false, false])
})
