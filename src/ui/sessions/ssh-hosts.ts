import { css, html, LitElement, nothing } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import type { SshHostStatus } from '../../protocol/sessions.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { showToast } from '../common/toast.ts'
import { sessionsClient } from './service.ts'

const messages = getMessages('ssh', 'settings')

@customElement('bori-ssh-hosts')
export class SshHosts extends LitElement {
  static override styles = [
    baseStyles,
    css`
      .host { padding: 6px 10px; border-radius: var(--radius-small); background: var(--page); }
      :is(span, p).small { display: block; overflow-wrap: anywhere; }
      .error { color: var(--bad); }
      .online { color: var(--good); }
      .grow { min-width: 0; }
    `,
  ]

  readonly #sessions = new ServiceStateController(this, sessionsClient)
  @query('input') private input!: HTMLInputElement
  @state() private isBusy = false
  @state() private error = ''

  async #setConnected(host: string, isConnected: boolean): Promise<void> {
    if (this.isBusy || !host) return
    this.isBusy = true
    this.error = ''
    try {
      await sessionsClient.call(isConnected ? 'connectSshHost' : 'disconnectSshHost', { host })
      if (this.input.value.trim() === host) this.input.value = ''
      showToast((isConnected ? messages.connected : messages.disconnected)({ host }))
    } catch (error) {
      this.error = getErrorMessage(error)
    }
    this.isBusy = false
  }

  #handleSubmit(event: Event): void {
    event.preventDefault()
    void this.#setConnected(this.input.value.trim(), true)
  }

  #renderHost({ host, isOnline, error }: SshHostStatus): unknown {
    return html`<div class="host">
      <div class="row">
        <strong class="grow">${host}</strong>
        ${error ? html`<button class="small" ?disabled=${this.isBusy} @click=${() => this.#setConnected(host, true)}>${messages.retry()}</button>` : nothing}
        <button class="small" ?disabled=${this.isBusy} @click=${() => this.#setConnected(host, false)}>${messages.disconnect()}</button>
      </div>
      <span class="small ${isOnline ? 'online' : error ? 'error' : 'muted'}">${isOnline ? messages.online() : (error ?? messages.connecting())}</span>
    </div>`
  }

  override render(): unknown {
    return html`<span>${messages.title()} <span class="muted small">${messages.hint()}</span></span>
      ${this.#sessions.value?.sshHosts?.map((status) => this.#renderHost(status))}
      <form class="row" aria-busy=${this.isBusy} @submit=${this.#handleSubmit}>
        <input class="grow" type="text" maxlength="255" spellcheck="false" placeholder="user@host" aria-label=${messages.title()} />
        <button ?disabled=${this.isBusy}>${messages.connect()}</button>
      </form>
      ${this.error ? html`<span class="small error" role="alert">${this.error}</span>` : nothing}`
  }
}
