import type { AnimationName, PetPack } from '../../protocol/pet.ts'
import type { Size } from '../../protocol/shell.ts'
import { listClipFrames } from './clips.ts'
import { type FrameCache, getFrameCache } from './frame-cache.ts'
import { HitArea } from './hit-area.ts'
import type { PetRenderState } from './render-state.ts'
import { petClient } from './service.ts'
import type { SpriteRenderer } from './sprite-renderer.ts'

/** All pages share one thread, so the animations that coincide with a reply or a bubble are rasterized in advance. */
const PRELOADED_ANIMATIONS: AnimationName[] = ['waiting', 'review', 'talk', 'running']
const PRELOAD_DELAY_MS = 2000

/** Draws a `PetRenderState`, skipping it if it equals the previous one. */
export class PetView {
  #frameCache?: FrameCache
  #hitArea?: HitArea
  #isComposited?: boolean
  #requestedKey = ''
  readonly #renderer: SpriteRenderer
  readonly #elements: { button: HTMLElement; canvas: HTMLCanvasElement; badge: HTMLElement }

  constructor(
    renderer: SpriteRenderer,
    elements: { button: HTMLElement; canvas: HTMLCanvasElement; badge: HTMLElement },
  ) {
    this.#renderer = renderer
    this.#elements = elements
  }

  configure(pack: PetPack, size: Size, isComposited: boolean): void {
    const frameCache = getFrameCache(pack, size, this.#frameCache)
    if (frameCache === this.#frameCache && isComposited === this.#isComposited) return
    this.#frameCache = frameCache
    this.#isComposited = isComposited
    this.#hitArea = new HitArea(
      !isComposited,
      (rectangles, scale) => void petClient.call('setShape', { rectangles, scale }),
    )
    this.#requestedKey = ''
    setTimeout(() => this.#preloadFrames(frameCache).catch(() => {}), PRELOAD_DELAY_MS)
    Object.assign(this.#elements.button.style, { width: `${size.width}px`, height: `${size.height}px` })
  }

  async render(renderState: PetRenderState): Promise<void> {
    const [frameCache, requestedKey] = [this.#frameCache, JSON.stringify(renderState)]
    if (!frameCache || requestedKey === this.#requestedKey) return
    this.#requestedKey = requestedKey
    const { button, canvas, badge } = this.#elements
    const frameCanvas = await frameCache
      .get(renderState.frame)
      .catch(() => void petClient.call('reportDecodeError', { key: frameCache.pack.key }))
    if (!frameCanvas || frameCache !== this.#frameCache || requestedKey !== this.#requestedKey) return
    this.#renderer.draw(frameCanvas, renderState.dockedEdge)

    if (button.dataset.animation !== renderState.animation) {
      button.dataset.animation = renderState.animation
      // Preloads the last frame, since a clip may continue in another row.
      for (const frame of listClipFrames(frameCache.pack.clips[renderState.animation]).slice(-1))
        frameCache.get(frame).catch(() => {})
    }
    if (button.dataset.dockedEdge !== (renderState.dockedEdge ?? ''))
      button.dataset.dockedEdge = renderState.dockedEdge ?? ''
    if (badge.textContent !== renderState.badgeText) badge.textContent = renderState.badgeText
    const badgeBounds = renderState.badgeText ? badge.getBoundingClientRect() : undefined
    this.#hitArea?.update({
      animationKey: `${renderState.animation} ${renderState.dockedEdge}`,
      frame: renderState.frame,
      canvas,
      badgeBounds,
    })
  }

  async #preloadFrames(frameCache: FrameCache): Promise<void> {
    for (const frame of PRELOADED_ANIMATIONS.flatMap((animation) => listClipFrames(frameCache.pack.clips[animation]))) {
      if (frameCache === this.#frameCache) await frameCache.get(frame)
    }
  }
}
