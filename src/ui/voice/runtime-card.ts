import { css, html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { Download, Pause } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { formatMegabytes, runtimeMessages } from '../../common/voice-labels.ts'
import { RUNTIME_INSTALL_ID } from '../../protocol/voice-providers.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { installMessages, installProgressStyles, renderInstallProgress, startInstall } from './install-progress.ts'
import { voiceClient } from './service.ts'

const cardMessages = getMessages('voice', 'runtimeCard')

/** Shows the runtime download if the selected models are installed and their runtime is not. */
@customElement('bori-runtime-card')
export class RuntimeCard extends LitElement {
  static override styles = [
    baseStyles,
    installProgressStyles,
    css`
      :host { display: block; }
      strong { font-weight: 550; }
    `,
  ]

  @property({ type: Number }) megabytes = 0
  readonly #voice = new ServiceStateController(this, voiceClient)

  override render(): unknown {
    const name = runtimeMessages.name()
    const install = this.#voice.value?.installs[RUNTIME_INSTALL_ID]
    const progress = install?.phase === 'failed' ? undefined : install
    return html`<div class="card column">
      <div class="row">
        <div class="grow">
          <strong>${cardMessages.title()}</strong>
          <p class="muted small">${cardMessages.reason({ size: formatMegabytes(this.megabytes).replace(' ', '\u00a0') })}</p>
        </div>
        ${
          progress
            ? html`<button class="icon-only" title=${installMessages.pause()} aria-label="${installMessages.pause()}: ${name}" @click=${() => toastOnError(voiceClient.call('pause', { id: RUNTIME_INSTALL_ID }))}>${renderIcon(Pause)}</button>`
            : html`<button class="primary" aria-label="${installMessages.download()}: ${name}" @click=${() => startInstall(RUNTIME_INSTALL_ID)}>${renderIcon(Download, 14)}${installMessages.download()}</button>`
        }
      </div>
      ${progress ? renderInstallProgress(name, progress) : nothing}
      ${install?.phase === 'failed' ? html`<p class="notice bad small" role="alert">${install.message}</p>` : nothing}
    </div>`
  }
}
