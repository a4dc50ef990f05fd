import { css, html, LitElement, nothing, svg } from 'lit'
import { customElement } from 'lit/decorators.js'
import { LoaderCircle, X } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { renderIcon } from '../common/icon.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { addWindowListener } from '../common/window-listener.ts'
import { dictationRecorder } from './dictation.ts'

const messages = getMessages('voice', 'levelMeter')

const BAR_COUNT = 120
const BAR_STEP_PX = 5
const HEIGHT_PX = 24

/** Shows the microphone level and dictation status above the message input. */
@customElement('bori-level-meter')
export class LevelMeter extends LitElement {
  static override styles = [
    baseStyles,
    css`
      .strip { height: 38px; margin-bottom: 2px; padding: 0 6px 0 var(--space-3); border-radius: 11px; background: var(--accent-soft); color: var(--accent-ink); font-size: 13px; font-weight: 600; }
      [role='status'] { white-space: nowrap; }
      [role='meter'] { display: flex; justify-content: flex-end; overflow: hidden; mask: linear-gradient(90deg, transparent, #000 24px); }
      [role='meter'] svg { flex: none; stroke: currentColor; stroke-width: 2.5; stroke-linecap: round; }
      time { font-variant-numeric: tabular-nums; font-weight: 500; }
      .strip button.icon-only { color: inherit; }
    `,
  ]

  constructor() {
    super()
    acquireWhileConnected(this, () => dictationRecorder.changed.on(() => this.requestUpdate()))
    acquireWhileConnected(this, () => {
      const handleKeyDown = (event: KeyboardEvent): void => {
        if (event.key !== 'Escape' || !dictationRecorder.isListening) return
        event.stopPropagation()
        dictationRecorder.cancel()
      }
      return addWindowListener('keydown', handleKeyDown, { capture: true })
    })
  }

  override render(): unknown {
    const { isListening, isRecording, transcriptionCount } = dictationRecorder
    if (!isListening && !isRecording && transcriptionCount === 0) return nothing
    const isCapturing = isListening && isRecording
    const status = isCapturing ? messages.listening() : isListening ? messages.opening() : messages.transcribing()
    return html`<div class="strip row">
      ${isCapturing ? nothing : html`<span class="spin row">${renderIcon(LoaderCircle, 14)}</span>`}
      <span role="status" class=${isCapturing ? '' : 'grow'}>${status}</span>
      ${isCapturing ? this.#renderMeter() : nothing}
      <button class="icon-only small" ?hidden=${isRecording && !isListening} title=${messages.cancel()} aria-label=${messages.cancel()} @click=${() => (isListening ? dictationRecorder.cancel() : dictationRecorder.cancelTranscription())}>${renderIcon(X, 14)}</button>
    </div>`
  }

  #renderMeter(): unknown {
    const { levels, elapsedSeconds } = dictationRecorder
    const bars = Array.from({ length: BAR_COUNT }, (_, index) => {
      const height = (levels[levels.length - BAR_COUNT + index] ?? 0) * (HEIGHT_PX - 3)
      return `M${(index + 0.5) * BAR_STEP_PX} ${(HEIGHT_PX - height) / 2}v${height}`
    })
    return html`<div class="grow" role="meter" aria-label=${messages.level()} aria-valuenow=${Math.round((levels.at(-1) ?? 0) * 100)}>
        <svg width=${BAR_COUNT * BAR_STEP_PX} height=${HEIGHT_PX}>${svg`<path d=${bars.join('')} />`}</svg>
      </div>
      <time>${Math.floor(elapsedSeconds / 60)}:${String(Math.floor(elapsedSeconds % 60)).padStart(2, '0')}</time>`
  }
}
