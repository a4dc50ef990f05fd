import { css, html, LitElement } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { toDisposable } from '../../common/disposable.ts'
import { formatElapsedTime } from '../../common/session-labels.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'

const MINUTE_MS = 60_000

/** The time since the timestamp `since`, updated each minute. */
@customElement('bori-elapsed')
export class ElapsedTime extends LitElement {
  static override styles =
    css`:host { flex: none; color: var(--muted); font-size: var(--text-small); font-weight: 400; font-variant-numeric: tabular-nums; white-space: nowrap; }`

  @property({ type: Number }) since = 0
  #timer?: ReturnType<typeof setTimeout>

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      this.requestUpdate()
      return toDisposable(() => clearTimeout(this.#timer))
    })
  }

  override updated(): void {
    clearTimeout(this.#timer)
    if (this.isConnected)
      this.#timer = setTimeout(() => this.requestUpdate(), MINUTE_MS - ((Date.now() - this.since) % MINUTE_MS))
  }

  override render(): unknown {
    return html`${formatElapsedTime(this.since, Date.now())}`
  }
}
