import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { strToU8, zipSync } from 'fflate'
import sharp from 'sharp'
import { afterEach, beforeEach, expect, test } from 'vitest'
import { runBori } from '../kit/bori.ts'
import { getAccessibilityViolations, startDesktop, type TestDesktop } from '../kit/desktop.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'
import { createSpriteSheet, writePack } from './packs.ts'
import { createPetDriver } from './pet-driver.ts'

const BACKGROUND_RGB = [0, 128, 0]
const background = '#008000'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
})
afterEach(() => sandbox.close())

/** Returns the RGB screen color at (`xFraction`, `yFraction`) of the pet window. */
async function getPixelColor(desktop: TestDesktop, xFraction: number, yFraction: number) {
  const { x, y, width, height } = await desktop.getWindowBounds('pet')
  const file = join(sandbox.root, 'screen.png')
  await desktop.display.screenshot(file)
  const pixel = {
    left: Math.round(x + width * xFraction),
    top: Math.round(y + height * yFraction),
    width: 1,
    height: 1,
  }
  return [...(await sharp(readFileSync(file)).extract(pixel).toColourspace('srgb').removeAlpha().raw().toBuffer())]
}

/** Returns true if a click at (`xFraction`, `yFraction`) of the pet window would reach that window. */
async function isHitTarget(desktop: TestDesktop, xFraction: number, yFraction: number) {
  const { x, y, width, height } = await desktop.getWindowBounds('pet')
  const { xdotool } = desktop.display
  await xdotool('mousemove', Math.round(x + width * xFraction), Math.round(y + height * yFraction))
  const windowId = /window:(\d+)/.exec(await xdotool('getmouselocation'))![1]!
  return (await desktop.display.run('xwininfo', '-id', windowId, '-children')).includes('"Bori pet"')
}

function readSavedPosition() {
  const file = join(sandbox.paths.home, 'pet-place.json')
  return existsSync(file) ? JSON.parse(readFileSync(file, 'utf8')).spot : undefined
}

test('the pet is dragged, falls, walks, sleeps, is petted and docks, and its position survives a restart', async () => {
  const desktop = await startDesktop(sandbox, { background })
  const petDriver = await createPetDriver(desktop)
  const getBounds = () => desktop.getWindowBounds('pet')
  expect(await getAccessibilityViolations(petDriver.page)).toEqual([])
  await expect.poll(() => isHitTarget(desktop, 0.03, 0.03)).toBe(false)
  await expect.poll(() => isHitTarget(desktop, 0.5, 0.7)).toBe(true)
  await expect.poll(() => getPixelColor(desktop, 0.03, 0.03)).toEqual(BACKGROUND_RGB)

  const grab = await petDriver.hover()
  await desktop.display.xdotool(
    'mousedown',
    1,
    'mousemove',
    grab.x - 20,
    grab.y - 20,
    'mousemove',
    grab.x - 40,
    grab.y - 40,
  )
  await expect.poll(async () => (await getBounds()).y).toBeLessThan(800 - 143)
  await desktop.display.xdotool('click', 3, 'mouseup', 1)
  await expect.poll(getBounds, { message: 'a right click during a drag' }).toMatchObject({ y: 800 - 143 })

  await petDriver.dragTo(400, 200)
  await expect.poll(getBounds).toMatchObject({ y: 800 - 143, width: 132, height: 143 })
  await expect.poll(() => readSavedPosition()?.down).toBe(1)

  const { x } = await getBounds()
  await petDriver.selectMenuItem('Go for a walk')
  await expect.poll(async () => Math.abs((await getBounds()).x - x)).toBeGreaterThan(70)
  await petDriver.selectMenuItem('Take a nap')
  await petDriver.waitForAnimation('sleep')
  const hoverPosition = await petDriver.hover()
  const strokePet = async () => {
    await desktop.display.xdotool(
      ...[-20, 20, -20, 20].flatMap((offset) => [
        'mousemove',
        hoverPosition.x + offset,
        hoverPosition.y + 15,
        'sleep',
        0.05,
      ]),
    )
    return petDriver.page.getByRole('button').getAttribute('data-animation')
  }
  await expect.poll(strokePet).toBe('petted')

  await petDriver.dragTo(1279, 300)
  await expect.poll(getBounds).toMatchObject({ x: 1280 - 132 })
  await expect.poll(() => readSavedPosition()?.tucked).toBe('right')
  const dockedBounds = await getBounds()
  // None of the drags and strokes was handled as a click.
  expect(
    desktop.browser
      .contexts()[0]!
      .pages()
      .filter((page) => page.url().endsWith('/panel')),
  ).toEqual([])

  await desktop.bori.stop()
  const restartedDesktop = await startDesktop(sandbox, { display: desktop.display })
  await (await restartedDesktop.getPage('pet')).locator('[data-docked-edge=right]').waitFor()
  await expect.poll(() => restartedDesktop.getWindowBounds('pet')).toEqual(dockedBounds)
})

test('at 175% with no compositor the window is shaped, keeps its size, and draws only when the render state changes', async () => {
  sandbox.writeSettings({ pet: { reduceMotion: true } })
  const desktop = await startDesktop(sandbox, {
    background,
    compositor: false,
    flags: ['--force-device-scale-factor=1.75'],
  })
  const petDriver = await createPetDriver(desktop)
  expect(await petDriver.page.locator('canvas').getAttribute('width')).toBe('231')
  const { width, height } = await desktop.getWindowBounds('pet')
  for (const x of [300, 801, 555]) await petDriver.dragTo(x, 333)
  await petDriver.waitForAnimation('idle')
  const finalBounds = await desktop.getWindowBounds('pet')
  expect(finalBounds).toMatchObject({ width, height })
  expect(finalBounds.y).toBeLessThan(333)
  await expect.poll(() => getPixelColor(desktop, 0.03, 0.03)).toEqual(BACKGROUND_RGB)
  await expect.poll(() => isHitTarget(desktop, 0.97, 0.03)).toBe(false)
  await expect.poll(() => isHitTarget(desktop, 0.5, 0.9)).toBe(true)

  // Once the render state is stable, the page makes no draw or `requestAnimationFrame` calls during 100 frames.
  await petDriver.page.getByRole('button').click({ trial: true })
  await petDriver.page.evaluate(`{
    window.nextFrame = requestAnimationFrame.bind(window)
    const countCalls = (call) => function (...values) { window.calls++; return call.apply(this, values) }
    window.requestAnimationFrame = countCalls(nextFrame)
    CanvasRenderingContext2D.prototype.drawImage = countCalls(CanvasRenderingContext2D.prototype.drawImage)
  }`)
  const countDrawCalls = () =>
    petDriver.page.evaluate(`(async () => {
      window.calls = 0
      for (let frame = 0; frame < 100; frame++) await new Promise(nextFrame)
      return calls
    })()`)
  await expect.poll(countDrawCalls).toBe(0)
})

test('a click opens the panel, whose gallery adds, previews, uses and removes packs', async () => {
  const png = await createSpriteSheet()
  const codexPetsDirectory = join(sandbox.env.HOME!, '.codex', 'pets')
  writePack(join(codexPetsDirectory, 'cut'), { 'pet.json': '{}', 'spritesheet.png': png.subarray(0, 60) })
  writePack(join(codexPetsDirectory, 'tofu'), { 'pet.json': '{"displayName":"<b>Tofu</b>"}', 'spritesheet.png': png })
  sandbox.writeSettings({ pet: { pinned: true } })
  const desktop = await startDesktop(sandbox)
  const petDriver = await createPetDriver(desktop)
  const { x, y } = await petDriver.hover()
  await desktop.display.click(x, y)
  const panel = await desktop.getPage('panel')
  await panel.getByRole('button', { name: 'Pets', exact: true }).click()
  await panel.getByText('damaged or cut short').waitFor()
  await panel.getByRole('button', { name: '<b>Tofu</b>' }).click()
  await panel.getByRole('heading', { name: '<b>Tofu</b>' }).waitFor()

  const uploadZip = (files: Record<string, Uint8Array>) =>
    panel
      .locator('input.zip')
      .setInputFiles({ name: 'mochi.zip', mimeType: 'application/zip', buffer: Buffer.from(zipSync(files)) })
  await uploadZip({ 'spritesheet.png': png })
  await panel.getByRole('alert').getByText('no pet.json').waitFor()
  expect(await getAccessibilityViolations(panel)).toEqual([])

  await uploadZip({ 'pet.json': strToU8('{}'), 'spritesheet.png': png })
  await petDriver.page.getByRole('button', { name: /^mochi:/ }).waitFor()
  await expect
    .poll(async () => (await getPixelColor(desktop, 0.5, 0.8)).slice(1).map((value) => Math.round(value / 10)))
    .toEqual([4, 22])
  await panel.getByRole('slider').fill('192')
  await expect.poll(() => desktop.getWindowBounds('pet')).toMatchObject({ y: 800 - 208, width: 192, height: 208 })
  await panel.getByRole('button', { name: 'Remove' }).click()
  await panel.getByRole('button', { name: 'Remove?' }).click()
  await petDriver.page.getByRole('button', { name: /^Bori:/ }).waitFor()

  const directory = writePack(sandbox.createDirectory('두부'), { 'pet.json': '{}', 'spritesheet.png': png })
  await panel.locator('input.directory').setInputFiles(directory)
  await petDriver.page.getByRole('button', { name: /^두부:/ }).waitFor()

  // A pack dropped on the pet is selected; any other file is attached to the chat.
  const devtools = await petDriver.page.context().newCDPSession(petDriver.page)
  const dropFile = async (path: string) => {
    const data = { items: [], files: [path], dragOperationsMask: 1 }
    for (const type of ['dragEnter', 'dragOver', 'drop'] as const)
      await devtools.send('Input.dispatchDragEvent', { type, x: 96, y: 160, data })
  }
  await dropFile(join(codexPetsDirectory, 'tofu'))
  await petDriver.page.getByRole('button', { name: /Tofu/ }).waitFor()
  await dropFile(join(writePack(sandbox.root, { 'notes.txt': 'hello' }), 'notes.txt'))
  await panel.getByText('notes.txt').first().waitFor()

  await panel.getByRole('textbox', { name: 'Message' }).fill('run: touch made.txt\n')
  await panel.getByRole('button', { name: 'Send' }).click()
  await petDriver.waitForAnimation('waiting')
  await petDriver.page.getByRole('button', { name: /needs you/ }).waitFor()
})

test('`bori pets` adds and selects a pack with no host running, and doctor reports a missing pack', async () => {
  writePack(sandbox.createDirectory('download'), {
    'pet.json': '{"id":"mochi"}',
    'spritesheet.png': await createSpriteSheet(),
  })
  const key = (await runBori(sandbox, ['pets', 'add', 'download'])).stdout.trim()
  await runBori(sandbox, ['pets', 'use', key])
  const rows = JSON.parse((await runBori(sandbox, ['pets', '--json'])).stdout)
  expect(rows.filter((row: any) => row.chosen)).toMatchObject([{ key, name: 'mochi' }])
  expect(await runBori(sandbox, ['pets', 'add', 'nowhere'])).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('nothing at'),
  })

  sandbox.writeSettings({ pet: { pack: 'codex/gone' } })
  const checks = JSON.parse((await runBori(sandbox, ['doctor', '--json'])).stdout)
  expect(checks.find((check: any) => check.name === 'pet')).toMatchObject({
    ok: false,
    detail: expect.stringContaining('codex/gone'),
  })
})
