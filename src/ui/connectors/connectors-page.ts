import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import { live } from 'lit/directives/live.js'
import { ChevronRight, Globe, NotebookText, Pencil, Plug, Plus, RefreshCw, SquareTerminal, Zap } from 'lucide'
import type { ConnectorHealth, ConnectorView } from '../../protocol/connectors.ts'
import { commonMessages } from '../common/common-messages.ts'
import { desktopClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { listStyles } from '../schedule/list-styles.ts'
import '../common/remove-button.ts'
import { fieldStyles } from '../settings/fields.ts'
import { openTerminal } from '../terminal/open.ts'
import './connector-form.ts'
import type { ConnectorFormTarget } from './connector-form.ts'
import { connectorPageMessages } from './messages.ts'
import { connectorsClient } from './service.ts'

const CONNECTOR_TEMPLATES = [
  { name: 'zapier', icon: Zap, getDescription: connectorPageMessages.zapierDescription },
  { name: 'notebooklm', icon: NotebookText, getDescription: connectorPageMessages.notebooklmDescription },
  { name: 'custom', icon: Plus, getDescription: connectorPageMessages.customDescription },
] as const

const HEALTH_CLASSES = {
  untested: '',
  testing: 'info',
  off: '',
  connected: 'good',
  failed: 'bad',
  needsSignIn: 'attention',
}

function renderHealth(health: ConnectorHealth): unknown {
  if (health.state === 'failed') return html`<p class="notice bad small error">${health.error}</p>`
  if (health.state === 'needsSignIn') {
    return html`<div class="notice attention small row">
      <span class="grow">${connectorPageMessages.signInHint()}</span><button class="small" @click=${openTerminal}>${connectorPageMessages.openTerminal()}</button>
    </div>`
  }
  if (health.state !== 'connected') return nothing
  return html`<details class="small muted">
    <summary>${connectorPageMessages.toolCount({ count: health.tools.length })}</summary>
    <p class="tools">${health.tools.map((tool) => html`<code>${tool}</code>`)}</p>
  </details>`
}

@customElement('bori-connectors')
export class ConnectorsPage extends LitElement {
  static override styles = [
    baseStyles,
    pageStyles,
    fieldStyles,
    listStyles,
    css`
      .connector { gap: 6px; padding: 10px var(--space-3) 6px; }
      .connector .field { min-height: 0; padding: 0; gap: 10px; }
      .connector .field .row { flex-wrap: wrap; gap: 0 var(--space-2); }
      .target { font: 11.5px / 1.6 var(--mono); }
      .error { white-space: pre-wrap; }
      .connector .actions { gap: 2px; margin: 0 -4px 0 32px; }
      .connector > :is(.notice, details) { margin-left: 40px; }
      .notice button { color: var(--ink); }
      summary { width: fit-content; cursor: pointer; }
      .tools { display: flex; flex-wrap: wrap; gap: 4px; padding-top: 4px; }
      .tools code { padding: 0 6px; border-radius: 5px; background: var(--sunken); font-size: 11.5px; }
      button.item { align-items: center; width: 100%; border: 0; border-radius: var(--radius); text-align: left; font-weight: inherit; white-space: normal; }
      button.item .small { display: block; }
      button.item > .icon { color: var(--muted); }
      strong { font-weight: 600; }
      .empty { margin: 0 auto; padding: var(--space-5) var(--space-3); }
      .empty > .icon { color: var(--accent-ink); }
    `,
  ]

  /** The name of the form to open, from the page argument. */
  @property() requestedForm?: string
  @state() private form?: ConnectorFormTarget
  readonly #connectors = new ServiceStateController(this, connectorsClient)

  override willUpdate(changed: PropertyValues): void {
    if (changed.has('requestedForm'))
      this.form = CONNECTOR_TEMPLATES.find(({ name }) => name === this.requestedForm)?.name
  }

  override updated(): void {
    const hasUntested = this.#connectors.value?.connectors.some(({ health }) => health.state === 'untested')
    if (hasUntested) void toastOnError(connectorsClient.call('test', {}))
  }

  override render(): unknown {
    if (!this.#connectors.value) return html`<p class="empty" role="status">${commonMessages.loading()}</p>`
    const { connectors: addedConnectors, problem: errorMessage } = this.#connectors.value
    if (errorMessage) return html`<p class="notice bad" role="alert">${errorMessage}</p>`
    if (this.form)
      return keyed(
        this.form,
        html`<bori-connector-form .subject=${this.form} @closed=${this.#closeForm}></bori-connector-form>`,
      )
    const templates = CONNECTOR_TEMPLATES.filter(
      ({ name }) => name === 'custom' || !addedConnectors.some((added) => added.name === name),
    )
    return html`${
      addedConnectors.length > 0
        ? html`<section><h2>${connectorPageMessages.listTitle()}</h2><ul class="card">${renderKeyedList(
            addedConnectors,
            ({ name }) => name,
            (connector) => this.#renderConnector(connector),
          )}</ul></section>`
        : html`<div class="empty">${renderIcon(Plug, 32)}<h2>${connectorPageMessages.emptyTitle()}</h2><p>${connectorPageMessages.emptyBody()}</p></div>`
    }
      <section>
        <h2>${connectorPageMessages.addTitle()}</h2>
        <ul class="card">
          ${templates.map(
            ({ name, icon, getDescription }) => html`<li><button class="item" @click=${() => this.#openForm(name)}>
              <span class="sign lit">${renderIcon(icon)}</span>
              <span class="grow"><strong>${connectorPageMessages[name]()}</strong> <span class="small muted">${getDescription()}</span></span>
              ${renderIcon(ChevronRight)}
            </button></li>`,
          )}
        </ul>
      </section>`
  }

  #renderConnector(connector: ConnectorView): unknown {
    const { name, kind, target, health } = connector
    const isEnabled = health.state !== 'off'
    return html`<li class="connector column" aria-label=${name}>
      <div class="field">
        <span class="sign ${isEnabled ? 'lit' : ''}">${renderIcon(kind === 'http' ? Globe : SquareTerminal)}</span>
        <div class="grow">
          <div class="row"><strong>${name}</strong><span class="tag ${HEALTH_CLASSES[health.state]}" role="status">${connectorPageMessages[health.state]()}</span></div>
          <p class="target muted one-line" title=${target}>${target}</p>
        </div>
        <input type="checkbox" role="switch" aria-label=${connectorPageMessages.enableLabel({ name })} .checked=${live(isEnabled)} @change=${() => toastOnError(connectorsClient.call('setEnabled', { name, enabled: !isEnabled }))} />
      </div>
      ${renderHealth(health)}
      <div class="row actions">
        <button class="quiet small" ?disabled=${!isEnabled} @click=${() => toastOnError(connectorsClient.call('test', { name }))}>${renderIcon(RefreshCw, 13)}${connectorPageMessages.test()}</button>
        <button class="quiet small" @click=${() => this.#openForm(connector)}>${renderIcon(Pencil, 13)}${connectorPageMessages.edit()}</button>
        <span class="grow"></span>
        <bori-remove-button @remove=${() => toastOnError(connectorsClient.call('remove', { name }))}></bori-remove-button>
      </div>
    </li>`
  }

  #openForm(subject: ConnectorFormTarget): void {
    this.form = subject
  }

  async #closeForm(): Promise<void> {
    this.form = undefined
    // Clears the page argument, so that the same form can be requested again.
    if (this.requestedForm) void desktopClient.call('openPanel', { page: 'connectors' })
    await this.updateComplete
    this.renderRoot.querySelector('button')?.focus()
  }
}
