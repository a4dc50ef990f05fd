import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, test } from 'vitest'
import type { DeliveryResult } from '../../src/protocol/session-messages.ts'
import type { SessionSnapshot } from '../../src/protocol/session-status.ts'
import type { Agent } from '../../src/session/agents/agent.ts'
import { createAgent } from '../../src/session/agents/claude/agent.ts'
import { findTranscript } from '../../src/session/agents/claude/transcripts/files.ts'
import { withTranscript } from '../../src/session/agents/claude/transcripts/reader.ts'
import { fetchMinimumClaude } from '../kit/minimum-claude.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { type ClaudeTerminal, openTerminal } from './terminal.ts'

const ESCAPE = '\x1b'
const LONG_QUESTION = `${'The cart keeps its items in memory.\n\n'.repeat(200)}Should I store them in Redis?`

let sandbox: Sandbox
let agent: Agent
let listener: Disposable
let terminal: ClaudeTerminal
let directory: string
let heldResponse = Promise.withResolvers<void>()
const finishedSessions: SessionSnapshot[] = []

const findSession = (id = terminal.id) => agent.listSessions().find((session) => session.id === id)
const pollSession = (id?: string) => expect.poll(() => findSession(id))
const sendMessage = (text: string, id = terminal.id, onLateResult?: (result: DeliveryResult) => void) =>
  agent.sendMessage!({ host: null, id }, text, onLateResult)
const serveRequests = async () =>
  (await agent.serveRequests!({ ask: async () => undefined, reportModeFailure() {} })) as Disposable

async function startHeldTurn(prompt: string) {
  heldResponse = Promise.withResolvers()
  await terminal.send(`hold ${prompt}`)
  await expect.poll(() => sandbox.model.turns.at(-1)?.text).toBe(`hold ${prompt}`)
  await pollSession().toMatchObject({ status: 'working' })
}

describe.skipIf(process.platform === 'win32')('replies to the real interactive claude', () => {
  beforeAll(async () => {
    sandbox = await createSandbox(({ text }) => {
      if (text.startsWith('hold ')) return { text: 'Holding.\n', holdUntil: heldResponse.promise }
      return text.endsWith('ask me') ? LONG_QUESTION : undefined
    })
    directory = sandbox.createTrustedProject('내 가게')
    const flags = {}
    agent = createAgent({
      paths: sandbox.paths,
      log: console.error,
      ownsProcess: () => false,
      flags: { get: () => flags, update: (_session, changes) => void Object.assign(flags, changes) },
    })
    agent.turnEnded.on(({ session, isFinished }) => isFinished && finishedSessions.push(session))
    const watcher = await agent.watch()
    listener = await serveRequests()
    sandbox.onClose(async () => {
      listener[Symbol.dispose]()
      await watcher[Symbol.asyncDispose]()
    })
    const hooks = {
      UserPromptSubmit: [
        { hooks: [{ type: 'command', command: '! grep -q forbidden || { echo not here >&2; exit 2; }' }] },
      ],
    }
    writeFileSync(join(sandbox.paths.claudeConfig, 'settings.json'), JSON.stringify({ hooks }))
    terminal = await openTerminal(sandbox, directory)
  })
  afterAll(() => sandbox.close())

  test('a session that was open before the installation receives messages once it reloads', async () => {
    await pollSession().toMatchObject({ messaging: 'notConnected' })
    await agent.integration!.install()
    expect(await sendMessage('too early')).toEqual({ status: 'failed', reason: 'needsReload' })
    await terminal.send('/reload-plugins')
    await pollSession().toMatchObject({ messaging: 'ready', status: 'done' })
    expect(findSession()?.reloadCommand).toBeUndefined()
    expect(finishedSessions).toEqual([])
  })

  test('a question is marked and read whole, and the answer reaches the model verbatim as a prompt', async () => {
    await terminal.send('ask me')
    await expect.poll(() => finishedSessions.at(-1)).toMatchObject({ endsWithQuestion: true })
    expect(await agent.readLastReply!({ host: null, id: terminal.id })).toBe(LONG_QUESTION)

    const text = `!네, "Redis"로 해 주세요 🐾 $(touch injected) \\n\n${'가'.repeat(50_000)}`
    expect(await sendMessage(text)).toEqual({ status: 'delivered' })
    await expect.poll(() => sandbox.model.turns.at(-1)?.text === text).toBe(true)
    await pollSession().toMatchObject({ status: 'done', endsWithQuestion: false })
    const { path } = findTranscript(sandbox.paths.claudeConfig, terminal.id)!
    const prompts = withTranscript(path, (reader) => [...reader.readForward()].filter(({ kind }) => kind === 'prompt'))
    expect(prompts).toMatchObject([{ text: 'ask me' }, { text }])
    expect(existsSync(join(directory, 'injected'))).toBe(false)
  })

  test('a command and a prompt that a hook blocks fail with their reasons', async () => {
    expect(await sendMessage(' /exit')).toEqual({ status: 'failed', reason: 'slashCommand' })
    expect(await sendMessage('forbidden')).toEqual({
      status: 'failed',
      reason: 'rejected',
      detail: expect.stringContaining('not here'),
    })
  })

  test('a message sent during a turn is queued, and delivered after it', async () => {
    await startHeldTurn('first')
    const lateResult = Promise.withResolvers()
    expect(await sendMessage('next step', terminal.id, lateResult.resolve)).toEqual({ status: 'queued' })
    heldResponse.resolve()
    expect(await lateResult.promise).toEqual({ status: 'delivered' })
    await pollSession().toMatchObject({ status: 'done', reply: 'echo: next step' })
  })

  test('Esc discards a queued message and blocks new ones until the user types', async () => {
    await startHeldTurn('second')
    const lateResult = Promise.withResolvers()
    expect(await sendMessage('discarded', terminal.id, lateResult.resolve)).toEqual({ status: 'queued' })
    await terminal.pressUntil(ESCAPE, () => findSession()?.status === 'aborted')
    expect(await lateResult.promise).toEqual({ status: 'failed', reason: 'interrupted' })
    await pollSession().toMatchObject({ messaging: 'interrupted' })
    expect(await sendMessage('after Esc')).toEqual({ status: 'failed', reason: 'interrupted' })
    await terminal.send('go on')
    await pollSession().toMatchObject({ messaging: 'ready', status: 'done' })
  })

  test('a message does not answer an open dialog, and is delivered after the dialog is dismissed', async () => {
    await terminal.send('run: touch asked')
    await pollSession().toMatchObject({ status: 'waiting_permission' })
    const lateResult = Promise.withResolvers()
    expect(await sendMessage('1', terminal.id, lateResult.resolve)).toEqual({ status: 'queued' })
    await terminal.pressUntil(ESCAPE, () => findSession()?.status !== 'waiting_permission')
    expect(await lateResult.promise).toEqual({ status: 'delivered' })
    await pollSession().toMatchObject({ status: 'done', messaging: 'ready' })
    expect(existsSync(join(directory, 'asked'))).toBe(false)
  })

  test('after a restart of the host and /clear, a message reaches the new session only', async () => {
    listener[Symbol.dispose]()
    await pollSession().toMatchObject({ messaging: 'unreachable' })
    listener = await serveRequests()
    await pollSession().toMatchObject({ messaging: 'ready' })
    await terminal.send('/clear')
    const findNewSession = () => agent.listSessions().find(({ id, live }) => live && id !== terminal.id)
    await expect.poll(findNewSession).toMatchObject({ messaging: 'ready' })
    const { id } = findNewSession()!
    expect(await sendMessage('to the old one')).toEqual({ status: 'failed', reason: 'notRunning' })
    expect(await sendMessage('to the new one', id)).toEqual({ status: 'delivered' })
    await pollSession(id).toMatchObject({ status: 'done', title: expect.not.stringMatching(/^내 가게$/) })
    await terminal.kill()
    expect(await sendMessage('to a killed one', id)).toEqual({ status: 'failed', reason: 'notRunning' })
  })

  test('the oldest supported version receives a message, and disconnecting leaves no file', async () => {
    const oldest = await openTerminal(
      { ...sandbox, env: { ...sandbox.env, BORI_CLAUDE: await fetchMinimumClaude() } },
      directory,
    )
    await pollSession(oldest.id).toMatchObject({ messaging: 'ready' })
    expect(await sendMessage('hello', oldest.id)).toEqual({ status: 'delivered' })
    await pollSession(oldest.id).toMatchObject({ reply: 'echo: hello' })
    await agent.integration!.uninstall()
    expect(existsSync(join(sandbox.paths.claudeConfig, 'skills'))).toBe(false)
    expect(await sendMessage('again', oldest.id)).toEqual({ status: 'failed', reason: 'notConnected' })
  })
})
