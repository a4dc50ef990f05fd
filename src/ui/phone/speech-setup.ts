import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { getMessages } from '../../common/localization.ts'
import type { SpeechSetup } from '../../protocol/live-call.ts'
import type { SpeechPurpose, VoiceReport } from '../../protocol/voice-providers.ts'
import { desktopClient } from '../common/host.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import '../voice/model-list.ts'
import '../voice/runtime-card.ts'
import { voiceClient } from '../voice/service.ts'

const messages = getMessages('lines', 'speechSetup')

/** Lists the downloads that provide the capabilities that `offer` lacks. */
@customElement('bori-speech-setup')
export class SpeechModelDownloadList extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: block; }
      h3 { margin: var(--space-1) 0; color: var(--muted); font-size: 12px; font-weight: 600; }
      .reason { margin-bottom: var(--space-2); }
      .row { padding: var(--space-2) 0; border-top: 1px solid var(--line); }
    `,
  ]

  @property({ attribute: false }) offer?: SpeechSetup
  @state() private report?: VoiceReport

  constructor() {
    super()
    const refreshReport = async (): Promise<void> => {
      this.report = await voiceClient.call('getReport')
    }
    acquireWhileConnected(this, () => {
      void toastOnError(refreshReport())
      return voiceClient.on('changed', () => toastOnError(refreshReport()))
    })
  }

  override render(): unknown {
    const { report, offer } = this
    if (!report || !offer) return nothing
    if (report.runtimeMegabytes !== null && offer.missingPurposes.some((purpose) => report.isRuntimeMissing[purpose]))
      return html`<bori-runtime-card .megabytes=${report.runtimeMegabytes}></bori-runtime-card>`
    return offer.missingPurposes.map(
      (purpose) => html`<h3>${messages[purpose]()}</h3>${this.#renderRemedy(purpose, report)}`,
    )
  }

  #renderRemedy(purpose: SpeechPurpose, report: VoiceReport): unknown {
    if (this.offer?.downloadablePurposes.includes(purpose)) {
      const models = report.models.filter((model) => model.purpose === purpose)
      const isTooSlow = purpose === 'stt' && report.stt.ok
      return html`${isTooSlow ? html`<p class="reason small">${report.speed.calls.detail}</p>` : nothing}
        <bori-model-list .models=${models} compact></bori-model-list>`
    }
    const { ok, detail } = purpose === 'stt' ? report.speed.calls : report.tts
    return html`<div class="row">
      <p class="grow small">${ok ? messages.unsuitableVoice() : detail}</p>
      <button class="small" @click=${() => toastOnError(desktopClient.call('openPanel', { page: 'voice' }))}>${messages.openSettings()}</button>
    </div>`
  }
}
