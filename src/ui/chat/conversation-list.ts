import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { ref } from 'lit/directives/ref.js'
import { CircleAlert, LoaderCircle, Pencil, X } from 'lucide'
import { formatLocalDate } from '../../common/local-time.ts'
import { getMessages } from '../../common/localization.ts'
import { type ConversationSummary, MAX_TITLE_LENGTH } from '../../protocol/chat.ts'
import { desktopClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { isComposing } from '../common/keys.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { formatClockTime, formatDayLabel } from '../history/dates.ts'
import { getDirectoryName } from './directory-picker.ts'
import { messageDraft } from './draft.ts'
import { conversationsClient } from './service.ts'
import { chatViewState } from './view-state.ts'

const messages = getMessages('chat', 'conversationList')

export const getConversationTitle = ({ title }: ConversationSummary): string => title || messages.untitled()

function renderStatus(status: ConversationSummary['status']): unknown {
  if (status === 'idle') return nothing
  const icon = { working: LoaderCircle, failed: CircleAlert, done: undefined }[status]
  return html`<span class="status row ${status} ${status === 'working' ? 'spin muted' : ''}" role="img" aria-label=${messages[status]()}>${icon ? renderIcon(icon, 14) : nothing}</span>`
}

function describeConversation({ updatedAtMs, directory, hasDraft }: ConversationSummary): string {
  const date = formatLocalDate(updatedAtMs)
  const time = date === formatLocalDate(Date.now()) ? formatClockTime(updatedAtMs) : formatDayLabel(date)
  return [time, directory && getDirectoryName(directory), hasDraft && messages.draft()].filter(Boolean).join(' · ')
}

function focusInput(input: Element | undefined): void {
  if (!(input instanceof HTMLInputElement)) return
  queueMicrotask(() => {
    input.focus()
    input.select()
  })
}

/** Lists the recent conversations. */
@customElement('bori-conversations')
export class ConversationListView extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: flex; flex-direction: column; }
      ul { flex: 1; margin: 0; padding: var(--space-2); overflow-y: auto; list-style: none; }
      li.row { gap: 0; min-height: 48px; padding-right: var(--space-1); border-radius: 10px; content-visibility: auto; contain-intrinsic-size: auto 48px; }
      li:hover { background: var(--hover); }
      li.current { background: var(--accent-soft); }
      button.select, button.select:hover:enabled { flex: 1; min-width: 0; padding: 5px 6px 5px 10px; border: 0; background: none; font-weight: 400; line-height: 1.35; text-align: left; outline-offset: -2px; }
      .select .grow > * { display: block; }
      .title { font-weight: 550; }
      .status.done { width: 8px; height: 8px; margin: 3px; border-radius: 50%; background: var(--info); }
      .status.failed { color: var(--bad); }
      li:not(:hover, :focus-within) .icon-only { width: 0; overflow: hidden; opacity: 0; border: 0; }
      input { margin: 0 2px 0 6px; }
      footer { padding: var(--space-2); border-top: 1px solid var(--line); text-align: center; }
    `,
  ]

  @state() private renamingId?: string
  readonly #state = new ServiceStateController(this, conversationsClient)

  override focus(): void {
    void this.updateComplete.then(() => this.renderRoot.querySelector<HTMLElement>('.current .select')?.focus())
  }

  override render(): unknown {
    const { conversations = [], currentId } = this.#state.value ?? {}
    return html`<ul aria-label=${messages.title()}>
        ${renderKeyedList(
          conversations,
          ({ id }) => id,
          (summary) => this.#renderRow(summary, summary.id === currentId),
        )}
      </ul>
      <footer><button class="quiet small" @click=${() => desktopClient.call('openPanel', { page: 'history' })}>${messages.openHistory()}</button></footer>`
  }

  #renderRow(summary: ConversationSummary, isCurrent: boolean): unknown {
    const { id, status } = summary
    const title = getConversationTitle(summary)
    if (id === this.renamingId) {
      return html`<li class="row"><input class="grow" aria-label=${messages.titleField()} maxlength=${MAX_TITLE_LENGTH} value=${summary.title}
        ${ref(focusInput)} @keydown=${this.#handleRenameKey} @blur=${this.#commitRename} /></li>`
    }
    return html`<li class="row ${isCurrent ? 'current' : ''}">
      <button class="select" aria-current=${isCurrent} title=${title} @click=${() => this.#select(id)}>
        <span class="grow"><span class="title one-line">${title}</span><span class="one-line muted small">${describeConversation(summary)}</span></span>
        ${renderStatus(status)}
      </button>
      <button class="icon-only small" aria-label=${messages.rename({ title })} @click=${() => this.#startRename(id)}>${renderIcon(Pencil, 13)}</button>
      <button class="icon-only small" ?hidden=${status === 'working'} title=${messages.removeHint()} aria-label=${messages.remove({ title })} @click=${(event: MouseEvent) => event.detail < 2 && toastOnError(conversationsClient.call('remove', { id }))}>${renderIcon(X, 14)}</button>
    </li>`
  }

  #select(id: string): void {
    void toastOnError(conversationsClient.call('select', { id }))
    chatViewState.update({ isListOpen: false })
    messageDraft.focusRequested.emit()
  }

  #startRename(id: string): void {
    this.renamingId = id
  }

  #handleRenameKey(event: KeyboardEvent): void {
    if (isComposing(event) || !['Enter', 'Escape'].includes(event.key)) return
    event.preventDefault()
    event.stopPropagation()
    if (event.key === 'Enter') this.#commitRename(event)
    this.renamingId = undefined
    this.focus()
  }

  #commitRename(event: Event): void {
    const id = this.renamingId
    const title = (event.target as HTMLInputElement).value.trim()
    this.renamingId = undefined
    if (id && title) void toastOnError(conversationsClient.call('rename', { id, title }))
  }
}
