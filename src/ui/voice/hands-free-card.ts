import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { Mic } from 'lucide'
import { dispose } from '../../common/disposable.ts'
import { getMessages } from '../../common/localization.ts'
import { HANDS_FREE_SAMPLE_RATE, type handsFreeService } from '../../protocol/hands-free.ts'
import { renderIcon } from '../common/icon.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles, bubbleStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { handsFreeClient } from './service.ts'

const messages = getMessages('voice', 'handsFree')

const stopHandsFree = (): void => void handsFreeClient.call('stop').catch(() => {})

/** Marks the hands-free mode, and keeps the microphone open only while it is rendered. */
@customElement('bori-hands-free')
export class HandsFreeCard extends LitElement {
  static override styles = [
    baseStyles,
    bubbleStyles,
    css`
      .bubble { gap: 10px; padding-block: var(--space-2); border-color: var(--bad); }
      .mark { display: grid; flex: none; place-content: center; width: 32px; height: 32px; border-radius: 50%; background: var(--bad); color: var(--surface); }
      .hearing .mark { outline: 4px solid var(--bad-soft); }
      strong { font-size: 13px; }
    `,
  ]

  @state() private value: (typeof handsFreeService)['state'] = { lastTranscript: '' }
  #microphone?: Promise<Disposable | undefined>

  constructor() {
    super()
    acquireWhileConnected(this, () =>
      handsFreeClient.watch((value) => {
        this.value = value
        if (value.phase) this.#microphone ??= this.#openMicrophone()
        else this.#closeMicrophone()
      }),
    )
  }

  override render(): unknown {
    const { phase, lastTranscript } = this.value
    if (!phase) return nothing
    return html`<section class="bubble row ${phase}" aria-label=${messages.title()}>
      <span class="mark">${renderIcon(Mic)}</span>
      <div class="grow">
        <strong>${messages.microphoneOn()}</strong>
        <p class="muted small ${phase === 'thinking' ? 'one-line' : ''}">${phase === 'thinking' && lastTranscript ? `“${lastTranscript}”` : messages[phase]()}</p>
      </div>
      <button class="small" @click=${stopHandsFree}>${messages.stop()}</button>
    </section>`
  }

  async #openMicrophone(): Promise<Disposable | undefined> {
    if (!(await handsFreeClient.call('claimMicrophone'))) return undefined
    const { streamMicrophone } = await import('./microphone-stream.ts')
    const sendAudio = (pcm: string): Promise<void> => handsFreeClient.call('sendAudio', pcm)
    const microphone = await toastOnError(streamMicrophone(HANDS_FREE_SAMPLE_RATE, sendAudio, stopHandsFree))
    if (!microphone) stopHandsFree()
    return microphone
  }

  #closeMicrophone(): void {
    void this.#microphone?.then(dispose)
    this.#microphone = undefined
  }
}
