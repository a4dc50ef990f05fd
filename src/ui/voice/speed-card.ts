import { css, html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { Gauge } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import {
  MEASUREMENT_INSTALL_ID,
  TRANSCRIPTION_USES,
  type TranscriptionUse,
  type VoiceReport,
} from '../../protocol/voice-providers.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { installProgressStyles, renderInstallProgress, startInstall } from './install-progress.ts'
import { voiceClient } from './service.ts'

const messages = getMessages('voice', 'speedCard')
const useLabels = getMessages('voice', 'useLabels')

/** Shows the recognizer that each use gets on this computer, with its measured speed. */
@customElement('bori-speed-card')
export class SpeedCard extends LitElement {
  static override styles = [
    baseStyles,
    installProgressStyles,
    css`
      :host { display: block; }
      .entry { padding: 10px 0; border-top: 1px solid var(--line); }
      .name { flex-wrap: wrap; gap: 0 var(--space-2); }
      button { flex: none; }
    `,
  ]

  @property({ attribute: false }) report?: VoiceReport
  /** Whether `audio.stt.model` names a built-in model, which overrides the choice by speed. */
  @property({ type: Boolean }) isModelFixed = false
  readonly #voice = new ServiceStateController(this, voiceClient)

  override render(): unknown {
    const { report } = this
    if (!report) return nothing
    const install = this.#voice.value?.installs[MEASUREMENT_INSTALL_ID]
    const progress = install?.phase === 'failed' ? undefined : install
    const { isMeasured, wasBusy, processor, calls } = report.speed
    const canMeasure = !report.stt.ok || calls.needsMeasurement || calls.realTimeFactor !== null
    if (!canMeasure) return nothing
    return html`${report.stt.ok ? TRANSCRIPTION_USES.map((use) => this.#renderChoice(use, report)) : nothing}
      <div class="entry column">
        <div class="row">
          <p class="grow muted small">${isMeasured ? messages.measuredOn({ processor }) : messages.reason()} ${wasBusy ? messages.wasBusy() : nothing}</p>
          <button ?disabled=${Boolean(progress)} @click=${this.#measureSpeed}>${renderIcon(Gauge, 14)}${isMeasured ? messages.measureAgain() : messages.measure()}</button>
        </div>
        ${progress ? renderInstallProgress(messages.measure(), progress) : nothing}
        ${install?.phase === 'failed' ? html`<p class="notice bad small" role="alert">${install.message}</p>` : nothing}
      </div>`
  }

  #renderChoice(use: TranscriptionUse, { speed, models }: VoiceReport): unknown {
    const fasterModel = models.find((model) => model.recommendedUses.includes(use) && !model.isInstalled)
    const remedy = fasterModel ? messages.downloadFaster({ name: fasterModel.name }) : ''
    const { ok, detail, meetsBudget } = speed[use]
    const tag = ok
      ? html`<span class="tag attention">${messages.slow()}</span>`
      : html`<span class="tag bad">${messages.tooSlow()}</span>`
    const resetModel = (): unknown => toastOnError(voiceClient.call('saveChoices', { model: '' }))
    return html`<div class="entry row">
      <div class="grow">
        <div class="row name">${useLabels[use]()}${meetsBudget === false ? tag : nothing}</div>
        <p class="muted small">${detail.replaceAll('`', '')} ${meetsBudget === false ? remedy : nothing}</p>
      </div>
      ${use === 'dictation' && this.isModelFixed ? html`<button @click=${resetModel}>${messages.selectBySpeed()}</button>` : nothing}
    </div>`
  }

  async #measureSpeed(): Promise<void> {
    await toastOnError(voiceClient.call('clearMeasurements'))
    await startInstall(MEASUREMENT_INSTALL_ID)
  }
}
