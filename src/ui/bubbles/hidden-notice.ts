import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { getMessages } from '../../common/localization.ts'
import { desktopClient } from '../common/host.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'

const messages = getMessages('desktop', 'hiddenNotice')

/**
 * A panel notice with the number of bubbles that are pending while the pet is hidden. It does not show their content.
 */
@customElement('bori-hidden-notice')
export class HiddenBubblesNotice extends LitElement {
  static override styles = [
    baseStyles,
    css`:host { flex: none; } .notice { padding-inline: var(--space-4) var(--space-2); border-radius: 0; }`,
  ]

  readonly #desktop = new ServiceStateController(this, desktopClient)

  override render(): unknown {
    const { isPetHidden, hiddenCount: count = 0 } = this.#desktop.value ?? {}
    if (!isPetHidden) return nothing
    return html`<div class="notice attention row small" role="status">
      <span class="grow">${messages.pending({ count })}</span>
      <button class="primary small" @click=${() => desktopClient.call('showPet')}>${messages.show()}</button>
    </div>`
  }
}
