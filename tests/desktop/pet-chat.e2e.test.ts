import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { createGate } from '../chat/harness.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { listClaudeProcesses, listSandboxProcesses, waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'

/** Longer than the interval within which a hotkey counts as auto-repeat. */
const HOTKEY_PRESS_GAP_MS = 800

// The tests share one desktop and depend on their order.
let sandbox: Sandbox
let desktop: TestDesktop

beforeAll(async () => {
  sandbox = await createSandbox()
  sandbox.writeSettings({ pet: { pinned: true } })
  desktop = await startDesktop(sandbox)
})
afterAll(() => sandbox.close())

const getBrainPath = (name: string) => join(sandbox.paths.home, 'brain', name)
const getFocusedTitle = () => desktop.display.xdotool('getwindowfocus', 'getwindowname').catch(() => '')
const getBubbleButton = async (name: string) =>
  (await desktop.getPage('bubbles')).getByRole('button', { name, exact: true })
const getMessageBox = async () => (await desktop.getPage('panel')).getByRole('textbox', { name: 'Message' })

async function waitForTurnEnd() {
  await (await desktop.getPage('panel')).getByRole('button', { name: 'Stop', exact: true }).waitFor({ state: 'hidden' })
}

/** Types `text` with X11 key events and presses Return. */
async function typeMessage(text: string) {
  const box = await getMessageBox()
  await desktop.click(box)
  await expect.poll(getFocusedTitle).toBe('Bori')
  await desktop.display.xdotool('type', '--delay', 2, text)
  await expect.poll(() => box.inputValue()).toBe(text)
  await desktop.display.xdotool('key', 'Return')
}

async function sendMessage(text: string) {
  const box = await getMessageBox()
  await waitForTurnEnd()
  await box.fill(text)
  await box.press('Enter')
}

test('clicking the pet opens a chat that streams, and the file is created on Allow but not on Deny', async () => {
  const replyGate = createGate()
  sandbox.model.script = ({ text }) =>
    text === 'hello' ? { text: 'Woof, **friend**', holdUntil: replyGate.opened } : undefined
  await desktop.waitUntilPetShown()
  const pet = await desktop.getWindowBounds('pet')
  await desktop.display.click(pet.x + pet.width / 2, pet.y + pet.height * 0.6)
  const panel = await desktop.getPage('panel')
  await panel.getByRole('heading', { name: 'Hi, I’m Bori' }).waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])

  await typeMessage('hello')
  await panel.locator('[aria-busy=true] strong', { hasText: 'friend' }).waitFor()
  replyGate.open()
  await panel.getByText(/40 out · \$0\.\d+/).waitFor()

  await typeMessage('run: touch allowed.txt')
  await (await getBubbleButton('Allow')).click({ trial: true })
  expect(await getFocusedTitle()).toBe('Bori')
  expect(await getAccessibilityViolations(await desktop.getPage('bubbles'))).toEqual([])
  await desktop.click(await getBubbleButton('Allow'))
  await expect.poll(() => existsSync(getBrainPath('allowed.txt'))).toBe(true)
  await waitForTurnEnd()

  await typeMessage('run: touch denied.txt')
  await desktop.click(await getBubbleButton('Deny'))
  await panel.getByText('result: The user denied this.').waitFor()
  expect(existsSync(getBrainPath('denied.txt'))).toBe(false)
  expect(await getAccessibilityViolations(panel)).toEqual([])
})

test('pages have no Node, and a reply cannot run or load anything', async () => {
  const maliciousMarkup =
    '<img src=x onerror="window.hacked=1"><script>window.hacked=1</script> ![pixel](http://127.0.0.1:9/p.png) [go](javascript:window.hacked=1)'
  sandbox.model.script = () => `${maliciousMarkup}\n\n\`\`\`js\nconst 보리 = '<b>'\n\`\`\``
  await sendMessage('show me')
  const panel = await desktop.getPage('panel')
  const reply = panel.locator('bori-markdown').last()
  await reply.locator('.hljs-keyword').waitFor()
  expect(await reply.locator('img, script, b, [href^=javascript]').count()).toBe(0)
  await desktop.click(reply.getByRole('button', { name: 'Copy' }))
  await panel.getByText('Copied').waitFor()
  for (const surface of ['pet', 'bubbles', 'panel'] as const) {
    const globalTypes = await (await desktop.getPage(surface)).evaluate(
      '[typeof require, typeof nw, typeof process, typeof hacked]',
    )
    expect(globalTypes).toEqual(Array(4).fill('undefined'))
  }
  sandbox.model.script = undefined
})

test('Enter does not send while a syllable is being composed, and a slash offers commands', async () => {
  await waitForTurnEnd()
  const box = await getMessageBox()
  await box.focus()
  const input = await box.page().context().newCDPSession(box.page())
  await input.send('Input.insertText', { text: '안' })
  await input.send('Input.imeSetComposition', { text: '녕', selectionStart: 1, selectionEnd: 1 })
  await input.send('Input.dispatchKeyEvent', {
    type: 'rawKeyDown',
    key: 'Enter',
    code: 'Enter',
    windowsVirtualKeyCode: 13,
  })
  await input.send('Input.insertText', { text: '녕' })
  expect(await box.inputValue()).toBe('안녕')
  await box.press('Enter')
  await box.page().getByText('echo: 안녕').waitFor()

  await box.fill('/compa')
  await box
    .page()
    .getByRole('option', { name: /\/compact/ })
    .waitFor()
  await box.press('Tab')
  expect(await box.inputValue()).toBe('/compact ')
})

test('a double click answers one request, and the hotkey allows only a fully visible request', async () => {
  const bubbles = await desktop.getPage('bubbles')
  writeFileSync(join(sandbox.root, 'outside.txt'), 'outside')
  const readCall = `tool: Read ${JSON.stringify({ file_path: join(sandbox.root, 'outside.txt') })}`
  await sendMessage(`${readCall}\n${readCall}`)
  await bubbles.getByText('1 more').waitFor()
  await (await getBubbleButton('Allow')).dblclick()
  await bubbles.getByText('1 more').waitFor({ state: 'hidden' })
  await (await getBubbleButton('Allow')).click({ trial: true })
  await waitUntil('the hotkey to allow the request', async () => {
    await desktop.display.xdotool('key', 'ctrl+alt+y')
    await sleep(HOTKEY_PRESS_GAP_MS)
    return bubbles.getByRole('alertdialog').isHidden()
  })
  await expect.poll(() => sandbox.model.turns.at(-1)!.results.map((result) => result.isError)).toEqual([false, false])

  const content = `\u202e${Array.from({ length: 200 }, (_, line) => `line ${line}`).join('\n')}`
  await sendMessage(`tool: Write ${JSON.stringify({ file_path: getBrainPath('long.txt'), content })}`)
  await bubbles.getByText('Scroll to see all of it.').waitFor()
  expect(await bubbles.locator('mark').textContent()).toBe('U+202E')
  expect(await bubbles.locator('.added').last().textContent()).toBe('line 199')
  expect((await desktop.getWindowBounds('bubbles')).y).toBeGreaterThanOrEqual(0)
  await (await getBubbleButton('Allow')).click({ trial: true })
  await sleep(HOTKEY_PRESS_GAP_MS)
  await desktop.display.xdotool('key', 'ctrl+alt+y', 'ctrl+alt+n')
  await expect
    .poll(() => sandbox.model.turns.at(-1)!.results)
    .toEqual([{ text: 'The user denied this.', isError: true }])
  expect(existsSync(getBrainPath('long.txt'))).toBe(false)
})

test('a question is a form that works by keyboard', async () => {
  const bubbles = await desktop.getPage('bubbles')
  const options = ['Red', 'Blue'].map((label) => ({ label, description: `The colour ${label}` }))
  await sendMessage(
    `tool: AskUserQuestion ${JSON.stringify({ questions: [{ question: 'Colour?', header: 'Colour', options, multiSelect: false }] })}`,
  )
  await (await getBubbleButton('Deny')).click({ trial: true })
  expect(await (await getBubbleButton('Send answer')).isDisabled()).toBe(true)
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await desktop.click(bubbles.getByRole('radio', { name: /^Red/ }))
  await expect.poll(getFocusedTitle).toBe('Bori bubbles')
  await desktop.display.xdotool('key', 'Down', 'Return')
  await expect.poll(() => sandbox.model.turns.at(-1)!.results[0]?.text).toContain('"Colour?"="Blue"')
})

test('with the chat closed a reply appears in a bubble that takes no focus, and clicks outside it pass through', async () => {
  await waitForTurnEnd()
  await (await desktop.getPage('panel')).getByRole('button', { name: 'Close', exact: true }).click()
  desktop.display.start('xterm', ['-title', 'under', '-geometry', '220x62+0+0', '-e', 'cat'])
  await expect.poll(getFocusedTitle).toBe('under')
  const replyGate = createGate()
  sandbox.model.script = () => ({ text: 'Said by the pet', holdUntil: replyGate.opened })
  const askResult = runBori(sandbox, ['ask', 'say it'])
  const bubbles = await desktop.getPage('bubbles')
  await bubbles.getByText('Said by the pet').waitFor()
  expect(await getFocusedTitle()).toBe('under')

  const getFocusAfterClick = async (xFraction: number) => {
    const { x, y, width, height } = await desktop.getWindowBounds('bubbles')
    await desktop.display.click(x + width * xFraction, y + height * 0.3)
    return getFocusedTitle()
  }
  await expect.poll(() => getFocusAfterClick(0.6)).toBe('Bori bubbles')
  await expect.poll(() => getFocusAfterClick(0.01)).toBe('under')
  sandbox.model.script = undefined
  replyGate.open()
  expect(await askResult).toMatchObject({ code: 0, stdout: 'Said by the pet\n' })
})

test('a second Enter sends nothing twice, and text typed immediately after Enter is kept', async () => {
  await desktop.openPanel()
  await waitForTurnEnd()
  const box = await getMessageBox()
  await box.fill('only once')
  await desktop.click(box)
  await expect.poll(getFocusedTitle).toBe('Bori')
  await desktop.display.xdotool('key', '--delay', 0, 'Return', 'Return', 'n', 'e', 'x', 't')
  await box.page().getByText('echo: only once').waitFor()
  await waitForTurnEnd()
  await expect.poll(() => box.inputValue()).toBe('next')
  expect(await box.page().getByText('only once', { exact: true }).count()).toBe(1)
  await box.fill('')
})

test('the context menu opens the settings, and changes apply immediately', async () => {
  const pet = await desktop.getWindowBounds('pet')
  await desktop.display.click(pet.x + pet.width / 2, pet.y + pet.height * 0.6, 3)
  const menu = await desktop.getPage('menu')
  await menu.getByRole('menuitem', { name: 'Settings' }).waitFor()
  expect(await getAccessibilityViolations(menu)).toEqual([])
  await desktop.click(menu.getByRole('menuitem', { name: 'Settings' }))
  const panel = await desktop.getPage('panel')
  await panel.getByRole('combobox', { name: 'Appearance' }).selectOption('dark')
  await panel.locator('body[data-theme=dark]').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])
  await panel.getByRole('combobox', { name: 'Language', exact: true }).first().selectOption('ko')
  await panel.getByRole('heading', { name: '설정', exact: true }).waitFor()
  expect(JSON.parse(readFileSync(sandbox.paths.settings, 'utf8'))).toMatchObject({ theme: 'dark', language: 'ko' })
  sandbox.writeSettings({ pet: { pinned: true } })
  await panel.getByRole('heading', { name: 'Settings', exact: true }).waitFor()
})

test('a killed host or renderer restarts with the conversation and grants no permission, and a killed shell leaves no process', async () => {
  await desktop.openPanel()
  await sendMessage('run: touch orphan.txt')
  const previousBubbles = await desktop.getPage('bubbles')
  await previousBubbles.getByRole('alertdialog').waitFor()
  rmSync(join(sandbox.paths.home, 'welcome.json'))
  const findPid = (substring: string) =>
    listSandboxProcesses(sandbox).find(({ command }) => command.includes(substring))?.pid
  const orphanPid = listClaudeProcesses(sandbox)[0]!.pid
  process.kill(findPid('host.js')!, 'SIGKILL')
  await waitUntil('the old pages to close', () => previousBubbles.isClosed())
  await (await desktop.getPage('bubbles')).getByText(/I’m Bori/).waitFor()
  const panel = await desktop.openPanel()
  await panel.getByText('run: touch orphan.txt').waitFor()
  await sendMessage('still there?')
  await panel
    .getByText(/still there\?/)
    .nth(1)
    .waitFor()
  await waitUntil('the dead host’s claude to end', () =>
    listClaudeProcesses(sandbox).every(({ pid }) => pid !== orphanPid),
  )
  expect(existsSync(getBrainPath('orphan.txt'))).toBe(false)

  const hostPid = findPid('host.js')
  process.kill(findPid('--type=renderer')!, 'SIGKILL')
  await waitUntil('a new shell and host', () => {
    const newHostPid = findPid('host.js')
    return newHostPid !== hostPid && listClaudeProcesses(sandbox).some(({ parentPid }) => parentPid === newHostPid)
  })
  expect(await runBori(sandbox, ['ask', 'once more'])).toMatchObject({ code: 0, stderr: '' })

  process.kill(
    listSandboxProcesses(sandbox).find(
      ({ parentPid, command }) => parentPid === desktop.bori.child.pid && command.includes('/nw'),
    )!.pid,
    'SIGKILL',
  )
  expect(await desktop.bori.finished).toMatchObject({ code: 1, stderr: expect.stringMatching(/^NW\.js stopped/) })
  await expect.poll(() => listSandboxProcesses(sandbox)).toEqual([])
})
