import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { LoaderCircle, QrCode, Usb, Wifi } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { renderIcon } from '../common/icon.ts'
import { qrCodeStyles, renderQrImage } from '../common/qr-code.ts'
import { baseStyles } from '../common/styles.ts'
import { androidLineClient } from './service.ts'

const messages = getMessages('android', 'page')
const connectionMessages = getMessages('android', 'connection')

const createToken = (): string => crypto.randomUUID().replaceAll('-', '').slice(0, 12)

/** The steps that connect a phone, by cable or by a pairing QR code. */
@customElement('bori-android-guide')
export class ConnectionGuide extends LitElement {
  static override styles = [
    baseStyles,
    qrCodeStyles,
    css`
      :host { display: flex; flex-direction: column; gap: var(--space-3); }
      .methods button { flex: 1; }
      .methods button[aria-pressed='true'] { border-color: transparent; background: var(--accent-soft); color: var(--accent-ink); }
      ol { margin: 0; padding-left: 20px; user-select: text; }
      li::marker { color: var(--accent-ink); font-weight: 650; }
      .pairing { align-items: center; }
      .qr { width: 168px; height: 168px; }
    `,
  ]

  @property({ type: Boolean }) supportsPairing = false
  @state() private isWireless = false
  @state() private qrText = ''
  @state() private errorMessage = ''

  override disconnectedCallback(): void {
    super.disconnectedCallback()
    this.#cancelPairing()
  }

  override render(): unknown {
    const { isWireless } = this
    const steps = isWireless
      ? [messages.wirelessDebugging(), messages.scanQrCode()]
      : [messages.usbDebugging(), messages.plugIn()]
    const createMethodHandler = (isSelected: boolean) => (): void => {
      this.isWireless = isSelected
      if (!isSelected) this.#cancelPairing()
    }
    return html`<div class="row methods" role="group" aria-label=${messages.method()}>
        <button aria-pressed=${!isWireless} @click=${createMethodHandler(false)}>${renderIcon(Usb, 15)}${messages.usb()}</button>
        <button aria-pressed=${isWireless} @click=${createMethodHandler(true)}>${renderIcon(Wifi, 15)}${messages.wireless()}</button>
      </div>
      ${
        isWireless && !this.supportsPairing
          ? html`<p class="notice attention small" role="status">${connectionMessages.noPairing()}</p>`
          : html`<ol class="column">${[messages.autoBlocker(), messages.developerOptions(), ...steps].map((step) => html`<li>${step}</li>`)}</ol>
            ${isWireless ? this.#renderPairing() : nothing}`
      }`
  }

  #renderPairing(): unknown {
    if (this.qrText) {
      return html`<div class="column pairing">
        ${renderQrImage(this.qrText, messages.qrCode())}
        <p class="row muted small spin" role="status">${renderIcon(LoaderCircle, 14)}${messages.waitingForScan()}</p>
      </div>`
    }
    return html`${this.errorMessage ? html`<p class="notice bad small" role="alert">${this.errorMessage}</p>` : nothing}
      <button class="primary" @click=${this.#pairPhone}>${renderIcon(QrCode, 15)}${messages.showQrCode()}</button>`
  }

  async #pairPhone(): Promise<void> {
    const credentials = { serviceName: `bori-${createToken()}`, password: createToken() }
    const qrText = `WIFI:T:ADB;S:${credentials.serviceName};P:${credentials.password};;`
    this.qrText = qrText
    this.errorMessage = ''
    await this.updateComplete
    this.renderRoot.querySelector('.pairing')?.scrollIntoView({ block: 'nearest' })
    const errorMessage = await androidLineClient.call('pair', credentials).then(() => '', getErrorMessage)
    if (this.qrText === qrText) Object.assign(this, { qrText: '', errorMessage })
  }

  #cancelPairing(): void {
    if (this.qrText) void androidLineClient.call('cancelPairing')
    this.qrText = ''
  }
}
