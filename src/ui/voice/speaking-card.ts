import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { Volume2 } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, bubbleStyles } from '../common/styles.ts'
import { registerAudioPlayer } from './player.ts'
import { voiceClient } from './service.ts'

const messages = getMessages('voice', 'speakingCard')

registerAudioPlayer()

/** A button next to the pet that stops speech output. Rendered only while `isSpeaking` is true. */
@customElement('bori-speaking')
export class SpeakingCard extends LitElement {
  static override styles = [
    baseStyles,
    bubbleStyles,
    css`
      button.bubble { align-self: center; padding: 0 14px; font-size: 13px; }
      .icon { color: var(--accent-ink); }
    `,
  ]

  readonly #voice = new ServiceStateController(this, voiceClient)

  override render(): unknown {
    if (!this.#voice.value?.isSpeaking) return nothing
    return html`<button class="bubble" @click=${() => voiceClient.call('stopSpeaking')}>${renderIcon(Volume2)}${messages.stop()}</button>`
  }
}
