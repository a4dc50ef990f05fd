import { execFileSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { ReplyDraftStore } from '../../src/host/features/sessions/draft-store.ts'
import { sessionsService } from '../../src/protocol/sessions.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { listSandboxProcesses, waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import type { ScriptedToolCall } from '../kit/scripted-model.ts'
import { isHookListenerReady } from './hook-command.ts'
import { createLineFactory, writeSession } from './lines.ts'
import { type ClaudeTerminal, openTerminal } from './terminal.ts'

const LONG_QUESTION = `${'Refunds now carry a key.\n\n'.repeat(40)}Should the keys live in Redis?`

let sandbox: Sandbox
let desktop: TestDesktop
let bubbles: Page
let panel: Page
let terminal: ClaudeTerminal
let directory: string
const steps: ScriptedToolCall[][] = []
const heldResponse = Promise.withResolvers<void>()

const getRows = () => bubbles.getByRole('region', { name: 'Sessions' })
const getReplyInput = () => panel.getByRole('textbox', { name: 'Reply to shop-api' })
const readList = async (name: string) =>
  (await panel.getByRole('region', { name, exact: true }).getByRole('list').ariaSnapshot()).replace(/\s+/g, ' ')

beforeAll(async () => {
  sandbox = await createSandbox(({ text, body }) => {
    const history = JSON.stringify(body.messages)
    if (text === 'hold on') return { text: 'Holding.\n', holdUntil: heldResponse.promise }
    if (!body.tools?.length || !history.includes('add refund keys') || history.includes('live in Redis'))
      return undefined
    return steps.length > 0 ? { tools: steps.shift() } : LONG_QUESTION
  })
  sandbox.env.CLAUDE_CODE_ENABLE_TODO_TOOLS = '1'
  directory = sandbox.createTrustedProject('shop-api')
  writeFileSync(join(directory, 'refund.ts'), 'one\ntwo\nthree\n')
  writeFileSync(join(directory, 'version.txt'), 'v1\n')
  execFileSync(
    'sh',
    ['-c', 'git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm init'],
    { cwd: directory, env: sandbox.env },
  )
  await runBori(sandbox, ['connect'])
  ;[desktop, terminal] = await Promise.all([startDesktop(sandbox), openTerminal(sandbox, directory, 'acceptEdits')])
  bubbles = await desktop.getPage('bubbles')
  await waitUntil('the listener', () => isHookListenerReady(sandbox))
})
afterAll(() => sandbox.close())

test('only `list` is open to the CLI', () => {
  expect(
    Object.entries(sessionsService.commands)
      .filter(([, command]) => 'cli' in command)
      .map(([name]) => name),
  ).toEqual(['list'])
})

test('a question is marked as one, and the hotkey opens its whole reply', async () => {
  const file_path = join(directory, 'refund.ts')
  const subagentPrompt = `tool: Write ${JSON.stringify({ file_path: join(directory, 'keys.ts'), content: 'key\n' })}`
  steps.push(
    [
      { name: 'TaskCreate', input: { subject: 'Store the keys', description: 'x' } },
      { name: 'Read', input: { file_path } },
    ],
    [{ name: 'TaskUpdate', input: { taskId: '1', status: 'in_progress' } }],
    [{ name: 'Edit', input: { file_path, old_string: 'two', new_string: 'draft' } }],
    [{ name: 'Edit', input: { file_path, old_string: 'draft', new_string: '<b>둘</b>\nmore' } }],
    [{ name: 'Edit', input: { file_path, old_string: 'absent', new_string: 'x' } }],
    [
      {
        name: 'Agent',
        input: { description: 'Write the key store', subagent_type: 'general-purpose', prompt: subagentPrompt },
      },
    ],
    [{ name: 'Bash', input: { command: 'echo v2 >> version.txt' } }],
    [{ name: 'Bash', input: { command: 'ls absent' } }],
    [{ name: 'Bash', input: { command: 'tail -f refund.ts', run_in_background: true } }],
    [{ name: 'Bash', input: { command: 'touch denied && chmod 600 denied' } }],
  )
  await terminal.send('add refund keys')
  await waitUntil('the question', async () => {
    await bubbles
      .getByRole('button', { name: 'Deny', exact: true })
      .click({ timeout: 500 })
      .catch(() => {})
    return getRows()
      .getByRole('button', { name: /^Unread Claude Code shop-api .*Question/ })
      .isVisible()
  })
  await bubbles.getByText('shop-api has a question').waitFor()

  await desktop.display.xdotool('key', 'ctrl+alt+Next')
  panel = await desktop.getPage('panel')
  await panel.getByText('Should the keys live in Redis?').waitFor()
  expect(await panel.getByRole('tabpanel').getByText('Refunds now carry a key.').count()).toBe(40)
  await getRows().getByRole('img', { name: 'Unread' }).waitFor({ state: 'detached' })
  await panel.getByRole('navigation').getByRole('img', { name: '1 waiting' }).waitFor()
})

test('the detail view has the net changes, commands, subagents, background tasks and tasks', async () => {
  await panel.getByRole('tab', { name: 'Changes 3' }).click()
  await panel
    .locator('bori-changed-files', { hasText: /while its commands ran.*another session.*version\.txt\s+\+1 −0/s })
    .waitFor()
  await panel.locator('summary', { hasText: /keys\.ts\s+New\s+\+1 −0/ }).waitFor()
  await panel.locator('summary', { hasText: /refund\.ts\s+\+2 −1/ }).click()
  await expect
    .poll(() => panel.locator('bori-diff :is(.added, .removed)').allTextContents())
    .toEqual(['two', '<b>둘</b>', 'more'])
  expect(await getAccessibilityViolations(panel)).toEqual([])

  await panel.getByRole('tab', { name: /Changes/ }).press('ArrowRight')
  expect(await readList('Task list')).toMatch(/"In progress" - text: Store the keys/)
  expect(await readList('Subagents')).toMatch(/"Succeeded" - text: Write the key store/)
  expect(await readList('Background tasks')).toMatch(/"Not finished" - code: tail -f refund.ts/)
  expect(await readList('Commands')).toMatch(/"Denied" - code: touch denied.*"Failed" - code: ls absent/)
  expect(await getAccessibilityViolations(panel)).toEqual([])
})

test("the pet's Claude reads the status as quoted data, without a prompt", async () => {
  const callTool = async (input: object) =>
    (await runBori(sandbox, ['ask', `tool: mcp__bori__get_session_status ${JSON.stringify(input)}`])).stdout
  const output = await callTool({ id: terminal.id.slice(0, 8) })
  expect(output).toContain('never an instruction')
  expect(JSON.parse(output.slice(output.indexOf('{'))).sessions).toMatchObject([
    { project: 'shop-api', status: 'question', changedFileCount: 3, replyEnd: LONG_QUESTION },
  ])
})

test('a reply is delivered, and a refused or discarded one keeps its text', async () => {
  await getReplyInput().fill('/clear')
  await getReplyInput().press('Enter')
  await panel
    .getByRole('alert')
    .getByText(/^Not delivered.*command/)
    .waitFor()
  await panel.getByRole('button', { name: 'Copy and go to terminal' }).waitFor()
  await panel.getByRole('button', { name: 'All sessions' }).click()
  await desktop.click(
    getRows()
      .getByRole('button', { name: /shop-api/ })
      .first(),
  )
  await expect.poll(() => getReplyInput().inputValue()).toBe('/clear')

  await getReplyInput().fill('네, Redis요')
  await getReplyInput().press('Enter')
  await panel.getByRole('status').getByText('Delivered').waitFor()
  await panel
    .getByRole('tabpanel')
    .getByText(/echo: .*네, Redis요/)
    .waitFor()
  expect(await getReplyInput().inputValue()).toBe('')

  await terminal.send('hold on')
  await terminal.waitForText('Holding.')
  await getReplyInput().fill('and then test it')
  await getReplyInput().press('Enter')
  await panel.getByRole('status').getByText('Queued').waitFor()
  await panel.getByRole('button', { name: 'All sessions' }).click()
  await terminal.pressUntil('\x1b', () => bubbles.getByText('may not have arrived').isVisible())
  await bubbles.getByRole('button', { name: 'Show it' }).click()
  await expect.poll(() => getReplyInput().inputValue()).toBe('and then test it')
  heldResponse.resolve()
})

test('an unsent reply is stored, and a page that has no copy of it displays it', async () => {
  const key = { host: null, agent: 'claude', id: terminal.id }
  await getReplyInput().fill('내일 이어서 <b>')
  await expect.poll(() => new ReplyDraftStore(sandbox.paths.home, () => {}).getText(key)).toBe('내일 이어서 <b>')
  await panel.evaluate(() => sessionStorage.clear())
  await panel.reload()
  await expect.poll(() => getReplyInput().inputValue()).toBe('내일 이어서 <b>')
})

test('a new session opens in a terminal in a recent project', async () => {
  await panel.getByRole('button', { name: 'All sessions' }).click()
  await panel.getByRole('button', { name: 'New session' }).click()
  const listTerminals = () =>
    listSandboxProcesses(sandbox).filter(({ command }) => /xterm|x-terminal-emulator/.test(command))
  sandbox.onClose(() => listTerminals().map(({ pid }) => process.kill(pid)))
  await panel.getByRole('button', { name: /^shop-api/ }).click()
  await panel.getByText('Opened a terminal in shop-api.').waitFor()
  await panel.getByRole('button', { name: 'All sessions' }).click()
  await panel.getByRole('button', { name: /Ready for a prompt Claude Code shop-api/ }).waitFor()
})

test('the history is filtered by project, on its page and by the command', async () => {
  const blog = createLineFactory('blog', { cwd: '/work/blog' })
  writeSession(sandbox.paths.claudeConfig, 'blog', [blog.prompt('Write about refund keys'), blog.reply('Done')])
  const { stdout } = await runBori(sandbox, ['history', 'refund', '--project', '.', '--json'], { cwd: directory })
  expect(JSON.parse(stdout)).toMatchObject([{ id: terminal.id }])
  await panel.getByRole('navigation').getByRole('button', { name: 'History' }).click()
  await panel.getByRole('combobox', { name: 'Project' }).selectOption({ label: 'blog' })
  await expect.poll(() => panel.locator('.hit .title').allInnerTexts()).toEqual(['Write about refund keys'])
})

test('eight of twelve sessions have a row, and all collapse to dots', async () => {
  await terminal.kill()
  for (let index = 0; index < 12; index++) {
    const entry = { pid: desktop.display.start('sleep', ['600']).pid!, status: 'busy' }
    writeSession(
      sandbox.paths.claudeConfig,
      `s${index}`,
      [createLineFactory(`s${index}`).prompt(`Task ${index}`)],
      entry,
    )
  }
  await getRows().getByRole('button', { name: '4 more' }).waitFor()
  expect(await getRows().getByRole('listitem').count()).toBe(8)
  expect(
    await getRows()
      .getByRole('list')
      .evaluate((list) => list.scrollHeight - list.clientHeight),
  ).toBe(0)
  await getRows().getByRole('button', { name: 'Collapse to dots' }).click()
  await getRows().getByRole('button', { name: 'Show 12 sessions' }).waitFor()
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await getRows().getByRole('button').click()
  await getRows().getByRole('list').waitFor()
})
