import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import { Check, Mic, VolumeX } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { settingsClient } from '../settings/service.ts'
import { dictationRecorder } from './dictation.ts'
import { voiceClient } from './service.ts'

const messages = getMessages('voice', 'microphoneButton')

const LONG_PRESS_MS = 600

/** Toggles dictation on click. A press longer than `LONG_PRESS_MS` stops dictation on release. */
@customElement('bori-microphone')
export class MicrophoneButton extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: flex; gap: 2px; }
      button.icon-only { border-radius: 50%; touch-action: none; }
      button[aria-pressed='true'], button.icon-only[aria-pressed='true']:hover:enabled { background: var(--accent-soft); color: var(--accent-ink); }
    `,
  ]

  readonly #voice = new ServiceStateController(this, voiceClient)
  readonly #settings = new ServiceStateController(this, settingsClient)
  #startedAt?: number

  override render(): unknown {
    const { isListening = false, isSpeaking = false } = this.#voice.value ?? {}
    const { hotkey, stt } = this.#settings.value?.values.audio ?? {}
    return html`
      <button class="icon-only" ?hidden=${!isSpeaking} title=${messages.stopSpeaking()} aria-label=${messages.stopSpeaking()} @click=${() => voiceClient.call('stopSpeaking')}>${renderIcon(VolumeX, 18)}</button>
      <button
        class="icon-only"
        ?hidden=${stt?.provider === 'off'}
        aria-label=${messages.talk()}
        aria-pressed=${isListening}
        title=${hotkey ? `${messages.usageHint()} (${hotkey})` : messages.usageHint()}
        @pointerdown=${this.#handlePointerDown}
        @pointerup=${this.#handlePointerUp}
        @click=${(event: MouseEvent) => event.detail === 0 && dictationRecorder.setListening(!isListening)}
      >${renderIcon(isListening ? Check : Mic, 18)}</button>
    `
  }

  #handlePointerDown(event: PointerEvent): void {
    if (event.button !== 0) return
    ;(event.currentTarget as Element).setPointerCapture(event.pointerId)
    this.#startedAt = dictationRecorder.isListening ? undefined : event.timeStamp
    dictationRecorder.setListening(!dictationRecorder.isListening)
  }

  #handlePointerUp({ timeStamp }: PointerEvent): void {
    if (this.#startedAt !== undefined && timeStamp - this.#startedAt > LONG_PRESS_MS)
      dictationRecorder.setListening(false)
    this.#startedAt = undefined
  }
}
