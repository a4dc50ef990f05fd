import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, state } from 'lit/decorators.js'
import { ArrowLeft, GitFork, MessageCircle, Trash2 } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { EXCERPT_MESSAGE_COUNT } from '../../common/history-text.ts'
import { getMessages } from '../../common/localization.ts'
import { createTermPattern, parseSearchTerms } from '../../common/search-terms.ts'
import type { HistoryEntry, HistoryExcerpt, HistoryMessage } from '../../protocol/history.ts'
import { renderIcon } from '../common/icon.ts'
import '../common/markdown.ts'
import { commonMessages } from '../common/common-messages.ts'
import { baseStyles } from '../common/styles.ts'
import { showToast, toastOnError } from '../common/toast.ts'
import { commandHintStyles, renderCopyCommandButton } from '../sessions/command-hint.ts'
import { formatClockTime, formatDayLabel } from './dates.ts'
import { entryStyles, highlightStyles, renderOrigin } from './entry-views.ts'
import { highlightMatches } from './highlight.ts'
import { historyClient } from './service.ts'

const messages = getMessages('history', 'reader')

/** A longer reply is rendered as plain text, because Markdown layout would block the page. */
const MAX_MARKDOWN_LENGTH = 50_000

function renderMessage({ role, text: content, at }: HistoryMessage): unknown {
  if (role !== 'assistant') {
    return html`<div class="user row"><time class="muted">${formatClockTime(at)}</time><div class="plain">${content}</div></div>`
  }
  if (content.length > MAX_MARKDOWN_LENGTH) return html`<div class="plain">${content}</div>`
  return html`<bori-markdown .text=${content}></bori-markdown>`
}

/** Displays one conversation, one day at a time. Emits `back` to request closing. */
@customElement('bori-history-reader')
export class HistoryReader extends LitElement {
  static override styles = [
    baseStyles,
    highlightStyles,
    entryStyles,
    commandHintStyles,
    css`
      :host { display: flex; flex-direction: column; height: 100%; }
      .top { flex: none; padding: var(--space-2) var(--space-3) var(--space-2) var(--space-2); border-bottom: 1px solid var(--line); }
      h2 { font-size: var(--text); }
      select { flex: none; max-width: 34%; text-overflow: ellipsis; padding: 4px; font-size: 13px; }
      .messages { flex: 1; min-height: 0; gap: 10px; padding: var(--space-3) var(--space-4); overflow-y: auto; outline-offset: -2px; }
      .messages > * { flex: none; }
      .messages > button { align-self: center; }
      .card { gap: 6px; font-size: 13px; }
      .card .row { flex-wrap: wrap; gap: 4px; }
      .plain { min-width: 0; white-space: pre-wrap; }
      .user { align-self: flex-end; align-items: flex-end; max-width: 100%; margin-top: var(--space-1); }
      .user .plain { padding: 7px 13px; border-radius: 16px 16px 4px; background: var(--accent-soft); }
      time { flex: none; font-size: 11px; }
      .bottom { flex: none; padding: 10px var(--space-4); border-top: 1px solid var(--line); }
      .bottom .row { justify-content: space-between; }
      .bottom .row.confirmation { justify-content: flex-end; }
      .bottom .quiet { margin-left: calc(-1 * var(--space-2)); padding: 0 var(--space-2); }
    `,
  ]

  @property({ attribute: false }) entry!: HistoryEntry
  @property() query = ''
  @state() private excerpt?: HistoryExcerpt
  @state() private errorMessage?: string
  @state() private isConfirming = false
  @state() private isBusy = false

  constructor() {
    super()
    this.addEventListener('keydown', (event) => {
      if (event.key !== 'Escape') return
      event.preventDefault()
      if (this.isConfirming) void this.#setConfirming(false)
      else this.#emitBack()
    })
  }

  override firstUpdated(): void {
    this.#queryElement('.messages')?.focus({ focusVisible: false } as FocusOptions)
    void this.#loadExcerpt(this.entry.date)
  }

  override render(): unknown {
    const day = this.excerpt?.day ?? this.entry
    const days = this.excerpt?.days ?? []
    const daySelect = html`<select aria-label=${messages.day()} @change=${(event: Event) => this.#loadExcerpt((event.target as HTMLSelectElement).value)}>
      ${days.map(({ date }) => html`<option value=${date} .selected=${date === day.date}>${formatDayLabel(date)}</option>`)}
    </select>`
    return html`
      <div class="top row">
        <button class="icon-only" aria-label=${messages.back()} title=${messages.back()} @click=${this.#emitBack}>${renderIcon(ArrowLeft, 18)}</button>
        <div class="grow">
          <h2 class="one-line" title=${day.title}>${day.title}</h2>
          ${renderOrigin(day, days.length > 1 ? undefined : formatDayLabel(day.date))}
        </div>
        ${days.length > 1 ? daySelect : nothing}
      </div>
      <div class="messages column" role="region" tabindex="0" aria-label=${messages.messageList()}>
        ${this.errorMessage ? html`<p class="notice bad" role="alert">${this.errorMessage}</p>` : nothing}
        ${this.excerpt ? this.#renderExcerpt(this.excerpt) : nothing}
      </div>
      <div class="bottom column">${this.isConfirming ? this.#renderConfirmation() : this.#renderActions(day)}</div>
    `
  }

  #renderExcerpt({ day, messages: excerptMessages, start, total }: HistoryExcerpt): unknown {
    const topics = day.topics.map((topic) => html`<span class="tag">${topic}</span>`)
    const renderPageButton = (label: string, startIndex: number): unknown =>
      html`<button class="small" @click=${() => this.#loadExcerpt(day.date, Math.max(0, startIndex))}>${label}</button>`
    return html`
      ${day.summary ? html`<div class="card column"><p>${day.summary}</p><div class="row" ?hidden=${topics.length === 0}>${topics}</div></div>` : nothing}
      ${start > 0 ? renderPageButton(messages.earlier(), start - EXCERPT_MESSAGE_COUNT) : nothing}
      ${excerptMessages.map(renderMessage)}
      ${start + excerptMessages.length < total ? renderPageButton(messages.later(), start + excerptMessages.length) : nothing}
    `
  }

  #renderActions({ source, agentName, resumeCommand }: HistoryEntry): unknown {
    const isPruned = source !== 'transcript'
    const isLive = !isPruned && this.excerpt?.isLive
    const agent = agentName ?? 'Claude Code'
    const hint = isPruned
      ? messages.prunedHint({ agent })
      : resumeCommand
        ? messages.resumeHint({ agent })
        : isLive && messages.liveHint()
    return html`
      ${hint ? html`<p class="muted small">${hint}</p>` : nothing}
      ${resumeCommand ? html`<div class="row">${renderCopyCommandButton(resumeCommand)}</div>` : nothing}
      <div class="row">
        <button class="quiet" @click=${() => this.#setConfirming(true)}>${renderIcon(Trash2)}${messages.delete()}</button>
        <button class="primary" ?disabled=${this.isBusy} @click=${() => this.#runCommand('continue')}>
          ${renderIcon(isLive ? GitFork : MessageCircle)}${isPruned || agentName ? messages.startWithHandoff() : isLive ? messages.fork() : messages.resume()}
        </button>
      </div>
    `
  }

  #renderConfirmation(): unknown {
    return html`
      <p class="small" role="alert">${messages.confirmDelete()}</p>
      <div class="row confirmation">
        <button @click=${() => this.#setConfirming(false)}>${commonMessages.cancel()}</button>
        <button class="danger" ?disabled=${this.isBusy} @click=${() => this.#runCommand('delete')}>${renderIcon(Trash2)}${messages.delete()}</button>
      </div>
    `
  }

  async #loadExcerpt(date: string, start?: number): Promise<void> {
    const isPagingBackward = start !== undefined && start < (this.excerpt?.start ?? 0)
    try {
      this.excerpt = await historyClient.call('read', { id: this.entry.id, date, query: this.query, start })
      this.errorMessage = undefined
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
    }
    await this.updateComplete
    const messageList = this.#queryElement('.messages')
    if (!messageList) return
    await Promise.all(
      [...messageList.querySelectorAll<LitElement>('bori-markdown')].map((reply) => reply.updateComplete),
    )
    messageList.scrollTop = isPagingBackward ? messageList.scrollHeight : 0
    const firstMatch = highlightMatches(messageList, createTermPattern(parseSearchTerms(this.query)))
    if (start !== undefined) messageList.focus()
    else if (firstMatch)
      messageList.scrollTop =
        firstMatch.getBoundingClientRect().top - messageList.offsetTop - messageList.clientHeight / 2
  }

  /** Focuses Cancel when the confirmation opens, and Delete when it closes. */
  async #setConfirming(isConfirming: boolean): Promise<void> {
    this.isConfirming = isConfirming
    await this.updateComplete
    this.#queryElement('.bottom button')?.focus()
  }

  async #runCommand(command: 'continue' | 'delete'): Promise<void> {
    this.isBusy = true
    const isSuccess = await toastOnError(historyClient.call(command, { id: this.entry.id }).then(() => true))
    this.isBusy = false
    if (!isSuccess || command !== 'delete') return
    showToast(messages.deleted())
    this.#emitBack()
  }

  #emitBack(): void {
    this.dispatchEvent(new Event('back'))
  }

  #queryElement(selector: string): HTMLElement | null {
    return this.renderRoot.querySelector(selector)
  }
}
