import { existsSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { ToollessClaudeClient } from '../../src/session/chat/toolless-claude.ts'
import { waitUntil } from '../kit/processes.ts'
import { projectClaudePath } from '../kit/sandbox.ts'
import { createGate, createTestSandbox, getLastRequestBody, openChat } from './harness.ts'

test('requests are answered in order, Stop cancels a pending one, and Always allow grants only its rule', async () => {
  const sandbox = await createTestSandbox()
  const { chat, answerPrompt, observed, waitUntilIdle, getReplies } = await openChat(sandbox)
  const brain = join(sandbox.paths.home, 'brain')
  const secret = join(sandbox.createDirectory('outside'), 'secret.txt')
  writeFileSync(secret, 'TOP-SECRET')

  const readCall = `tool: Read ${JSON.stringify({ file_path: secret })}`
  await chat.call('send', { text: [readCall, readCall, readCall].join('\n') })
  await expect.poll(() => observed.pendingCount).toBe(3)
  await answerPrompt({ choice: 'deny', reason: 'not this one' })
  expect(observed.pendingCount).toBe(2)
  await answerPrompt({ choice: 'allow' })
  await answerPrompt({ choice: 'deny' })
  await expect.poll(() => getReplies().at(-1)).toMatch(/^result/)
  await waitUntilIdle()
  const { results } = sandbox.model.turns.at(-1)!
  expect(results.filter((result) => !result.isError)).toMatchObject([{ text: expect.stringContaining('TOP-SECRET') }])
  expect(results.filter((result) => result.text.includes('not this one'))).toHaveLength(1)

  await chat.call('send', { text: 'run: touch never.txt' })
  await waitUntil('the request', () => observed.head)
  await chat.call('stop')
  await expect.poll(() => observed.head).toBeUndefined()
  await waitUntilIdle()
  expect(existsSync(join(brain, 'never.txt'))).toBe(false)

  await chat.call('send', { text: 'run: touch a.txt' })
  expect(await answerPrompt({ choice: 'always' })).toMatchObject({ always: { rules: ['Bash(touch a.txt)'] } })
  await expect.poll(() => existsSync(join(brain, 'a.txt'))).toBe(true)
  await waitUntilIdle()
  const stored = JSON.parse(readFileSync(join(brain, '.claude', 'settings.local.json'), 'utf8'))
  expect(stored.permissions).toEqual({ allow: ['Bash(touch a.txt)'] })
  await chat.call('send', { text: 'run: touch b.txt' })
  expect(await answerPrompt({ choice: 'deny' })).toMatchObject({ preview: { command: 'touch b.txt' } })
})

test('a background subagent keeps the process running, and can request permission after its parent turn ends', async () => {
  const subagentGate = createGate()
  const sandbox = await createTestSandbox(async ({ text, results }) => {
    if (text !== 'helper job' || results.length > 0) return undefined
    await subagentGate.opened
    return { tools: [{ name: 'Bash', input: { command: 'touch by-helper.txt' } }] }
  })
  const { chat, answerPrompt, getReplies, waitUntilIdle, expireIdleTimeout, waitForWarmPid } = await openChat(sandbox)
  const input = { description: 'Help', prompt: 'helper job', subagent_type: 'general-purpose', run_in_background: true }
  await chat.call('send', { text: `tool: Agent ${JSON.stringify(input)}` })
  await expect.poll(() => getReplies().at(-1)).toMatch(/^result/)
  await waitUntilIdle()
  const pid = await waitForWarmPid()
  await expireIdleTimeout()
  expect(await waitForWarmPid()).toBe(pid)
  subagentGate.open()
  expect(await answerPrompt({ choice: 'allow' })).toMatchObject({ fromSubagent: true })
  await expect.poll(() => existsSync(join(sandbox.paths.home, 'brain', 'by-helper.txt'))).toBe(true)
})

test('the claude for untrusted text has no tools, runs no hooks, reads no files and saves nothing', async () => {
  const sandbox = await createTestSandbox()
  const cwd = sandbox.createDirectory('sealed')
  const hooks = { UserPromptSubmit: [{ hooks: [{ type: 'command', command: `touch '${cwd}/hook-ran'` }] }] }
  writeFileSync(join(sandbox.paths.claudeConfig, 'settings.json'), JSON.stringify({ hooks }))
  writeFileSync(join(cwd, 'private.txt'), 'PRIVATE-WORDS')
  // The wrapper clears this process's environment, so that `claude` receives only the sandbox's variables and Bori's.
  const program = join(sandbox.createDirectory('bin'), 'sealed-claude')
  const variables = Object.entries(sandbox.env).map(([name, value]) => `${name}='${value}'`)
  const addedVariables = ['CLAUDE_CODE_DISABLE_ATTACHMENTS', 'CLAUDE_CODE_DISABLE_CLAUDE_MDS'].map(
    (name) => `${name}="$${name}"`,
  )
  writeFileSync(
    program,
    `#!/bin/sh\nexec env -i ${[...variables, ...addedVariables].join(' ')} '${projectClaudePath}' "$@"\n`,
    {
      mode: 0o755,
    },
  )
  const client = new ToollessClaudeClient({ program, cwd, systemPrompt: 'Judge the text.' })
  sandbox.onClose(() => client[Symbol.asyncDispose]())

  expect(await client.ask(`see @${cwd}/private.txt`)).toMatch(/^echo: see/)
  expect(sandbox.model.turns[0]!.body.tools ?? []).toEqual([])
  expect(getLastRequestBody(sandbox)).not.toContain('PRIVATE-WORDS')
  await client[Symbol.asyncDispose]()
  expect(existsSync(join(cwd, 'hook-ran'))).toBe(false)
  expect(readdirSync(sandbox.paths.claudeConfig, { recursive: true }).join()).not.toContain('.jsonl')
})
