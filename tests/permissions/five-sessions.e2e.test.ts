import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Page } from 'playwright'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { readTextIfPresent } from '../../src/platform/files.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { isHookListenerReady, sendHook } from '../sessions/hook-command.ts'
import { type ClaudeTerminal, openTerminal } from '../sessions/terminal.ts'
import { createProjects, createScenarioScript, PROMPTS } from './scenario.ts'

const SETTINGS = { pet: { pinned: true }, sessions: { subagentSeconds: 600, announce: false } }

let sandbox: Sandbox
let desktop: TestDesktop
let bubbles: Page
let directories: ReturnType<typeof createProjects>
let terminals: Record<keyof typeof directories, ClaudeTerminal>

beforeAll(async () => {
  sandbox = await createSandbox()
  sandbox.writeSettings(SETTINGS)
  directories = createProjects(sandbox)
  sandbox.model.script = createScenarioScript(directories)
  await runBori(sandbox, ['connect'])
  desktop = await startDesktop(sandbox)
  bubbles = await desktop.getPage('bubbles')
  await waitUntil('the listener', () => isHookListenerReady(sandbox))
  const opening = Object.entries(directories).map(async ([name, directory]) => [
    name,
    await openTerminal(sandbox, directory, name === 'plan' ? 'plan' : 'manual'),
  ])
  terminals = Object.fromEntries(await Promise.all(opening))
})
afterAll(() => sandbox.close())

const getPrompt = () => bubbles.getByRole('alertdialog')
const getRows = () => bubbles.getByRole('region', { name: /requests? waiting/ }).getByRole('button')
// Not `desktop.click`, which aims at a screen position: the window moves whenever a session's row changes.
const clickButton = (name) => getPrompt().getByRole('button', { name, exact: true }).click()
const pollFile = (directory, name) => expect.poll(() => existsSync(join(directory, name)))
const pollResults = () =>
  expect.poll(() => sandbox.model.turns.flatMap(({ results }) => results.map(({ text }) => text)).join('\n'))

async function openRequest(rowText, heading) {
  await getRows().filter({ hasText: rowText }).click()
  await getPrompt().getByRole('heading', { name: heading }).waitFor()
}

test('five simultaneous requests are listed with their context, and are answered in any order', async () => {
  await terminals.edit.send(PROMPTS.edit)
  await getPrompt().getByText('Change this file?').waitFor()
  await Promise.all(
    (['command', 'plan', 'question', 'subagent'] as const).map((name) => terminals[name].send(PROMPTS[name])),
  )
  await expect.poll(() => getRows().count()).toBe(5)
  expect(await getRows().first().innerText()).toMatch(/검색\s+touch reindexed/)

  // The long diff is postponed, and blocks nothing.
  expect(await getPrompt().locator('.origin').innerText()).toMatch(/^shop-api\s+won-prices\s+feature\/won$/)
  await expect.poll(() => getPrompt().locator('.task').innerText()).toContain(PROMPTS.edit)
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await clickButton('Later')

  await openRequest('Which layout?', 'Claude Code has a question')
  await getPrompt()
    .getByRole('radio', { name: /^Stacked/ })
    .check()
  await openRequest('Invoice export', 'Go ahead with this plan?')
  await getPrompt().getByRole('textbox', { name: 'What should change in the plan?' }).fill('엑셀도 지원해 주세요')
  await clickButton('Send feedback')
  await pollResults().toContain('엑셀도 지원해 주세요')

  // The choice has survived the visit to the plan.
  await openRequest('Which layout?', 'Claude Code has a question')
  await clickButton('Send answer')
  await pollResults().toContain('"Which layout?"="Stacked"')

  await openRequest('touch migrated', 'Run this command?')
  await getPrompt().getByText('refunds', { exact: true }).waitFor()
  await clickButton('Allow')
  await pollFile(directories.command, 'migrated').toBe(true)
  expect(existsSync(join(directories.subagent, 'reindexed'))).toBe(false)

  await openRequest('Invoice export', 'Go ahead with this plan?')
  await clickButton('Allow, auto-accept edits')
  await pollFile(directories.plan, 'export.ts').toBe(true)

  await getPrompt().getByText('Subagent').waitFor()
  await getPrompt().getByText(PROMPTS.subagent).waitFor()
  await clickButton('Allow')
  await pollFile(directories.subagent, 'reindexed').toBe(true)

  await openRequest('prices.ts', 'Change this file?')
  await getPrompt().getByRole('img', { name: '40 added, 40 removed' }).waitFor()
  await clickButton('Wide view')
  await expect.poll(async () => (await desktop.getWindowBounds('bubbles')).width).toBeGreaterThan(900)
  const lastLine = getPrompt().locator('.added').last()
  expect(await lastLine.getAttribute('data-number')).toBe('42')
  await lastLine.locator('.hljs-string').getByText("'KRW'").waitFor()
  await getPrompt().getByText('Scroll to see all of it.').waitFor()
  await getPrompt().locator('.details').press('End')
  await getPrompt().getByText('Scroll to see all of it.').waitFor({ state: 'hidden' })
  await clickButton('Allow all edits in this session')
  // The second edit does not ask.
  await expect.poll(() => readFileSync(join(directories.edit, 'prices.ts'), 'utf8')).toMatch(/in won[\s\S]*KRW/)
  await expect.poll(async () => (await desktop.getWindowBounds('bubbles')).width).toBe(400)
  expect(await getRows().or(getPrompt()).count()).toBe(0)
})

test('a reply typed in the panel reaches a finished session', async () => {
  await bubbles
    .getByRole('region', { name: 'Sessions' })
    .getByRole('button', { name: /website/ })
    .first()
    .click()
  const panel = await desktop.getPage('panel')
  const replyBox = panel.getByRole('textbox', { name: 'Reply to website' })
  await replyBox.fill('좋아요, ship it')
  await replyBox.press('Enter')
  await panel.getByRole('status').getByText('Delivered').waitFor()
  await terminals.question.waitForText('echo: 좋아요, ship it')
})

test('a request that waited during Do not disturb returns, and Deny and stop ends its turn', async () => {
  await terminals.command.send(PROMPTS.stop)
  await getPrompt().getByText('touch published').waitFor()
  sandbox.writeSettings({ ...SETTINGS, doNotDisturb: true })
  await getPrompt().waitFor({ state: 'hidden' })
  sandbox.writeSettings(SETTINGS)
  await clickButton('Deny and stop')
  const getStatus = async () =>
    JSON.parse((await runBori(sandbox, ['sessions', '--json'])).stdout).find(({ id }) => id === terminals.command.id)
      .status
  await expect.poll(getStatus).toBe('aborted')
  expect(existsSync(join(directories.command, 'published'))).toBe(false)
})

test('a mode that did not take effect is reported, and one that did is not', async () => {
  await terminals.plan.kill()
  // This model has no auto mode.
  const env = { ...sandbox.env, ANTHROPIC_MODEL: 'claude-haiku-4-5' }
  const terminal = await openTerminal({ ...sandbox, env }, directories.plan, 'plan')
  await terminal.send(PROMPTS.autoPlan)
  await getPrompt().getByText('Sum the invoices').waitFor()
  expect(await bubbles.getByText('Check the mode').count()).toBe(0)
  await clickButton('Allow in auto mode')
  await bubbles.getByText('the session did not switch to auto mode').waitFor()
})

test('the focused terminal gets no bubble until the user looks away, and the link focuses it again', async () => {
  const getFocusedTitle = () => desktop.display.xdotool('getactivewindow', 'getwindowname').catch(() => '')
  async function openWindow(title) {
    const pidFile = join(sandbox.root, `${title}.pid`)
    desktop.display.start('xterm', ['-title', title, '-geometry', '40x5+0+0', '-e', `echo $$ > '${pidFile}'; exec cat`])
    await expect.poll(getFocusedTitle).toBe(title)
    return Number(await waitUntil('the pid', () => readTextIfPresent(pidFile)))
  }
  const requestCommand = (session_id, pid?) =>
    sendHook(
      sandbox,
      'PermissionRequest',
      { session_id, tool_name: 'Bash', tool_input: { command: `make ${session_id}` } },
      pid,
    )
  const focusedHook = requestCommand('focused', await openWindow('focused'))
  const backgroundHook = requestCommand('background')
  await expect.poll(() => getRows().count()).toBe(2)
  await getPrompt().getByText('make background').waitFor()
  await clickButton('Allow')
  await backgroundHook
  await expect.poll(() => getRows().or(getPrompt()).count()).toBe(0)

  await openWindow('editor')
  await getPrompt().getByText('make focused').waitFor()
  await clickButton('Go to terminal')
  await expect.poll(getFocusedTitle).toBe('focused')
  await getPrompt().waitFor({ state: 'hidden' })
  await sendHook(sandbox, 'SessionEnd', { session_id: 'focused' })
  expect((await focusedHook).stdout).toBe('')
})

// The `claude` that tests run rejects previews, so the hook gets the documented input directly.
test("an option's preview is shown as text", async () => {
  const options = [{ label: 'Bold', preview: '<b>a</b>\n  b' }, { label: 'Plain' }]
  const tool_input = { questions: [{ question: 'Style?', options }] }
  const hook = sendHook(sandbox, 'PermissionRequest', {
    session_id: 'previews',
    tool_name: 'AskUserQuestion',
    tool_input,
  })
  expect(await getPrompt().locator('pre').textContent()).toBe(options[0].preview)
  await getPrompt().locator('pre').click()
  await clickButton('Send answer')
  expect(JSON.parse((await hook).stdout).hookSpecificOutput.decision.updatedInput.answers).toEqual({ 'Style?': 'Bold' })
})

test("the pet's own request is answered in its chat, under a display name", async () => {
  const panel = await desktop.openPanel()
  const messageBox = panel.getByRole('textbox', { name: 'Message' })
  await messageBox.fill(`tool: WebFetch ${JSON.stringify({ url: sandbox.model.url, prompt: 'Summarize' })}`)
  await messageBox.press('Enter')
  const prompt = panel.getByRole('alertdialog', { name: 'Read a web page?' })
  await prompt.getByRole('term').getByText('Address').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await desktop.click(prompt.getByRole('button', { name: 'Deny', exact: true }))
  await panel.getByText('result: The user denied this.').waitFor()
  expect(await getPrompt().count()).toBe(0)
})
