import { css, html, LitElement } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { Trash2 } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { renderIcon } from './icon.ts'
import { ignoreRepeatedActivation } from './keys.ts'
import { baseStyles } from './styles.ts'

const messages = getMessages('desktop', 'removeButton')

/** Dispatches `remove` on a second, confirming click. A double click does not count. */
@customElement('bori-remove-button')
export class RemoveButton extends LitElement {
  static override styles = [baseStyles, css`:host { display: flex; } button.danger { border-color: var(--bad); }`]

  /** These replace the default labels. */
  @property() label?: string
  @property() confirmLabel?: string
  @state() private isConfirming = false

  override render(): unknown {
    const label = this.isConfirming
      ? (this.confirmLabel ?? messages.confirmRemove())
      : (this.label ?? messages.remove())
    const cancelConfirmation = (): void => {
      this.isConfirming = false
    }
    return html`<button class="small ${this.isConfirming ? 'danger' : 'icon-only'}" title=${label} aria-label=${label} @click=${this.#handleClick} @keydown=${ignoreRepeatedActivation} @blur=${cancelConfirmation}>
      ${this.isConfirming ? label : renderIcon(Trash2, 15)}
    </button>`
  }

  #handleClick({ detail }: MouseEvent): void {
    if (detail > 1) return
    if (this.isConfirming) this.dispatchEvent(new Event('remove'))
    this.isConfirming = !this.isConfirming
  }
}
