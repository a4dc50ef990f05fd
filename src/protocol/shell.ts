export interface Point {
  x: number
  y: number
}

export interface Size {
  width: number
  height: number
}

export type Rectangle = Point & Size

export interface Screen {
  id: number
  bounds: Rectangle
  /** The bounds without docks and panels. */
  workArea: Rectangle
  scale: number
}

export type Screens = readonly [primary: Screen, ...others: Screen[]]

/** Each surface is one page, `NAME.html`, and one window under the shell. */
export const SURFACES = ['pet', 'bubbles', 'panel', 'menu', 'terminal', 'capture', 'backdrop'] as const

export type Surface = (typeof SURFACES)[number]

export interface AppMenuItem {
  id: string
  label: string
  checked?: boolean
  /** If true, a separator precedes the item. */
  startsGroup?: boolean
}

export interface DisplayInfo {
  /** The primary screen is first. Coordinates are in points, not device pixels. */
  screens: Screen[]
  /** Whether a compositor blends transparent pixels. If false, each window is clipped to its input region. */
  isComposited: boolean
  /** Under Wayland, a client cannot query which windows cover its own. */
  isWayland?: boolean
}

/** A window's position in the stacking order. All rectangles are in one coordinate system. */
export interface WindowSnapshot {
  /** Undefined if the window is not drawn: hidden, minimized or on another workspace. */
  bounds?: Rectangle
  windowsAbove: Rectangle[]
  screens: Rectangle[]
}

/** `region` and `windows` are in the desktop's device pixels. `windows` is ordered front to back. */
export interface Screenshot {
  pngBase64: string
  region: Rectangle
  windows: Rectangle[]
}

/** A message from the host to the shell. */
export type ShellCommand =
  | { type: 'open'; surface: Surface; url: string; bounds: Rectangle }
  | { type: 'setBounds'; surface: Surface; bounds: Rectangle }
  /** Sets the window's input region, in CSS pixels. `scale` is the page's device pixel ratio. */
  | { type: 'setInputRegion'; surface: Surface; rectangles: Rectangle[]; scale: number }
  | { type: 'show' | 'hide' | 'close' | 'focus'; surface: Surface }
  | { type: 'setPinned'; surface: Surface; isPinned: boolean }
  /** Makes every open window invisible, or visible again, without changing the keyboard focus. */
  | { type: 'conceal'; isConcealed: boolean }
  /** X11 only: conceals the windows, and replies with a `screenshot` event. */
  | { type: 'captureScreen'; screen: Screen }
  /** The shell replies with a `window` event. */
  | { type: 'queryWindow'; surface: Surface; queryId: number }
  /** X11 only: if the window has keyboard focus, returns it to the previously focused window. */
  | { type: 'releaseFocus'; surface: Surface }
  | { type: 'tray'; items: AppMenuItem[] }
  | { type: 'hotkeys'; keys: string[] }
  | { type: 'queryPointer' }
  | { type: 'quit'; error?: string }

/** A message from the shell to the host. */
export type ShellEvent =
  | { type: 'display'; display: DisplayInfo }
  | { type: 'closed' | 'hidden'; surface: Surface }
  | { type: 'panelBounds'; bounds: Rectangle }
  | { type: 'screenshot'; screenshot?: Screenshot; error?: string }
  /** X11 only: the bounds of the active window in points, while it is full-screen. */
  | { type: 'fullScreen'; bounds?: Rectangle }
  | { type: 'hotkey' | 'hotkeyRejected'; key: string }
  | { type: 'menu'; id: string }
  | { type: 'pointer'; position?: Point }
  /** `state` is undefined for a window that is not open. `snapshot` is known to the shell only on X11. */
  | {
      type: 'window'
      queryId: number
      state?: { pid: number; bounds: Rectangle; isFocused: boolean; snapshot?: WindowSnapshot }
    }
  | { type: 'raise' }

/** Prefixes of the shell's stderr lines that the CLI parses. The quit marker is followed by the fatal error, if any. */
export const SHELL_START_MARKER = 'bori started'
export const SHELL_QUIT_MARKER = 'bori quit:'

/** Returns a title unique to `surface`, since the shell finds windows by title on X11. */
export const getWindowTitle = (surface: Surface): string => (surface === 'panel' ? 'Bori' : `Bori ${surface}`)

/**
 * Returns the Chromium flags for transparent click-through windows. Forces X11, since a Wayland client cannot position
 * its windows.
 */
export function getTransparencyFlags(platform: string): string[] {
  return platform === 'linux'
    ? [
        '--enable-transparent-visuals',
        '--disable-gpu',
        '--in-process-gpu',
        '--no-unsandboxed-zygote',
        '--ozone-platform=x11',
      ]
    : ['--disable-gpu-compositing', '--force-cpu-draw']
}

/**
 * Returns the file name of the packaged Node binary. NW.js can run as Node, but starts five times slower and cannot
 * load native modules on Windows.
 */
export const getPackagedNodeName = (platform: string): string => (platform === 'win32' ? 'node.exe' : 'node')
