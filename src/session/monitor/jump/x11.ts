import { createRequire } from 'node:module'
import { promisify } from 'node:util'
import { withTimeout } from '../../../platform/timeout.ts'
import type { Point, Rectangle } from '../../../protocol/shell.ts'
import type { AncestorProcess, JumpTarget } from './target.ts'

const X11_TIMEOUT_MS = 5000
const PROPERTY_CHANGE_MASK = 1 << 22
const Z_PIXMAP = 2
const ALL_PLANES = 0xffffffff

type Callback<Value> = (error: Error | null, value: Value) => void

/** The part of the untyped `x11` package that is used here. */
interface X11Client {
  InternAtom(onlyIfExists: boolean, name: string, callback: Callback<number>): void
  GetProperty(
    remove: 0,
    id: number,
    name: number,
    type: 0,
    from: 0,
    length: number,
    callback: Callback<{ data: Buffer }>,
  ): void
  SendClientMessage(to: number, windowId: number, type: number, format: 32, data: number[]): void
  TranslateCoordinates(from: number, to: number, x: number, y: number, callback: Callback<{ child: number }>): void
  GetImage(
    ...args: [
      format: number,
      id: number,
      x: number,
      y: number,
      width: number,
      height: number,
      planes: number,
      callback: Callback<{ data: Buffer }>,
    ]
  ): void
  ChangeWindowAttributes(id: number, attributes: { eventMask: number }): void
  on(event: 'error', listener: (error: Error) => void): void
  on(event: 'event', listener: (event: { atom?: number }) => void): void
  /** Set once the socket has connected. */
  stream?: { destroy(): void; unref(): void }
}
interface X11Display {
  client: X11Client
  screen: { root: number }[]
}

export interface DesktopWindow {
  id: number
  pid?: number
  title: string
}

/** Selects among the windows of the nearest ancestor that has any: by `windowId`, then by title. */
export function chooseWindow(
  windows: DesktopWindow[],
  ancestors: AncestorProcess[],
  target: JumpTarget,
): number | undefined {
  const owner = ancestors.find(({ pid }) => windows.some((window) => window.pid === pid))
  const ownerWindows = windows.filter((window) => window.pid === owner?.pid)
  // An editor opened from a terminal inherits its $WINDOWID, so that counts only among the owner's windows.
  const windowById = ownerWindows.find((window) => window.id === target.windowId)
  if (!owner) return windowById?.id
  const findByTitle = (text: string): DesktopWindow | undefined =>
    ownerWindows.find((window) => window.title.normalize().includes(text))
  return (windowById ?? findByTitle(target.title) ?? findByTitle(target.project) ?? ownerWindows[0])?.id
}

/** A connection to an X server. Every method rejects after `X11_TIMEOUT_MS` without a reply. */
export class X11Desktop implements Disposable {
  readonly #client: X11Client
  readonly #root: Promise<number>

  constructor(display: string) {
    const x11: { createClient(options: { display: string }, callback: Callback<X11Display>): X11Client } =
      createRequire(import.meta.url)('x11')
    const { promise, resolve, reject } = Promise.withResolvers<number>()
    this.#client = x11.createClient({ display }, (error, x11Display) =>
      error ? reject(error) : resolve(x11Display.screen[0]?.root ?? 0),
    )
    this.#client.on('error', reject)
    this.#root = promise
    promise.catch(() => {})
  }

  /** Resolves to the windows that the root's property `list` names. */
  listWindows(list: '_NET_CLIENT_LIST_STACKING' | '_NET_ACTIVE_WINDOW'): Promise<DesktopWindow[]> {
    const getWindow = async (id: number): Promise<DesktopWindow> => ({
      id,
      pid: decodeUint32s(await this.#getProperty(id, '_NET_WM_PID'))[0],
      title: `${await this.#getProperty(id, '_NET_WM_NAME')}` || `${await this.#getProperty(id, 'WM_NAME')}`,
    })
    return this.#runRequests(async (root) =>
      Promise.all(
        decodeUint32s(await this.#getProperty(root, list))
          .filter(Boolean)
          .map(getWindow),
      ),
    )
  }

  /** Resolves to the top-level window whose input region would receive a click at the given device pixel, or to 0. */
  getWindowAt({ x, y }: Point): Promise<number> {
    return this.#runRequests(
      async (root) => (await promisify(this.#client.TranslateCoordinates.bind(this.#client))(root, root, x, y)).child,
    )
  }

  /** Resolves to the BGRX bytes of a region of the root window, in device pixels. */
  readPixels({ x, y, width, height }: Rectangle): Promise<Buffer> {
    return this.#runRequests(async (root) => {
      const getImage = this.#client.GetImage.bind(this.#client, Z_PIXMAP, root, x, y)
      return (await promisify(getImage)(width, height, ALL_PLANES)).data
    })
  }

  activateWindow(id: number): Promise<unknown> {
    return this.#runRequests(async (root) => {
      // Source indication 2 marks a user action, which bypasses focus-stealing prevention.
      this.#client.SendClientMessage(root, id, await this.#internAtom('_NET_ACTIVE_WINDOW'), 32, [2, 0, 0])
      await this.#getProperty(root, '_NET_ACTIVE_WINDOW')
    })
  }

  /**
   * Calls `listener` when the active window or a window's title changes, subject to `setEventsEnabled`. The connection
   * then no longer keeps the process alive.
   */
  addFocusListener(listener: () => void): Promise<void> {
    return this.#runRequests(async () => {
      const names = ['_NET_ACTIVE_WINDOW', '_NET_WM_NAME', 'WM_NAME']
      const atoms = await Promise.all(names.map((name) => this.#internAtom(name)))
      this.#client.on('event', ({ atom = 0 }) => atoms.includes(atom) && listener())
      this.#client.stream?.unref()
    })
  }

  /** Selects the property events of window `id`. The root window reports the active window. */
  setEventsEnabled(id: number | 'root', isEnabled: boolean): void {
    const attributes = { eventMask: isEnabled ? PROPERTY_CHANGE_MASK : 0 }
    this.#root
      .then((root) => this.#client.ChangeWindowAttributes(id === 'root' ? root : id, attributes))
      .catch(() => {})
  }

  [Symbol.dispose](): void {
    // `stream` is undefined until the socket has connected.
    const closeSocket = (): void => this.#client.stream?.destroy()
    closeSocket()
    this.#root.then(closeSocket, closeSocket)
  }

  /** A frozen X server, or one that another client has grabbed, never replies. */
  #runRequests<Result>(callback: (root: number) => Promise<Result>): Promise<Result> {
    return withTimeout(this.#root.then(callback), X11_TIMEOUT_MS, (): never => {
      throw new Error(`X server did not reply within ${X11_TIMEOUT_MS} ms`)
    })
  }

  #internAtom(name: string): Promise<number> {
    return promisify(this.#client.InternAtom.bind(this.#client))(false, name)
  }

  async #getProperty(id: number, name: string): Promise<Buffer> {
    const reply = promisify(this.#client.GetProperty.bind(this.#client))(
      0,
      id,
      await this.#internAtom(name),
      0,
      0,
      4096,
    )
    // A window may close between two requests.
    return (await reply.catch(() => undefined))?.data ?? Buffer.alloc(0)
  }
}

function decodeUint32s(bytes: Buffer): number[] {
  return Array.from({ length: bytes.length >> 2 }, (_, index) => bytes.readUInt32LE(index * 4))
}

/** Asks the window manager to activate the terminal's window, on any virtual desktop. */
export async function raiseX11Window(
  display: string,
  ancestors: AncestorProcess[],
  target: JumpTarget,
): Promise<boolean> {
  using desktop = new X11Desktop(display)
  const windows = (await desktop.listWindows('_NET_CLIENT_LIST_STACKING')).reverse()
  const windowId = chooseWindow(windows, ancestors, target)
  if (windowId !== undefined) await desktop.activateWindow(windowId)
  return windowId !== undefined
}
