import { execFileSync } from 'node:child_process'
import { appendFileSync, existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { listModelChoices } from '../../src/ui/chat/model-choices.ts'
import { runBori } from '../kit/bori.ts'
import { listClaudeProcesses, listSandboxProcesses, waitUntil } from '../kit/processes.ts'
import { createTestSandbox, formatToolCall, getLastRequestBody, openChat, trustDirectories } from './harness.ts'

const BACKGROUND_SLEEP = formatToolCall('Bash', { command: 'sleep 600', description: 'Nap', run_in_background: true })

test('while a background task runs, the model and mode change immediately, and messages wait for the new directory', async () => {
  const sandbox = await createTestSandbox()
  const [first, second] = trustDirectories(sandbox, 'first', 'second')
  sandbox.writeSettings({ chat: { permissionMode: 'acceptEdits', folder: first } })
  const { chat, settings, observed, runTurn, getItems, answerPrompt, getReplies, waitUntilIdle, waitForWarmPid } =
    await openChat(sandbox)
  await runTurn(BACKGROUND_SLEEP)
  const pid = await waitForWarmPid()
  expect(observed.state!.backgroundTasks).toMatchObject([{ description: 'Nap', type: 'local_bash' }])

  appendFileSync(join(first!, 'CLAUDE.md'), 'New rule.')
  await runTurn('a change of instructions delays nothing')
  expect(observed.state!.pendingRestart).toEqual({ changesAccess: false, delaysMessages: false })

  await settings.call('set', { path: 'chat.permissionMode', value: 'default' })
  await settings.call('set', { path: 'chat.model', value: 'haiku' })
  await chat.call('setDirectory', { directory: second! })
  await chat.call('send', { text: formatToolCall('Write', { file_path: join(first!, 'a.txt'), content: 'a' }) })
  await expect
    .poll(() => observed.state)
    .toMatchObject({
      permissionMode: 'default',
      modelId: expect.stringMatching(/haiku/),
      directory: first,
      pendingRestart: { directory: second, delaysMessages: true },
    })
  expect(await runBori(sandbox, ['ask', 'hello'])).toMatchObject({ code: 1, stderr: expect.stringContaining('(Nap)') })
  expect(getItems('user').map(({ state }) => state)).toEqual(['sent', 'sent', 'queued', 'unsent'])

  await chat.call('deferRestart')
  expect(await answerPrompt({ choice: 'deny' })).toMatchObject({ toolName: 'Write' })
  await waitUntilIdle()
  expect(existsSync(join(first!, 'a.txt'))).toBe(false)
  expect(sandbox.model.turns.at(-1)!.body.model).toMatch(/haiku/)
  expect(await waitForWarmPid()).toBe(pid)

  await chat.call('restart')
  await chat.call('send', { text: 'run: pwd' })
  await expect.poll(getReplies).toContain(`result: ${second}`)
  expect(observed.state).toMatchObject({ directory: second, backgroundTasks: [] })
  expect(observed.state!.pendingRestart).toBeUndefined()
  await expect
    .poll(() => listSandboxProcesses(sandbox).filter(({ command }) => command.startsWith('sleep 600')))
    .toEqual([])
})

test('the state follows /model and plan mode, survives a restart of claude, and returns to the configured default', async () => {
  const sandbox = await createTestSandbox()
  writeFileSync(join(sandbox.paths.claudeConfig, 'settings.json'), '{"model":"sonnet"}')
  sandbox.writeSettings({ chat: { permissionMode: 'acceptEdits' } })
  let bori = await openChat(sandbox)
  const expectModel = async (name) => {
    await expect.poll(() => bori.observed.state!.modelId).toContain(name)
    await bori.sendAndWaitForEcho(`are you ${name}`)
    expect(sandbox.model.turns.at(-1)!.body.model).toContain(name)
  }
  await expectModel('sonnet')
  await bori.chat.call('configure', { model: 'haiku' })
  await expectModel('haiku')
  await bori.chat.call('configure', { model: '' })
  await expectModel('sonnet')
  await bori.runTurn('/model opus')
  await bori.runTurn(formatToolCall('EnterPlanMode', {}))
  expect(bori.observed.state!.permissionMode).toBe('plan')

  const pid = await bori.waitForWarmPid()
  writeFileSync(join(sandbox.paths.home, 'brain', 'AGENTS.md'), 'Changed.')
  await bori.waitForWarmPid(pid)
  expect(listClaudeProcesses(sandbox)[0]!.command).toContain('--permission-mode plan')
  await expectModel('opus')
  await bori.chat.call('configure', { permissionMode: 'acceptEdits' })
  await expect.poll(() => bori.observed.state!.permissionMode).toBe('acceptEdits')

  await bori.host.stop()
  bori = await openChat(sandbox)
  await expectModel('opus')
  await bori.chat.call('startNew')
  await expectModel('sonnet')
})

test('entering a worktree prompts and updates the directory, and selecting a directory exits it', async () => {
  const sandbox = await createTestSandbox()
  const [repository, other] = trustDirectories(sandbox, 'repository', 'other')
  const git = (...args) => execFileSync('git', args, { cwd: repository, env: sandbox.env })
  git('init', '-q')
  git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-qm', 'Start', '--allow-empty')
  sandbox.writeSettings({ chat: { folder: repository } })
  const { chat, observed, answerPrompt, waitUntilIdle, runTurn, waitForWarmPid } = await openChat(sandbox)

  for (const [name, directory] of [
    ['one', repository],
    ['two', other],
  ] as const) {
    await chat.call('send', { text: formatToolCall('EnterWorktree', { name }) })
    expect(await answerPrompt({ choice: 'allow' })).toMatchObject({ toolName: 'EnterWorktree' })
    const worktree = join(repository!, '.claude', 'worktrees', name)
    await expect.poll(() => observed.state!.directory).toBe(worktree)
    await waitUntilIdle()
    if (name === 'one') {
      const pid = await waitForWarmPid()
      appendFileSync(join(sandbox.paths.home, 'brain', 'CLAUDE.md'), '\nChanged.')
      await waitForWarmPid(pid)
      expect(observed.state!.directory).toBe(worktree)
    }
    await chat.call('setDirectory', { directory: directory! })
    expect(await runTurn('run: pwd')).toBe(`result: ${directory}`)
    expect(observed.state!.directory).toBe(directory)
  }
  expect(getLastRequestBody(sandbox)).toContain('EnterWorktree')
})

test('Stop does not stop a background agent, stopTask does, and deleting a busy conversation requires confirmation', async () => {
  const sandbox = await createTestSandbox(({ text }) =>
    /^(subtask|endless)$/.test(text) ? { text: 'working', holdUntil: new Promise(() => {}) } : undefined,
  )
  const { chat, observed, runTurn, getReplies, waitUntilIdle, answerPrompt, host } = await openChat(sandbox)
  await runTurn(formatToolCall('Agent', { description: 'Help', prompt: 'subtask', run_in_background: true }))
  await chat.call('send', { text: 'endless' })
  await expect.poll(() => getReplies().at(-1)).toBe('working')

  const { conversationId } = observed.state!
  const deleteConversation = () => host.page.getService<any>('history').call('delete', { id: conversationId })
  await expect.poll(async () => (await runBori(sandbox, ['history', '--json'])).stdout).toContain(conversationId)
  const declined = expect(deleteConversation()).rejects.toMatchObject({ code: 'declined' })
  expect(await answerPrompt({ choice: 'deny' })).toMatchObject({
    kind: 'consent',
    body: expect.arrayContaining(['Help']),
  })
  await declined
  expect(observed.state).toMatchObject({ conversationId, activity: 'talking' })

  await chat.call('stop')
  await waitUntilIdle()
  await runTurn('still there?')
  const task = observed.state!.backgroundTasks[0]!
  expect(task).toMatchObject({ type: 'local_agent', description: 'Help' })
  await chat.call('stopTask', { id: task.id })
  await expect.poll(() => observed.state!.backgroundTasks).toEqual([])

  await chat.call('send', { text: BACKGROUND_SLEEP })
  await waitUntil('the task', () => observed.state!.backgroundTasks[0])
  const deleted = deleteConversation()
  await answerPrompt({ choice: 'allow' })
  await deleted
  expect(observed.state!.conversationId).not.toBe(conversationId)
})

test('the model control selects the model in use', () => {
  const models = [
    { value: 'default', displayName: 'Default (recommended)', resolvedModel: 'o' },
    { value: 'opus', displayName: 'Opus', resolvedModel: 'o' },
    { value: 'opus[1m]', displayName: 'Opus 1M', resolvedModel: 'o[1m]' },
    { value: 'sonnet', displayName: 'Sonnet', resolvedModel: 's' },
  ]
  const getLabel = (model, modelId) => {
    const { labels, selected } = listModelChoices(models, { model, modelId }, (name) => `default ${name}`)
    return labels[selected]
  }
  expect(getLabel('', 's')).toBe('default Sonnet')
  expect(getLabel('opus[1m]', 'o')).toBe('Opus 1M')
  expect(getLabel('haiku', 's')).toBe('Sonnet')
  expect(getLabel('s', 's')).toBe('Sonnet')
  expect(getLabel('opus', undefined)).toBe('Opus')
  expect(getLabel('opus', 'gateway-model')).toBe('gateway-model')
})
