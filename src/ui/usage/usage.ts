import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { toDisposable } from '../../common/disposable.ts'
import {
  formatMeasurementAge,
  formatPercent,
  formatQuotaSource,
  formatReset,
  formatWindowName,
  groupByAccount,
  isQuotaExpired,
  QUOTA_WARNING_PERCENT,
  usageLabels,
} from '../../common/usage-format.ts'
import type { AgentQuota } from '../../protocol/usage.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import './daily-tokens.ts'
import { usageClient } from './service.ts'

const REFRESH_INTERVAL_MS = 30_000

function renderGauge(usage: AgentQuota, now: number): unknown {
  const name = formatWindowName(usage.window)
  const percent = isQuotaExpired(usage, now) ? 0 : usage.percent
  const reset = formatReset(usage, now)
  const level = percent >= 100 ? 'exhausted' : percent >= QUOTA_WARNING_PERCENT ? 'high' : ''
  return html`
    <span class="one-line">${name}</span>
    <progress class=${level} max="100" value=${percent} aria-label=${name}></progress>
    <b class="percent ${level}">${formatPercent(usage, now)}</b>
    <span class="muted reset">${reset}</span>
  `
}

/** The quota gauges of every account, and the tokens per day. Without a subscription there is no gauge. */
@customElement('bori-usage')
export class UsageCard extends LitElement {
  static override styles = [
    baseStyles,
    css`
      .card { display: grid; grid-template-columns: auto minmax(48px, 1fr) auto auto; align-items: center; gap: 4px var(--space-2); padding-block: var(--space-2); }
      header, details { grid-column: 1 / -1; min-width: 0; }
      header:not(:first-child), details:not(:first-child) { margin-top: 4px; padding-top: 6px; border-top: 1px solid var(--line); }
      .percent, .reset { text-align: end; font-variant-numeric: tabular-nums; white-space: nowrap; }
      .reset { padding-left: var(--space-1); }
      progress::-webkit-progress-value { background: var(--good); }
      progress.high::-webkit-progress-value { background: var(--accent); }
      progress.exhausted::-webkit-progress-value { background: var(--bad); }
      .high { color: var(--accent-ink); }
      .exhausted { color: var(--bad); }
      summary { color: var(--muted); cursor: pointer; }
      summary:hover { color: var(--ink); }
    `,
  ]

  @state() private isExpanded = false
  readonly #state = new ServiceStateController(this, usageClient)

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      const timer = setInterval(() => this.#state.value?.quota.length && this.requestUpdate(), REFRESH_INTERVAL_MS)
      return toDisposable(() => clearInterval(timer))
    })
  }

  override render(): unknown {
    const now = Date.now()
    return html`<div class="card small">
      ${groupByAccount(this.#state.value?.quota ?? []).map(
        (windows) => html`
          <header class="row">
            <b class="grow one-line" title=${windows[0].profile ?? nothing}>${formatQuotaSource(windows[0])}</b>
            <span class="muted">${formatMeasurementAge(windows, now)}</span>
          </header>
          ${windows.map((usage) => renderGauge(usage, now))}
        `,
      )}
      <details @toggle=${this.#handleToggle}>
        <summary>${usageLabels.dailyTokens()}</summary>
        ${this.isExpanded ? html`<bori-daily-tokens></bori-daily-tokens>` : nothing}
      </details>
    </div>`
  }

  /** Counting reads a week of transcripts, so it starts only on request. */
  #handleToggle({ newState }: ToggleEvent): void {
    this.isExpanded = newState === 'open'
  }
}
