import { css, html, nothing } from 'lit'
import { SquareTerminal, X } from 'lucide'
import { formatSessionKey, getSessionKey, isWaitingForUser } from '../../protocol/session-status.ts'
import type { SessionCard } from '../../protocol/sessions.ts'
import { renderIcon } from '../common/icon.ts'
import { showToast, toastOnError } from '../common/toast.ts'
import './elapsed-time.ts'
import { renderAgentMark, renderHostMark, renderStatusLabel, renderStatusMark } from './marks.ts'
import { messages } from './messages.ts'
import { openSessionsPage } from './routes.ts'
import { sessionsClient } from './service.ts'

export const petRowStyles = css`
  li { --mark-size: 20px; --row: var(--surface); position: relative; border-radius: 10px; background: var(--row); }
  li.waiting { --row: light-dark(#fef6e2, #382e1e); }
  li:is(:hover, :has(:focus-visible)) { --row: light-dark(#f7f0e1, #3b342b); }
  button.main, button.main:hover:enabled { display: flex; justify-content: start; gap: 6px; width: 100%; min-height: 28px; padding: 0 var(--space-2) 0 5px; border: 0; border-radius: inherit; background: none; font-size: 13px; font-weight: 400; text-align: start; outline-offset: -2px; }
  .main .status-mark { margin-right: 2px; }
  .project { flex: 0 0 auto; max-width: 34%; font-weight: 650; }
  .title { color: var(--muted); }
  :is(.waiting, .unread) .title { color: var(--ink); }
  .main .status-label { font-size: var(--text-small); }
  .actions { position: absolute; inset: 1px 2px 1px auto; display: flex; padding-left: var(--space-4); border-radius: 9px; background: linear-gradient(90deg, transparent, var(--row) 14px); opacity: 0; }
  li:is(:hover, :has(:focus-visible)) .status-label { opacity: 0; }
  li:is(:hover, :has(:focus-visible)) .actions { opacity: 1; }
`

async function jumpToTerminal(card: SessionCard): Promise<void> {
  if ((await toastOnError(sessionsClient.call('jump', getSessionKey(card)))) !== false) return
  showToast(messages.jumpFailed())
  openSessionsPage(formatSessionKey(card))
}

/** Renders one session on one line. */
export function renderPetRow(card: SessionCard): unknown {
  const { title, project, since, unread, canJump } = card
  const isWaiting = isWaitingForUser(card)
  const key = getSessionKey(card)
  return html`<li class="${isWaiting ? 'waiting' : ''} ${unread ? 'unread' : ''}">
    <button class="main" title=${title} @click=${() => toastOnError(sessionsClient.call('open', key))}>
      ${renderStatusMark(card, 12)}${renderAgentMark(card.agentLabel)}
      <span class="project one-line">${project}</span>
      ${renderHostMark(card.host)}
      <span class="title grow one-line">${title === project ? nothing : title}</span>
      <span class="row ${isWaiting || card.isUnconfirmed ? '' : 'visually-hidden'}">${renderStatusLabel(card)}</span>
      <bori-elapsed .since=${since}></bori-elapsed>
    </button>
    <span class="actions">
      ${canJump ? html`<button class="icon-only small" title=${messages.focusTerminal()} aria-label=${messages.focusTerminalOf({ title })} @click=${() => jumpToTerminal(card)}>${renderIcon(SquareTerminal, 15)}</button>` : nothing}
      <button class="icon-only small" title=${messages.dismiss({ title })} aria-label=${messages.dismiss({ title })} @click=${() => toastOnError(sessionsClient.call('dismiss', key))}>${renderIcon(X, 14)}</button>
    </span>
  </li>`
}
