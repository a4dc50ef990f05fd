import { setTimeout as sleep } from 'node:timers/promises'
import { getNearestScreen, intersectRectangles } from '../../../common/screens.ts'
import type { CapturePicker } from '../../../protocol/capture.ts'
import type { Rectangle, Screens, Screenshot } from '../../../protocol/shell.ts'
import type { DesktopController } from '../../core/desktop/desktop.ts'

/** The time that Windows and macOS get to repaint without Bori's windows. */
const REPAINT_DELAY_MS = 150

/** Shows `png` in a window at `windowBounds`, and resolves with the chosen pixels, or undefined if cancelled. */
export type PickRegion = (request: {
  png: Buffer
  picker: CapturePicker
  windowBounds: Rectangle
}) => Promise<Rectangle | undefined>

type ScreenImage = Omit<Screenshot, 'pngBase64'> & { png: Buffer; windowBounds: Rectangle }

async function readScreen(desktop: DesktopController): Promise<ScreenImage> {
  const screens = desktop.display.screens as unknown as Screens
  const screen = getNearestScreen((await desktop.windowSystem.getPointerPosition()) ?? desktop.petBounds, screens)
  if (process.platform === 'win32') {
    await sleep(REPAINT_DELAY_MS)
    const { readWin32Screen } = await import('./win32-screen.ts')
    return { ...(await readWin32Screen(screen)), windowBounds: screen.bounds }
  }
  const { pngBase64, region, windows } = await desktop.windowSystem.captureX11Screen(screen)
  return { png: Buffer.from(pngBase64, 'base64'), region, windows, windowBounds: screen.bounds }
}

/** Lets the user choose a region or a window, without Bori's windows. Resolves with a PNG, or undefined if cancelled. */
export async function captureScreen(desktop: DesktopController, pickRegion: PickRegion): Promise<Buffer | undefined> {
  const usesSystemPicker = process.platform === 'darwin' || desktop.display.isWayland
  // On X11 the shell conceals the windows itself, between two reads of the screen.
  if (usesSystemPicker || process.platform === 'win32') desktop.windows.setConcealed(true)
  try {
    if (usesSystemPicker) return await (await import('./system-picker.ts')).runSystemPicker()
    const { png, region, windows, windowBounds } = await readScreen(desktop)
    const { width, height } = region
    const toImagePixels = (window: Rectangle): Rectangle[] => {
      const visible = intersectRectangles(window, region)
      return visible ? [{ ...visible, x: visible.x - region.x, y: visible.y - region.y }] : []
    }
    const sharpModule = import('sharp')
    const chosen = await pickRegion({
      png,
      picker: { width, height, windows: windows.flatMap(toImagePixels) },
      windowBounds,
    })
    const crop = chosen && intersectRectangles(chosen, { x: 0, y: 0, width, height })
    if (!crop) return undefined
    const { default: sharp } = await sharpModule
    return await sharp(png)
      .extract({ left: crop.x, top: crop.y, width: crop.width, height: crop.height })
      .removeAlpha()
      .png()
      .toBuffer()
  } finally {
    desktop.windows.setConcealed(false)
  }
}
