import { css, html, nothing } from 'lit'
import { GitBranch } from 'lucide'
import { formatToolName } from '../../common/tool-labels.ts'
import { formatSessionKey } from '../../protocol/session-status.ts'
import type { SessionCard } from '../../protocol/sessions.ts'
import { renderIcon } from '../common/icon.ts'
import { commandHintStyles, renderCopyCommandButton } from './command-hint.ts'
import { contextUsageStyles, renderContextUsage } from './context-usage.ts'
import './elapsed-time.ts'
import { markStyles, renderAgentMark, renderHostMark, renderStatusLabel, renderStatusMark } from './marks.ts'
import { messages } from './messages.ts'
import { openSessionsPage } from './routes.ts'

export const sessionRowStyles = [
  markStyles,
  contextUsageStyles,
  commandHintStyles,
  css`
    button.session { display: grid; grid-template-columns: 28px minmax(0, 1fr); align-items: center; gap: 10px; width: 100%; padding: 8px var(--space-3); border: 0; border-radius: 0; background: none; font-weight: 400; text-align: start; outline-offset: -2px; }
    .title { font-size: 13px; font-weight: 600; }
    .heading { gap: 5px; }
    .progress { display: block; }
    .progress code { font-size: 11.5px; }
    .progress b { font-weight: 600; }
    .location { gap: 5px; min-width: 0; }
    .location .project { flex: 0 1 auto; }
    .location .branch { flex: 1 1 0; gap: 3px; container-type: inline-size; }
    @container (max-width: 48px) { .branch > * { display: none; } }
    .location .context { margin-left: auto; padding-left: var(--space-1); }
    .help { padding: 0 var(--space-3) var(--space-2) 50px; }
  `,
]

/** Renders the current tool, or else the start of the last reply. */
export function renderProgress({ tool, reply, status, live, contextTokens, isUnconfirmed }: SessionCard): unknown {
  const idleText = status === 'done' && live && !contextTokens ? messages.ready() : ''
  const text = reply ?? (status === 'working' && !isUnconfirmed ? messages.thinking() : idleText)
  const content = tool ? html`<b>${formatToolName(tool.name)}</b> <code>${tool.detail}</code>` : text
  return content ? html`<span class="progress grow small one-line">${content}</span>` : nothing
}

export function renderLocation(card: SessionCard, suffix: unknown = nothing): unknown {
  const { project, branch, cwd, headless } = card
  return html`<span class="row location muted small">
    ${renderAgentMark(card.agentLabel)}
    <span class="project one-line" title=${cwd}>${project}</span>
    ${renderHostMark(card.host)}
    ${branch ? html`<span class="branch row" title=${branch}>${renderIcon(GitBranch, 12)}<span class="one-line">${branch}</span></span>` : nothing}
    ${headless ? html`<span class="tag">${messages.headless()}</span>` : nothing}
    ${suffix}
  </span>`
}

/** Renders a row of the Sessions page, which opens the detail view. */
export function renderSessionRow(card: SessionCard): unknown {
  const { title, since, reloadCommand } = card
  return html`<li>
    <button class="session" data-key=${formatSessionKey(card)} @click=${() => openSessionsPage(formatSessionKey(card))}>
      ${renderStatusMark(card)}
      <span>
        <span class="row heading small">
          <span class="title grow one-line" title=${title}>${title}</span>
          ${renderStatusLabel(card)}<bori-elapsed .since=${since}></bori-elapsed>
        </span>
        ${renderProgress(card)}${renderLocation(card, renderContextUsage(card))}
      </span>
    </button>
    ${reloadCommand ? html`<div class="help row small"><span class="muted">${messages.needsReload()}</span>${renderCopyCommandButton(reloadCommand)}</div>` : nothing}
  </li>`
}
