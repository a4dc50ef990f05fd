import { css, html, nothing } from 'lit'
import { Check, CircleSlash, Ellipsis, Hand, type IconNode, MessageCircleQuestionMark, Server, Unplug } from 'lucide'
import { formatSessionStatus } from '../../common/session-labels.ts'
import { type DisplayStatus, getDisplayStatus } from '../../protocol/session-status.ts'
import type { AgentLabel, SessionCard } from '../../protocol/sessions.ts'
import { renderIcon } from '../common/icon.ts'
import { messages } from './messages.ts'

const STATUS_ICONS: Record<DisplayStatus, IconNode> = {
  waiting_permission: Hand,
  question: MessageCircleQuestionMark,
  working: Ellipsis,
  done: Check,
  aborted: CircleSlash,
  offline: Unplug,
}

/** A class named after a status sets `--tone` and `--soft` for its descendants. */
export const markStyles = css`
  .waiting_permission, .question { --tone: var(--accent-ink); --soft: var(--accent-soft); }
  .working { --tone: var(--info); --soft: var(--info-soft); }
  .done { --tone: var(--good); --soft: var(--good-soft); }
  .offline { --tone: var(--muted); --soft: var(--sunken); }
  .aborted { --tone: var(--bad); --soft: var(--bad-soft); }
  .status-mark { position: relative; display: grid; flex: none; place-content: center; width: var(--mark-size, 28px); height: var(--mark-size, 28px); border-radius: 50%; background: var(--soft); color: var(--tone); }
  .status-mark:is(.waiting_permission, .question) { background: var(--accent); color: var(--on-accent); }
  .unread-mark { position: absolute; top: -3px; right: -4px; width: 11px; height: 11px; border: 2px solid var(--surface); border-radius: 50%; background: #f0603c; }
  .status-label { flex: none; color: var(--tone); font-weight: 600; }
  .agent-mark { flex: none; min-width: 21px; padding: 0 2px; border: 1px solid var(--line); border-radius: 5px; background: var(--sunken); color: var(--muted); font-size: 10px; font-weight: 700; line-height: 14px; text-align: center; white-space: nowrap; }
  .host-mark { display: inline-flex; flex: 0 1 auto; align-items: center; gap: 3px; min-width: 44px; max-width: 110px; padding: 0 5px; border-radius: 5px; background: var(--info-soft); color: var(--info); font-size: 11px; font-weight: 600; line-height: 16px; }
`

export function renderStatusMark(card: SessionCard, iconSize = 15): unknown {
  const status = getDisplayStatus(card)
  return html`<span class="status-mark ${status}">
    ${renderIcon(STATUS_ICONS[status], iconSize)}${card.unread ? html`<span class="unread-mark" role="img" aria-label=${messages.unread()}></span>` : nothing}
  </span>`
}

export function renderStatusLabel(card: SessionCard): unknown {
  return html`<span class="status-label ${getDisplayStatus(card)}">${formatSessionStatus(card)}</span>`
}

export function renderAgentMark({ displayName, mark }: AgentLabel): unknown {
  return html`<span class="agent-mark" role="img" title=${displayName} aria-label=${displayName}>${mark}</span>`
}

export function renderHostMark(host: string | null): unknown {
  return host === null
    ? nothing
    : html`<span class="host-mark" title=${messages.onHost({ host })}>${renderIcon(Server, 10)}<span class="one-line">${host}</span></span>`
}

/** Returns text such as "2 waiting · 1 unread", without the counts that are zero. */
export function formatAttentionCounts({
  waitingCount,
  unreadCount,
}: {
  waitingCount: number
  unreadCount: number
}): string {
  return [
    waitingCount > 0 && messages.waitingCount({ count: waitingCount }),
    unreadCount > 0 && messages.unreadCount({ count: unreadCount }),
  ]
    .filter(Boolean)
    .join(' · ')
}
