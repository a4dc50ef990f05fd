import type { Rectangle } from '../src/protocol/shell.ts'
import { getAtom, getPropertyIds, PROPERTY_CHANGE_MASK, type X11Connection } from './x11-connection.ts'
import { getDrawnBounds } from './x11-stacking.ts'

const STRUCTURE_NOTIFY_MASK = 0x20000
/**
 * A window manager may set the full-screen state before it resizes the window, and may activate an overlay, which is
 * not followed, when the window closes.
 */
const GEOMETRY_EVENTS = ['ConfigureNotify', 'MapNotify', 'UnmapNotify', 'DestroyNotify']

/** Reports the bounds of the followed window while it is full-screen, and undefined otherwise. */
export class X11FullScreenWatcher {
  #window?: number
  #lastJson?: string
  readonly #connection: X11Connection
  readonly #onChange: (bounds: Rectangle | undefined) => void

  constructor(connection: X11Connection, onChange: (bounds: Rectangle | undefined) => void) {
    this.#connection = connection
    this.#onChange = onChange
    void getAtom(connection.client, '_NET_WM_STATE').then((stateAtom) =>
      connection.client.on(
        'event',
        ({ atom, name }) => (atom === stateAtom || GEOMETRY_EVENTS.includes(name)) && void this.#check(),
      ),
    )
  }

  follow(window: number | undefined): void {
    const { client } = this.#connection
    if (this.#window) client.ChangeWindowAttributes(this.#window, { eventMask: 0 })
    this.#window = window
    if (window) client.ChangeWindowAttributes(window, { eventMask: PROPERTY_CHANGE_MASK | STRUCTURE_NOTIFY_MASK })
    void this.#check()
  }

  /** Reports the current state even if it has not changed, for a host that has just started. */
  report(): void {
    this.#lastJson = ''
    void this.#check()
  }

  async #getFullScreenBounds(window: number): Promise<Rectangle | undefined> {
    const { client } = this.#connection
    const atoms = await getPropertyIds(client, window, '_NET_WM_STATE')
    const isFullScreen = atoms.includes(await getAtom(client, '_NET_WM_STATE_FULLSCREEN'))
    return isFullScreen ? getDrawnBounds(this.#connection, window) : undefined
  }

  async #check(): Promise<void> {
    const window = this.#window
    const bounds = window ? await this.#getFullScreenBounds(window).catch(() => undefined) : undefined
    if (window !== this.#window || JSON.stringify(bounds) === this.#lastJson) return
    this.#lastJson = JSON.stringify(bounds)
    this.#onChange(bounds)
  }
}
