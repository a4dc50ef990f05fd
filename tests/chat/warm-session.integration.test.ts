import { appendFileSync, existsSync, mkdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runProgram } from '../../src/platform/child-process.ts'
import { findTranscript } from '../../src/session/agents/claude/transcripts/files.ts'
import { listClaudeProcesses, listSandboxProcesses, waitUntil } from '../kit/processes.ts'
import { projectClaudePath } from '../kit/sandbox.ts'
import { createGate, createTestSandbox, getLastRequestBody, openChat } from './harness.ts'

test('one process is warm before the first message, and is replaced only when its fingerprint changes', async () => {
  const replyGate = createGate()
  const sandbox = await createTestSandbox(({ text }) =>
    text === 'slow' ? { text: 'slow reply', holdUntil: replyGate.opened } : undefined,
  )
  const { sendAndWaitForEcho, waitForWarmPid, chat, observed, getReplies, waitUntilIdle } = await openChat(sandbox)
  const firstPid = await waitForWarmPid()
  expect(sandbox.model.turns).toEqual([])
  expect(listClaudeProcesses(sandbox)[0]!.command).toContain('--permission-mode default')

  const instructions = join(sandbox.paths.home, 'brain', 'CLAUDE.md')
  await sendAndWaitForEcho('my dog is Nuri')
  writeFileSync(instructions, readFileSync(instructions))
  const state = JSON.parse(readFileSync(sandbox.paths.claudeState, 'utf8'))
  writeFileSync(sandbox.paths.claudeState, JSON.stringify({ ...state, numStartups: 99 }))
  await sendAndWaitForEcho('still the same')
  expect(await waitForWarmPid()).toBe(firstPid)

  appendFileSync(instructions, '\nBACKGROUND-RULE\n')
  const secondPid = await waitForWarmPid(firstPid)

  const skill = join(sandbox.paths.claudeConfig, 'skills', 'fetch-stick')
  mkdirSync(skill, { recursive: true })
  writeFileSync(join(skill, 'SKILL.md'), '---\nname: fetch-stick\ndescription: FRESH-SKILL\n---\nFetch.')
  await sendAndWaitForEcho('right after a change')
  expect(getLastRequestBody(sandbox)).toContain('FRESH-SKILL')
  expect(getLastRequestBody(sandbox)).toContain('BACKGROUND-RULE')
  expect(getLastRequestBody(sandbox)).toContain('my dog is Nuri')
  const thirdPid = await waitForWarmPid(secondPid)

  await chat.call('send', { text: 'slow' })
  await expect.poll(() => getReplies().at(-1)).toBe('slow reply')
  appendFileSync(instructions, '\nMID-TURN-RULE\n')
  await waitUntil('the deferred restart', () => observed.state?.pendingRestart)
  expect(listClaudeProcesses(sandbox).map(({ pid }) => pid)).toEqual([thirdPid])
  replyGate.open()
  await waitUntilIdle()
  await waitForWarmPid(thirdPid)
})

test('the process is released when idle, not while a bubble is open, and opening the chat warms it again', async () => {
  const sandbox = await createTestSandbox()
  const {
    chat,
    observed,
    answerPrompt,
    desktop,
    settings,
    expireIdleTimeout,
    sendAndWaitForEcho,
    waitForWarmPid,
    getReplies,
  } = await openChat(sandbox)
  const pid = await waitForWarmPid()
  await chat.call('send', { text: 'run: touch made.txt' })
  await waitUntil('the request', () => observed.head)
  await expireIdleTimeout()
  expect(await waitForWarmPid()).toBe(pid)
  await answerPrompt({ choice: 'allow' })
  await expect.poll(() => listClaudeProcesses(sandbox)).toEqual([])
  await expect.poll(() => getReplies().at(-1)).toMatch(/^result/)

  await settings.call('set', { path: 'chat.idleMinutes', value: 45 })
  await desktop.call('openPanel', {})
  await waitForWarmPid(pid)
  await sendAndWaitForEcho('back again')
  expect(getLastRequestBody(sandbox)).toContain('touch made.txt')
})

test('the conversation survives a crash of claude, a restart of Bori and a lost transcript', async () => {
  const sandbox = await createTestSandbox()
  let bori = await openChat(sandbox)
  await bori.sendAndWaitForEcho('remember 보리')
  sandbox.model.script = () => ({ text: 'half a rep', holdUntil: new Promise(() => {}) })
  await bori.chat.call('send', { text: 'interrupted question' })
  await expect.poll(() => bori.getReplies().at(-1)).toBe('half a rep')
  sandbox.model.script = undefined
  process.kill(await bori.waitForWarmPid(), 'SIGKILL')
  const crash = await waitUntil('the notice', () => bori.getItems('notice')[0])
  expect(crash.text).toMatch(/stopped unexpectedly/)
  await bori.chat.call('retry', { id: crash.retry! })
  await expect.poll(() => bori.getReplies().at(-1)).toContain('interrupted question')
  await bori.waitUntilIdle()
  expect(getLastRequestBody(sandbox)).toContain('remember 보리')
  expect(bori.getItems('notice')).toEqual([])

  await bori.chat.call('saveDraft', { conversationId: bori.observed.state!.conversationId, text: 'half-typed 한' })
  await bori.host.stop()
  bori = await openChat(sandbox)
  expect(bori.getItems('user').map((item) => item.text)).toEqual(['remember 보리', 'interrupted question'])
  expect((await bori.chat.call('load')).draft).toBe('half-typed 한')
  await bori.sendAndWaitForEcho('after the restart')
  expect(getLastRequestBody(sandbox)).toContain('remember 보리')

  await bori.host.stop()
  rmSync(join(sandbox.paths.claudeConfig, 'projects'), { recursive: true })
  bori = await openChat(sandbox)
  await bori.sendAndWaitForEcho('after the pruning')
  expect(bori.getItems('notice').map((notice) => notice.text)).toEqual([expect.stringMatching(/no longer has/)])
  expect(bori.getReplies()[0]).toBe('echo: remember 보리')
  // Every turn is the same size, whatever Claude Code's running total does across processes.
  expect(new Set(bori.getItems('usage').map(({ costUsd }) => costUsd.toFixed(5))).size).toBe(1)
})

test('messages that another claude adds to the session reach the next turn', async () => {
  const sandbox = await createTestSandbox()
  const { observed, sendAndWaitForEcho } = await openChat(sandbox)
  await sendAndWaitForEcho('in the chat')
  const { conversationId, directory } = observed.state!
  await waitUntil('the transcript', () => findTranscript(sandbox.paths.claudeConfig, conversationId))
  await runProgram(projectClaudePath, ['-p', '--resume', conversationId, 'in a terminal'], {
    env: sandbox.env,
    cwd: directory,
    timeoutMs: 60_000,
  })
  await sendAndWaitForEcho('back again')
  expect(JSON.stringify(sandbox.model.turns.at(-1)!.body.messages)).toContain('in a terminal')
})

test('a message sent during a turn is queued, Stop ends the turn, and a new conversation starts empty', async () => {
  const sandbox = await createTestSandbox(({ text }) =>
    text === 'endless' ? { text: 'on and on', holdUntil: new Promise(() => {}) } : undefined,
  )
  const { chat, getReplies, getItems, waitUntilIdle, sendAndWaitForEcho, observed, settings } = await openChat(sandbox)
  await chat.call('send', { text: 'endless' })
  await expect.poll(getReplies).toEqual(['on and on'])
  await chat.call('send', { text: 'second thought' })
  await expect.poll(() => getItems('user').map((item) => item.state)).toEqual(['sent', 'queued'])
  await chat.call('stop')
  await expect.poll(getReplies).toEqual(['on and on', expect.stringContaining('second thought')])
  await waitUntilIdle()
  expect(getItems('notice')).toMatchObject([{ text: 'Stopped.' }])

  const before = observed.state!.conversationId
  await chat.call('send', { text: '/clear' })
  await expect.poll(() => observed.state!.conversationId).not.toBe(before)
  await settings.call('set', { path: 'chat.model', value: 'haiku' })
  await sendAndWaitForEcho('fresh start')
  expect(getLastRequestBody(sandbox)).not.toContain('second thought')
  expect(sandbox.model.turns.at(-1)!.body.model).toMatch(/haiku/)
})

test('a new directory requires consent before its hooks can run, and the brain stays loaded in it', async () => {
  const sandbox = await createTestSandbox()
  const directory = sandbox.createDirectory('내 project')
  const hooks = { SessionStart: [{ hooks: [{ type: 'command', command: 'touch hook-ran' }] }] }
  writeFileSync(join(sandbox.createDirectory('내 project/.claude'), 'settings.json'), JSON.stringify({ hooks }))
  sandbox.writeSettings({ chat: { folder: directory } })
  const { chat, answerPrompt, getItems, desktop, settings, sendAndWaitForEcho } = await openChat(sandbox)
  const brain = join(sandbox.paths.home, 'brain')
  appendFileSync(join(brain, 'CLAUDE.md'), '\nBRAIN-RULE\n')
  writeFileSync(join(brain, '.claude', 'commands', 'wag.md'), '---\ndescription: Wag\n---\nWag your tail.')

  await chat.call('send', { text: 'too early' })
  await expect.poll(() => getItems('notice')[0]?.text).toMatch(/not been allowed to work in/)
  expect(existsSync(join(directory, 'hook-ran'))).toBe(false)

  await desktop.call('openPanel', {})
  expect(await answerPrompt({ choice: 'allow' })).toMatchObject({
    kind: 'consent',
    body: expect.arrayContaining([directory]),
  })
  await sendAndWaitForEcho('now')
  expect(existsSync(join(directory, 'hook-ran'))).toBe(true)
  expect(getLastRequestBody(sandbox)).toContain('BRAIN-RULE')
  await settings.call('set', { path: 'language', value: 'ko' })
  const { commands } = (await chat.call('load')).catalog
  const englishCommands = commands.filter(({ description }) => !/[가-힣]/.test(description))
  expect(englishCommands.map(({ name }) => name)).toEqual(['wag'])
})

test('a busy claude and its command end when the host is killed', async () => {
  const sandbox = await createTestSandbox()
  const { chat, answerPrompt, host } = await openChat(sandbox)
  await chat.call('send', { text: 'run: touch started && tail -f started' })
  await answerPrompt({ choice: 'allow' })
  await waitUntil('the command', () => listSandboxProcesses(sandbox).some(({ command }) => command.startsWith('tail')))
  host.child.kill('SIGKILL')
  await expect.poll(() => listSandboxProcesses(sandbox)).toEqual([])
})
