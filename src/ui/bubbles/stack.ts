import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import { desktopClient, isWindowed } from '../common/host.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { bubbleCards } from './cards.ts'

/** Stacks the cards next to the pet, with the highest priority nearest. Bubbles shrink to fit through `flex-shrink`. */
@customElement('bori-stack')
export class BubbleStack extends LitElement {
  static override styles = css`
    :host {
      display: flex; flex-direction: column-reverse; gap: var(--space-2); box-sizing: border-box;
      padding: 10px var(--space-3) var(--space-3); overflow: hidden auto; scrollbar-width: none; pointer-events: none;
    }
    :host([hidden]) { display: none; }
    :host([side='below']) { flex-direction: column; }
    :host([overlay]) { position: fixed; inset: auto var(--space-5) var(--space-5) auto; z-index: 10; width: min(940px, 100vw - 2 * var(--space-5)) !important; }
  `

  readonly #desktop = new ServiceStateController(this, desktopClient)

  override render(): unknown {
    const layout = isWindowed ? this.#desktop.value?.bubbles : undefined
    // Hidden, not removed, so that a half-filled form keeps its values.
    this.hidden = this.#desktop.value?.isPetHidden ?? true
    this.setAttribute('side', layout?.side ?? 'above')
    this.toggleAttribute('overlay', !isWindowed && this.#desktop.value?.bubbles.isWide === true)
    // In the wide view only the prompt is wide. The other cards stay in their column.
    const [left, right] = layout?.columnMargins ?? [0, 0]
    this.style.setProperty('--card-margin', `0 ${right}px 0 ${left}px`)
    this.style.setProperty('--tail', `${(layout?.tailX ?? 200) - 12}px`)
    this.style.setProperty('--available-height', `${(layout?.maxHeight ?? 600) - 22}px`)
    this.style.setProperty('--tail-top', layout?.side === 'below' ? '-7px' : 'calc(100% - 6px)')
    this.style.setProperty('--tail-turn', layout?.side === 'below' ? '225deg' : '45deg')
    return html`${bubbleCards.map((card) => card.render())}<slot></slot>`
  }
}
