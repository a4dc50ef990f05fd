import { join } from 'node:path'
import sharp from 'sharp'
import { afterAll, beforeAll, expect, test } from 'vitest'
import { stopChild } from '../../src/platform/child-process.ts'
import { readTextIfPresent } from '../../src/platform/files.ts'
import { createGate } from '../chat/harness.ts'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'

const BACKGROUND_RGB = [0x7d, 0x93, 0xa8]
const XTERM_RGB = [0x12, 0x34, 0x56]

let sandbox: Sandbox
let desktop: TestDesktop
let xterm: string
let gate = createGate()
const xdotool = (...args) => desktop.display.xdotool(...args)
const getActiveTitle = () => xdotool('getactivewindow', 'getwindowname').catch(() => '')
const waitForActive = (title) => waitUntil(`${title} to be active`, async () => (await getActiveTitle()) === title)
const isPetShown = async () => (await xdotool('search', '--onlyvisible', '--name', '^Bori pet$').catch(() => '')) !== ''
/** Retries, since a press within the auto-repeat interval of the same hotkey is ignored. */
const pressUntil = (key, isDone) =>
  waitUntil(`${key} to take effect`, async () => {
    await new Promise((resolve) => setTimeout(resolve, 800))
    if (await isDone()) return true
    await xdotool('key', key)
    return expect
      .poll(isDone, { timeout: 10_000 })
      .toBe(true)
      .then(
        () => true,
        () => false,
      )
  })

beforeAll(async () => {
  sandbox = await createSandbox(({ text }) =>
    text.includes('slowly') ? { text: 'the first half', holdUntil: gate.opened } : undefined,
  )
  sandbox.writeSettings({ pet: { pinned: true } })
  desktop = await startDesktop(sandbox)
  await desktop.waitUntilPetShown()
  const command = `stty -icanon; cat > '${join(sandbox.root, 'typed.txt')}'`
  desktop.display.start('xterm', [
    '-T',
    'editor',
    '-bg',
    '#123456',
    '-geometry',
    '60x20+20+20',
    '-e',
    'sh',
    '-c',
    command,
  ])
  await waitForActive('editor')
  await waitUntil('the shell', () => readTextIfPresent(join(sandbox.root, 'typed.txt')) !== undefined)
  xterm = await xdotool('getactivewindow')
})

afterAll(() => sandbox.close())

async function readSentImage() {
  const blocks = sandbox.model.turns.at(-1)!.body.messages.flatMap(({ content }) => content)
  const image = Buffer.from(blocks.findLast(({ type }) => type === 'image').source.data, 'base64')
  const { width, height } = await sharp(image).metadata()
  const { channels, dominant } = await sharp(image).stats()
  return { width, height, dominant, ranges: channels.slice(0, 3).map(({ min, max }) => [min, max]) }
}

async function openPicker(start) {
  await start()
  const picker = await waitUntil('the picker', async () => {
    const page = await desktop.getPage('capture')
    return !page.isClosed() && page
  })
  await picker.getByText('Drag a region').waitFor()
  await waitForActive('Bori capture')
  await expect.poll(() => picker.evaluate('innerWidth')).toBe(1280)
  return picker
}

test('a question with a captured region leaves the terminal every key before and after it', async () => {
  const bubbles = await desktop.getPage('bubbles')
  await xdotool('type', 'before ')
  await pressUntil('ctrl+alt+q', async () => (await getActiveTitle()) === 'Bori bubbles')
  await xdotool('type', 'explain slowly')
  await expect.poll(() => bubbles.getByRole('textbox', { name: 'Quick ask' }).inputValue()).toBe('explain slowly')
  const pet = await desktop.getWindowBounds('pet')

  const picker = await openPicker(() => desktop.click(bubbles.getByRole('button', { name: 'Look at my screen' })))
  expect(await getAccessibilityViolations(picker)).toEqual([])
  // The region covers the pet and the box, which must not be in the image.
  await xdotool(
    'mousemove',
    pet.x - 100,
    pet.y - 100,
    'mousedown',
    1,
    'mousemove',
    pet.x + 100,
    pet.y + 80,
    'mouseup',
    1,
  )
  await bubbles.locator('bori-attachments li[aria-busy=false]').waitFor()
  await waitForActive('Bori bubbles')
  expect(await getAccessibilityViolations(bubbles)).toEqual([])
  await xdotool('key', 'Return')
  await waitForActive('editor')
  await xdotool('type', 'during ')
  await bubbles.getByText('the first half').waitFor()
  gate.open()
  await xdotool('type', 'after')
  await expect.poll(() => readTextIfPresent(join(sandbox.root, 'typed.txt'))).toBe('before during after')
  expect(sandbox.model.turns.at(-1)!.text).toContain('explain slowly')
  expect(await readSentImage()).toMatchObject({
    width: 200,
    height: 180,
    ranges: BACKGROUND_RGB.map((value) => [value, value]),
  })
  expect(JSON.stringify(sandbox.model.turns.at(-1)!.body.tools.map(({ name }) => name))).not.toMatch(/capture|screen/i)
})

test('Esc captures nothing, a click captures that window, and Ctrl+Enter continues in the panel', async () => {
  const bubbles = await desktop.getPage('bubbles')
  await openPicker(() => xdotool('key', 'ctrl+alt+x'))
  await xdotool('key', 'Escape')
  await waitForActive('editor')
  await openPicker(() => pressUntil('ctrl+alt+x', async () => (await getActiveTitle()) === 'Bori capture'))
  await desktop.display.click(100, 150)
  await bubbles.locator('bori-attachments li[aria-busy=false]').waitFor()
  expect(await bubbles.locator('bori-attachments li').count()).toBe(1)
  await waitForActive('Bori bubbles')
  await xdotool('type', 'this window')
  await xdotool('key', 'ctrl+Return')
  await (await desktop.getPage('panel')).getByText(/^echo:.*this window/s).waitFor()
  await waitForActive('Bori')
  const { width, dominant } = await readSentImage()
  expect(`WIDTH=${width}`).toBe((await xdotool('getwindowgeometry', '--shell', xterm)).match(/WIDTH=\d+/)![0])
  for (const [index, value] of Object.values(dominant).entries())
    expect(Math.abs(value - XTERM_RGB[index]!)).toBeLessThan(16)
})

test('a reply that ends under another window is announced, and the panel keeps its position and pin', async () => {
  const [panel, bubbles] = [await desktop.getPage('panel'), await desktop.getPage('bubbles')]
  const pet = await desktop.getWindowBounds('pet')
  const initial = await desktop.getWindowBounds('panel')
  expect(pet.x - initial.x - initial.width).toBeLessThan(300)
  const panelId = await xdotool('getactivewindow')
  await xdotool('windowmove', panelId, 30, 10, 'windowsize', panelId, 500, 500)
  await expect.poll(() => panel.evaluate('[screenX, innerWidth]')).toEqual([30, 500])

  gate = createGate()
  await panel.getByRole('textbox', { name: 'Message' }).fill('again, slowly')
  await panel.keyboard.press('Enter')
  await expect.poll(() => panel.getByText('the first half').count()).toBe(2)
  await xdotool('windowactivate', '--sync', xterm, 'windowraise', xterm)
  expect(await bubbles.getByText('the first half').count()).toBe(0)
  gate.open()
  await bubbles.getByText('the first half').waitFor()

  await panel.getByRole('button', { name: 'Keep on top' }).click()
  await runBori(sandbox, ['quit'])
  await desktop.bori.finished
  desktop = await startDesktop(sandbox, { display: desktop.display })
  await (await desktop.openPanel()).getByRole('button', { name: 'Keep on top', pressed: true }).waitFor()
  expect(await desktop.getWindowBounds('panel')).toEqual({ x: 30, y: 10, width: 500, height: 500 })
  const pinnedId = await xdotool('search', '--onlyvisible', '--name', '^Bori$')
  await expect.poll(() => desktop.display.run('xprop', '-id', pinnedId, '_NET_WM_STATE')).toContain('ABOVE')
})

test('the hotkey hides everything and a summary follows; a full-screen window hides the pet by itself', async () => {
  const [panel, bubbles] = [await desktop.getPage('panel'), await desktop.getPage('bubbles')]
  gate = createGate()
  await panel.getByRole('textbox', { name: 'Message' }).fill('once more, slowly')
  await panel.keyboard.press('Enter')
  await expect.poll(() => panel.getByText('the first half').count()).toBe(3)
  const areBubblesHidden = async () => (await bubbles.locator('bori-stack[hidden]').count()) === 1
  await pressUntil('ctrl+alt+h', areBubblesHidden)
  await expect.poll(isPetShown).toBe(false)
  await expect.poll(() => xdotool('search', '--onlyvisible', '--name', '^Bori$').catch(() => '')).toBe('')
  gate.open()
  await expect.poll(() => panel.locator('.usage').count()).toBe(4)
  expect(await bubbles.locator('.bubble:visible').count()).toBe(0)
  await pressUntil('ctrl+alt+h', async () => !(await areBubblesHidden()))
  await expect.poll(isPetShown).toBe(true)
  await bubbles.getByText('1 conversation has a new reply').waitFor()

  const fullScreen = desktop.display.start('xterm', ['-fullscreen', '-e', 'cat'])
  await expect.poll(isPetShown).toBe(false)
  await stopChild(fullScreen)
  await expect.poll(isPetShown).toBe(true)
})
