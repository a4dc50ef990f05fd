import { afterAll, beforeAll, expect, test } from 'vitest'
import { NOTES_COMMAND } from '../connectors/notes.ts'
import { getAccessibilityViolations, startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { listClaudeProcesses, listSandboxProcesses } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'

// The terminal shares this one launch of the window with the Schedule and Connectors pages.
let sandbox: Sandbox
let desktop: TestDesktop
beforeAll(async () => {
  sandbox = await createSandbox()
  sandbox.createTrustedProject('bori/brain')
  desktop = await startDesktop(sandbox)
})
afterAll(() => sandbox.close())

test('the terminal window accepts Korean IME input, resizes the PTY, and ends the handoff when closed', async () => {
  const panel = await desktop.openPanel('Chat')
  await panel.getByRole('button', { name: 'Open in terminal' }).click()
  const page = await desktop.getPage('terminal')
  const getRows = () => page.locator('.xterm-rows > div').allTextContents()
  const getScreenText = async () => (await getRows()).join('\n').replaceAll('\u00a0', ' ')
  await expect.poll(getScreenText).toContain('❯')

  const input = await page.context().newCDPSession(page)
  let typedText = ''
  for (const steps of [
    ['ㅎ', '하', '한'],
    ['ㄱ', '그', '글'],
  ]) {
    for (const text of steps) await input.send('Input.imeSetComposition', { text, selectionStart: 1, selectionEnd: 1 })
    await input.send('Input.insertText', { text: steps.at(-1)! })
    typedText += steps.at(-1)
    await expect.poll(getScreenText).toContain(typedText)
  }
  await page.keyboard.press('Enter')
  await expect.poll(getScreenText).toContain('echo: 한글')
  expect(sandbox.model.turns.map((turn) => turn.text)).toEqual(['한글'])

  // Claude Code draws a horizontal rule across the reported terminal width.
  const getRuleWidth = async () => (await getRows()).findLast((row) => /^─+$/.test(row))?.length ?? 0
  await expect.poll(getRuleWidth).toBeGreaterThan(0)
  const initialWidth = await getRuleWidth()
  const window = await desktop.display.xdotool('search', '--name', '^Bori terminal$')
  await desktop.display.xdotool('windowsize', window, 1200, 640)
  await expect.poll(getRuleWidth).toBeGreaterThan(initialWidth + 20)
  expect(await getAccessibilityViolations(page)).toEqual([])

  await desktop.display.xdotool('windowactivate', '--sync', window, 'key', 'alt+F4')
  await panel.getByText('echo: 한글').waitFor()
  await expect.poll(() => listClaudeProcesses(sandbox).length).toBe(1)
  expect(listSandboxProcesses(sandbox).filter(({ command }) => /^\S*claude\S* --/.test(command))).toEqual([])
})

test('exiting `claude` closes the terminal’s window', async () => {
  const panel = await desktop.getPage('panel')
  await panel.getByRole('button', { name: 'Open in terminal' }).click()
  const page = await desktop.getPage('terminal')
  await page.getByText('echo:').first().waitFor()
  await page.keyboard.insertText('/exit')
  await page.getByText('/exit').first().waitFor()
  await page.keyboard.down('Enter').catch(() => {})
  await expect.poll(() => page.isClosed()).toBe(true)
})

test('the Schedule page previews a parsed schedule and saves the job, and the pet shows a reminder', async () => {
  const panel = await desktop.openPanel('Schedule')
  await panel.getByRole('button', { name: 'Every weekday at nine, summarise my notes' }).click()
  await panel.getByRole('status').getByText('Every weekday at 9:00 AM').waitFor()
  expect(await panel.getByRole('radio', { name: 'Claude task' }).isChecked()).toBe(true)
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.getByRole('button', { name: 'Add', exact: true }).click()
  const job = panel.getByRole('listitem', { name: 'summarise my notes' })
  await job.getByRole('button', { name: 'Run now' }).click()
  const bubbles = await desktop.getPage('bubbles')
  await bubbles.getByRole('button', { name: 'Open schedule' }).click()
  await panel.locator('bori-schedule').getByText('echo: summarise my notes').waitFor()

  const textbox = panel.getByRole('textbox', { name: 'What, and when' })
  await textbox.fill('remind me in 1 second to <b>stretch</b>')
  await textbox.press('Enter')
  await bubbles.getByText('<b>stretch</b>').waitFor()
  await bubbles.getByRole('button', { name: 'Done' }).click()
  expect(await getAccessibilityViolations(panel)).toEqual([])

  const schedule = { type: 'days', days: 14, from: '2030-05-06T10:00' }
  sandbox.model.script = () => JSON.stringify({ kind: 'reminder', text: '', schedule })
  await job.getByRole('button', { name: 'Edit' }).click()
  await job.getByRole('textbox', { name: 'When' }).fill('every other Monday at 10')
  await job.getByRole('button', { name: 'Ask Claude' }).click()
  await job.getByRole('status').getByText('May 20, 2030').waitFor()
  sandbox.model.script = undefined
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await job.getByRole('button', { name: 'Save' }).click()
  await job.getByText('Next: Mon, May 6, 2030').waitFor()

  await job.getByRole('button', { name: 'Remove' }).click()
  await job.getByRole('button', { name: 'Remove?' }).click()
  await job.waitFor({ state: 'detached' })
})

test('the Connectors page adds a server, shows its error, accepts a new secret and removes it', async () => {
  const panel = await desktop.openPanel('Connectors')
  await panel.getByRole('button', { name: /NotebookLM/ }).click()
  await panel.getByText(/unofficial.*separate account/).waitFor()
  await panel.keyboard.press('Escape')
  await panel.getByRole('button', { name: /Another MCP server/ }).click()
  await panel.getByLabel('Address or command').fill(NOTES_COMMAND)
  await panel.getByRole('button', { name: 'Add a secret' }).click()
  await panel.getByLabel('Secret name').fill('NOTES_KEY')
  await panel.getByLabel('Secret value').fill('wrong-key')
  await panel.getByRole('button', { name: 'Add and test' }).click()
  await panel.getByRole('alert').getByText('Give it a name').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.getByRole('textbox', { name: 'Name', exact: true }).fill('notes')
  await panel.keyboard.press('Enter')

  const row = panel.getByRole('listitem', { name: 'notes' })
  await row.getByText('was not accepted').waitFor()
  await row.getByRole('button', { name: 'Edit' }).click()
  await panel.getByLabel('NOTES_KEY', { exact: true }).fill('good-key')
  await panel.keyboard.press('Enter')
  await row.getByText('1 tool').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await row.getByRole('button', { name: 'Remove' }).click()
  await row.getByRole('button', { name: 'Remove?' }).click()
  await panel.getByText('Give Bori more tools').waitFor()
})
