import { css, html, nothing } from 'lit'
import type { SessionSnapshot } from '../../protocol/session-status.ts'
import { messages } from './messages.ts'

const WARNING_PERCENT = 80

export const contextUsageStyles = css`
  .context { display: inline-flex; flex: none; align-items: center; gap: 5px; font-variant-numeric: tabular-nums; white-space: nowrap; }
  .meter { width: 28px; height: 4px; overflow: hidden; border-radius: 2px; background: var(--line); }
  .meter span { display: block; height: 100%; background: var(--muted); }
  .meter.full span { background: var(--bad); }
`

/** Renders a share of the context window or, while its size is unknown, a token count. */
export function renderContextUsage({ contextTokens: tokens, contextWindow }: SessionSnapshot): unknown {
  if (!tokens) return nothing
  if (!contextWindow) return html`<span class="context">${messages.contextTokens({ tokens })}</span>`
  const percent = Math.min(100, Math.ceil((100 * tokens) / contextWindow))
  return html`<span class="context" title=${messages.contextDetail({ tokens, contextWindow })}>
    ${messages.contextShare({ percent })}<span class="meter ${percent >= WARNING_PERCENT ? 'full' : ''}"><span .style=${`width: ${percent}%`}></span></span>
  </span>`
}
