import { dispose } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import { withTimeout } from '../../../platform/timeout.ts'
import type {
  DisplayInfo,
  Point,
  Screen,
  Screenshot,
  ShellEvent,
  Surface,
  WindowSnapshot,
} from '../../../protocol/shell.ts'
import type { NativeWindows } from './native-windows.ts'
import type { ShellConnection } from './shell-connection.ts'

const QUERY_TIMEOUT_MS = 2000
const CAPTURE_TIMEOUT_MS = 20_000

export interface WindowState {
  isFocused: boolean
  /** Undefined if the stacking order cannot be determined. */
  snapshot?: WindowSnapshot
}

type WindowReply = Extract<ShellEvent, { type: 'window' }>

async function loadNativeWindows(): Promise<NativeWindows | undefined> {
  if (process.platform === 'darwin') return (await import('./mac-windows.ts')).macWindows
  if (process.platform === 'win32') return (await import('./win32-windows.ts')).win32Windows
  return undefined
}

/** Queries the stacking order, the keyboard focus, the pointer and the screen at the time of the call. */
export class WindowSystem {
  readonly #replyReceived = new Emitter<WindowReply>()
  #lastQueryId = 0
  readonly #shell: ShellConnection | undefined
  readonly #getDisplay: () => DisplayInfo

  constructor(shell: ShellConnection | undefined, getDisplay: () => DisplayInfo) {
    this.#shell = shell
    this.#getDisplay = getDisplay
    shell?.on((event) => event.type === 'window' && this.#replyReceived.emit(event))
  }

  async getWindowState(surface: Surface): Promise<WindowState> {
    const state = await this.#queryShell(surface)
    if (!state) return { isFocused: false }
    const snapshot = state.snapshot ?? (await this.#callNative('getSnapshot', surface, state))
    return { isFocused: state.isFocused, snapshot: snapshot ?? undefined }
  }

  /** If `surface` has keyboard focus, returns it to the previously focused window. */
  async releaseFocus(surface: Surface): Promise<void> {
    if (process.platform === 'linux') return this.#shell?.send({ type: 'releaseFocus', surface })
    const state = await this.#queryShell(surface)
    if (state?.isFocused) await this.#callNative('restoreFocus', surface, state)
  }

  /** Resolves to the pointer's desktop position, or to undefined outside X11. */
  async getPointerPosition(): Promise<Point | undefined> {
    if (!this.#shell) return undefined
    const { promise, resolve } = Promise.withResolvers<Point | undefined>()
    using _subscription = this.#shell.on((event) => event.type === 'pointer' && resolve(event.position))
    this.#shell.send({ type: 'queryPointer' })
    return await promise
  }

  /** Conceals Bori's windows and captures `screen`, or rejects. The caller ends the concealment. */
  async captureX11Screen(screen: Screen): Promise<Screenshot> {
    const { promise, resolve, reject } = Promise.withResolvers<Screenshot>()
    using _subscription = this.#shell?.on((event) => {
      if (event.type !== 'screenshot') return
      if (event.screenshot) resolve(event.screenshot)
      else reject(new Error(event.error))
    })
    this.#shell?.send({ type: 'captureScreen', screen })
    return await withTimeout(promise, CAPTURE_TIMEOUT_MS, () => {
      throw new Error(`No screenshot within ${CAPTURE_TIMEOUT_MS} ms`)
    })
  }

  async #callNative(
    method: keyof NativeWindows,
    surface: Surface,
    { pid, bounds }: NonNullable<WindowReply['state']>,
  ): Promise<WindowSnapshot | undefined> {
    const screens = this.#getDisplay().screens.map((screen) => screen.bounds)
    try {
      return (await (await loadNativeWindows())?.[method]({ surface, pid, bounds, screens })) ?? undefined
    } catch {
      return undefined
    }
  }

  async #queryShell(surface: Surface): Promise<WindowReply['state']> {
    if (!this.#shell) return undefined
    const queryId = ++this.#lastQueryId
    const { promise, resolve } = Promise.withResolvers<WindowReply['state']>()
    const timer = setTimeout(resolve, QUERY_TIMEOUT_MS, undefined)
    const subscription = this.#replyReceived.on((reply) => reply.queryId === queryId && resolve(reply.state))
    this.#shell.send({ type: 'queryWindow', surface, queryId })
    const state = await promise
    clearTimeout(timer)
    dispose(subscription)
    return state
  }
}
