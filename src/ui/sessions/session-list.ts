import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { Plus, SquareTerminal } from 'lucide'
import { NEW_SESSION_ROUTE } from '../../protocol/projects.ts'
import { formatSessionKey, isWaitingForUser, SESSION_STATUSES } from '../../protocol/session-status.ts'
import type { SessionCard } from '../../protocol/sessions.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import '../usage/usage.ts'
import './connect.ts'
import { messages } from './messages.ts'
import { openSessionsPage } from './routes.ts'
import { sessionsClient } from './service.ts'
import { renderSessionRow, sessionRowStyles } from './session-row.ts'

const PAGE_SIZE = 40
const GROUPS = ['waitingGroup', 'unreadGroup', 'workingGroup', 'recentGroup'] as const

function getGroup(card: SessionCard): (typeof GROUPS)[number] {
  if (isWaitingForUser(card)) return 'waitingGroup'
  if (card.unread) return 'unreadGroup'
  return card.status === 'working' ? 'workingGroup' : 'recentGroup'
}

@customElement('bori-session-list')
export class SessionList extends LitElement {
  static override styles = [
    baseStyles,
    pageStyles,
    sessionRowStyles,
    css`
      :host { gap: var(--space-2); padding-top: var(--space-3); }
      header { min-height: 26px; margin-bottom: 4px; }
      h2 { color: var(--muted); font-size: var(--text-small); }
      ul.card { margin: 0; padding: 0; overflow: hidden; list-style: none; }
      li + li { border-top: 1px solid var(--line); }
      .empty h2 { font-size: var(--text-large); }
    `,
  ]

  @property({ attribute: false }) cards: SessionCard[] = []
  @state() private visibleCount = PAGE_SIZE

  focusRow(key: string): void {
    this.renderRoot.querySelector<HTMLElement>(`[data-key="${CSS.escape(key)}"]`)?.focus()
  }

  override render(): unknown {
    // By `since`, so that a working session does not move with each tool call.
    const cards = this.cards.toSorted(
      (a, b) =>
        GROUPS.indexOf(getGroup(a)) - GROUPS.indexOf(getGroup(b)) ||
        SESSION_STATUSES.indexOf(a.status) - SESSION_STATUSES.indexOf(b.status) ||
        b.since - a.since,
    )
    const groups = [...Map.groupBy(cards.slice(0, this.visibleCount), getGroup)]
    const hiddenCount = Math.max(0, cards.length - this.visibleCount)
    const newSessionButton = html`<button class="small" @click=${() => openSessionsPage(NEW_SESSION_ROUTE)}>${renderIcon(Plus, 14)}${messages.newSession()}</button>`
    const markAllReadButton = html`<button class="quiet small" @click=${() => toastOnError(sessionsClient.call('markAllRead'))}>${messages.markAllRead()}</button>`
    const markAllReadIndex = groups.findLastIndex(([, groupCards]) => groupCards.some(({ unread }) => unread))
    return html`
      <bori-connect></bori-connect>
      <bori-usage></bori-usage>
      ${cards.length > 0 ? nothing : html`<div class="empty">${renderIcon(SquareTerminal, 32)}<h2>${messages.emptyTitle()}</h2><p>${messages.emptyHint()}</p>${newSessionButton}</div>`}
      ${renderKeyedList(
        groups,
        ([group]) => group,
        ([group, groupCards], index) => html`<div>
        <header class="row"><h2 class="grow">${messages[group]()}</h2>${index === markAllReadIndex ? markAllReadButton : nothing}${index === 0 ? newSessionButton : nothing}</header>
        <ul class="card">${renderKeyedList(groupCards, formatSessionKey, renderSessionRow)}</ul>
      </div>`,
      )}
      <button ?hidden=${hiddenCount === 0} @click=${this.#showMore}>${messages.more({ count: Math.min(hiddenCount, PAGE_SIZE) })}</button>
    `
  }

  #showMore(): void {
    this.visibleCount += PAGE_SIZE
  }
}
