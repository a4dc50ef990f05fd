import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { styleMap } from 'lit/directives/style-map.js'
import { getMessages } from '../../common/localization.ts'
import { clamp, intersectRectangles } from '../../common/screens.ts'
import type { CapturePicker } from '../../protocol/capture.ts'
import type { Point, Rectangle } from '../../protocol/shell.ts'
import { postBytes } from '../common/host.ts'
import { baseStyles } from '../common/styles.ts'
import { captureClient } from './service.ts'

const messages = getMessages('capture', 'picker')

/** A shorter drag is a click, which chooses the window under the pointer. */
const MIN_DRAG_PX = 6

const finishCapture = (region?: Rectangle): void => void captureClient.call('finish', { region }).catch(() => {})

/** Shows the screenshot, and lets the user drag a region of it or pick a window. Coordinates are image pixels. */
@customElement('bori-capture')
export class RegionPicker extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { position: fixed; inset: 0; overflow: hidden; cursor: crosshair; user-select: none; touch-action: none; }
      img { width: 100%; height: 100%; pointer-events: none; }
      .selection { position: absolute; top: 0; left: 0; box-shadow: 0 0 0 100vmax #0007; }
      .selection.active { outline: 2px solid var(--accent); outline-offset: -1px; }
      .size { position: absolute; right: 6px; bottom: 6px; font-variant-numeric: tabular-nums; }
      .hint { position: absolute; top: 28px; left: 50%; width: max-content; max-width: 90vw; padding: 10px 20px; translate: -50%; border-radius: 14px; box-shadow: var(--shadow); text-align: center; pointer-events: none; }
    `,
  ]

  @property({ attribute: false }) picker!: CapturePicker
  @property() imageUrl = ''
  @state() private selection?: Rectangle
  @state() private dragStart?: Point

  constructor() {
    super()
    this.addEventListener('pointerdown', (event) => this.#handlePointerDown(event))
    this.addEventListener('pointermove', (event) => this.#select(event))
    this.addEventListener('pointerup', (event) => this.dragStart && finishCapture(this.#select(event)))
    addEventListener('keydown', (event) => this.#handleKeyDown(event))
  }

  get #wholeScreen(): Rectangle {
    return { x: 0, y: 0, width: this.picker.width, height: this.picker.height }
  }

  override render(): unknown {
    const { selection, picker } = this
    const toPercent = (value: number, total: number): string => `${(value / total) * 100}%`
    const style = selection && {
      left: toPercent(selection.x, picker.width),
      top: toPercent(selection.y, picker.height),
      width: toPercent(selection.width, picker.width),
      height: toPercent(selection.height, picker.height),
    }
    // `styleMap` first renders a `style` attribute, which the Content Security Policy blocks unless it is empty.
    return html`<img src=${this.imageUrl} alt=${messages.image()} />
      <div class="selection ${selection ? 'active' : ''}" style=${styleMap(style ?? {})}>
        ${selection ? html`<span class="size tag" role="status">${selection.width} × ${selection.height}</span>` : nothing}
      </div>
      <div class="hint card" ?hidden=${this.dragStart !== undefined}><h1>${messages.title()}</h1><p class="muted small">${messages.hint()}</p></div>`
  }

  #toImagePoint({ clientX, clientY }: PointerEvent): Point {
    const { width, height } = this.picker
    return {
      x: Math.round(clamp(clientX / this.clientWidth, 0, 1) * width),
      y: Math.round(clamp(clientY / this.clientHeight, 0, 1) * height),
    }
  }

  #handlePointerDown(event: PointerEvent): void {
    if (event.button === 0) {
      this.setPointerCapture(event.pointerId)
      this.dragStart = this.#toImagePoint(event)
    } else finishCapture()
  }

  #select(event: PointerEvent): Rectangle {
    const point = this.#toImagePoint(event)
    const start = this.dragStart ?? point
    const [width, height] = [Math.abs(point.x - start.x), Math.abs(point.y - start.y)]
    this.selection =
      Math.max(width, height) >= MIN_DRAG_PX
        ? { x: Math.min(point.x, start.x), y: Math.min(point.y, start.y), width, height }
        : (this.picker.windows.find((window) => intersectRectangles(window, { ...point, width: 1, height: 1 })) ??
          this.#wholeScreen)
    return this.selection
  }

  #handleKeyDown(event: KeyboardEvent): void {
    const { windows } = this.picker
    if (event.key === 'Escape') finishCapture()
    else if (event.key === 'Enter' && !event.repeat) finishCapture(this.selection ?? this.#wholeScreen)
    else if (event.key === 'Tab')
      this.selection = windows[windows.indexOf(this.selection as Rectangle) + 1] ?? this.#wholeScreen
    event.preventDefault()
  }
}

addEventListener('contextmenu', (event) => event.preventDefault())
try {
  const [picker, image] = await Promise.all([
    new Promise<CapturePicker>((resolve) => captureClient.watch((next) => next.picker && resolve(next.picker))),
    postBytes('capture').then((response) => response.blob()),
  ])
  const imageUrl = URL.createObjectURL(new Blob([image], { type: 'image/png' }))
  document.body
    .appendChild(document.createElement('main'))
    .append(Object.assign(new RegionPicker(), { picker, imageUrl }))
} catch {
  finishCapture()
}
