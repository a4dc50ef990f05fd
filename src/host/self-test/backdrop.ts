import { Emitter } from '../../common/emitter.ts'
import { petMoodService } from '../../protocol/pet-mood.ts'
import { type BackdropState, selfTestService } from '../../protocol/self-test.ts'
import type { Point, Rectangle } from '../../protocol/shell.ts'
import type { HostCore } from '../core/core.ts'
import { pollUntil } from './wait.ts'

/** The backdrop extends this far beyond the pet's window on every side. */
export const MARGIN_PX = 60
/** The distance from the top left corner of the pet's window to a point that is transparent in every frame. */
const CORNER_INSET_PX = 12

export const BACKDROP_COLORS = { black: [0, 0, 0], white: [255, 255, 255], blue: [20, 90, 200] } as const

/** A plain window behind the pet. It stands for another program's window, so no check reads the user's own screen. */
export class Backdrop {
  readonly changed = new Emitter()
  /** Emits the position of a click, relative to the backdrop. */
  readonly clicked = new Emitter<Point>()
  /** A transparent point of the pet's window, relative to the backdrop. */
  readonly transparentPoint = { x: MARGIN_PX + CORNER_INSET_PX, y: MARGIN_PX + CORNER_INSET_PX }
  state: BackdropState = { color: BACKDROP_COLORS.blue }
  readonly #core: Pick<HostCore, 'desktop' | 'services'>

  constructor(core: Pick<HostCore, 'desktop' | 'services'>) {
    this.#core = core
  }

  get bounds(): Rectangle {
    const { x, y, width, height } = this.#core.desktop.petBounds
    return { x: x - MARGIN_PX, y: y - MARGIN_PX, width: width + 2 * MARGIN_PX, height: height + 2 * MARGIN_PX }
  }

  /** Resolves with whether the pages of the backdrop and of the pet have connected. */
  async openWindow(): Promise<boolean> {
    const { desktop, services } = this.#core
    desktop.windows.openWindow('backdrop', this.bounds)
    return (await pollUntil(() => services.hasPageSubscriber(selfTestService))) && this.raisePet()
  }

  /** Reopens the pet's window, since the topmost of two always-on-top windows is the one last opened or clicked. */
  async raisePet(): Promise<boolean> {
    const { desktop, services } = this.#core
    const previousClients = new Set(services.clients)
    desktop.setPetHidden(true)
    await pollUntil(() => previousClients.difference(services.clients).size > 0)
    desktop.setPetHidden(false)
    return pollUntil(
      () => services.clients.difference(previousClients).size > 0 && services.hasPageSubscriber(petMoodService),
    )
  }

  setState(state: BackdropState): void {
    this.state = state
    this.changed.emit()
  }

  /** Whether `point`, relative to the backdrop, is within the pet's window. */
  isUnderPet({ x, y }: Point): boolean {
    const { width, height } = this.bounds
    return x >= MARGIN_PX && x < width - MARGIN_PX && y >= MARGIN_PX && y < height - MARGIN_PX
  }
}
