import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { stopChild } from '../../src/platform/child-process.ts'
import { requestedSchema } from '../host/form-fixture.ts'
import { getAccessibilityViolations, startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'

/** Longer than the gap within which a hotkey counts as auto-repeat. */
const HOTKEY_PRESS_GAP_MS = 800

// One pet and one terminal window for the whole file.
let sandbox: Sandbox
let desktop: TestDesktop
let bubbles
let panel
let terminalId: string

beforeAll(async () => {
  sandbox = await createSandbox()
  // Do not disturb defers these reminders until the last test.
  sandbox.writeSettings({ pet: { pinned: true }, doNotDisturb: true, meeting: { hideUnderFullScreen: false } })
  const when = { kind: 'instant', at: Date.now() }
  const jobs = ['Drink water', 'Call the bank', 'Stretch'].map((text, index) => ({
    id: `job${index}`,
    kind: 'reminder',
    text,
    when,
    since: when.at - 1000,
  }))
  writeFileSync(join(sandbox.paths.home, 'schedule.json'), JSON.stringify({ version: 1, jobs }))
  const rooms = { command: process.execPath, args: [join(import.meta.dirname, 'form-server.js')] }
  const claudeState = JSON.parse(readFileSync(sandbox.paths.claudeState, 'utf8'))
  writeFileSync(sandbox.paths.claudeState, JSON.stringify({ ...claudeState, mcpServers: { rooms } }))
  writeFileSync(
    join(sandbox.paths.claudeConfig, 'settings.json'),
    JSON.stringify({ permissions: { allow: ['mcp__rooms'] } }),
  )
  writeFileSync(
    join(sandbox.createDirectory('bin'), 'xdg-open'),
    `#!/bin/sh\necho "$1" >> '${sandbox.root}/opened'\n`,
    {
      mode: 0o755,
    },
  )
  desktop = await startDesktop(sandbox, { env: { TZ: 'Asia/Seoul' } })
  bubbles = await desktop.getPage('bubbles')
  panel = await desktop.openPanel()
  await waitUntil('the chat to be focused', async () => (await getFocusedTitle()) === 'Bori')
  desktop.display.start('xterm', ['-title', 'terminal', '-geometry', '40x10+0+0', '-e', 'cat'])
  await waitUntil('the terminal to be focused', async () => (await getFocusedTitle()) === 'terminal')
  terminalId = await desktop.display.xdotool('getactivewindow')
})
afterAll(() => sandbox.close())

const getBrainPath = (name) => join(sandbox.paths.home, 'brain', name)
const getFocusedTitle = () => desktop.display.xdotool('getwindowfocus', 'getwindowname').catch(() => '')
const getButton = (name) => bubbles.getByRole('button', { name, exact: true })
const isMapped = async (title) => (await desktop.display.run('xwininfo', '-name', title)).includes('IsViewable')
const pollResult = () => expect.poll(() => sandbox.model.turns.at(-1)?.results[0]?.text)
const focusTerminal = () => desktop.display.xdotool('windowactivate', '--sync', terminalId)

async function sendMessage(text) {
  await panel.getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'hidden' })
  const messageBox = panel.getByRole('textbox', { name: 'Message' })
  await messageBox.fill(text)
  await messageBox.press('Enter')
}

const callTool = (name, input) => sendMessage(`tool: ${name} ${JSON.stringify(input)}`)

async function pressHotkey(key) {
  await sleep(HOTKEY_PRESS_GAP_MS)
  await desktop.display.xdotool('key', key)
}

async function chooseMenuItem(name) {
  const pet = await desktop.getWindowBounds('pet')
  await desktop.display.click(pet.x + pet.width / 2, pet.y + pet.height * 0.6, 3)
  await desktop.click((await desktop.getPage('menu')).getByRole('menuitem', { name }))
}

test('the Allow hotkey does nothing under a full-screen window, and allows once the bubble is uncovered', async () => {
  await sendMessage('run: touch covered.txt')
  await getButton('Allow').click({ trial: true })
  await bubbles.getByRole('definition').getByText(getBrainPath('covered.txt')).waitFor()
  const fullScreen = desktop.display.start('xterm', ['-title', 'full screen', '-fullscreen', '-e', 'cat'])
  await expect.poll(getFocusedTitle).toBe('full screen')
  await expect.poll(() => desktop.display.run('xwininfo', '-name', 'full screen')).toContain('Height: 800')
  await pressHotkey('ctrl+alt+y')
  await bubbles.getByText('The hotkey did nothing').waitFor()
  expect(existsSync(getBrainPath('covered.txt'))).toBe(false)

  await stopChild(fullScreen)
  await waitUntil('the hotkey to allow', async () => {
    await pressHotkey('ctrl+alt+y')
    return bubbles.getByRole('alertdialog').isHidden()
  })
  await expect.poll(() => existsSync(getBrainPath('covered.txt'))).toBe(true)
})

test('a destructive command and an overwritten large file are flagged, and a click restores the previous focus', async () => {
  await sendMessage('run: git reset --hard')
  await bubbles.getByText('Discards work that has not been committed.').waitFor()
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await focusTerminal()
  await desktop.click(getButton('Deny'))
  await pollResult().toBe('The user denied this.')
  await expect.poll(getFocusedTitle).toBe('terminal')

  const file_path = getBrainPath('large.txt')
  writeFileSync(file_path, 'row of data\n'.repeat(235_000))
  await callTool('Read', { file_path, limit: 1 })
  await pollResult().toContain('row of data')
  await callTool('Write', { file_path, content: 'new text' })
  await bubbles.getByText(/2\.7 MB is too much to show here, and will be lost/).waitFor()
  await desktop.click(getButton('Allow'))
  await expect.poll(() => readFileSync(file_path, 'utf8').slice(0, 20)).toBe('new text')
  await expect.poll(getFocusedTitle).toBe('terminal')
})

test('a question sends the answer that it displays', async () => {
  const options = ['Red', 'Blue'].map((label) => ({ label, description: label }))
  await callTool('AskUserQuestion', {
    questions: [{ question: 'Colour?', header: 'Colour', options, multiSelect: false }],
  })
  const customAnswerBox = bubbles.getByRole('textbox', { name: 'Your own answer' })
  const blue = bubbles.getByRole('radio', { name: /^Blue/ })
  await blue.check()
  await customAnswerBox.fill('green')
  expect(await blue.isChecked()).toBe(false)
  await blue.check()
  expect(await customAnswerBox.inputValue()).toBe('')
  await desktop.click(getButton('Send answer'))
  await pollResult().toContain('"Colour?"="Blue"')
})

test('an MCP form is validated and sent with typed values, and an address opens only on a click', async () => {
  const elicit = (request) =>
    callTool('mcp__rooms__elicit', { request: JSON.stringify({ message: 'Book a room', ...request }) })
  await elicit({ requestedSchema })
  await bubbles.getByLabel('Seats').fill('12')
  await getButton('Send').click()
  await bubbles.getByText('Enter 8 or less.').waitFor()
  expect(await bubbles.getByText('This is required.').count()).toBe(2)
  expect(await bubbles.getByLabel('Start').inputValue()).toBe('2027-03-15T14:30')
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await bubbles.getByLabel('Email').fill('a@example.com')
  await bubbles.getByLabel('Seats').fill('3')
  await bubbles.getByLabel('Room required').selectOption('Large')
  await bubbles.getByLabel('Cake').check()
  await bubbles.getByLabel('Remind me').uncheck()
  await getButton('Send').click()
  await pollResult().toContain('accept')
  expect(JSON.parse(sandbox.model.turns.at(-1)!.results[0]!.text).content).toEqual({
    email: 'a@example.com',
    seats: 3,
    room: 'l',
    extras: ['Tea', 'Cake'],
    remind: false,
    start: '2027-03-15T05:30:00.000Z',
  })

  const getUrl = (path) => `${sandbox.model.url}/${path}?state=1`
  for (const [path, button] of Object.entries({ decline: 'Decline', accept: 'Open in browser' })) {
    await elicit({ mode: 'url', url: getUrl(path), elicitationId: path })
    await bubbles.getByText(getUrl(path)).waitFor()
    await getButton(button).click()
    await pollResult().toBe(JSON.stringify({ action: path }))
  }
  await expect.poll(() => readFileSync(join(sandbox.root, 'opened'), 'utf8')).toBe(`${getUrl('accept')}\n`)
})

test('the chat hotkey raises an unfocused or minimized chat, and closes a focused one', async () => {
  await focusTerminal()
  await pressHotkey('ctrl+alt+b')
  await expect.poll(getFocusedTitle).toBe('Bori')
  await desktop.display.xdotool('getactivewindow', 'windowminimize', '--sync')
  await pressHotkey('ctrl+alt+b')
  await expect.poll(getFocusedTitle).toBe('Bori')
  await pressHotkey('ctrl+alt+b')
  await expect.poll(() => isMapped('Bori')).toBe(false)
  await pressHotkey('ctrl+alt+b')
  await expect.poll(getFocusedTitle).toBe('Bori')
  await desktop.display.xdotool('type', 'hello')
  await expect.poll(() => panel.getByRole('textbox', { name: 'Message' }).inputValue()).toBe('hello')
})

test('reminders that are due together stay in view beside a tall request, and Hide keeps them all for later', async () => {
  sandbox.writeSettings({ pet: { pinned: true } })
  await expect.poll(() => bubbles.getByRole('status').count()).toBe(3)
  await callTool('Write', { file_path: getBrainPath('tall.txt'), content: 'line\n'.repeat(50) })
  await bubbles.getByText('Scroll to see all of it.').waitFor()
  const overflowButton = bubbles.getByRole('button', { name: /more message/ })
  await overflowButton.waitFor()
  const isInsideWindow = async (locator) => {
    const { y, height } = await locator.boundingBox()
    return y >= 0 && y + height <= (await desktop.getWindowBounds('bubbles')).height
  }
  for (const locator of [bubbles.getByRole('status').first(), overflowButton, bubbles.getByRole('alertdialog')])
    await expect.poll(() => isInsideWindow(locator)).toBe(true)
  expect(await getAccessibilityViolations(bubbles)).toEqual([])

  await chooseMenuItem('Hide the pet')
  await panel.getByText('4 bubbles are waiting').waitFor()
  await expect.poll(async () => (await desktop.getWindowBounds('bubbles')).height).toBeLessThan(5)
  await desktop.click(panel.getByRole('button', { name: 'Show', exact: true }))
  const summary = bubbles.getByRole('status').filter({ hasText: /1 request is waiting for you\s+3 messages are below/ })
  await summary.getByRole('button', { name: 'Dismiss' }).click()
  await desktop.click(getButton('Allow'))
  await expect.poll(() => existsSync(getBrainPath('tall.txt'))).toBe(true)
  await overflowButton.waitFor({ state: 'hidden' })
  expect(
    await bubbles
      .getByRole('status')
      .filter({ hasText: /Drink water|Call the bank|Stretch/ })
      .count(),
  ).toBe(3)
})
