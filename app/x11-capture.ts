import { promisify } from 'node:util'
import type { Rectangle, Screenshot } from '../src/protocol/shell.ts'
import { getPropertyIds, type X11Connection } from './x11-connection.ts'
import { getDrawnBounds } from './x11-stacking.ts'

const Z_PIXMAP = 2
const ALL_PLANES = 0xffffffff
const REPAINT_POLL = { intervalMs: 100, maxCount: 10 }

async function readPixels({ client, root }: X11Connection, { x, y, width, height }: Rectangle): Promise<Buffer> {
  const { data } = await promisify(client.GetImage).call(client, Z_PIXMAP, root, x, y, width, height, ALL_PLANES)
  if (data.length !== width * height * 4)
    throw new Error(`GetImage returned ${data.length} bytes for ${width}×${height}`)
  return data
}

function encodePng(bgra: Buffer, { width, height }: Rectangle): string {
  const image = new ImageData(width, height)
  for (let offset = 0; offset < bgra.length; offset += 4) {
    image.data[offset] = bgra[offset + 2] as number
    image.data[offset + 1] = bgra[offset + 1] as number
    image.data[offset + 2] = bgra[offset] as number
    image.data[offset + 3] = 255
  }
  const canvas = Object.assign(document.createElement('canvas'), { width, height })
  canvas.getContext('2d')?.putImageData(image, 0, 0)
  return canvas.toDataURL().replace(/^.*?,/, '')
}

/** Resolves with the bounds of the managed windows, front to back. */
async function listWindowBounds(connection: X11Connection, excludedIds: number[]): Promise<Rectangle[]> {
  const ids = await getPropertyIds(connection.client, connection.root, '_NET_CLIENT_LIST_STACKING')
  const bounds = await Promise.all(
    ids.filter((id) => !excludedIds.includes(id)).map((id) => getDrawnBounds(connection, id).catch(() => undefined)),
  )
  return bounds.filter((rectangle) => rectangle !== undefined).reverse()
}

/** Captures `region` of the root window, in device pixels, once the windows that `conceal` returns are not drawn. */
export async function captureX11Screen(
  connection: X11Connection,
  region: Rectangle,
  conceal: () => Promise<number[]>,
): Promise<Screenshot> {
  const before = await readPixels(connection, region)
  const concealedIds = await conceal()
  // A compositor does not report its repaint, so the pixels are compared.
  let pixels = before
  for (let count = 0; count < REPAINT_POLL.maxCount && pixels.equals(before); count++) {
    await new Promise((resolve) => setTimeout(resolve, REPAINT_POLL.intervalMs))
    pixels = await readPixels(connection, region)
  }
  const windows = await listWindowBounds(connection, concealedIds)
  return { pngBase64: encodePng(pixels, region), region, windows }
}
