import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { showToast, toastOnError } from '../common/toast.ts'
import { messages } from './messages.ts'
import { sessionsClient } from './service.ts'

export async function setConnected(isConnected: boolean): Promise<void> {
  await sessionsClient.call(isConnected ? 'connect' : 'disconnect')
  showToast(isConnected ? messages.connected() : messages.disconnected())
}

/** Offers to install the agents' integrations. Renders nothing once they are installed. */
@customElement('bori-connect')
export class ConnectBanner extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: contents; }
      .card { flex: none; gap: var(--space-3); color: var(--ink); text-align: start; }
    `,
  ]

  readonly #state = new ServiceStateController(this, sessionsClient)

  override render(): unknown {
    if (this.#state.value?.connected !== false) return nothing
    const home = this.#state.value.otherHome
    return html`<div class="card row">
      <div class="grow"><strong>${messages.offerTitle()}</strong><p class="muted small">${home ? messages.otherHome({ home }) : messages.offer()}</p></div>
      <button class="primary" @click=${() => toastOnError(setConnected(true))}>${messages.connect()}</button>
    </div>`
  }
}
