import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { Cloud, Ear, Mic, Play, ShieldCheck, Volume2 } from 'lucide'
import { combineDisposables } from '../../common/disposable.ts'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { providerLabels } from '../../common/voice-labels.ts'
import type { CommandInput } from '../../protocol/service.ts'
import type { VoiceSettings } from '../../protocol/settings/voice.ts'
import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import { SPEECH_LANGUAGES } from '../../protocol/speech-language.ts'
import type { voiceService } from '../../protocol/voice.ts'
import {
  type CapabilityStatus,
  isBuiltInProvider,
  PROVIDER_CHOICES,
  type SpeechPurpose,
  type VoiceReport,
} from '../../protocol/voice-providers.ts'
import { renderIcon } from '../common/icon.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { addWindowListener } from '../common/window-listener.ts'
import { fieldStyles, renderSelectField, renderTextField, renderToggleField } from '../settings/fields.ts'
import { setSetting, settingsClient } from '../settings/service.ts'
import '../settings/settings-notice.ts'
import { renderMcpFields } from './mcp-fields.ts'
import './model-list.ts'
import './runtime-card.ts'
import './speed-card.ts'
import { voiceMessages } from './messages.ts'
import { voiceClient } from './service.ts'

const messages = getMessages('voice', 'voicePage')

const READINESS_TONES = { ready: 'good', unchecked: '', failed: 'bad', missing: '' }
const SAMPLE_TEXTS: Record<SpeechLanguage, string> = { ko: '안녕하세요, 보리예요.', en: 'Hello, I am Bori.' }

const saveChoices = (choices: CommandInput<typeof voiceService, 'saveChoices'>): Promise<unknown> =>
  voiceClient.call('saveChoices', choices)
const formatCommandLine = (command: string | string[]): string =>
  typeof command === 'string' ? command : command.map((arg) => (/\s/.test(arg) ? `"${arg}"` : arg)).join(' ')

/** The settings page equivalent of `bori setup audio`. */
@customElement('bori-voice')
export class VoicePage extends LitElement {
  static override styles = [
    baseStyles,
    pageStyles,
    fieldStyles,
    css`
      header { margin: 0 var(--space-1) 6px; }
      h2 { font-size: var(--text); }
      section > .card { padding-block: 2px; }
      .card > .notice { margin-bottom: var(--space-3); }
      :is(bori-model-list, bori-speed-card, .notice) + .field { border-top: 1px solid var(--line); }
      .field select { width: 58%; max-width: none; }
      bori-model-list .field { border-top: 1px solid var(--line); }
      .privacy { margin: 0 var(--space-1); }
    `,
  ]

  @state() private report?: VoiceReport
  @state() private errorMessage?: string
  #lastRequestId = 0
  readonly #settings = new ServiceStateController(this, settingsClient)

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      void this.#refresh()
      // Refreshes on focus because a provider program may have been installed in the meantime.
      return combineDisposables(addWindowListener('focus', this.#refresh), voiceClient.on('changed', this.#refresh))
    })
  }

  readonly #refresh = async (): Promise<void> => {
    // A report waits for its checks, so an earlier request may finish later.
    const requestId = ++this.#lastRequestId
    this.errorMessage = await voiceClient.call('getReport').then((report) => {
      if (requestId === this.#lastRequestId) this.report = report
      return undefined
    }, getErrorMessage)
  }

  override render(): unknown {
    const { report, errorMessage } = this
    const values = this.#settings.value?.values.audio
    return html`<bori-settings-notice></bori-settings-notice>
      ${errorMessage ? html`<p class="notice bad" role="alert">${errorMessage}</p>` : nothing}
      ${report && values ? [this.#renderPrivacyNotice(values), this.#renderRuntimeCard(report), this.#renderSection('stt', report, values), this.#renderSection('tts', report, values)] : nothing}`
  }

  #renderRuntimeCard({ runtimeMegabytes }: VoiceReport): unknown {
    return runtimeMegabytes === null
      ? nothing
      : html`<bori-runtime-card .megabytes=${runtimeMegabytes}></bori-runtime-card>`
  }

  #renderPrivacyNotice({ stt, tts }: VoiceSettings): unknown {
    const usesProvider = (...names: string[]): boolean => names.includes(stt.provider) || names.includes(tts.provider)
    const messageKey = usesProvider('openai', 'edge-tts')
      ? 'privacyRemote'
      : usesProvider('command', 'mcp')
        ? 'privacyCustom'
        : 'privacyLocal'
    return html`<p class="privacy row muted small">${renderIcon(messageKey === 'privacyLocal' ? ShieldCheck : Cloud)}${messages[messageKey]()}</p>`
  }

  #renderSection(purpose: SpeechPurpose, report: VoiceReport, values: VoiceSettings): unknown {
    const provider = purpose === 'tts' && !values.tts.enabled ? 'off' : values[purpose].provider
    const capability = report[purpose]
    const readiness = report.readiness[purpose]
    const labels = Object.fromEntries(PROVIDER_CHOICES[purpose].map((name) => [name, providerLabels[name]()]))
    const renderFields = (): unknown[] => [
      this.#renderProviderFields(purpose, report, values),
      purpose === 'stt' ? this.#renderSpeedCard(report, values) : nothing,
      purpose === 'stt' ? this.#renderSttFields(capability, values) : this.#renderTtsFields(report, values),
    ]
    return html`<section>
      <header class="row">
        ${renderIcon(purpose === 'stt' ? Ear : Volume2)}<h2 class="grow">${messages[purpose]()}</h2>
        ${provider === 'off' ? nothing : html`<span class="tag ${READINESS_TONES[readiness]}" role="status">${messages[readiness]()}</span>`}
      </header>
      <div class="card">
        ${renderSelectField((name) => saveChoices({ [purpose]: name }), provider, messages[`${purpose}Provider`](), labels)}
        ${provider === 'off' ? nothing : renderFields()}
      </div>
    </section>`
  }

  #renderProviderFields(purpose: SpeechPurpose, report: VoiceReport, { stt, tts }: VoiceSettings): unknown[] {
    const { provider, command } = purpose === 'stt' ? stt : tts
    const hasFailed = report.readiness[purpose] === 'failed'
    const failedVoice = hasFailed ? Object.values(report.voices).find((voice) => !voice.ok) : undefined
    const { ok, detail, fix } = failedVoice ?? report[purpose]
    const key = purpose === 'stt' ? 'model' : 'voice'
    const setting = purpose === 'stt' ? stt.model : tts.voice
    const configuredName = typeof setting === 'string' && setting !== 'auto' ? setting : ''
    const saveName = (name: string): unknown => saveChoices({ [key]: name })
    const models = report.models.filter((model) => model.purpose === purpose)
    const errorNotice = html`<p class="notice attention small" role="status">${detail} ${provider === 'openai' ? '' : fix}</p>`
    if (isBuiltInProvider(provider)) {
      const modelDirectory = !hasFailed && models.some(({ id }) => configuredName.startsWith(id)) ? '' : configuredName
      const activeModelName = ok && models.some(({ name }) => name === detail) ? detail : ''
      return [
        hasFailed || (modelDirectory && !ok && !report.isRuntimeMissing[purpose]) ? errorNotice : nothing,
        html`<bori-model-list .models=${models} .activeModelName=${activeModelName} .callModelName=${report.speed.calls.name} ?expanded=${Boolean(modelDirectory)}>
          ${renderTextField(saveName, modelDirectory, messages.modelDirectory(), { placeholder: '~/models/…' })}
        </bori-model-list>`,
      ]
    }
    return [
      ok ? nothing : errorNotice,
      provider === 'openai' ? this.#renderKeyField(report.hasOpenaiKey) : nothing,
      provider === 'command'
        ? renderTextField(`audio.${purpose}.command`, formatCommandLine(command), messages.command(), {
            hint: messages[`${purpose}Command`](),
          })
        : renderTextField(saveName, configuredName, messages[key](), { placeholder: messages.providerDefault() }),
      provider === 'mcp' ? renderMcpFields(tts.mcp) : nothing,
    ]
  }

  #renderSpeedCard(report: VoiceReport, { stt }: VoiceSettings): unknown {
    const isBuiltIn = isBuiltInProvider(stt.provider)
    if (!isBuiltIn && !report.stt.ok) return nothing
    const isModelFixed = isBuiltIn && report.models.some(({ id }) => id === stt.model)
    return html`<bori-speed-card .report=${report} .isModelFixed=${isModelFixed}></bori-speed-card>`
  }

  #renderKeyField(isSaved: boolean): unknown {
    const saveKey = async (openaiKey: string): Promise<void> => {
      for (const input of this.renderRoot.querySelectorAll<HTMLInputElement>('[type=password]')) input.value = ''
      if (openaiKey) await saveChoices({ openaiKey })
    }
    return [
      renderTextField(saveKey, '', messages.apiKey(), {
        isSecret: true,
        placeholder: isSaved ? messages.keySaved() : 'sk-…',
      }),
      isSaved
        ? html`<div class="field"><button class="danger" @click=${() => toastOnError(saveChoices({ openaiKey: '' }))}>${messages.deleteKey()}</button></div>`
        : nothing,
    ]
  }

  #renderSttFields({ ok, detail }: CapabilityStatus, { stt }: VoiceSettings): unknown[] {
    const saveVocabulary = (input: string): unknown =>
      setSetting('audio.stt.vocabulary', input.split(/\s*,\s*/).filter(Boolean))
    if (!ok) return []
    return [
      renderSelectField('audio.stt.language', stt.language, messages.language(), {
        auto: messages.autoLanguage(),
        ko: messages.ko(),
        en: messages.en(),
      }),
      renderTextField(saveVocabulary, stt.vocabulary.join(', '), messages.vocabulary(), {
        hint: messages.vocabularyHint(),
      }),
      html`<div class="field">
        <span class="grow muted small">${detail}</span>
        <button @click=${() => toastOnError(voiceClient.call('setListening', { enabled: true }))}>${renderIcon(Mic, 14)}${messages.testMicrophone()}</button>
      </div>`,
    ]
  }

  #renderTtsFields({ tts: { ok }, voices }: VoiceReport, { tts }: VoiceSettings): unknown[] {
    const renderSample = (language: SpeechLanguage): unknown => html`<div class="field">
      <span class="grow">${messages[language]()}<span class="muted small">${voices[language].ok ? voices[language].detail : messages.noVoice()}</span></span>
      <button ?disabled=${!voices[language].ok} aria-label="${messages.playSample()}: ${messages[language]()}" @click=${() => toastOnError(voiceClient.call('say', { text: SAMPLE_TEXTS[language] }))}>
        ${renderIcon(Play, 14)}${messages.playSample()}
      </button>
    </div>`
    if (!ok) return []
    const autoSpeak = renderToggleField('audio.tts.autoSpeak', tts.autoSpeak, voiceMessages.autoSpeak(), {
      hint: voiceMessages.autoSpeakHint(),
    })
    return [...SPEECH_LANGUAGES.map(renderSample), autoSpeak]
  }
}
