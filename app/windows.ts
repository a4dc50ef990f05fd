import type { Point, Rectangle, ShellCommand, ShellEvent, Surface } from '../src/protocol/shell.ts'
import { getWindowTitle } from '../src/protocol/shell.ts'
import { getShellFilePath } from './shell-path.ts'
import type { X11Adapter } from './x11.ts'

type WindowCommand = Extract<ShellCommand, { surface: Surface }>

const OVERLAY_OPTIONS = {
  frame: false,
  transparent: true,
  always_on_top: true,
  show_in_taskbar: false,
  resizable: false,
}

// The pet and bubbles windows open without focus and are never hidden, since `show()` would take keyboard focus.
const WINDOW_OPTIONS: Record<Surface, object> = {
  pet: { ...OVERLAY_OPTIONS, focus: false, visible_on_all_workspaces: true },
  bubbles: { ...OVERLAY_OPTIONS, focus: false, visible_on_all_workspaces: true },
  menu: { ...OVERLAY_OPTIONS, focus: true },
  capture: { frame: false, always_on_top: true, show_in_taskbar: false, fullscreen: true, focus: true },
  backdrop: { ...OVERLAY_OPTIONS, transparent: false, focus: false },
  panel: { frame: false, transparent: process.platform === 'linux', focus: true, min_width: 420, min_height: 460 },
  terminal: { focus: true, min_width: 420, min_height: 260 },
}

/** Outside every screen. Windows and macOS conceal a window by moving it here. */
const OFF_SCREEN_PX = -20_000

interface WindowEntry {
  window: Promise<NWJS_Helpers.win>
  bounds: Rectangle
  /** Chromium's focus state. Not used on X11. */
  isFocused?: boolean
  remapped?: Promise<void>
  inputRegion?: Extract<ShellCommand, { type: 'setInputRegion' }>
  /** The position to restore. Set only while the window is concealed. */
  concealedAt?: Point
  /** The X11 window id, resolved lazily. */
  id?: Promise<number | undefined>
}

/** Opens and positions the windows. Their pages load from the host's origin, so they have no access to Node or `nw`. */
export class WindowManager {
  readonly #entries = new Map<Surface, WindowEntry>()
  /** NW.js quits when its last window closes, so that window is only hidden until another has opened. */
  #hiddenLastWindow?: NWJS_Helpers.win
  readonly #emit: (event: ShellEvent) => void
  readonly #x11?: X11Adapter

  constructor(emit: (event: ShellEvent) => void, x11?: X11Adapter) {
    this.#emit = emit
    this.#x11 = x11
  }

  handleCommand(command: WindowCommand): void {
    if (command.type === 'open') return void this.#open(command.surface, command.url, command.bounds)
    const entry = this.#entries.get(command.surface)
    if (command.type === 'queryWindow' && !entry) this.#emit({ type: 'window', queryId: command.queryId })
    if (command.type === 'close') this.#entries.delete(command.surface)
    void entry?.window.then((window) => this.#applyCommand(command, window, entry))
  }

  /** Resolves with the X11 ids of the windows that it changed. */
  async setConcealed(isConcealed: boolean): Promise<number[]> {
    const ids = [...this.#entries].map(async ([surface, entry]) => {
      const window = await entry.window
      // The self-test's backdrop stands for another program's window.
      if (surface === 'backdrop' || isConcealed === Boolean(entry.concealedAt)) return []
      const { x, y } = entry.concealedAt ?? { x: OFF_SCREEN_PX, y: OFF_SCREEN_PX }
      entry.concealedAt = isConcealed ? { x: window.x, y: window.y } : undefined
      if (!this.#x11) window.moveTo(x, y)
      const id = await this.#getX11Id(surface, entry)
      if (id === undefined) return []
      await this.#x11?.setConcealed(id, isConcealed)
      if (!isConcealed && entry.inputRegion) this.handleCommand(entry.inputRegion)
      return [id]
    })
    return (await Promise.all(ids)).flat()
  }

  closeAll(): void {
    for (const surface of [...this.#entries.keys()]) this.handleCommand({ type: 'close', surface })
  }

  #open(surface: Surface, url: string, bounds: Rectangle): void {
    const options = {
      ...WINDOW_OPTIONS[surface],
      ...bounds,
      title: getWindowTitle(surface),
      icon: getShellFilePath('icon.png'),
    }
    const window = new Promise<NWJS_Helpers.win>((resolve) =>
      nw.Window.open(url, options, (createdWindow) => createdWindow && resolve(createdWindow)),
    )
    const entry: WindowEntry = { window, bounds }
    this.#entries.set(surface, entry)
    void window.then((createdWindow) => {
      this.#hiddenLastWindow?.close(true)
      this.#hiddenLastWindow = undefined
      // On macOS, ⌘Q and logging out arrive as a close with this argument.
      createdWindow.on('close', (cause?: string) =>
        this.#emit(
          cause === 'quit'
            ? { type: 'menu', id: 'quit' }
            : { type: surface === 'panel' ? 'hidden' : 'closed', surface },
        ),
      )
      entry.isFocused = surface === 'panel'
      createdWindow.on('focus', () => Object.assign(entry, { isFocused: true }))
      createdWindow.on('blur', () => Object.assign(entry, { isFocused: false }))
      createdWindow.on('new-win-policy', (_frame: unknown, _url: string, policy: { ignore(): void }) => policy.ignore())
      // On X11 the option of the same name has no effect.
      if (surface === 'pet' || surface === 'bubbles') createdWindow.setVisibleOnAllWorkspaces(true)
      if (surface !== 'panel') return
      const reportBounds = (): void => {
        const { x, y, width, height } = createdWindow
        if (!entry.concealedAt && x > OFF_SCREEN_PX / 2)
          this.#emit({ type: 'panelBounds', bounds: { x, y, width, height } })
      }
      for (const eventName of ['move', 'resize']) createdWindow.on(eventName, reportBounds)
    })
  }

  async #getX11Id(surface: Surface, entry: WindowEntry): Promise<number | undefined> {
    entry.id ??= this.#x11?.findWindow(getWindowTitle(surface))
    const id = await entry.id
    if (id === undefined) entry.id = undefined
    return id
  }

  async #applyCommand(command: WindowCommand, window: NWJS_Helpers.win, entry: WindowEntry): Promise<void> {
    switch (command.type) {
      case 'setBounds':
        if (entry.concealedAt && !this.#x11) entry.concealedAt = command.bounds
        else setWindowBounds(window, command.surface, entry, command.bounds)
        return
      case 'setPinned':
        return window.setAlwaysOnTop(command.isPinned)
      case 'setInputRegion': {
        entry.inputRegion = command
        if (entry.concealedAt) return
        const id = await this.#getX11Id(command.surface, entry)
        if (id !== undefined) await this.#x11?.setInputRegion(id, command.rectangles, command.scale)
        return
      }
      case 'queryWindow': {
        const [id, focus] = await Promise.all([this.#getX11Id(command.surface, entry), this.#x11?.focus])
        // Each of the window's getters is a synchronous call to the browser process. X11 has the snapshot instead.
        const { x, y, width, height } = this.#x11 ? entry.bounds : window
        const state = {
          pid: process.ppid,
          bounds: { x, y, width, height },
          isFocused: focus ? id !== undefined && (await focus.getActiveWindow()) === id : Boolean(entry.isFocused),
          snapshot: id === undefined ? undefined : await this.#x11?.getSnapshot(id),
        }
        return this.#emit({ type: 'window', queryId: command.queryId, state })
      }
      case 'releaseFocus': {
        const id = await this.#getX11Id(command.surface, entry)
        if (id !== undefined) await (await this.#x11?.focus)?.releaseFocus(id)
        return
      }
      case 'show':
      case 'focus': {
        const id = await this.#getX11Id(command.surface, entry)
        if (command.type === 'show') window.show()
        else entry.remapped ??= this.#remapOverlay(window, entry, id)
        await entry.remapped
        window.focus()
        if (id !== undefined) await (await this.#x11?.focus)?.activateWindow(id, command.type === 'focus')
        return
      }
      case 'hide':
        return window.hide()
      case 'close':
        if (this.#entries.size > 0 || this.#hiddenLastWindow) return window.close(true)
        this.#hiddenLastWindow = window
        return window.hide()
    }
  }

  /**
   * A window opened with `focus: false` drops keys, even when active, until it is clicked or goes through `show()`.
   * Chromium focuses the page only at the first activation after that, so the two steps must not overlap.
   */
  async #remapOverlay(window: NWJS_Helpers.win, entry: WindowEntry, id: number | undefined): Promise<void> {
    window.hide()
    if (id !== undefined) await this.#x11?.waitUntilManaged(id, false)
    window.show()
    window.moveTo(entry.bounds.x, entry.bounds.y)
    if (id !== undefined) await this.#x11?.waitUntilManaged(id, true)
    window.setAlwaysOnTop(true)
    window.setVisibleOnAllWorkspaces(true)
  }
}

function setWindowBounds(window: NWJS_Helpers.win, surface: Surface, entry: WindowEntry, bounds: Rectangle): void {
  const previousBounds = entry.bounds
  entry.bounds = bounds
  if (bounds.width !== previousBounds.width || bounds.height !== previousBounds.height) {
    // A non-resizable window ignores `resizeTo`, but only a non-resizable window is click-through on macOS and Windows.
    const isFixedSize = surface === 'pet' || surface === 'bubbles'
    if (isFixedSize) window.setResizable(true)
    window.resizeTo(bounds.width, bounds.height)
    if (isFixedSize) window.setResizable(false)
  }
  window.moveTo(bounds.x, bounds.y)
}
