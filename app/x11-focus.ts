import { getWindowTitle, type Surface } from '../src/protocol/shell.ts'
import { getAtom, getProperty, getPropertyIds, PROPERTY_CHANGE_MASK, type X11Connection } from './x11-connection.ts'

const ACTIVE_WINDOW = '_NET_ACTIVE_WINDOW'
/** The EWMH source of a request that the user made, which is exempt from focus-stealing prevention. */
const SOURCE_PAGER = 2
const OVERLAY_TITLES = (['pet', 'bubbles', 'menu', 'capture'] satisfies Surface[]).map(getWindowTitle)

/** Tracks the window manager's active window. Chromium's own focus state is false while a global hotkey is down. */
export class X11Focus {
  /** The last active window that was not one of Bori's overlays. */
  #previousWindow?: number
  readonly #connection: X11Connection
  readonly #onActivate: (window: number | undefined) => void

  /** `onActivate` is not called for Bori's overlays. */
  constructor(connection: X11Connection, onActivate: (window: number | undefined) => void) {
    this.#connection = connection
    this.#onActivate = onActivate
    const { client, root } = connection
    const recordActiveWindow = (): void => void this.#recordActiveWindow().catch(() => {})
    void getAtom(client, ACTIVE_WINDOW).then((activeAtom) => {
      client.on('event', ({ atom }) => atom === activeAtom && recordActiveWindow())
      client.ChangeWindowAttributes(root, { eventMask: PROPERTY_CHANGE_MASK })
      recordActiveWindow()
    })
  }

  async getActiveWindow(): Promise<number | undefined> {
    const { client, root } = this.#connection
    const [window] = await getPropertyIds(client, root, ACTIVE_WINDOW)
    return window || undefined
  }

  async activateWindow(window: number, isOverlay = false): Promise<void> {
    const { client, root } = this.#connection
    // A `releaseFocus` that runs before the window manager has acted must not undo this request.
    if (!isOverlay) this.#previousWindow = window
    client.SendClientMessage(root, window, await getAtom(client, ACTIVE_WINDOW), 32, [SOURCE_PAGER, 0, 0])
  }

  /** If `overlay` is active, activates the window that was active before it. */
  async releaseFocus(overlay: number): Promise<void> {
    if ((await this.getActiveWindow()) === overlay && this.#previousWindow)
      await this.activateWindow(this.#previousWindow)
  }

  async #recordActiveWindow(): Promise<void> {
    const window = await this.getActiveWindow()
    if (window && OVERLAY_TITLES.includes(String(await getProperty(this.#connection.client, window, '_NET_WM_NAME'))))
      return
    this.#previousWindow = window ?? this.#previousWindow
    this.#onActivate(window)
  }
}
