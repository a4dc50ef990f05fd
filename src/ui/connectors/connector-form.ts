import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { Copy, Plus, Trash2, Undo2 } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import type { ConnectorPreset, ConnectorView } from '../../protocol/connectors.ts'
import { copyToClipboard } from '../common/copy.ts'
import { renderIcon } from '../common/icon.ts'
import { isComposing } from '../common/keys.ts'
import '../common/markdown.ts'
import { commonMessages } from '../common/common-messages.ts'
import { baseStyles } from '../common/styles.ts'
import { connectorPageMessages } from './messages.ts'
import { connectorsClient } from './service.ts'

const NOTEBOOKLM_SIGN_IN_COMMAND = 'uvx --from "notebooklm-py[browser]" notebooklm login'

/** The kind of connector to add, or the existing connector to edit. */
export type ConnectorFormTarget = ConnectorPreset | 'custom' | ConnectorView

/** The form that adds or edits a connector. Dispatches `closed` after a successful submit or a cancel. */
@customElement('bori-connector-form')
export class ConnectorForm extends LitElement {
  static override styles = [
    baseStyles,
    css`
      form.column { gap: var(--space-3); }
      h2 { font-size: 15px; }
      label.column, .field { gap: var(--space-1); }
      .label { font-weight: 600; font-size: 13px; }
      textarea { min-height: 56px; max-height: 180px; padding: 7px 10px; resize: none; field-sizing: content; font: 12.5px / 1.55 var(--mono); }
      .secret input { flex: 1; }
      .secret input:disabled { background: var(--sunken); color: var(--muted); }
      .secret input[readonly]:disabled { text-decoration: line-through; }
      .more { align-self: flex-start; }
      .buttons { justify-content: flex-end; }
    `,
  ]

  @property({ attribute: false }) subject: ConnectorFormTarget = 'custom'
  @state() private newSecretCount = 0
  @state() private removedSecretNames: string[] = []
  /** Undefined while the target field is empty or untouched. */
  @state() private isHttp?: boolean
  @state() private errorMessage = ''
  @state() private isSubmitting = false

  override firstUpdated(): void {
    this.renderRoot.querySelector<HTMLElement>('input, textarea, .primary')?.focus()
  }

  override render(): unknown {
    const { subject } = this
    const isNew = typeof subject === 'string'
    return html`<form class="card column" aria-labelledby="title" autocomplete="off" spellcheck="false" @submit=${this.#handleSubmit} @keydown=${this.#handleKeyDown}>
      <h2 id="title">${isNew ? connectorPageMessages[subject]() : connectorPageMessages.editTitle({ name: subject.name })}</h2>
      ${isNew ? this.#renderFields(subject) : this.#renderServerFields(subject)}
      ${this.errorMessage ? html`<p class="notice bad small" role="alert">${this.errorMessage}</p>` : nothing}
      <div class="row buttons">
        <button type="button" @click=${this.#close}>${commonMessages.cancel()}</button>
        <button class="primary" ?disabled=${this.isSubmitting}>${isNew ? connectorPageMessages.add() : connectorPageMessages.save()}</button>
      </div>
    </form>`
  }

  #renderFields(subject: ConnectorPreset | 'custom'): unknown {
    if (subject === 'zapier') {
      return html`<bori-markdown .text=${connectorPageMessages.zapierSteps()}></bori-markdown>
        <label class="column"><span class="label">${connectorPageMessages.token()}</span><input name="token" type="password" /></label>`
    }
    if (subject === 'notebooklm') {
      return html`<p class="notice attention small">${connectorPageMessages.unofficial()}</p>
        <bori-markdown .text=${connectorPageMessages.notebooklmSteps()}></bori-markdown>
        <div class="notice row">
          <code class="grow">${NOTEBOOKLM_SIGN_IN_COMMAND}</code>
          <button type="button" class="icon-only small" aria-label=${commonMessages.copy()} @click=${() => copyToClipboard(NOTEBOOKLM_SIGN_IN_COMMAND)}>${renderIcon(Copy, 14)}</button>
        </div>`
    }
    return html`<label class="column"><span class="label">${connectorPageMessages.name()}</span><input name="name" placeholder="my-notes" /></label>
      ${this.#renderServerFields()}`
  }

  /** The page never has the full address of `stored`, so its field starts empty. A command is prefilled. */
  #renderServerFields(stored?: ConnectorView): unknown {
    const hasStoredUrl = stored?.kind === 'http'
    const handleTargetInput = (event: Event): void => {
      const { value } = event.target as HTMLTextAreaElement
      this.isHttp = value.trim() ? /^\s*https?:/i.test(value) : undefined
    }
    return html`<div class="column field">
        <label class="label" for="target">${connectorPageMessages.target()}</label>
        <textarea id="target" name="target" aria-describedby="stored hint" placeholder=${stored ? connectorPageMessages.unchanged() : 'https://example.com/mcp\nnpx -y some-mcp-server'} .value=${stored?.kind === 'stdio' ? stored.target : ''} @input=${handleTargetInput}></textarea>
        <p id="stored" class="small muted" ?hidden=${!hasStoredUrl}>${hasStoredUrl ? connectorPageMessages.storedUrlHint({ origin: stored.target }) : nothing}</p>
        <p id="hint" class="small muted">${connectorPageMessages.targetHint()}</p>
      </div>
      ${this.#renderSecrets(stored?.secretNames ?? [], this.isHttp ?? hasStoredUrl)}`
  }

  #renderSecrets(storedNames: string[], isHttp: boolean): unknown {
    const renderRow = (name?: string): unknown => {
      const isRemoved = name !== undefined && this.removedSecretNames.includes(name)
      const storedPlaceholder = isRemoved ? connectorPageMessages.removed() : connectorPageMessages.unchanged()
      return html`<div class="row secret">
        <input name="secretName" aria-label=${connectorPageMessages.secretName()} placeholder=${isHttp ? 'Authorization' : 'API_KEY'} value=${name ?? nothing} ?readonly=${Boolean(name)} ?disabled=${isRemoved} />
        <input name="secretValue" type="password" aria-label=${name ?? connectorPageMessages.secretValue()} placeholder=${name ? storedPlaceholder : connectorPageMessages.value()} ?disabled=${isRemoved} />
        ${name ? this.#renderRemoveToggle(name, isRemoved) : nothing}
      </div>`
    }
    const addSecretRow = async (): Promise<void> => {
      this.newSecretCount++
      await this.updateComplete
      ;[...this.renderRoot.querySelectorAll<HTMLElement>('[name=secretName]')].at(-1)?.focus()
    }
    return html`<div class="column field" role="group" aria-labelledby="secrets">
      <span id="secrets" class="label">${connectorPageMessages.secrets()}</span>
      <p class="small muted">${connectorPageMessages.secretsHint()}</p>
      ${storedNames.map(renderRow)} ${Array.from({ length: this.newSecretCount }, () => renderRow())}
      <button type="button" class="quiet small more" @click=${addSecretRow}>${renderIcon(Plus, 14)}${connectorPageMessages.addSecret()}</button>
    </div>`
  }

  #renderRemoveToggle(name: string, isRemoved: boolean): unknown {
    const label = isRemoved ? connectorPageMessages.keepSecret({ name }) : connectorPageMessages.removeSecret({ name })
    const toggleRemoval = (): void => {
      const otherNames = this.removedSecretNames.filter((other) => other !== name)
      this.removedSecretNames = isRemoved ? otherNames : [...otherNames, name]
    }
    return html`<button type="button" class="icon-only small" title=${label} aria-label=${label} @click=${toggleRemoval}>${renderIcon(isRemoved ? Undo2 : Trash2, 14)}</button>`
  }

  #saveConnector(form: FormData): Promise<unknown> {
    const { subject } = this
    const getField = (name: string): string => String(form.get(name) ?? '')
    const values = form.getAll('secretValue').map(String)
    const secrets = form.getAll('secretName').map((name, index) => ({ name: String(name), value: values[index] ?? '' }))
    if (typeof subject === 'object') {
      const { removedSecretNames } = this
      const target = subject.kind === 'stdio' && getField('target') === subject.target ? '' : getField('target')
      return connectorsClient.call('update', { name: subject.name, target, secrets, removedSecretNames })
    }
    if (subject === 'custom')
      return connectorsClient.call('add', { name: getField('name'), target: getField('target'), secrets })
    return connectorsClient.call('addPreset', { preset: subject, token: getField('token') })
  }

  async #handleSubmit(event: SubmitEvent): Promise<void> {
    event.preventDefault()
    this.isSubmitting = true
    try {
      await this.#saveConnector(new FormData(event.target as HTMLFormElement))
      this.#close()
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
    }
    this.isSubmitting = false
  }

  #handleKeyDown(event: KeyboardEvent): void {
    if (event.key !== 'Escape' || isComposing(event)) return
    event.preventDefault()
    this.#close()
  }

  #close(): void {
    this.dispatchEvent(new Event('closed'))
  }
}
