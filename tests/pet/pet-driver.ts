import type { TestDesktop } from '../kit/desktop.ts'
import { waitUntil } from '../kit/processes.ts'

/** Drives the pet window with real X11 pointer input. */
export async function createPetDriver(desktop: TestDesktop) {
  const page = await desktop.getPage('pet')
  const { xdotool, click } = desktop.display
  const waitForAnimation = (animation: string) =>
    page.locator(`button[data-animation^="${animation}"]`).waitFor({ timeout: 60_000 })
  await page.locator('button[data-animation]').waitFor()

  /** Moves the pointer onto the pet, retrying if the pet has moved. Resolves to the pointer position. */
  const hover = () =>
    waitUntil('the pointer to be on the pet', async () => {
      const { x, y, width, height } = await desktop.getWindowBounds('pet')
      const position = { x: Math.round(x + width / 2), y: Math.round(y + height * 0.7) }
      await xdotool(...[2, 1, 0].flatMap((offset) => ['mousemove', position.x + offset, position.y, 'sleep', 0.03]))
      return (await page.locator('button:hover').count()) > 0 && position
    }) as Promise<{ x: number; y: number }>

  async function startDrag() {
    const { x, y } = await hover()
    await xdotool('mousedown', 1, 'mousemove', x, y - 20)
    await waitForAnimation('dangle')
  }

  /** Drags the pet to (`x`, `y`) and releases it once the window has followed, so that it is not thrown. */
  async function dragTo(x: number, y: number) {
    await startDrag()
    await xdotool('mousemove', x, y)
    await waitUntil('the pet window to follow the pointer', async () => {
      const { x: left, width } = await desktop.getWindowBounds('pet')
      return Math.abs(left + width / 2 - x) < 4
    })
    await xdotool('mouseup', 1)
  }

  async function selectMenuItem(label: string) {
    const { x, y } = await hover()
    await click(x, y, 3)
    const menu = await desktop.getPage('menu')
    await Promise.all([menu.waitForEvent('close'), desktop.click(menu.getByText(label, { exact: true }))])
  }

  return { page, waitForAnimation, hover, startDrag, dragTo, selectMenuItem }
}
