import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { CornerDownRight } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { handoffService } from '../../protocol/history.ts'
import { hostClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import type { ChatPart } from '../common/parts.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'

const messages = getMessages('history', 'chatPart')

const handoff = hostClient.getService<typeof handoffService>('handoff')

/** Shows the previous conversation's handoff note in an empty chat. Nothing is sent unless the user accepts it. */
@customElement('bori-handoff')
export class HandoffCard extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { align-self: stretch; }
      .card { gap: var(--space-1); color: var(--ink); text-align: left; }
      .note { display: -webkit-box; -webkit-box-orient: vertical; -webkit-line-clamp: 3; overflow: hidden; }
    `,
  ]

  readonly #handoff = new ServiceStateController(this, handoff)

  override render(): unknown {
    const offer = this.#handoff.value?.offer
    if (!offer) return nothing
    return html`<div class="card column">
      <div class="row">
        <h3 class="grow">${messages.title()}</h3>
        <button class="primary small" @click=${() => toastOnError(handoff.call('accept'))}>${renderIcon(CornerDownRight, 14)}${messages.accept()}</button>
      </div>
      <p class="note muted small" title=${offer.note}>${offer.note}</p>
    </div>`
  }
}

export const handoffChatPart: ChatPart = { renderEmptyState: () => html`<bori-handoff></bori-handoff>` }
