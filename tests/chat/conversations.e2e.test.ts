import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { getAccessibilityViolations, startDesktop } from '../kit/desktop.ts'
import { createGate, createTestSandbox, trustDirectories } from './harness.ts'

test('two conversations stream at once, each with its own draft and folder, and messages can be edited, recalled and found', async () => {
  const gate = createGate()
  const sandbox = await createTestSandbox(({ text }) =>
    text.startsWith('slow') ? { text: `partial ${text}`, holdUntil: gate.opened } : undefined,
  )
  const [project] = trustDirectories(sandbox, 'shop-api')
  writeFileSync(join(project!, 'refund policy.md'), 'text')
  const desktop = await startDesktop(sandbox)
  const panel = await desktop.openPanel()
  const input = panel.getByRole('textbox', { name: 'Message' })
  const log = panel.getByRole('log')
  const listButton = panel.getByRole('button', { name: /^Conversations/ })
  const sendMessage = async (text) => {
    await input.fill(text)
    await input.press('Enter')
  }

  await sendMessage('slow one')
  await log.getByText('partial slow one').waitFor()
  await sendMessage('second thought')
  await panel.getByRole('button', { name: 'Withdraw' }).click()
  await expect.poll(() => input.inputValue()).toBe('second thought')
  await input.press('Control+n')
  await expect.poll(() => input.inputValue()).toBe('')

  await panel.getByRole('button', { name: 'Brain' }).click()
  await panel.keyboard.type(join(sandbox.root, 'shop'))
  await panel.getByRole('option', { name: /shop-api/ }).waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.getByRole('option', { name: /shop-api/ }).click()
  await panel.getByRole('button', { name: 'shop-api' }).waitFor()
  await panel.keyboard.type('slow @refund')
  await panel.getByRole('option', { name: 'refund policy.md' }).waitFor()
  await panel.keyboard.press('Tab')
  expect(await input.inputValue()).toBe('slow @"refund policy.md" ')
  await sendMessage('slow two')
  await log.getByText('partial slow two').waitFor()
  await listButton.click()
  await expect.poll(() => panel.getByRole('img', { name: 'Working' }).count()).toBe(2)
  gate.open()
  await panel.getByRole('img', { name: 'New reply' }).waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.getByRole('button', { name: /^slow one/ }).click()
  await panel.getByRole('button', { name: 'Brain' }).waitFor()
  await expect.poll(() => input.inputValue()).toBe('second thought')

  await panel.keyboard.press('Enter')
  await log.getByText('echo: second thought').waitFor()
  await input.press('ArrowUp')
  await input.press('ArrowUp')
  expect(await input.inputValue()).toBe('slow one')
  await panel.getByRole('button', { name: 'Edit and resend' }).last().click()
  await panel.getByRole('textbox', { name: 'Edited text' }).fill('a slow edit')
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.keyboard.press('Enter')
  await log.getByText('echo: a slow edit').waitFor()
  expect(await log.getByText('second thought').count()).toBe(0)
  const turnCount = sandbox.model.turns.length
  await panel.getByRole('button', { name: 'Regenerate' }).click()
  await expect.poll(() => sandbox.model.turns.length).toBe(turnCount + 1)
  await panel.getByRole('button', { name: 'Regenerate' }).waitFor()

  await input.press('Control+f')
  await panel.keyboard.type('SLOW')
  await panel.getByText('4 of 4').waitFor()
  await panel.keyboard.press('Enter')
  await panel.getByText('3 of 4').waitFor()
  const readHighlights = () => panel.evaluate(() => [...(CSS.highlights.get('match') ?? [])].map(String))
  await expect.poll(readHighlights).toEqual(['slow'])
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.keyboard.press('Escape')
  await expect.poll(readHighlights).toEqual([])

  await panel.getByRole('button', { name: 'Copy reply' }).first().click()
  await input.fill('')
  await input.press('Control+v')
  await expect.poll(() => input.inputValue()).toBe('partial slow one')
})
