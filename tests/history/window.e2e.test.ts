import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { readTextIfPresent, writePrivateFile } from '../../src/platform/files.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { createTranscript, getMarchTime } from './fixtures.ts'

let sandbox: Sandbox
let desktop: TestDesktop

beforeAll(async () => {
  sandbox = await createSandbox()
  const { claudeConfig } = sandbox.paths
  createTranscript(claudeConfig, 'a').appendTurn('<img src=x> 결제 오류', '**부분환불**을 고쳤어요.', getMarchTime(12))
  createTranscript(claudeConfig, 'b').appendTurn('Plan a trip', 'Busan it is.', getMarchTime(14))
  desktop = await startDesktop(sandbox)
})
afterAll(() => sandbox.close())

test('the history page searches, reads and deletes, by keyboard', async () => {
  const panel = await desktop.openPanel('History')
  const getTitles = () => panel.locator('bori-history .hit .title').allTextContents()
  await expect.poll(getTitles).toEqual(['Plan a trip', '<img src=x> 결제 오류'])

  await panel.getByLabel('Period').selectOption('custom')
  await panel.getByLabel('From', { exact: true }).fill('2026-03-13')
  await expect.poll(getTitles).toEqual(['Plan a trip'])
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.getByLabel('Period').selectOption('always')

  await panel.getByRole('searchbox').fill('환불')
  await expect.poll(() => panel.locator('bori-history mark').allTextContents()).toEqual(['환불'])
  await panel.keyboard.press('ArrowDown')
  await panel.keyboard.press('Enter')
  await panel.getByRole('region', { name: 'What was said' }).getByText('부분환불', { exact: true }).waitFor()
  expect(await panel.locator('bori-history img').count()).toBe(0)
  expect(await getAccessibilityViolations(panel)).toEqual([])

  await panel.getByRole('button', { name: 'Delete' }).press('Enter')
  await panel.getByText('This cannot be undone').waitFor()
  await panel.getByRole('button', { name: 'Delete' }).press('Enter')
  await panel.getByRole('heading', { name: 'Nothing matches' }).waitFor()
})

test('a retention period is saved only once the user confirms what it deletes', async () => {
  const listHistory = async () => (await runBori(sandbox, ['history'])).stdout
  rmSync(createTranscript(sandbox.paths.claudeConfig, 'b').path)
  const panel = await desktop.openPanel('Settings')
  const period = panel.getByLabel('Keep old conversations')
  await period.selectOption('For 30 days')
  await panel.getByText('One conversation is older than that').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.getByRole('button', { name: 'Cancel' }).click()
  await expect.poll(() => period.inputValue()).toBe('0')
  expect(await listHistory()).toContain('Plan a trip')

  await period.selectOption('For 30 days')
  await panel.getByRole('button', { name: 'Delete', exact: true }).click()
  await expect.poll(listHistory).toBe('')
  expect(await period.inputValue()).toBe('30')
})

test('Settings shows the sizes on disk, and deletes the copies of sent attachments after a confirmation', async () => {
  const paths = ['sent/a.png', 'draft/b.png'].map((name) => join(sandbox.paths.home, 'attachments', name))
  for (const path of paths) writePrivateFile(path, Buffer.alloc(2 ** 20))
  await desktop.openPanel('Chat')
  const panel = await desktop.openPanel('Settings')
  await panel.getByRole('button', { name: 'Storage' }).click()
  const getSize = (name: RegExp) => panel.getByRole('status', { name }).textContent()
  await expect.poll(() => getSize(/^Pasted attachments/)).toBe('2 MB')
  expect(await getSize(/^History/)).toMatch(/^[1-9][\d.]* [KM]B$/)
  await panel.getByLabel('Limit for attachments').selectOption('500 MB')
  await expect.poll(() => readTextIfPresent(sandbox.paths.settings)).toContain('"maxMegabytes": 500')
  await panel.getByRole('button', { name: 'Delete…' }).click()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.getByRole('button', { name: 'Delete', exact: true }).click()
  await expect.poll(() => getSize(/^Pasted attachments/)).toBe('1 MB')
  expect(paths.map((path) => existsSync(path))).toEqual([false, true])
})

test('a link in a reply opens its note, in Obsidian if the vault is registered; a new chat offers a handoff', async () => {
  const panel = await desktop.openPanel('Chat')
  const messageInput = panel
    .getByRole('textbox', { name: 'Message' })
    .or(panel.getByRole('combobox', { name: 'Message' }))
  await messageInput.fill('see [[Welcome|the first note]]')
  await messageInput.press('Enter')
  await panel.getByRole('link', { name: 'the first note' }).click()
  await panel.getByText('Bori saves research and results here').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])

  // Obsidian cannot run here, so a fake `xdg-open` records the URL.
  const vault = join(sandbox.paths.home, 'brain', 'vault')
  const openedUrlPath = join(sandbox.root, 'opened')
  mkdirSync(join(vault, '.obsidian'))
  writeFileSync(join(sandbox.createDirectory('bin'), 'xdg-open'), `#!/bin/sh\nprintf %s "$1" > '${openedUrlPath}'\n`, {
    mode: 0o755,
  })
  await panel.getByRole('navigation').getByRole('button', { name: 'Chat', exact: true }).click()
  await panel.getByRole('link', { name: 'the first note' }).click()
  await expect
    .poll(() => readTextIfPresent(openedUrlPath))
    .toBe(`obsidian://open?path=${encodeURIComponent(join(vault, 'Welcome.md'))}`)

  await panel.getByRole('button', { name: 'New conversation' }).click()
  await panel.getByRole('button', { name: 'Pick up' }).click()
  await expect.poll(() => sandbox.model.turns.at(-1)!.text).toMatch(/pick up from conversation[\s\S]*I said: see/)
})
