import { toDisposable } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import { getCenter } from '../../../common/screens.ts'
import type { DesktopState } from '../../../protocol/desktop.ts'
import type { PageArgument, PageId } from '../../../protocol/panel.ts'
import type { DisplayInfo, Rectangle, Screen, ShellEvent, Surface } from '../../../protocol/shell.ts'
import {
  BUBBLES_WIDTH_PX,
  clampRectangle,
  getBubblesLayout,
  getCenteredBounds,
  getPanelBounds,
  getWorkArea,
} from './layout.ts'
import type { PanelPlacementStore } from './panel-placement.ts'
import type { ShellConnection } from './shell-connection.ts'
import { SurfaceWindows } from './surface-windows.ts'
import { getCenterPixel, getVisibility, toScreenRegion } from './visibility.ts'
import { WindowSystem } from './window-system.ts'

const TERMINAL_SIZE = { width: 900, height: 600 }

/** Lays out the pet, its bubbles, the panel and the terminal. Without a shell it keeps the same state for a browser page. */
export class DesktopController {
  /** Emits when the panel, the pet's visibility or the bubble layout changes, but not for each pet movement. */
  readonly changed = new Emitter()
  readonly displayChanged = new Emitter<DisplayInfo>()
  readonly panelOpened = new Emitter()
  readonly fullScreenChanged = new Emitter()
  /** Emits when the user closes a window or its page crashes. */
  readonly closed = new Emitter<Surface>()
  display: DisplayInfo = { screens: [], isComposited: true }
  isPetHidden = false
  isPanelOpen = false
  isQuickAskOpen = false
  /** The bounds of the active window while it is full-screen, where the system reports it. */
  fullScreenBounds?: Rectangle
  page: DesktopState['page'] = { name: 'chat', sequenceNumber: 0 }
  bubbles: DesktopState['bubbles'] = {
    side: 'above',
    maxHeight: 600,
    tailX: BUBBLES_WIDTH_PX / 2,
    isWide: false,
    columnMargins: [0, 0],
  }
  petBounds: Rectangle = { x: 0, y: 0, width: 1, height: 1 }
  readonly windows: SurfaceWindows
  readonly windowSystem: WindowSystem
  readonly #reservedRegions = new Set<{ x: number }>()
  #promptBounds?: Rectangle
  #requestedPetBounds = this.petBounds
  #bubblesHeight = 0
  /** The panel's bounds as Bori last requested them. */
  #panelBounds?: Rectangle
  readonly #placement: PanelPlacementStore
  readonly #issueUrl: (surface: Surface) => string
  readonly #shell?: ShellConnection

  constructor(issueUrl: (surface: Surface) => string, placement: PanelPlacementStore, shell?: ShellConnection) {
    this.#placement = placement
    this.#issueUrl = issueUrl
    this.#shell = shell
    this.windows = new SurfaceWindows(issueUrl, shell)
    this.windowSystem = new WindowSystem(shell, () => this.display)
    shell?.on((event) => this.#handleShellEvent(event))
  }

  get isWindowed(): boolean {
    return this.#shell !== undefined
  }

  /** Whether any bubble or card is displayed next to the pet. */
  get areBubblesVisible(): boolean {
    return this.#bubblesHeight > 0
  }

  /** Moves the pet's window, opening it if necessary, and repositions the bubbles. */
  setPetBounds(requestedBounds: Rectangle): void {
    const bounds =
      this.#reservedRegions.size > 0
        ? clampRectangle(requestedBounds, getWorkArea(this.#screens, requestedBounds))
        : requestedBounds
    this.#requestedPetBounds = requestedBounds
    this.petBounds = bounds
    if (!this.isPetHidden) this.windows.openWindow('pet', bounds)
    if (this.areBubblesVisible) this.#repositionBubbles()
  }

  /** Keeps every window left of `x` on the primary screen. Disposal restores the pet's position. */
  reserveRegionRightOf(x: number): Disposable {
    const region = { x }
    const isFirst = this.#reservedRegions.size === 0
    this.#reservedRegions.add(region)
    this.setPetBounds(this.#requestedPetBounds)
    // The user may have moved these windows, so they are repositioned unconditionally.
    if (isFirst && this.isPanelOpen) this.#positionPanel()
    if (isFirst && this.windows.isOpen('terminal'))
      this.windows.openWindow('terminal', getCenteredBounds(this.petBounds, TERMINAL_SIZE, this.#screens))
    return toDisposable(() => {
      if (this.#reservedRegions.delete(region)) this.setPetBounds(this.#requestedPetBounds)
    })
  }

  /** Hides the pet by closing its window, since showing a hidden window would take keyboard focus. */
  setPetHidden(isHidden: boolean): void {
    this.isPetHidden = isHidden
    if (isHidden && this.isQuickAskOpen) void this.releaseBubblesFocus()
    this.isQuickAskOpen &&= !isHidden
    if (isHidden) this.windows.closeWindow('pet')
    else this.setPetBounds(this.#requestedPetBounds)
    this.changed.emit()
  }

  openBubbles(): void {
    this.windows.openWindow('bubbles', this.#updateBubblesLayout())
  }

  setBubblesWide(isWide: boolean): void {
    if (isWide === this.bubbles.isWide) return
    this.bubbles = { ...this.bubbles, isWide }
    this.#repositionBubbles()
    this.changed.emit()
  }

  fitBubbles(height: number, rectangles: Rectangle[], scale: number, promptBounds?: Rectangle): void {
    this.#promptBounds = promptBounds
    this.#bubblesHeight = height
    this.#repositionBubbles()
    this.windows.setInputRegion('bubbles', rectangles, scale)
    this.changed.emit()
  }

  /** Resolves with true only if the window system confirms that the head prompt's bubble is fully visible. */
  async isPromptVisible(): Promise<boolean> {
    const { snapshot } = await this.windowSystem.getWindowState('bubbles')
    const region = this.#promptBounds
    if (!region || this.isPetHidden) return false
    const [leftMargin, rightMargin] = this.bubbles.columnMargins
    const pageWidth = leftMargin + BUBBLES_WIDTH_PX + rightMargin
    return getVisibility(snapshot, (bounds) => toScreenRegion(region, pageWidth, bounds)) === 'visible'
  }

  setQuickAskOpen(isOpen: boolean): void {
    this.isQuickAskOpen = isOpen
    this.changed.emit()
  }

  focusBubbles(): void {
    this.#shell?.send({ type: 'focus', surface: 'bubbles' })
  }

  releaseBubblesFocus(): Promise<void> {
    return this.windowSystem.releaseFocus('bubbles')
  }

  openPanel<Id extends PageId>(pageId?: Id, argument?: PageArgument<Id>): void {
    this.page = { name: pageId ?? 'chat', argument, sequenceNumber: this.page.sequenceNumber + 1 }
    const wasCreated = this.windows.isOpen('panel')
    if (!this.isPanelOpen) this.#positionPanel()
    if (wasCreated) this.#shell?.send({ type: 'show', surface: 'panel' })
    // A window manager forgets the state of a hidden window.
    if (this.#placement.value.isPinned) this.#shell?.send({ type: 'setPinned', surface: 'panel', isPinned: true })
    this.isPanelOpen = true
    this.changed.emit()
    this.panelOpened.emit()
  }

  get isPanelPinned(): boolean {
    return this.isPanelOpen && this.#placement.value.isPinned
  }

  setPanelPinned(isPinned: boolean): void {
    this.#placement.update({ isPinned })
    this.#shell?.send({ type: 'setPinned', surface: 'panel', isPinned })
    this.changed.emit()
  }

  async isPanelFocused(): Promise<boolean> {
    return this.isPanelOpen && (await this.windowSystem.getWindowState('panel')).isFocused
  }

  /** Where the stacking order is unknown, the panel counts as visible only while it has the keyboard. */
  async isPanelVisible(): Promise<boolean> {
    if (!this.isPanelOpen || !this.isWindowed) return this.isPanelOpen
    const { isFocused, snapshot } = await this.windowSystem.getWindowState('panel')
    return isFocused || getVisibility(snapshot, getCenterPixel) === 'visible'
  }

  closePanel(): void {
    this.#shell?.send({ type: 'hide', surface: 'panel' })
    this.isPanelOpen = false
    this.changed.emit()
  }

  /**
   * Closes the panel if it is in the foreground, and otherwise raises it. Focus is ignored for the `pet` trigger, since
   * that click takes it.
   */
  async togglePanel(trigger: 'hotkey' | 'pet'): Promise<void> {
    if (!this.isPanelOpen || !this.isWindowed) return this.openPanel()
    const { isFocused, snapshot } = await this.windowSystem.getWindowState('panel')
    const isInFront = (isFocused || trigger === 'pet') && getVisibility(snapshot, getCenterPixel) !== 'obscured'
    if (isInFront) this.closePanel()
    else this.openPanel()
  }

  /** Opens the terminal window. Without a shell, returns the URL for the page to open instead. */
  openTerminal(): string | undefined {
    if (!this.#shell) return this.#issueUrl('terminal')
    if (this.windows.isOpen('terminal')) this.#shell.send({ type: 'show', surface: 'terminal' })
    else this.windows.openWindow('terminal', getCenteredBounds(this.petBounds, TERMINAL_SIZE, this.#screens))
    return undefined
  }

  /** The screens, with reserved regions subtracted from the primary work area. */
  get #screens(): Screen[] {
    const [primary, ...others] = this.display.screens
    if (!primary || this.#reservedRegions.size === 0) return this.display.screens
    const { workArea } = primary
    const width = Math.min(workArea.width, ...[...this.#reservedRegions].map(({ x }) => x - workArea.x))
    return [{ ...primary, workArea: { ...workArea, width } }, ...others]
  }

  #positionPanel(): void {
    const { size, position } = this.#placement.value
    this.#panelBounds = position
      ? clampRectangle({ ...position, ...size }, getWorkArea(this.#screens, getCenter(position, size)))
      : getPanelBounds(this.petBounds, size, this.#screens, this.areBubblesVisible)
    this.windows.openWindow('panel', this.#panelBounds)
  }

  #recordPanelBounds(bounds: Rectangle): void {
    if (this.isPanelOpen && this.#panelBounds) this.#placement.recordBounds(bounds, this.#panelBounds)
  }

  #updateBubblesLayout(): Rectangle {
    const { bounds, ...layout } = getBubblesLayout(
      this.petBounds,
      this.#bubblesHeight,
      this.#screens,
      this.bubbles.isWide,
    )
    if (JSON.stringify(layout) !== JSON.stringify(this.bubbles)) {
      this.bubbles = layout
      this.changed.emit()
    }
    return bounds
  }

  #repositionBubbles(): void {
    if (this.windows.isOpen('bubbles')) this.openBubbles()
  }

  #handleShellEvent(event: ShellEvent): void {
    if (event.type === 'display') {
      this.display = event.display
      this.displayChanged.emit(event.display)
      this.#repositionBubbles()
    } else if (event.type === 'panelBounds') this.#recordPanelBounds(event.bounds)
    else if (event.type === 'fullScreen') {
      this.fullScreenBounds = event.bounds
      this.fullScreenChanged.emit()
    } else if (event.type === 'hidden') this.closePanel()
    else if (event.type === 'closed') this.handleWindowLost(event.surface)
  }

  flush(): void {
    this.#placement.flush()
  }

  /** Handles a window that closed unexpectedly. The pet and bubbles windows are reopened. */
  handleWindowLost(surface: Surface): void {
    if (!this.windows.isOpen(surface)) return
    this.windows.closeWindow(surface)
    if (surface === 'pet') this.setPetBounds(this.#requestedPetBounds)
    if (surface === 'bubbles') this.openBubbles()
    if (surface === 'panel') this.closePanel()
    this.closed.emit(surface)
  }
}
