import { css, html, LitElement } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { toDisposable } from '../../common/disposable.ts'
import { getPetSize } from '../../common/screens.ts'
import type { AnimationName, PetPack } from '../../protocol/pet.ts'
import { desktopClient } from '../common/host.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { getClipDurationMs } from './clips.ts'
import { type FrameCache, getFrameCache } from './frame-cache.ts'
import { computeRenderState } from './render-state.ts'
import { petClient, reducedMotionQuery } from './service.ts'

const REPEAT_PAUSE_MS = 900

/** A decorative pet for use in a page: `<pet-portrait animation="waving" size="96">`. Pauses while not visible. */
@customElement('pet-portrait')
export class PetPortrait extends LitElement {
  static override styles = css`
    :host { display: inline-block; flex: none; line-height: 0; }
  `

  @property() animation: AnimationName = 'idle'
  @property({ type: Number }) size = 96
  /** Draws a single frame and starts no timer. */
  @property({ type: Boolean }) still = false
  /** Restarts a non-looping animation instead of continuing with its fallback. */
  @property({ type: Boolean }) repeat = false
  /** Defaults to the active pack. */
  @property({ attribute: false }) pack?: PetPack

  readonly #pet = new ServiceStateController(this, petClient)
  readonly #desktop = new ServiceStateController(this, desktopClient)
  #frameCache?: FrameCache
  #playback = { name: '', startedAt: 0 }
  #isInViewport = false
  #timer?: ReturnType<typeof setTimeout>
  #generation = 0

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      const observer = new IntersectionObserver((entries) => {
        this.#isInViewport = entries.at(-1)?.isIntersecting ?? false
        void this.#draw()
      })
      observer.observe(this)
      return toDisposable(() => {
        observer.disconnect()
        this.#isInViewport = false
      })
    })
  }

  override render(): unknown {
    return html`<canvas aria-hidden="true"></canvas>`
  }

  override updated(): void {
    const { width, height } = getPetSize(this.size)
    Object.assign(this.#canvas?.style ?? {}, { width: `${width}px`, height: `${height}px` })
    void this.#draw()
  }

  get #canvas(): HTMLCanvasElement | null {
    return this.renderRoot.querySelector('canvas')
  }

  async #draw(): Promise<void> {
    clearTimeout(this.#timer)
    const generation = ++this.#generation
    const [pack, canvas] = [this.pack ?? this.#pet.value?.pack, this.#canvas]
    const isPanelHidden =
      location.pathname === '/panel' && this.#desktop.value?.isWindowed && !this.#desktop.value.isPanelOpen
    if (!pack || !canvas || !this.#isInViewport || isPanelHidden) return

    const now = performance.now()
    const clip = pack.clips[this.animation]
    const cycleMs =
      this.repeat && clip.intro.length > 0 ? getClipDurationMs(clip) + REPEAT_PAUSE_MS : Number.POSITIVE_INFINITY
    const name = `${pack.key} ${this.animation}`
    if (name !== this.#playback.name || now - this.#playback.startedAt >= cycleMs)
      this.#playback = { name, startedAt: now }
    const elapsedMs = now - this.#playback.startedAt
    const reduceMotion = this.still || reducedMotionQuery.matches || Boolean(this.#pet.value?.reduceMotion)
    const { renderState, durationMs } = computeRenderState({
      pack,
      animation: this.animation,
      elapsedMs,
      reduceMotion,
      petMood: { mood: 'idle', count: 0 },
    })

    this.#frameCache = getFrameCache(pack, getPetSize(this.size), this.#frameCache)
    const frameCanvas = await this.#frameCache
      .get(renderState.frame)
      .catch(() => void this.dispatchEvent(new Event('decode-error')))
    if (!frameCanvas || generation !== this.#generation) return
    Object.assign(canvas, this.#frameCache.size).getContext('2d')?.drawImage(frameCanvas, 0, 0)
    const delayMs = reduceMotion ? durationMs : Math.min(durationMs, cycleMs - elapsedMs)
    if (Number.isFinite(delayMs)) this.#timer = setTimeout(() => void this.#draw(), Math.ceil(delayMs) + 1)
  }
}
