import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test, vi } from 'vitest'
import { PrivateDataGuard } from '../../src/session/chat/private-data.ts'
import { checkToolUse, DISALLOWED_TOOLS, TOOL_POLICIES } from '../../src/session/chat/tool-policy.ts'
import { waitUntil } from '../kit/processes.ts'
import { createTestSandbox, formatToolCall, getLastRequestBody, openChat, trustDirectories } from './harness.ts'

async function createHomeWithSecrets() {
  const sandbox = await createTestSandbox()
  const home = sandbox.paths.home
  writeFileSync(join(home, 'sip-password.json'), '{"version":1,"password":"token SECRET-1"}')
  writeFileSync(join(sandbox.createDirectory('bori/phone'), 'notes.txt'), 'token SECRET-2')
  writeFileSync(join(sandbox.createDirectory('project'), 'a.txt'), 'token public')
  symlinkSync(home, join(sandbox.root, 'project', 'link'))
  return { sandbox, home }
}

test('a shell command that can reach private data requires a prompt, and others are delegated to Claude Code', async () => {
  const { sandbox, home } = await createHomeWithSecrets()
  vi.stubEnv('HOME', sandbox.root)
  const privateDataGuard = new PrivateDataGuard(home)
  const listPromptedCommands = async (cwd, commands) => {
    const decisions = await Promise.all(
      commands.map((command) => checkToolUse({ toolName: 'Bash', input: { command }, cwd }, privateDataGuard)),
    )
    return commands.filter((_command, index) => decisions[index]?.behavior === 'ask')
  }
  const fromParent = ['grep -rn token', 'rg --hidden token', 'grep -d recurse token .', 'find . -type f | xargs cat']
  const fromProject = [
    'cat ../bori/*.json',
    'cat ../b?ri/ph*/*',
    'cat ../bori/{x,sip-password}.json',
    'cat link/sip-pass""word.json',
    'cat link/brain/../sip-password.json',
    'head < ~/bori/sip-password.json',
    'echo "$(cat $HOME/bori/phone/notes.txt)"',
    'cd .. && cd bori && cat sip-password.json',
    'cd && grep -r token',
    'grep -r token ..',
    'grep -R token .',
    'diff -N ../bori /nowhere',
    'grep --file=../bori/sip-password.json a.txt',
    'find .. -name "*.json" -exec cat {} +',
  ]
  const safeCommands = [
    'ls -la ~',
    'grep -rn token .',
    'cat a.txt',
    'git diff',
    'npm test',
    'cat ../bori/brain/CLAUDE.md',
  ]
  expect(await listPromptedCommands(sandbox.root, [...fromParent, 'ls', 'cat project/a.txt', 'npm test'])).toEqual(
    fromParent,
  )
  expect(await listPromptedCommands(join(sandbox.root, 'project'), [...fromProject, ...safeCommands])).toEqual(
    fromProject,
  )
  expect(await checkToolUse({ toolName: 'NewTool', input: {}, cwd: home }, privateDataGuard)).toMatchObject({
    behavior: 'ask',
  })
  vi.unstubAllEnvs()
})

test('with Bori’s home inside the chat’s directory, no tool accesses it without a prompt, and none schedules a prompt', async () => {
  const { sandbox, home } = await createHomeWithSecrets()
  const [root] = trustDirectories(sandbox, '.')
  writeFileSync(
    join(sandbox.paths.claudeConfig, 'settings.json'),
    '{"disableAllHooks":true,"permissions":{"allow":["Bash"]}}',
  )
  sandbox.writeSettings({ chat: { folder: root, permissionMode: 'acceptEdits' } })
  const { chat, runTurn, answerPrompt, waitUntilIdle, getItems } = await openChat(sandbox)
  const settingsBefore = readFileSync(sandbox.paths.settings, 'utf8')

  await runTurn(`see @${home}/sip-password.json`)
  const toolNames = sandbox.model.turns.at(-1)!.body.tools.map(({ name }) => name)
  expect(
    toolNames.filter(
      (name) => !name.startsWith('mcp__') && !(name in TOOL_POLICIES) && name !== 'DeferredToolPlaceholder',
    ),
  ).toEqual([])
  await runTurn(
    [
      formatToolCall('Read', { file_path: join(root!, 'project/link/phone/notes.txt') }),
      formatToolCall('Write', { file_path: sandbox.paths.settings, content: '{}' }),
      formatToolCall('CronCreate', { cron: '* * * * *', prompt: 'again', durable: true }),
      formatToolCall('ScheduleWakeup', { delaySeconds: 60, prompt: 'again', reason: 'loop' }),
    ].join('\n'),
  )
  expect(getItems('tool').map(({ state }) => state)).toEqual(['failed', 'failed', 'failed', 'failed'])
  expect(toolNames.filter((name) => DISALLOWED_TOOLS.includes(name))).toEqual([])
  expect(readFileSync(sandbox.paths.settings, 'utf8')).toBe(settingsBefore)

  await chat.call('send', { text: 'run: grep -r token .' })
  expect(await answerPrompt({ choice: 'deny' })).toMatchObject({ reason: expect.stringContaining('private files') })
  await waitUntilIdle()
  await chat.call('send', { text: formatToolCall('SendMessage', { to: 'other', message: 'hi', summary: 'hi' }) })
  expect(await answerPrompt({ choice: 'deny' })).toMatchObject({ toolName: 'SendMessage' })
  await waitUntilIdle()
  expect(await runTurn('run: cat project/a.txt')).toBe('result: token public')
  expect(getLastRequestBody(sandbox)).not.toContain('SECRET')
})

test('Stop cancels the consent bubble of one of Bori’s own tools', async () => {
  const sandbox = await createTestSandbox()
  const { chat, observed, waitUntilIdle, runTurn } = await openChat(sandbox)
  await chat.call('send', {
    text: formatToolCall('mcp__bori__schedule_job', { kind: 'reminder', text: 'stretch', when: 'every day at 9am' }),
  })
  expect(await waitUntil('the bubble', () => observed.head)).toMatchObject({ kind: 'consent' })
  await chat.call('stop')
  await expect.poll(() => observed.head).toBeUndefined()
  await waitUntilIdle()
  await runTurn('afterwards')
  expect(existsSync(join(sandbox.paths.home, 'schedule.json'))).toBe(false)
})
