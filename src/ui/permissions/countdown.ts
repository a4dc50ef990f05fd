import { css, html, LitElement } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { Timer } from 'lucide'
import { toDisposable } from '../../common/disposable.ts'
import { renderIcon } from '../common/icon.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { messages } from './messages.ts'

/** The time until a request moves to its terminal. */
@customElement('bori-countdown')
export class Countdown extends LitElement {
  static override styles = [
    baseStyles,
    css`:host { display: flex; flex: none; } .tag { padding: 0 6px; font-variant-numeric: tabular-nums; }`,
  ]

  @property({ type: Number }) expiresAt = 0

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      const timer = setInterval(() => this.requestUpdate(), 1000)
      return toDisposable(() => clearInterval(timer))
    })
  }

  override render(): unknown {
    const seconds = Math.max(0, Math.round((this.expiresAt - Date.now()) / 1000))
    const time = seconds < 100 ? messages.seconds({ seconds }) : messages.minutes({ minutes: Math.round(seconds / 60) })
    const label = messages.expiresIn({ time })
    return html`<span class="tag info" role="timer" title=${label} aria-label=${label}>${renderIcon(Timer, 12)}${time}</span>`
  }
}
