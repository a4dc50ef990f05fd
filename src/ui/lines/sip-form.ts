import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { ChevronDown, LoaderCircle } from 'lucide'
import { lineLabels } from '../../common/line-labels.ts'
import { getMessages } from '../../common/localization.ts'
import type { SipSettings } from '../../protocol/settings/lines.ts'
import type { SipVerification } from '../../protocol/sip-line.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import type { CommitHandler } from '../settings/editable.ts'
import {
  fieldStyles,
  renderEditableField,
  renderSelectField,
  renderTextField,
  renderToggleField,
} from '../settings/fields.ts'
import { setSetting } from '../settings/service.ts'
import { sipLineClient } from './service.ts'

const messages = getMessages('lines', 'sipForm')

/** Saves `input` to `field`. Providers publish an account as `sip:user@host`, which may be pasted into either field. */
async function saveAddress(input: string, field: 'server' | 'username'): Promise<void> {
  const address = input.replace(/^sips?:(\/\/)?/i, '')
  const [username, server] = address.split('@')
  if (server === undefined) return setSetting(`lines.sip.${field}`, address)
  await setSetting('lines.sip.username', username)
  await setSetting('lines.sip.server', server)
}

const renderSummary = (title: string, hint?: string): unknown => html`<summary class="field">
  <span class="grow">${title}${hint ? html`<span class="muted small one-line">${hint}</span>` : nothing}</span>${renderIcon(ChevronDown)}
</summary>`

function renderVerification({ isAuthenticated, errorMessage }: SipVerification): unknown {
  const tone = errorMessage ? 'bad' : isAuthenticated ? 'good' : 'attention'
  return html`<p class="notice small ${tone}" role="alert">${errorMessage || (isAuthenticated ? messages.verified() : messages.reachable())}</p>`
}

@customElement('bori-sip-form')
export class SipForm extends LitElement {
  static override styles = [
    baseStyles,
    fieldStyles,
    css`
      :host { display: block; }
      details { border-top: 1px solid var(--line); }
      summary { cursor: pointer; }
      summary .icon { color: var(--muted); }
      details[open] > summary .icon { rotate: 180deg; }
      .field.wide + .field.wide, .field.wide + .actions { border-top: 0; padding-top: 2px; }
      .actions { flex-wrap: wrap; }
      .actions .notice { flex-basis: 100%; }
    `,
  ]

  @property({ attribute: false }) sip?: SipSettings
  @state() private verification?: 'checking' | (SipVerification & { passwordRevision: number })
  #passwordRevision = 0
  readonly #sipLine = new ServiceStateController(this, sipLineClient)

  override render(): unknown {
    const { sip } = this
    const status = this.#sipLine.value
    if (!sip || !status) return nothing
    return html`
      <details>
        ${renderSummary(lineLabels.sip(), sip.server && sip.username ? `${sip.username}@${sip.server}` : messages.notSetUp())}
        ${this.#renderAccountFields(sip, status.hasPassword)}
        ${renderToggleField('lines.sip.presentsCallerId', sip.presentsCallerId, messages.callerId(), { hint: messages.callerIdHint() })}
        <details>
          ${renderSummary(messages.advanced())}
          ${renderSelectField('lines.sip.transport', sip.transport, messages.transport(), { udp: 'UDP', tcp: 'TCP', tls: 'TLS' })}
          ${renderToggleField('lines.sip.register', sip.register, messages.register(), { hint: messages.registerHint() })}
          ${renderToggleField('lines.sip.srtp', sip.srtp, messages.srtp(), { hint: messages.srtpHint() })}
          ${renderToggleField('lines.sip.international', sip.international, messages.international(), { hint: messages.internationalHint() })}
          ${renderTextField('lines.sip.authName', sip.authName, messages.authName(), { placeholder: messages.optional() })}
          ${renderTextField('lines.sip.proxy', sip.proxy, messages.proxy(), { placeholder: messages.optional() })}
        </details>
      </details>
    `
  }

  #renderAccountFields(sip: SipSettings, hasPassword: boolean): unknown {
    const { verification } = this
    const isCurrent =
      typeof verification === 'object' &&
      verification.passwordRevision === this.#passwordRevision &&
      JSON.stringify(verification.settings) === JSON.stringify(sip)
    const renderPassword = (commit: CommitHandler<string>): unknown => {
      const handleChange = (event: Event): void => {
        const { value } = event.target as HTMLInputElement
        if (value) commit(value, event)
      }
      return html`<input type="password" autocomplete="off" placeholder=${hasPassword ? messages.saved() : nothing} @change=${handleChange} />`
    }
    return html`
      ${renderTextField((input) => saveAddress(input, 'server'), sip.server, messages.server(), { placeholder: 'sip.example.com' })}
      ${renderTextField((input) => saveAddress(input, 'username'), sip.username, messages.username())}
      ${renderEditableField((password: string) => this.#setPassword(password), '', messages.password(), renderPassword, { isWide: true })}
      <div class="field actions">
        <button class="spin" aria-busy=${verification === 'checking'} @click=${() => toastOnError(this.#verifyAccount())}>
          ${verification === 'checking' ? renderIcon(LoaderCircle) : nothing}${messages.verify()}
        </button>
        <button class="quiet" ?hidden=${!hasPassword} @click=${() => toastOnError(this.#setPassword(''))}>${messages.removePassword()}</button>
        ${isCurrent ? renderVerification(verification) : nothing}
      </div>
    `
  }

  async #setPassword(password: string): Promise<void> {
    this.#passwordRevision++
    this.requestUpdate()
    await sipLineClient.call('setPassword', { password })
  }

  async #verifyAccount(): Promise<void> {
    if (this.verification === 'checking') return
    this.verification = 'checking'
    const passwordRevision = this.#passwordRevision
    try {
      this.verification = { ...(await sipLineClient.call('verifyAccount')), passwordRevision }
    } catch (error) {
      this.verification = undefined
      throw error
    }
  }
}
