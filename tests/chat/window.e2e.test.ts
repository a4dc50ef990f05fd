import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { readAddress } from '../../src/host/core/server/address.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { createTestSandbox, formatToolCall, trustDirectories } from './harness.ts'

test('the bar shows the effective model, mode and directory, and a pending directory change with the task that delays it', async () => {
  const sandbox = await createTestSandbox()
  const [first, second] = trustDirectories(sandbox, 'first', 'second')
  sandbox.writeSettings({ chat: { permissionMode: 'acceptEdits', folder: first } })
  const desktop = await startDesktop(sandbox)
  const panel = await desktop.openPanel()
  const bar = panel.locator('bori-session-bar')
  const readBar = async () => [
    ...(await bar
      .locator('select')
      .evaluateAll((selects: any[]) => selects.map((select) => select.selectedOptions[0].text))),
    await bar.getByRole('button').innerText(),
  ]
  const sendMessage = async (text) => {
    await panel.getByRole('textbox', { name: 'Message' }).fill(text)
    await panel.keyboard.press('Enter')
  }
  await expect.poll(readBar).toEqual(['Opus (default)', 'Allow edits', 'first'])
  for (const label of ['Sonnet', 'Opus', 'Haiku']) {
    await bar.getByLabel('Model').selectOption({ label })
    await expect.poll(readBar).toEqual([label, 'Allow edits', 'first'])
  }
  await sendMessage(
    formatToolCall('Bash', { command: 'sleep 600', description: 'Dev server', run_in_background: true }),
  )
  await panel.getByRole('button', { name: 'Stop Dev server' }).waitFor()
  await panel.getByText(/^result: /).waitFor()

  await bar.getByLabel('Permissions').selectOption({ label: 'Ask first' })
  await bar.getByRole('button').click()
  await panel.getByRole('combobox', { name: 'Working folder' }).fill(second!)
  await panel.keyboard.press('Enter')
  await panel.getByText(`The move to ${second} is pending.`).waitFor()
  await sendMessage(formatToolCall('Bash', { command: 'touch made.txt' }))
  await panel.getByText('Waiting to be sent').waitFor()
  expect(await readBar()).toEqual(['Haiku', 'Ask first', 'first'])
  expect(await getAccessibilityViolations(panel)).toEqual([])

  await panel.getByRole('button', { name: 'Stop tasks and apply' }).click()
  await desktop.click((await desktop.getPage('bubbles')).getByRole('button', { name: 'Allow', exact: true }))
  await expect.poll(() => existsSync(join(second!, 'made.txt'))).toBe(true)
  expect(await readBar()).toEqual(['Haiku', 'Ask first', 'second'])
  expect(await panel.locator('bori-background-tasks section').count()).toBe(0)

  const { pid } = readAddress(sandbox.paths)!
  const textbox = panel.getByRole('textbox', { name: 'Message' })
  process.kill(pid, 'SIGSTOP')
  await sendMessage('to a frozen host')
  await panel.getByText(/not (responding|answering)/).waitFor()
  expect(await textbox.inputValue()).toBe('to a frozen host')
  process.kill(pid, 'SIGCONT')
  await panel.getByText('echo: to a frozen host').waitFor()
  expect(await textbox.inputValue()).toBe('')
})

test('a long chat follows its end, shows older messages when scrolled up, and stays there during a reply', async () => {
  const sandbox = await createTestSandbox()
  const panel = await (await startDesktop(sandbox)).openPanel()
  for (let index = 0; index < 12; index++) await runBori(sandbox, ['ask', `topic ${index}.`])
  const scroller = panel.getByRole('log')
  const getDistanceToEnd = () => scroller.evaluate((node) => node.scrollHeight - node.scrollTop - node.clientHeight)
  await scroller.getByText('echo: topic 11.').waitFor()
  await expect.poll(getDistanceToEnd).toBeLessThan(2)
  expect(await scroller.getByText('echo: topic 0.').count()).toBe(0)

  await scroller.evaluate((node) => node.scrollBy(0, -100))
  await scroller.getByText('echo: topic 0.').waitFor({ state: 'attached' })
  await expect.poll(getDistanceToEnd).toBeCloseTo(100, -1)
  await runBori(sandbox, ['ask', 'topic 12.'])
  await scroller.getByText('echo: topic 12.').waitFor({ state: 'attached' })
  expect(await getDistanceToEnd()).toBeGreaterThan(150)
})
