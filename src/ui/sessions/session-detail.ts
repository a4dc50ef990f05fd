import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { ArrowLeft, MessageCircle, SquareTerminal } from 'lucide'
import { toDisposable } from '../../common/disposable.ts'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { countChangedFiles, type SessionActivity } from '../../protocol/session-activity.ts'
import { getSessionKey, isActive } from '../../protocol/session-status.ts'
import type { SessionCard } from '../../protocol/sessions.ts'
import { commonMessages } from '../common/common-messages.ts'
import { desktopClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import '../common/markdown.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { addWindowListener } from '../common/window-listener.ts'
import '../usage/session-tokens.ts'
import { renderChanges } from './changed-files.ts'
import { renderCopyCommandButton } from './command-hint.ts'
import { renderContextUsage } from './context-usage.ts'
import { jobListStyles, renderJobLists } from './job-lists.ts'
import { renderStatusLabel } from './marks.ts'
import { messages as sessionMessages } from './messages.ts'
import './reply-box.ts'
import type { ReplyBox } from './reply-box.ts'
import { openSessionsPage } from './routes.ts'
import { sessionsClient } from './service.ts'
import { renderLocation, renderProgress, sessionRowStyles } from './session-row.ts'

const messages = getMessages('sessions', 'detail')

/** Neither a subagent's progress nor a file's content changes the card, so those are also polled. */
const POLL_INTERVAL_MS = 3000
const TABS = ['replyTab', 'filesTab', 'jobsTab'] as const
type Tab = (typeof TABS)[number]

/** One session's last reply, changes and jobs, above its reply box. */
@customElement('bori-session-detail')
export class SessionDetail extends LitElement {
  static override styles = [
    baseStyles,
    sessionRowStyles,
    jobListStyles,
    css`
      :host { display: flex; flex-direction: column; height: 100%; }
      header { padding: var(--space-2) var(--space-2) 0; }
      header .row:first-child { gap: var(--space-1); }
      h2 { font-size: 15px; }
      header :is(.location, .usage) { margin: 0 var(--space-2); }
      header .usage { flex-wrap: wrap; gap: 0 var(--space-3); margin-top: 2px; }
      .toolbar { margin-top: 2px; padding: 0 var(--space-4) 0 var(--space-2); border-bottom: 1px solid var(--line); gap: 5px; min-height: 34px; }
      [role='tablist'] { gap: 0; }
      button[role='tab'], button[role='tab']:hover:enabled { gap: 5px; min-height: 34px; padding: 0 var(--space-2); border: 0; border-radius: 0; background: none; color: var(--muted); font-size: 13px; outline-offset: -4px; }
      button[role='tab']:hover:enabled, button[role='tab'][aria-selected='true'] { color: var(--ink); }
      button[role='tab'][aria-selected='true'] { box-shadow: 0 -2px var(--accent) inset; }
      [role='tab'] .tag { padding: 0 6px; font-size: 11px; }
      .content { display: flex; flex: 1; flex-direction: column; min-height: 0; padding: var(--space-3) var(--space-4); overflow-y: auto; outline-offset: -2px; }
      .content > * { flex-shrink: 0; }
      .content:has(> bori-changed-files) { gap: var(--space-4); }
      footer.column { gap: 6px; padding: var(--space-2) var(--space-3) var(--space-3); }
      .notice.column { align-items: start; gap: 6px; }
      .notice button { color: var(--ink); }
    `,
  ]

  /** The element must be recreated for another session. */
  @property({ attribute: false }) card!: SessionCard
  @state() private tab: Tab = 'replyTab'
  /** Null if the session has no reply. */
  @state() private reply?: string | null
  /** Null if nothing is recorded. */
  @state() private activity?: SessionActivity | null
  @state() private errorMessage?: string
  @state() private resumeCommand?: string | null
  @state() private hasJumpFailed = false
  readonly #desktop = new ServiceStateController(this, desktopClient)
  #isFetching = false
  #isStale = true
  #sequenceNumber?: number

  constructor() {
    super()
    acquireWhileConnected(this, () => addWindowListener('focus', () => this.requestUpdate()))
    acquireWhileConnected(this, () => {
      const timer = setInterval(() => {
        this.#isStale ||= isActive(this.card.status) || this.tab === 'filesTab'
        void this.#fetchUntilCurrent()
      }, POLL_INTERVAL_MS)
      return toDisposable(() => clearInterval(timer))
    })
  }

  override updated(changed: PropertyValues<this>): void {
    if (changed.has('card') && JSON.stringify(changed.get('card')) !== JSON.stringify(this.card)) this.#isStale = true
    const { isPanelOpen, page } = this.#desktop.value ?? {}
    if (!isPanelOpen) return
    void this.#fetchUntilCurrent()
    const isNavigation = page?.sequenceNumber !== this.#sequenceNumber
    this.#sequenceNumber = page?.sequenceNumber
    if (isNavigation) setTimeout(() => this.renderRoot.querySelector<ReplyBox>('bori-reply-box')?.focus())
    if (this.card.unread && (isNavigation || (document.hasFocus() && this.tab === 'replyTab')))
      void toastOnError(sessionsClient.call('markRead', getSessionKey(this.card)))
  }

  override render(): unknown {
    const { card } = this
    return html`
      <header>
        <div class="row">
          <button class="icon-only" title=${sessionMessages.allSessions()} aria-label=${sessionMessages.allSessions()} @click=${() => openSessionsPage()}>${renderIcon(ArrowLeft, 18)}</button>
          <h2 class="grow one-line" title=${card.title}>${card.title}</h2>
          ${card.canJump ? html`<button class="icon-only" title=${sessionMessages.focusTerminal()} aria-label=${sessionMessages.focusTerminal()} @click=${this.#jumpToTerminal}>${renderIcon(SquareTerminal, 18)}</button>` : nothing}
        </div>
        ${renderLocation(card)}
        <p class="usage row muted small">${renderContextUsage(card)}<bori-session-tokens .session=${card}></bori-session-tokens></p>
      </header>
      <div class="toolbar row small">
        <div class="row grow" role="tablist" aria-label=${card.title} @keydown=${this.#handleTabKey}>${this.#tabs.map((tab) => this.#renderTab(tab))}</div>
        ${renderStatusLabel(card)}<bori-elapsed .since=${card.since}></bori-elapsed>
      </div>
      <div class="content" role="tabpanel" tabindex="0" aria-labelledby=${this.tab}>
        ${this.errorMessage ? html`<p class="notice bad small" role="alert">${this.errorMessage}</p>` : nothing}
        ${this.#renderContent()}
      </div>
      <footer class="column">
        ${this.#renderNotice()}
        <bori-reply-box .card=${card} @jump=${this.#jumpToTerminal}></bori-reply-box>
      </footer>
    `
  }

  get #tabs(): readonly Tab[] {
    return this.card.hasActivity ? TABS : ['replyTab']
  }

  #renderTab(tab: Tab): unknown {
    const { changes, subagents, backgroundTasks } = this.activity ?? {}
    const runningCount = [...(subagents?.items ?? []), ...(backgroundTasks?.items ?? [])].filter(
      ({ status }) => status === 'running',
    ).length
    const fileCount = changes && countChangedFiles(changes)
    const isSelected = tab === this.tab
    const selectTab = (): void => {
      this.tab = tab
    }
    return html`<button id=${tab} role="tab" aria-selected=${isSelected} tabindex=${isSelected ? 0 : -1} @click=${selectTab}>
      ${messages[tab]()}
      ${tab === 'filesTab' && fileCount ? html`<span class="tag">${fileCount}</span>` : nothing}
      ${tab === 'jobsTab' && runningCount ? html`<span class="tag info" title=${messages.runningCount({ count: runningCount })}>${runningCount}</span>` : nothing}
    </button>`
  }

  #renderContent(): unknown {
    const { tab, reply, activity } = this
    if ((tab === 'replyTab' ? reply : activity) === undefined)
      return this.errorMessage ? nothing : html`<p class="empty" role="status">${commonMessages.loading()}</p>`
    if (tab === 'replyTab' && reply) return html`<bori-markdown .text=${reply}></bori-markdown>`
    if (tab === 'replyTab' || !activity)
      return html`<div class="empty">${renderIcon(MessageCircle, 28)}<p>${tab === 'replyTab' ? messages.noReply() : messages.noRecord()}</p></div>`
    if (tab === 'jobsTab') return renderJobLists(activity)
    return renderChanges(this.card, activity.changes)
  }

  #renderNotice(): unknown {
    const { card, resumeCommand } = this
    if (this.hasJumpFailed || (!card.live && !isActive(card.status))) {
      const text = card.live ? sessionMessages.jumpFailed() : messages.ended()
      return html`<div class="notice column muted small" role="status">
        <p>${text} ${resumeCommand ? messages.resumeHint() : nothing}</p>${resumeCommand ? renderCopyCommandButton(resumeCommand) : nothing}
      </div>`
    }
    if (!card.tool && (card.status !== 'working' || card.isUnconfirmed)) return nothing
    return html`<div class="notice row ${card.status === 'working' ? 'info' : 'attention'}">${renderProgress({ ...card, reply: undefined })}</div>`
  }

  async #handleTabKey({ key }: KeyboardEvent): Promise<void> {
    const step = { ArrowLeft: -1, ArrowRight: 1 }[key]
    if (!step) return
    this.tab = this.#tabs.at((this.#tabs.indexOf(this.tab) + step) % this.#tabs.length) ?? this.tab
    await this.updateComplete
    this.renderRoot.querySelector<HTMLElement>(`#${this.tab}`)?.focus()
  }

  async #jumpToTerminal(): Promise<void> {
    this.hasJumpFailed = (await toastOnError(sessionsClient.call('jump', getSessionKey(this.card)))) === false
  }

  /** Fetches nothing while the panel is closed, and has one set of requests in flight at a time. */
  async #fetchUntilCurrent(): Promise<void> {
    if (this.#isFetching) return
    this.#isFetching = true
    while (this.#isStale && this.isConnected && this.#desktop.value?.isPanelOpen) {
      this.#isStale = false
      try {
        await Promise.all([this.#fetchReply(), this.#fetchActivity()])
        this.errorMessage = undefined
      } catch (error) {
        this.errorMessage = getErrorMessage(error)
      }
    }
    this.#isFetching = false
  }

  async #fetchReply(): Promise<void> {
    const key = getSessionKey(this.card)
    this.reply = (await sessionsClient.call('readLastReply', key)) ?? null
    this.resumeCommand = await sessionsClient.call('getResumeCommand', key)
  }

  async #fetchActivity(): Promise<void> {
    const activity = (await sessionsClient.call('getActivity', getSessionKey(this.card))) ?? null
    if (JSON.stringify(activity) !== JSON.stringify(this.activity)) this.activity = activity
  }
}
