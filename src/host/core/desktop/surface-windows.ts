import type { Rectangle, Surface } from '../../../protocol/shell.ts'
import type { ShellConnection } from './shell-connection.ts'

/** Opens, moves and closes the window of each surface. Without a shell it only records which are open. */
export class SurfaceWindows {
  readonly #openSurfaces = new Set<Surface>()
  readonly #openCounts = new Map<Surface, number>()
  readonly #issueUrl: (surface: Surface) => string
  readonly #shell?: ShellConnection

  constructor(issueUrl: (surface: Surface) => string, shell?: ShellConnection) {
    this.#issueUrl = issueUrl
    this.#shell = shell
  }

  isOpen(surface: Surface): boolean {
    return this.#openSurfaces.has(surface)
  }

  /** Returns how many times `surface` has been opened, which identifies the current window instance. */
  getOpenCount(surface: Surface): number {
    return this.#openCounts.get(surface) ?? 0
  }

  /** Opens the window of `surface`, or moves it to `bounds` if it is already open. */
  openWindow(surface: Surface, bounds: Rectangle): void {
    if (this.isOpen(surface)) this.#shell?.send({ type: 'setBounds', surface, bounds })
    else {
      this.#shell?.send({ type: 'open', surface, url: this.#issueUrl(surface), bounds })
      this.#openCounts.set(surface, this.getOpenCount(surface) + 1)
    }
    this.#openSurfaces.add(surface)
  }

  closeWindow(surface: Surface): void {
    if (this.#openSurfaces.delete(surface)) this.#shell?.send({ type: 'close', surface })
  }

  /** Sets the input region of `surface` to `rectangles`. `scale` is the page's device pixel ratio. */
  setInputRegion(surface: Surface, rectangles: Rectangle[], scale: number): void {
    this.#shell?.send({ type: 'setInputRegion', surface, rectangles, scale })
  }

  /** Makes the open windows invisible, or visible again, without changing the keyboard focus. */
  setConcealed(isConcealed: boolean): void {
    this.#shell?.send({ type: 'conceal', isConcealed })
  }
}
