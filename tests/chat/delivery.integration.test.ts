import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { getPackagePath } from '../../src/platform/paths.ts'
import { ClaudeProcess, SILENCE_TIMEOUT_MS } from '../../src/session/chat/claude-process.ts'
import { MINIMUM_CLAUDE_VERSION } from '../../src/session/chat/claude-version.ts'
import { ConversationLog } from '../../src/session/chat/conversation-log.ts'
import { runBori } from '../kit/bori.ts'
import { fetchMinimumClaude } from '../kit/minimum-claude.ts'
import { waitUntil } from '../kit/processes.ts'
import { createTestSandbox, formatToolCall, getLastRequestBody, openChat } from './harness.ts'

const countInRequest = (sandbox, text) => getLastRequestBody(sandbox).split(text).length - 1
const NEVER = new Promise(() => {})

function writeFakeClaude(sandbox, script) {
  const program = join(sandbox.createDirectory('fake'), 'claude')
  writeFileSync(program, `#!/bin/sh\n${script}\n`, { mode: 0o755 })
  return program
}

const formatInitializeReply = (version) => `read -r line
id=$(printf %s "$line" | sed 's/.*"request_id":"\\([^"]*\\)".*/\\1/')
echo '{"type":"control_response","response":{"request_id":"'$id'","response":{"claude_code_version":"${version}"}}}'
cat >/dev/null`

test('Try again leaves the message and its files in Claude’s context once, also after a restart', async () => {
  const sandbox = await createTestSandbox(() => ({ status: 529 }))
  const env = { CLAUDE_CODE_MAX_RETRIES: '0' }
  const file = join(sandbox.root, 'notes.txt')
  writeFileSync(file, 'FILE-BODY')
  let bori = await openChat(sandbox, env)
  const retryLast = async () => {
    const notice = await waitUntil('the failure', () => bori.getItems('notice').find(({ retry }) => retry))
    await bori.waitUntilIdle()
    await Promise.all([1, 2].map(() => bori.chat.call('retry', { id: notice.retry! })))
    await expect.poll(() => bori.getItems('notice')).not.toContainEqual(notice)
    await bori.waitUntilIdle()
  }
  expect((await runBori(sandbox, ['ask', 'QUESTION-1', '--attach', file])).code).toBe(1)
  await retryLast()
  await bori.host.stop()
  sandbox.model.script = undefined
  bori = await openChat(sandbox, env)
  await retryLast()
  expect(bori.getReplies()).toEqual([expect.stringMatching(/FILE-BODY[\s\S]*QUESTION-1/)])
  expect(['QUESTION-1', 'FILE-BODY'].map((text) => countInRequest(sandbox, text))).toEqual([1, 1])
  expect(bori.getItems('user')).toMatchObject([{ state: 'sent', attachments: [{ name: 'notes.txt' }] }])

  // After another message.
  writeFileSync(file, 'SECOND-BODY')
  sandbox.model.script = () => ({ status: 529 })
  await runBori(sandbox, ['ask', 'QUESTION-2', '--attach', file])
  sandbox.model.script = () => 'fine'
  await bori.runTurn('another')
  await retryLast()
  expect(countInRequest(sandbox, 'SECOND-BODY')).toBe(1)
  expect(bori.getItems('user').at(-1)).toMatchObject({ text: 'QUESTION-2', attachments: [{ name: 'notes.txt' }] })

  // After a tool has run.
  sandbox.model.script = ({ results }) =>
    results.length ? { status: 529 } : { tools: [{ name: 'Bash', input: { command: 'echo RAN' } }] }
  await bori.chat.call('send', { text: 'QUESTION-3' })
  await waitUntil('the failure', () => bori.getItems('notice')[0])
  sandbox.model.script = () => 'resumed'
  await retryLast()
  expect(['QUESTION-3', 'echo RAN'].map((text) => countInRequest(sandbox, text))).toEqual([1, 1])
  expect(bori.getReplies().at(-1)).toBe('resumed')
})

test('a message is marked sent only if it is in Claude’s context, also when a hook blocks it or Stop races with it', async () => {
  const sandbox = await createTestSandbox(({ text }) =>
    text.endsWith('last') ? 'done' : { text: 'slow', holdUntil: NEVER },
  )
  const command = 'grep -q forbidden && { echo "not that word" >&2; exit 2; }; exit 0'
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command }] }] }
  writeFileSync(join(sandbox.paths.claudeConfig, 'settings.json'), JSON.stringify({ hooks }))
  const { chat, getItems, waitUntilIdle, runTurn } = await openChat(sandbox)
  expect(await runBori(sandbox, ['ask', 'forbidden'])).toMatchObject({
    code: 1,
    stdout: '',
    stderr: expect.stringMatching(/^[^\n]*blocked this message: not that word\n$/),
  })
  expect(getItems('notice')).toMatchObject([{ failure: true }])
  for (const delayMs of [0, 5, 20, 60, 200]) {
    await chat.call('send', { text: `stopped-after-${delayMs}ms` })
    await new Promise((resolve) => setTimeout(resolve, delayMs))
    await chat.call('stop')
    await waitUntilIdle()
  }
  await runTurn('last')
  expect(getItems('user').map(({ text, state }) => [text, state])).toEqual(
    getItems('user').map(({ text }) => [text, countInRequest(sandbox, text) > 0 ? 'sent' : 'unsent']),
  )
})

test('Stop kills an unresponsive claude, a host crash keeps the whole partial reply, and a damaged chat.json is reported', async () => {
  const sandbox = await createTestSandbox(({ text }) =>
    text.endsWith('long') ? { text: 'one two three', holdUntil: NEVER } : undefined,
  )
  let bori = await openChat(sandbox)
  await bori.chat.call('send', { text: 'long' })
  await expect.poll(bori.getReplies).toEqual(['one two three'])
  process.kill(await bori.waitForWarmPid(), 'SIGSTOP')
  await bori.chat.call('stop')
  await bori.waitUntilIdle()
  expect(bori.getItems('notice')[0]!.text).toMatch(/did not respond to Stop/)

  await bori.chat.call('send', { text: 'also long' })
  const { conversationId } = bori.observed.state!
  const log = new ConversationLog(sandbox.paths.home, conversationId)
  await expect.poll(() => [...log.read().values()].at(-1)).toMatchObject({ text: 'one two three', streaming: true })
  bori.host.child.kill('SIGKILL')
  await bori.host.finished

  const chatFile = join(sandbox.paths.home, 'chat.json')
  const damaged = readFileSync(chatFile, 'utf8').slice(0, -2)
  writeFileSync(chatFile, damaged)
  bori = await openChat(sandbox)
  expect(bori.getItems('reply')).toMatchObject([1, 2].map(() => ({ text: 'one two three', interrupted: true })))
  expect(bori.observed.state).toMatchObject({ conversationId, storeError: expect.stringContaining(chatFile) })
  await bori.host.stop()
  expect((await runBori(sandbox, ['ask', '--new', 'FIRST'])).stderr).toContain(chatFile)
  expect(readFileSync(chatFile, 'utf8')).toBe(damaged)
  rmSync(chatFile)
  expect((await runBori(sandbox, ['ask', 'SECOND'])).stderr).toBe('')
  expect(getLastRequestBody(sandbox)).toContain('FIRST')
})

test.each([
  ['starting', 'cat >/dev/null'],
  ['running', formatInitializeReply(MINIMUM_CLAUDE_VERSION)],
])('a claude with no output while %s is terminated', async (phase, script) => {
  const sandbox = await createTestSandbox()
  vi.useFakeTimers({ toFake: ['setInterval', 'clearInterval'] })
  onTestFinished(() => void vi.useRealTimers())
  const claude = new ClaudeProcess(
    { program: writeFakeClaude(sandbox, script), cwd: sandbox.root, args: [], env: {} },
    { mode: 'unsaved' },
    { onMessage: () => {}, requestPermission: async () => ({ choice: 'deny', reason: '' }) },
  )
  if (phase === 'running') {
    await claude.ready
    vi.advanceTimersByTime(3_600_000)
    expect(vi.getTimerCount()).toBe(0)
    claude.send('uuid', 'hello')
  }
  vi.advanceTimersByTime(SILENCE_TIMEOUT_MS[phase] + 5000)
  expect(await claude.exited).toMatchObject({ reason: 'unresponsive' })
})

test('an MCP server’s form is shown, and its answer reaches the server', async () => {
  const sandbox = await createTestSandbox()
  const paint = { command: process.execPath, args: [getPackagePath('tests/chat/elicitation-server.js')] }
  const state = JSON.parse(readFileSync(sandbox.paths.claudeState, 'utf8'))
  writeFileSync(sandbox.paths.claudeState, JSON.stringify({ ...state, mcpServers: { paint } }))
  const { chat, answerPrompt, getReplies } = await openChat(sandbox)
  await chat.call('send', { text: formatToolCall('mcp__paint__pick', {}) })
  await answerPrompt({ choice: 'allow' })
  expect(await answerPrompt({ choice: 'allow', content: { colour: 'teal' } })).toMatchObject({
    kind: 'form',
    serverName: 'paint',
  })
  await expect.poll(getReplies).toEqual(['result: accept teal'])
})

test('the oldest supported Claude Code handles turns, model changes, prompts and a deleted transcript; an older one is rejected', async () => {
  const sandbox = await createTestSandbox()
  const env = { BORI_CLAUDE: await fetchMinimumClaude() }
  await runBori(sandbox, ['ask', 'before'], { env })
  rmSync(join(sandbox.paths.claudeConfig, 'projects'), { recursive: true })
  const { chat, sendAndWaitForEcho, getItems, answerPrompt, getReplies, host } = await openChat(sandbox, env)
  await chat.call('configure', { model: 'haiku' })
  await sendAndWaitForEcho('after the pruning')
  expect(sandbox.model.turns.at(-1)!.body.model).toMatch(/haiku/)
  await chat.call('send', { text: 'run: grep -r password ..' })
  expect(await answerPrompt({ choice: 'deny', reason: 'no' })).toMatchObject({
    reason: expect.stringContaining('private'),
  })
  await expect.poll(() => getReplies().at(-1)).toBe('result: no')
  expect(getItems('notice').map(({ text }) => text)).toEqual([expect.stringMatching(/no longer has/)])
  await host.stop()

  const olderEnv = { BORI_CLAUDE: writeFakeClaude(sandbox, formatInitializeReply('2.1.299')) }
  expect(await runBori(sandbox, ['ask', 'hi'], { env: olderEnv })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining(`${MINIMUM_CLAUDE_VERSION} or later`),
  })
})
