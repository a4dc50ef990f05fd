import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { ChevronDown, Download, Pause, Trash2 } from 'lucide'
import { getMessages, type Messages } from '../../common/localization.ts'
import { formatMegabytes } from '../../common/voice-labels.ts'
import {
  type InstallFailure,
  type InstallProgress,
  MEASUREMENT_INSTALL_ID,
  type ModelSummary,
} from '../../protocol/voice-providers.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { installMessages, installProgressStyles, renderInstallProgress, startInstall } from './install-progress.ts'
import { voiceClient } from './service.ts'

const messages = getMessages('voice', 'modelList')

const modelDescriptions: Messages<string> = getMessages('voice', 'modelDescriptions')

/**
 * Lists the built-in models of one purpose in catalog order. Until `expanded`, shows only the recommended, installed and
 * installing ones.
 */
@customElement('bori-model-list')
export class ModelList extends LitElement {
  static override styles = [
    baseStyles,
    installProgressStyles,
    css`
      ul { margin: 0; padding: 0; list-style: none; }
      li { padding: 10px 0; border-top: 1px solid var(--line); }
      .name { flex-wrap: wrap; gap: 0 var(--space-2); font-weight: 550; }
      .notice { align-items: flex-start; }
      .notice button:not(.danger) { color: var(--ink); }
      .more { margin: 0 0 var(--space-2) calc(-1 * var(--space-2)); }
    `,
  ]

  @property({ attribute: false }) models: ModelSummary[] = []
  /** The name of the model in use. */
  @property() activeModelName = ''
  /** The name of the model in use for calls, if it is a recognizer. */
  @property() callModelName = ''
  @property({ type: Boolean }) expanded = false
  /** Whether the list is part of another prompt, where it has no Delete and no primary button. */
  @property({ type: Boolean }) compact = false
  /** The id of the model whose deletion awaits confirmation. */
  @state() private pendingDeletionId?: string
  readonly #voice = new ServiceStateController(this, voiceClient)

  override render(): unknown {
    const installs = this.#voice.value?.installs ?? {}
    const visibleModels = this.models.filter(
      (model) => this.expanded || this.#isRecommended(model) || model.isInstalled || installs[model.id],
    )
    return html`<ul>${visibleModels.map((model) => this.#renderRow(model, installs[model.id]))}</ul>
      ${this.expanded ? html`<slot></slot>` : html`<button class="quiet small more" @click=${this.#expand}>${messages.showMore()}${renderIcon(ChevronDown, 14)}</button>`}`
  }

  /** A compact list is part of a call's prompt. */
  #isRecommended(model: ModelSummary): boolean {
    if (model.purpose === 'tts') return model === this.models[0]
    return model.recommendedUses.some((use) => use === 'calls' || !this.compact)
  }

  #renderRow(model: ModelSummary, install?: InstallProgress | InstallFailure): unknown {
    const { id, name, megabytes, licence, isInstalled } = model
    const isRecommended = this.#isRecommended(model)
    const [onlyUse] = model.recommendedUses.length === 1 ? model.recommendedUses : []
    return html`<li class="column">
      <div class="row">
        <div class="grow">
          <div class="row name">
            ${name}
            ${name === this.activeModelName || name === this.callModelName ? html`<span class="tag good">${messages[name === this.activeModelName ? 'inUse' : 'inUseForCalls']()}</span>` : nothing}
            ${isRecommended && !isInstalled ? html`<span class="tag attention">${messages[onlyUse ?? 'recommended']()}</span>` : nothing}
          </div>
          <p class="muted small">${modelDescriptions[id]?.()}<br />${formatMegabytes(megabytes)} · ${licence}</p>
        </div>
        ${this.#renderActions(model, install !== undefined && install.phase !== 'failed', isRecommended && !install && !this.compact)}
      </div>
      ${isInstalled && this.pendingDeletionId === id ? this.#renderDeleteConfirmation(model) : nothing}
      ${install && (install.phase === 'failed' ? this.#renderFailure(install) : renderInstallProgress(name, install))}
    </li>`
  }

  #renderActions(model: ModelSummary, isInstalling: boolean, isPrimary: boolean): unknown {
    const { id, name, isInstalled } = model
    const renderIconButton = (label: string, image: typeof Pause, onClick: () => unknown): unknown =>
      html`<button class="icon-only" title=${label} aria-label="${label}: ${name}" @click=${onClick}>${renderIcon(image)}</button>`
    if (isInstalling)
      return renderIconButton(installMessages.pause(), Pause, () => toastOnError(voiceClient.call('pause', { id })))
    if (!isInstalled) {
      return html`<button class=${isPrimary && !this.activeModelName && !this.models.some((other) => other.isInstalled) ? 'primary' : ''} aria-label="${installMessages.download()}: ${name}" @click=${() => this.#installModel(model)}>
        ${renderIcon(Download, 14)}${installMessages.download()}
      </button>`
    }
    return html`${name === this.activeModelName ? nothing : html`<button aria-label="${messages.use()}: ${name}" @click=${() => this.#selectModel(model)}>${messages.use()}</button>`}
      ${this.compact ? nothing : renderIconButton(messages.remove(), Trash2, () => this.#askToDelete(id))}`
  }

  #renderDeleteConfirmation({ id, name, megabytes }: ModelSummary): unknown {
    const closeConfirmation = (isConfirmed: boolean): void => {
      this.pendingDeletionId = undefined
      if (isConfirmed) void toastOnError(voiceClient.call('remove', { id }))
    }
    return html`<div class="notice column">
      <p class="small" role="alert">${messages.confirmRemoval({ name, size: formatMegabytes(megabytes) })}</p>
      <div class="row">
        <button class="small cancel" @click=${() => closeConfirmation(false)}>${commonMessages.cancel()}</button>
        <button class="danger small" @click=${() => closeConfirmation(true)}>${messages.remove()}</button>
      </div>
    </div>`
  }

  async #askToDelete(id: string): Promise<void> {
    this.pendingDeletionId = id
    await this.updateComplete
    this.renderRoot.querySelector<HTMLElement>('.cancel')?.focus()
  }

  #renderFailure({ message, fallbackModelId }: InstallFailure): unknown {
    const fallbackModel = this.models.find(
      ({ id, isInstalled }) => id === fallbackModelId && !isInstalled && !this.#voice.value?.installs[id],
    )
    return html`<div class="notice bad small column">
      <p role="alert">${message}</p>
      ${fallbackModel && html`<button class="small" @click=${() => this.#installModel(fallbackModel)}>${messages.downloadFallback({ name: fallbackModel.name })}</button>`}
    </div>`
  }

  async #expand(): Promise<void> {
    this.expanded = true
    await this.updateComplete
    this.renderRoot.querySelector<HTMLElement>('li:nth-child(2) button')?.focus()
  }

  /** Progress and errors are rendered from the service state, regardless of which client started the install. */
  async #installModel(model: ModelSummary): Promise<void> {
    if (!(await startInstall(model.id))) return
    // A recommended recognizer is selected by its speed, so a model for calls does not replace the one for dictation.
    if (model.recommendedUses.length === 0) await this.#selectModel(model)
    else if (model.recommendedUses.includes('dictation')) await this.#selectModel({ ...model, id: '' })
    if (model.purpose === 'stt') await startInstall(MEASUREMENT_INSTALL_ID)
  }

  #selectModel({ id, purpose }: ModelSummary): Promise<unknown> {
    return toastOnError(voiceClient.call('saveChoices', purpose === 'stt' ? { model: id } : { voice: id }))
  }
}
