import { CanvasRenderer, CanvasSource, Container, Sprite, Texture, Ticker } from 'pixi.js'
import type { ScreenEdge } from '../../protocol/pet.ts'

/**
 * The transform of a docked pet: `offsetX` and `anchorY` are fractions of the window size, `rotation` is in radians.
 */
const DOCKED_TRANSFORM = { offsetX: 0.15, anchorY: 0.8, rotation: 0.95 }

/** Skips Pixi's `eval` check, which violates the CSP and is needed only for WebGL's generated code. */
class CspSafeRenderer extends CanvasRenderer {
  override _unsafeEvalCheck(): void {}
}

/** Renders the pet sprite. There is no ticker: it renders only when `draw` is called. */
export class SpriteRenderer {
  readonly #scene = new Container()
  readonly #sprite = this.#scene.addChild(new Sprite({ anchor: { x: 0.5, y: 1 } }))
  readonly #renderer: CanvasRenderer

  private constructor(renderer: CanvasRenderer) {
    this.#renderer = renderer
  }

  static async create(canvas: HTMLCanvasElement): Promise<SpriteRenderer> {
    // By default the system ticker requests every animation frame, which costs about 10% of a core.
    Ticker.system.autoStart = false
    Ticker.system.stop()
    const renderer = new CspSafeRenderer()
    await renderer.init({ canvas, width: 1, height: 1, backgroundAlpha: 0, skipExtensionImports: true })
    return new SpriteRenderer(renderer)
  }

  draw(frame: HTMLCanvasElement, dockedEdge?: ScreenEdge): void {
    const { width, height } = frame
    const sprite = this.#sprite
    if (this.#renderer.width !== width || this.#renderer.height !== height) {
      this.#renderer.resize(width, height)
      sprite.texture = new Texture({ source: new CanvasSource({ resource: frame, alphaMode: 'premultiplied-alpha' }) })
    }
    // All frames have the same size, so one texture is reused.
    sprite.texture.source.resource = frame
    const edgeSign = dockedEdge ? (dockedEdge === 'left' ? -1 : 1) : 0
    sprite.position.set(
      width * (0.5 + edgeSign * (0.5 + DOCKED_TRANSFORM.offsetX)),
      height * (dockedEdge ? DOCKED_TRANSFORM.anchorY : 1),
    )
    sprite.rotation = -edgeSign * DOCKED_TRANSFORM.rotation
    this.#renderer.render(this.#scene)
  }
}
