import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { X } from 'lucide'
import { commonMessages } from './common-messages.ts'
import { renderIcon } from './icon.ts'
import { acquireWhileConnected } from './service-state-controller.ts'
import { baseStyles, bubbleStyles } from './styles.ts'
import { type ToastMessage, toastEmitter } from './toast.ts'

const TOAST_DURATION_MS = { info: 2500, error: 12_000 }

@customElement('bori-toast')
export class ToastView extends LitElement {
  static override styles = [
    baseStyles,
    bubbleStyles,
    css`
      .bubble { padding: 6px 6px 6px 14px; }
      .failure { border-color: var(--bad); background: var(--bad-soft); color: var(--bad); }
    `,
  ]

  @state() private toast?: ToastMessage
  #timer?: number

  constructor() {
    super()
    acquireWhileConnected(this, () => toastEmitter.on((toast) => this.#show(toast)))
  }

  #show(toast?: ToastMessage): void {
    this.toast = toast
    clearTimeout(this.#timer)
    if (toast)
      this.#timer = setTimeout(() => this.#show(), toast.isError ? TOAST_DURATION_MS.error : TOAST_DURATION_MS.info)
  }

  override render(): unknown {
    if (!this.toast) return nothing
    return html`<div class="bubble row ${this.toast.isError ? 'failure' : ''}" role="alert">
      <span class="grow">${this.toast.text}</span>
      <button class="icon-only small" aria-label=${commonMessages.dismiss()} @click=${() => this.#show()}>${renderIcon(X)}</button>
    </div>`
  }
}
