// Records the README's opening animation from the real app, with the real `claude` on the scripted model.
// Usage, on Linux with the tests' packages: npm run build && node sprites/record.ts
import { once } from 'node:events'
import { mkdirSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import sharp from 'sharp'
import { getPackagePath } from '../src/platform/paths.ts'
import { startDesktop } from '../tests/kit/desktop.ts'
import { createSandbox } from '../tests/kit/sandbox.ts'
import { createPetDriver } from '../tests/pet/pet-driver.ts'
import { createSvgDocument, drawEllipse, fillPath } from './source/svg.ts'

const SCREEN = { width: 960, height: 720 }
const PET_X = 730
const WALLPAPER_SVG = [
  fillPath('M0 0H960V720H0Z', '#d5e9ee'),
  drawEllipse(830, 130, 54, 54, '#fdf3cf'),
  fillPath('M0 520Q240 400 500 500T960 470V720H0Z', '#c3dfc0'),
  fillPath('M0 590Q300 660 600 590T960 600V720H0Z', '#a9d19f'),
].join('')
const OUTPUT_PATH = getPackagePath('docs', 'images', 'bori.gif')

const sandbox = await createSandbox(async ({ results }) => {
  await sleep(1100)
  if (results.length > 0) return { text: 'Done. Today’s page is in `notes/today.md`.', wordDelayMs: 60 }
  const input = { command: 'mkdir -p notes && date > notes/today.md', description: 'Start today’s note' }
  return { text: 'On it!', wordDelayMs: 60, tools: [{ name: 'Bash', input }] }
})

try {
  sandbox.writeSettings({ language: 'en', theme: 'light', pet: { size: 192 } })
  const desktop = await startDesktop(sandbox, { ...SCREEN, env: { BORI_DEMO: '1' } })
  const { xdotool, start, run } = desktop.display
  const wallpaper = join(sandbox.root, 'wallpaper.png')
  await sharp(Buffer.from(createSvgDocument(SCREEN.width, SCREEN.height, WALLPAPER_SVG))).toFile(wallpaper)
  await run('hsetroot', '-fill', wallpaper)
  const petDriver = await createPetDriver(desktop)
  let pointer = { x: 560, y: 330 }

  async function movePointer(x: number, y: number, durationMs: number): Promise<void> {
    const stepCount = Math.ceil(durationMs / 16)
    const steps = Array.from({ length: stepCount }, (_, step) => {
      const interpolateCoordinate = (from: number, to: number): number =>
        Math.round(from + ((to - from) * (step + 1)) / stepCount)
      return ['mousemove', interpolateCoordinate(pointer.x, x), interpolateCoordinate(pointer.y, y), 'sleep', 0.016]
    })
    await xdotool(...steps.flat())
    pointer = { x, y }
  }

  async function movePointerToPet(): Promise<void> {
    const { x, y, width, height } = await desktop.getWindowBounds('pet')
    await movePointer(x + width / 2, y + height * 0.42, 400)
  }

  // Opens the panel once in advance, so that the recording does not include its first load.
  const panel = await desktop.openPanel()
  await panel.getByRole('button', { name: 'Close' }).click()
  await petDriver.dragTo(PET_X, 600)
  await movePointer(560, 330, 50)
  await sleep(2000)

  const videoPath = join(sandbox.root, 'film.mkv')
  const captureArguments = ['-f', 'x11grab', '-framerate', '15', '-i', desktop.display.name]
  const recorder = start('ffmpeg', [
    ...captureArguments,
    '-c:v',
    'libx264rgb',
    '-preset',
    'ultrafast',
    '-qp',
    '0',
    videoPath,
  ])
  const startTime = performance.now()
  await sleep(700)

  await movePointerToPet()
  for (const offset of [24, -48, 48, -48, 48, -24]) await movePointer(pointer.x + offset, pointer.y, 170)
  await sleep(900)
  await xdotool('mousedown', 1)
  await movePointer(420, 300, 600)
  await movePointer(PET_X, 170, 700)
  await sleep(400)
  await xdotool('mouseup', 1)
  await petDriver.waitForAnimation('idle')

  await movePointerToPet()
  await xdotool('click', 1)
  await movePointer(570, 640, 450)
  await panel.getByRole('textbox', { name: 'Message' }).pressSequentially('Start a note for today', { delay: 45 })
  await panel.keyboard.press('Enter')
  const allowButton = (await desktop.getPage('bubbles')).getByRole('button', { name: 'Allow', exact: true })
  await allowButton.waitFor()
  await sleep(900)
  const posterTimeSeconds = (performance.now() - startTime) / 1000
  await sleep(1300)
  const [bubbles, box] = [await desktop.getWindowBounds('bubbles'), await allowButton.boundingBox()]
  if (box) await movePointer(bubbles.x + box.x + box.width / 2, bubbles.y + box.y + box.height / 2, 450)
  await desktop.click(allowButton)
  await panel.getByText('Today’s page').first().waitFor()
  await sleep(2600)
  await panel.keyboard.press('Escape')
  await movePointer(560, 330, 300)
  await sleep(300)

  recorder.kill('SIGINT')
  await once(recorder, 'exit')
  mkdirSync(dirname(OUTPUT_PATH), { recursive: true })
  const paletteFilter = 'split[a][b];[a]palettegen[p];[b][p]paletteuse=dither=none:diff_mode=rectangle'
  // Rotates the loop so that its first frame contains the bubble, since some viewers display only that frame.
  const inputArguments = ['-ss', posterTimeSeconds, '-i', videoPath, '-t', posterTimeSeconds, '-i', videoPath]
  await run('ffmpeg', '-y', ...inputArguments, '-filter_complex', `concat,${paletteFilter}`, OUTPUT_PATH)
} finally {
  await sandbox.close()
}
