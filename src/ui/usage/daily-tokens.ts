import { css, html, LitElement } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { getErrorMessage } from '../../common/errors.ts'
import { getUiLocale } from '../../common/localization.ts'
import { formatTokenCount, getTotalTokens, TOKEN_KINDS, usageLabels } from '../../common/usage-format.ts'
import type { DailyTokens } from '../../protocol/usage.ts'
import { commonMessages } from '../common/common-messages.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { usageClient } from './service.ts'

function renderCount(count: number): unknown {
  return html`<td title=${count.toLocaleString(getUiLocale())}>${formatTokenCount(count)}</td>`
}

function renderDay(day: DailyTokens): unknown {
  const date = new Date(`${day.date}T00:00`).toLocaleDateString(getUiLocale(), { month: 'short', day: 'numeric' })
  return html`<tr><th scope="row">${date}</th>${TOKEN_KINDS.map((kind) => renderCount(day[kind]))}${renderCount(getTotalTokens(day))}</tr>`
}

@customElement('bori-daily-tokens')
export class DailyTokensTable extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { margin-top: 4px; }
      table { width: 100%; border-collapse: collapse; font-variant-numeric: tabular-nums; }
      th, td { padding: 2px 0 2px 6px; font-weight: 400; text-align: end; word-break: keep-all; }
      th { color: var(--muted); }
      th:first-child { padding-left: 0; text-align: start; white-space: nowrap; }
      td:last-child { font-weight: 650; }
    `,
  ]

  @state() private days?: DailyTokens[]
  @state() private errorMessage?: string

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      void this.#fetchDays()
      return usageClient.on('tokensChanged', () => void this.#fetchDays())
    })
  }

  override render(): unknown {
    if (this.errorMessage) return html`<p class="notice bad" role="alert">${this.errorMessage}</p>`
    if (!this.days?.length)
      return html`<p class="muted" role="status">${this.days ? usageLabels.noTokens() : commonMessages.loading()}</p>`
    const headings = ['date', ...TOKEN_KINDS, 'total'] as const
    return html`<table>
      <thead><tr>${headings.map((heading) => html`<th scope="col">${usageLabels[heading]()}</th>`)}</tr></thead>
      <tbody>${this.days.map(renderDay)}</tbody>
    </table>`
  }

  async #fetchDays(): Promise<void> {
    try {
      this.days = await usageClient.call('listDailyTokens')
      this.errorMessage = undefined
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
    }
  }
}
