import { promisify } from 'node:util'
import type { Rectangle, WindowSnapshot } from '../src/protocol/shell.ts'
import type { X11Connection } from './x11-connection.ts'

const VIEWABLE = 2
const INPUT_ONLY = 2

/** Xwayland has no information about native Wayland windows. Versions before 23.1 lack the XWAYLAND extension. */
export async function isXwayland({ client }: X11Connection): Promise<boolean> {
  return Boolean(
    process.env.WAYLAND_DISPLAY || (await promisify(client.QueryExtension).call(client, 'XWAYLAND')).present,
  )
}

/** Resolves with the bounds of `window` in root coordinates, or with undefined if it is unmapped or input-only. */
export async function getDrawnBounds({ client, root }: X11Connection, window: number): Promise<Rectangle | undefined> {
  const { mapState, klass } = await promisify(client.GetWindowAttributes).call(client, window)
  if (mapState !== VIEWABLE || klass === INPUT_ONLY) return undefined
  const [{ width, height }, { destX, destY }] = await Promise.all([
    promisify(client.GetGeometry).call(client, window),
    promisify(client.TranslateCoordinates).call(client, window, root, 0, 0),
  ])
  return { x: destX, y: destY, width, height }
}

/** Resolves with the windows stacked above the top-level ancestor of `window`, including override-redirect ones. */
async function listWindowsAbove(connection: X11Connection, window: number): Promise<number[]> {
  const { client, root } = connection
  const { parent } = await promisify(client.QueryTree).call(client, window)
  if (parent !== root) return listWindowsAbove(connection, parent)
  const { children } = await promisify(client.QueryTree).call(client, root)
  return children.slice(children.indexOf(window) + 1)
}

/** All coordinates, including `screens`, are device pixels. */
export async function getX11Snapshot(
  connection: X11Connection,
  window: number,
  screens: Rectangle[],
): Promise<WindowSnapshot> {
  const windowsAbove = await Promise.all(
    // A window may be destroyed between two requests.
    (await listWindowsAbove(connection, window)).map((id) => getDrawnBounds(connection, id).catch(() => undefined)),
  )
  return {
    bounds: await getDrawnBounds(connection, window),
    windowsAbove: windowsAbove.filter((bounds) => bounds !== undefined),
    screens,
  }
}
