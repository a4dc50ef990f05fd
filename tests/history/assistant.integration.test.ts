import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, onTestFinished, test } from 'vitest'
import type { ServiceClient } from '../../src/common/client.ts'
import { dispose } from '../../src/common/disposable.ts'
import { readTextIfPresent } from '../../src/platform/files.ts'
import type { ServiceDefinition } from '../../src/protocol/service.ts'
import { findTranscript } from '../../src/session/agents/claude/transcripts/files.ts'
import { STREAM_ARGUMENTS } from '../../src/session/chat/launch.ts'
import { runBori, startHost } from '../kit/bori.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, projectClaudePath, type Sandbox } from '../kit/sandbox.ts'
import { createTranscript, getMarchTime, listFiles } from './fixtures.ts'

let sandbox: Sandbox
let host: Awaited<ReturnType<typeof startHost>>

beforeAll(async () => {
  sandbox = await createSandbox()
  host = await startHost(sandbox)
})
afterAll(() => sandbox.close())

const getService = (name: string): ServiceClient<ServiceDefinition> => host.page.getService(name)
const callCommand = (name: string, command: string, input?: unknown): Promise<any> =>
  getService(name).call(command, input)
const getState = (name: string) =>
  new Promise<any>((resolve) => {
    const stop = getService(name).watch((state) => {
      resolve(state)
      queueMicrotask(() => dispose(stop))
    })
  })
const readBrainFile = (...segments: string[]) => readTextIfPresent(join(sandbox.paths.home, 'brain', ...segments)) ?? ''
const getLastRequest = () => JSON.stringify(sandbox.model.turns.at(-1)!.body)

/** Without a terminal, `bori ask` denies every permission request, so a tool that succeeds required none. */
const runAsk = async (text: string) => (await runBori(sandbox, ['ask', text])).stdout
const callTool = (name: string, input: object) => runAsk(`tool: mcp__bori__${name} ${JSON.stringify(input)}`)

/** Starts a `claude` session outside Bori, which stays open until `endSession`. */
async function startTerminalSession(id: string, cwd: string, text: string) {
  const args = [...STREAM_ARGUMENTS, '--session-id', id]
  const child = spawn(projectClaudePath, args, { cwd, env: sandbox.env, stdio: ['pipe', 'ignore', 'ignore'] })
  const exited = once(child, 'exit')
  const endSession = () => {
    child.stdin.end()
    return exited
  }
  onTestFinished(async () => void (await endSession()))
  const readTranscript = () => readFileSync(findTranscript(sandbox.paths.claudeConfig, id)!.path, 'utf8')
  // Delays the reply until the monitor has observed the turn, so that it also observes its end.
  sandbox.model.script = async () => {
    sandbox.model.script = undefined
    await waitUntil('the session to be working', async () => {
      const sessions = JSON.parse((await runBori(sandbox, ['sessions', '--json'])).stdout)
      return sessions.some((session: any) => session.id === id && session.status === 'working')
    })
    return undefined
  }
  child.stdin.write(`${JSON.stringify({ type: 'user', message: { role: 'user', content: text } })}\n`)
  await waitUntil('its line in the index', () => readBrainFile('history', 'index.md').includes(text))
  await waitUntil('its reply', () => readTranscript().includes(`echo: ${text}`))
  return { endSession, readTranscript }
}

async function approveTrustPrompt() {
  const { id } = await waitUntil('the trust prompt', async () => (await getState('permissions')).head)
  await waitUntil('the answer to be accepted', () =>
    callCommand('permissions', 'answer', { id, answer: { choice: 'allow' } }).then(
      () => true,
      () => false,
    ),
  )
}

test('a finished turn is indexed without a model request, and the request includes the brain', async () => {
  await runAsk('water the ferns')
  await expect.poll(() => readBrainFile('history', 'index.md')).toContain('water the ferns ·lazy')
  expect(sandbox.model.turns).toHaveLength(1)
  for (const part of ['You are Bori', 'Recall a past conversation', 'Look up and save Obsidian notes']) {
    expect(getLastRequest()).toContain(part)
  }
})

test('asked about the past, Claude searches, reads that conversation and summarises it once', async () => {
  const trip = createTranscript(sandbox.paths.claudeConfig, 'a')
  trip.appendTurn('부산 여행 계획', '아홉 시 기차표를 골랐어요.', getMarchTime(12))
  createTranscript(sandbox.paths.claudeConfig, 'b').appendTurn('Unrelated', 'Quite.', getMarchTime(12))
  const summary = { id: 'aaaaaaaa', date: '2026-03-12', summary: '9시 기차로 정함', topics: ['여행'] }
  const steps = [
    { name: 'Skill', input: { skill: 'history' } },
    { name: 'mcp__bori__search_history', input: { query: '차표', from: '2026-03-09', to: '2026-03-15' } },
    { name: 'mcp__bori__read_conversation', input: { id: 'aaaaaaaa' } },
    { name: 'mcp__bori__save_summary', input: summary },
  ]
  sandbox.model.script = () => (steps.length > 0 ? { tools: steps.splice(0, 1) } : 'Nine.')
  await runAsk('what happened with that trip?')
  sandbox.model.script = undefined
  const [afterSkill, afterSearch, afterRead] = sandbox.model.turns.slice(-4)
  expect(JSON.stringify(afterSkill!.body)).toContain('Search the index first')
  expect(afterSearch!.results[0]!.text).toMatch(/^1 found.*\n- 2026-03-12 aaaaaaaa \[main\] 부산 여행 계획 ·lazy\n/)
  expect(afterRead!.results[0]!.text).toContain('Claude: 아홉 시 기차표를 골랐어요.')
  await expect.poll(() => readBrainFile('history', 'index.md')).toContain('부산 여행 계획 — 9시 기차로 정함 #여행\n')
  expect(readBrainFile('history', 'index.md')).toContain('Unrelated ·lazy')

  expect(await callTool('save_summary', { ...summary, summary: 'again' })).toContain('has not grown')
})

test("save_note is auto-approved in the built-in vault, and needs permission in the user's", async () => {
  const note = { title: 'Fern care', body: 'Mist daily. See [[Welcome]].', tags: ['plants'] }
  expect(await callTool('save_note', note)).toContain('Saved as [[Fern care]]')
  expect(readBrainFile('vault', 'Fern care.md')).toMatch(/^---\ntitle: Fern care\n[\s\S]*Mist daily/)
  expect(readBrainFile('logs', 'activity.md')).toMatch(/^- \d{4}-\d\d-\d\d \d\d:\d\d \[\[Fern care\]\]/m)

  const vaultDirectory = sandbox.createDirectory('my vault')
  writeFileSync(join(vaultDirectory, 'Moss.md'), 'Moss likes shade.')
  await callCommand('settings', 'set', { path: 'vault.folder', value: vaultDirectory })
  expect(await callTool('search_notes', { query: 'shade' })).toContain('[[Moss]] Moss likes shade.')
  expect(await callTool('save_note', note)).not.toContain('Saved as')
  expect(readdirSync(vaultDirectory)).toEqual(['Moss.md'])
})

test('a new conversation is offered the handoff note of the previous one', async () => {
  await callTool('write_handoff', { note: 'Ferns: buy a mister next.' })
  const { conversationId } = await getState('chat')
  await callCommand('chat', 'startNew')
  await expect.poll(() => getState('handoff')).toMatchObject({ offer: { note: 'Ferns: buy a mister next.' } })
  await callCommand('handoff', 'accept')
  await expect.poll(() => sandbox.model.turns.at(-1)!.text).toMatch(/pick up from conversation[\s\S]*buy a mister/)
  expect(getLastRequest()).not.toContain('Mist daily')
  expect(readBrainFile('logs', 'handoffs.md').match(/^- .*/gm)).toEqual([
    expect.stringContaining(`${conversationId.slice(0, 8)} Ferns: buy a mister next.`),
  ])
})

test('a conversation that is open elsewhere is forked, and one that is closed is resumed in its directory', async () => {
  const id = 'cccccccc-0000-4000-8000-000000000000'
  const cwd = sandbox.createDirectory('shop')
  const terminalSession = await startTerminalSession(id, cwd, 'the password hint is okapi')
  await Promise.all([callCommand('history', 'continue', { id }), approveTrustPrompt()])
  await runAsk('said in the branch')
  expect(getLastRequest()).toContain('okapi')
  expect(await getState('chat')).toMatchObject({ directory: cwd, conversationId: expect.not.stringContaining(id) })
  expect((await callCommand('chat', 'load')).items[0]).toMatchObject({
    kind: 'user',
    text: 'the password hint is okapi',
  })
  await terminalSession.endSession()
  expect(terminalSession.readTranscript()).not.toContain('said in the branch')

  await callCommand('history', 'continue', { id })
  await runAsk('said in the original')
  expect(getLastRequest()).toContain('okapi')
  await expect.poll(terminalSession.readTranscript).toContain('said in the original')
})

test('deleting a conversation removes its entries, record and attachments, and never its transcript', async () => {
  await callCommand('chat', 'startNew')
  await runAsk('about the narwhal')
  const { conversationId: id } = await getState('chat')
  const attachments = join(sandbox.paths.home, 'attachments', id)
  mkdirSync(attachments, { recursive: true })
  writeFileSync(join(attachments, 'pasted.png'), '')
  await expect.poll(() => readBrainFile('history', 'index.md')).toContain('narwhal')

  await callCommand('history', 'delete', { id })
  expect(readBrainFile('history', 'index.md')).not.toContain('narwhal')
  expect((await runBori(sandbox, ['history', '--rebuild', '--json', 'narwhal'])).stdout).toBe('[]\n')
  expect([attachments, join(sandbox.paths.home, 'conversations', `${id}.jsonl`)].filter(existsSync)).toEqual([])
  expect(JSON.stringify([await getState('handoff'), await getState('chat')])).not.toContain(id)
  expect(findTranscript(sandbox.paths.claudeConfig, id)).toBeDefined()
})

test('deleting leaves no text of a scheduled run or a terminal session in the home, and no card', async () => {
  const job = await callCommand('schedule', 'save', {
    text: 'count the axolotls',
    when: 'every day at 3am',
    kind: 'prompt',
  })
  await callCommand('schedule', 'change', { id: job.id, action: 'run' })
  const run = await waitUntil('the run to finish', async () =>
    (await getState('schedule')).runs.find(({ outcome }: any) => outcome === 'done'),
  )
  await callCommand('schedule', 'change', { id: job.id, action: 'remove' })
  const session = createTranscript(sandbox.paths.claudeConfig, 'd')
  session.appendTurn('feed the axolotls', 'Fed.', Date.now() - 60_000)
  const listSessions = async () => (await runBori(sandbox, ['sessions', '--json'])).stdout
  expect(await listSessions()).toContain(session.id)
  await waitUntil('both to be indexed', async () => {
    await callCommand('history', 'refresh', { rebuild: false })
    return (await callCommand('history', 'search', { query: 'axolotls' })).total === 2
  })

  for (const { id } of [run, session]) await callCommand('history', 'delete', { id })
  expect(await listSessions()).not.toContain(session.id)
  const files = listFiles(sandbox.paths.home).filter((path) => readTextIfPresent(path)?.includes('xolotls'))
  expect(files).toEqual([])
})

test('a custom brain directory keeps its CLAUDE.md, and gains the skills and the index', async () => {
  const brain = sandbox.createDirectory('my brain')
  writeFileSync(join(brain, 'CLAUDE.md'), 'You are a pangolin.')
  await callCommand('settings', 'set', { path: 'chat.brain', value: brain })
  await Promise.all([callCommand('chat', 'setDirectory', { directory: brain }), approveTrustPrompt()])
  await callCommand('chat', 'startNew')
  await runAsk('who are you')
  expect(getLastRequest()).toMatch(/You are a pangolin/)
  expect(getLastRequest()).toMatch(/Recall a past conversation/)
  await expect.poll(() => readTextIfPresent(join(brain, 'history', 'index.md')) ?? '').toContain('who are you')
})
