import { readFileSync } from 'node:fs'
import { promisify } from 'node:util'
import { scaleRectangle } from '../src/common/screens.ts'
import type { Point, Rectangle, Screen, Screenshot, WindowSnapshot } from '../src/protocol/shell.ts'
import { getScreens } from './screens.ts'
import { captureX11Screen } from './x11-capture.ts'
import { connectToX11, getAtom, getProperty, getPropertyIds } from './x11-connection.ts'
import { X11Focus } from './x11-focus.ts'
import { X11FullScreenWatcher } from './x11-full-screen.ts'
import { getX11Snapshot, isXwayland } from './x11-stacking.ts'

const MANAGE_TIMEOUT_MS = 2000
const MANAGE_POLL_INTERVAL_MS = 2

/**
 * X11 operations that NW.js lacks, such as click-through for transparent pixels. Each is a no-op without an X server.
 */
export class X11Adapter {
  readonly #connection = connectToX11().catch(() => undefined)
  readonly fullScreen: Promise<X11FullScreenWatcher | undefined>
  readonly focus: Promise<X11Focus | undefined>

  /** `onFullScreen` receives bounds in points. */
  constructor(onFullScreen: (bounds: Rectangle | undefined) => void) {
    const report = (bounds?: Rectangle): void =>
      onFullScreen(bounds && scaleRectangle(bounds, 1 / (getScreens()[0]?.scaleFactor ?? 1)))
    this.fullScreen = this.#connection.then((connection) => connection && new X11FullScreenWatcher(connection, report))
    this.focus = Promise.all([this.#connection, this.fullScreen]).then(
      ([connection, fullScreen]) => connection && new X11Focus(connection, (window) => fullScreen?.follow(window)),
    )
  }

  async captureScreen({ bounds, scale }: Screen, conceal: () => Promise<number[]>): Promise<Screenshot> {
    const connection = await this.#connection
    if (!connection) throw new Error(`Cannot connect to the X server ${process.env.DISPLAY}`)
    return captureX11Screen(connection, scaleRectangle(bounds, scale), conceal)
  }

  /** Clips all of `window`, or removes the clipping. Unmapping it would move the keyboard focus. */
  async setConcealed(window: number, isConcealed: boolean): Promise<void> {
    const shape = (await this.#connection)?.shape
    if (isConcealed) shape?.Rectangles(shape.Op.Set, shape.Kind.Bounding, window, 0, 0, [])
    else shape?.Mask(shape.Op.Set, shape.Kind.Bounding, window, 0, 0, 0)
  }

  /** Resolves when the window manager's list has or lacks `window`, as `isManaged` says, or after a timeout. */
  async waitUntilManaged(window: number, isManaged: boolean): Promise<void> {
    const connection = await this.#connection
    for (const deadline = Date.now() + MANAGE_TIMEOUT_MS; connection && Date.now() < deadline;) {
      const ids = await getPropertyIds(connection.client, connection.root, '_NET_CLIENT_LIST')
      if (ids.length === 0 || ids.includes(window) === isManaged) return
      await new Promise((resolve) => setTimeout(resolve, MANAGE_POLL_INTERVAL_MS))
    }
  }

  async isWayland(): Promise<boolean> {
    const connection = await this.#connection
    return connection !== undefined && isXwayland(connection)
  }

  /** Resolves with undefined if the stacking order cannot be determined. */
  async getSnapshot(window: number): Promise<WindowSnapshot | undefined> {
    const connection = await this.#connection
    if (!connection || (await isXwayland(connection))) return undefined
    const screens = getScreens().map(({ bounds, scaleFactor }) => scaleRectangle(bounds, scaleFactor))
    return getX11Snapshot(connection, window, screens).catch(() => undefined)
  }

  async isComposited(): Promise<boolean> {
    const connection = await this.#connection
    if (!connection) return true
    const { client } = connection
    return (await promisify(client.GetSelectionOwner).call(client, await getAtom(client, '_NET_WM_CM_S0'))) !== 0
  }

  async getPointerPosition(): Promise<Point | undefined> {
    const connection = await this.#connection
    if (!connection) return undefined
    const { rootX, rootY } = await promisify(connection.client.QueryPointer).call(connection.client, connection.root)
    return { x: rootX, y: rootY }
  }

  /**
   * Resolves to the id of this app's window named `title`. Checks the pid, since another Bori may share the display.
   */
  async findWindow(title: string): Promise<number | undefined> {
    const connection = await this.#connection
    if (!connection) return undefined
    const { client, root } = connection
    const searchTree = async (window: number, depth: number): Promise<number | undefined> => {
      if (String(await getProperty(client, window, '_NET_WM_NAME')) === title) {
        if (isOwnAncestor((await getProperty(client, window, '_NET_WM_PID')).readUInt32LE())) return window
      }
      if (depth === 0) return undefined
      const { children } = await promisify(client.QueryTree).call(client, window)
      const matches = await Promise.all(children.map((child) => searchTree(child, depth - 1).catch(() => undefined)))
      return matches.findLast((id) => id !== undefined)
    }
    return searchTree(root, 3)
  }

  /** Restricts the input region of `window` to `rectangles`. Without a compositor, also clips drawing to them. */
  async setInputRegion(window: number, rectangles: Rectangle[], scale: number): Promise<void> {
    const shape = (await this.#connection)?.shape
    if (!shape) return
    const pixels = rectangles.map(({ x, y, width, height }) => [
      ...[x, y].map((value) => Math.floor(value * scale)),
      ...[width, height].map((value) => Math.max(0, Math.ceil(value * scale))),
    ])
    shape.Rectangles(shape.Op.Set, shape.Kind.Input, window, 0, 0, pixels)
    if (!(await this.isComposited())) shape.Rectangles(shape.Op.Set, shape.Kind.Bounding, window, 0, 0, pixels)
  }
}

/** Whether `pid` is this process or an ancestor. Windows belong to Chromium's browser process, which is an ancestor. */
function isOwnAncestor(pid: number): boolean {
  let ancestorPid = process.pid
  while (ancestorPid > 1 && ancestorPid !== pid)
    ancestorPid = Number(/^PPid:\s*(\d+)/m.exec(readFileSync(`/proc/${ancestorPid}/status`, 'utf8'))?.[1])
  return ancestorPid === pid
}
