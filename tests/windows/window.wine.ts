import { existsSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { afterAll, expect, test } from 'vitest'
import { waitUntil } from '../kit/processes.ts'
import { fetchProgram } from './kit/downloads.ts'
import { createWindowsSandbox, startWindowsDesktop } from './kit/sandbox.ts'

const CTRL_ALT = 3
const VK_F1 = 0x70

const sandbox = await createWindowsSandbox()
afterAll(() => sandbox.close())
await sandbox.runBori('connect')
const desktop = await startWindowsDesktop(sandbox)
const bubbles = await desktop.getPage('bubbles')
await sandbox.runBori('start')
const panel = await desktop.getPage('panel')

async function sendMessage(text: string) {
  await panel.getByRole('textbox', { name: 'Message' }).fill(text)
  await panel.keyboard.press('Enter')
}

const formatWriteCall = (path: string) =>
  `tool: Write ${JSON.stringify({ file_path: sandbox.toWindowsPath(path), content: '보리' })}`

const clickBubbleButton = (name: string) => desktop.click(bubbles.getByRole('button', { name, exact: true }))

test('the pet appears and chats', async () => {
  await desktop.waitUntilPetShown()
  await sendMessage('안녕 보리')
  await panel.getByText('echo: 안녕 보리').waitFor({ timeout: 90_000 })
  expect(await sandbox.runQuery('listCommands')).toContainEqual(expect.stringMatching(/nw\.exe.*--do-not-de-elevate/))
})

test.each([
  ['Deny', false],
  ['Allow', true],
])('%s in the bubble decides the chat’s request', async (button, isAllowed) => {
  const path = join(sandbox.project, `${button} 파일.txt`)
  await sendMessage(formatWriteCall(path))
  await bubbles.getByText(`${button} 파일.txt`).first().waitFor()
  await clickBubbleButton(button)
  await expect.poll(() => sandbox.model.turns.at(-1)?.results.map(({ isError }) => isError)).toEqual([!isAllowed])
  expect(existsSync(path)).toBe(isAllowed)
})

test('hotkeys leave AltGr and VS Code’s shortcut free, and a stored one still applies', async () => {
  const isHotkeyFree = (letter: string) => sandbox.runQuery('isHotkeyFree', CTRL_ALT, letter.charCodeAt(0))
  expect(await sandbox.runQuery('isHotkeyFree', CTRL_ALT, VK_F1)).toBe(false)
  for (const letter of 'BQ') expect(await isHotkeyFree(letter)).toBe(true)
  sandbox.writeSettings({ hotkeys: { chat: 'Ctrl+Alt+K', quickAsk: 'Ctrl+Alt+Command+J' } })
  await expect.poll(() => isHotkeyFree('K')).toBe(false)
  expect(await isHotkeyFree('J')).toBe(true)
})

test('a terminal session’s request reaches the bubble through the PowerShell hook', async () => {
  const path = join(sandbox.project, 'hook.txt')
  const terminal = sandbox.openTerminal(
    await fetchProgram('claude'),
    '--permission-mode=default',
    formatWriteCall(path),
  )
  await terminal.waitFor('the bubble', () => bubbles.getByText('hook.txt').first().isVisible())
  expect(await sandbox.listSessions()).toMatchObject([{ status: 'waiting_permission', agent: 'claude' }])
  await clickBubbleButton('Allow')
  await terminal.waitFor('the file', () => existsSync(path))
  await expect.poll(sandbox.listSessions).toMatchObject([{ status: 'done' }])
  await terminal.kill()
})

test('a region of the screen is captured and attached', async () => {
  await panel.getByRole('button', { name: 'Look at my screen' }).click()
  const picker = await desktop.getPage('capture')
  await picker.locator('img, canvas').first().waitFor()
  await picker.mouse.move(20, 20)
  await picker.mouse.down()
  await picker.mouse.move(220, 120)
  await picker.mouse.up()
  await panel.locator('bori-attachments li[aria-busy=false]').waitFor()
  await sendMessage('이 화면')
  await panel.getByText(/^echo:.*이 화면/s).waitFor()
  const { source } = sandbox.model.turns
    .at(-1)!
    .body.messages.flatMap(({ content }) => content)
    .findLast(({ type }) => type === 'image')
  expect(await sharp(Buffer.from(source.data, 'base64')).metadata()).toMatchObject({ width: 200, height: 100 })
})

test('the built-in terminal continues the conversation', async () => {
  await panel.getByRole('button', { name: 'Open in terminal' }).click()
  const page = await desktop.getPage('terminal')
  await page.getByText('shortcuts').first().waitFor({ timeout: 90_000 })
  await page.keyboard.insertText('pomegranate')
  await waitUntil('the prompt to be sent', async () => {
    await page.keyboard.press('Enter', { delay: 1000 })
    return sandbox.model.turns.some(({ text }) => text.includes('pomegranate'))
  })
  expect(JSON.stringify(sandbox.model.turns.at(-1)!.body.messages)).toContain('echo: 안녕 보리')
})

test('quit ends every process', async () => {
  expect(await sandbox.runBori('quit')).toMatchObject({ code: 0 })
  expect(await desktop.bori.finished).toMatchObject({ code: 0 })
  await expect.poll(() => sandbox.listBoriCommands()).toEqual([])
})
