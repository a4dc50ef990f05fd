import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import '../bubbles/stack.ts'
import { baseStyles } from '../common/styles.ts'
import { renderBrowserPet } from '../pet/browser-pet.ts'

/** The layout for browser mode, in which one page contains the panel, the bubbles and the pet. */
@customElement('bori-browser-layout')
export class BrowserLayout extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: flex; justify-content: center; gap: var(--space-4); height: 100%; padding: var(--space-5); box-sizing: border-box; background: var(--sunken); }
      bori-panel { flex: 0 1 720px; min-width: 0; border-radius: var(--radius-large); box-shadow: var(--shadow); overflow: hidden; }
      aside { display: flex; flex: none; flex-direction: column; align-items: center; justify-content: flex-end; width: 400px; min-height: 0; }
      bori-stack { width: 100%; min-height: 0; }
      @media (max-width: 860px) {
        :host { padding: 0; }
        bori-panel { flex: 1; border-radius: 0; }
        aside { position: fixed; inset: 48px 0 110px auto; max-width: 100%; pointer-events: none; }
        .pet { display: none; }
      }
    `,
  ]

  override render(): unknown {
    return html`<bori-panel></bori-panel><aside><bori-stack></bori-stack><div class="pet">${renderBrowserPet()}</div></aside>`
  }
}
