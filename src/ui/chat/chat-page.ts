import { css, html, LitElement, nothing } from 'lit'
import { customElement, query } from 'lit/decorators.js'
import { ChevronDown, MessageCircle, Search, SquarePen, SquareTerminal } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { renderIcon } from '../common/icon.ts'
import { isComposing } from '../common/keys.ts'
import type { PanelPage } from '../common/parts.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { addWindowListener } from '../common/window-listener.ts'
import '../settings/settings-notice.ts'
import { openTerminal } from '../terminal/open.ts'
import './composer.ts'
import { getConversationTitle } from './conversation-list.ts'
import { messageDraft } from './draft.ts'
import './find-bar.ts'
import type { FindMatch, MessageList } from './message-list.ts'
import './message-list.ts'
import { chatClient, conversationsClient } from './service.ts'
import { chatViewState } from './view-state.ts'

const messages = getMessages('chat', 'chatPage')

/** From this width on, the conversation list stays open beside the messages. */
const wideLayoutQuery = matchMedia('(min-width: 820px)')
wideLayoutQuery.addEventListener('change', () => chatViewState.update({ isListOpen: false }))

function startConversation(): void {
  void toastOnError(chatClient.call('startNew'))
  chatViewState.update({ isListOpen: false })
  messageDraft.focusRequested.emit()
}

@customElement('bori-chat')
export class ChatView extends LitElement {
  static override styles = css`
    :host { position: relative; display: flex; height: 100%; }
    .conversation { display: flex; flex: 1; flex-direction: column; min-width: 0; }
    bori-messages { flex: 1; min-height: 0; }
    bori-conversations { flex: none; width: 240px; border-right: 1px solid var(--line); }
    bori-conversations.overlay { position: absolute; inset: 0; z-index: 4; width: auto; border: 0; border-radius: 0 0 var(--panel-radius); background: var(--page); }
  `

  @query('bori-messages') private messageList!: MessageList

  constructor() {
    super()
    acquireWhileConnected(this, () => chatViewState.changed.on(() => this.#showViews()))
    acquireWhileConnected(this, () => addWindowListener('keydown', (event) => this.#handleShortcut(event)))
    this.addEventListener('keydown', (event) => {
      if (event.key !== 'Escape' || !chatViewState.isListOpen || isComposing(event)) return
      event.preventDefault()
      chatViewState.update({ isListOpen: false })
      messageDraft.focusRequested.emit()
    })
  }

  override render(): unknown {
    const { isListOpen, isFindOpen } = chatViewState
    const showMatch = ({ detail }: CustomEvent<FindMatch | null>): unknown =>
      this.messageList.showMatch(detail ?? undefined)
    return html`
      ${isListOpen || wideLayoutQuery.matches ? html`<bori-conversations class=${isListOpen ? 'overlay' : ''}></bori-conversations>` : nothing}
      <div class="conversation" ?inert=${isListOpen}>
        ${isFindOpen ? html`<bori-find-bar @match=${showMatch}></bori-find-bar>` : nothing}
        <bori-settings-notice inset></bori-settings-notice><bori-messages></bori-messages><bori-composer></bori-composer>
      </div>
    `
  }

  /** Renders synchronously, so that the message input is no longer inert when it is focused. */
  #showViews(): void {
    this.requestUpdate()
    this.performUpdate()
    const { isListOpen, isFindOpen } = chatViewState
    if (isListOpen || isFindOpen)
      this.renderRoot.querySelector<HTMLElement>(isListOpen ? 'bori-conversations' : 'bori-find-bar')?.focus()
  }

  /** Uses `code`, since `key` is a Hangul letter under a Korean layout. */
  #handleShortcut(event: KeyboardEvent): void {
    if (!(event.ctrlKey || event.metaKey) || event.altKey || event.shiftKey || !this.checkVisibility()) return
    if (event.code === 'KeyF') chatViewState.update({ isFindOpen: true, isListOpen: false })
    else if (event.code === 'KeyN' && !event.repeat) startConversation()
    else return
    event.preventDefault()
  }
}

/** The current conversation's title and the chat's buttons, in the panel's header. */
@customElement('bori-chat-actions')
export class ChatActions extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { display: flex; align-items: center; gap: 2px; min-width: 0; }
      button { -webkit-app-region: no-drag; }
      .title { flex: 0 1 auto; min-width: 0; margin-right: auto; font-size: 15px; font-weight: 650; }
      button.title.quiet { margin-left: calc(-1 * var(--space-2)); padding: 0 var(--space-2); color: var(--ink); }
      button[aria-expanded='true'] .icon { rotate: 180deg; }
      .count { background: var(--info); color: var(--surface); }
    `,
  ]

  readonly #state = new ServiceStateController(this, conversationsClient)

  constructor() {
    super()
    acquireWhileConnected(this, () => chatViewState.changed.on(() => this.requestUpdate()))
  }

  override render(): unknown {
    const { conversations = [], currentId } = this.#state.value ?? {}
    const current = conversations.find(({ id }) => id === currentId)
    const title = current ? getConversationTitle(current) : ''
    const count = conversations.filter(({ status }) => status === 'done' || status === 'failed').length
    const { isListOpen } = chatViewState
    const listButton = html`<button class="title quiet" title=${messages.conversations()} aria-expanded=${isListOpen} @click=${() => chatViewState.update({ isListOpen: !isListOpen })}>
      <span class="visually-hidden">${messages.conversations()}: </span><span class="one-line">${title}</span>
      ${count > 0 ? html`<span class="tag count" title=${messages.unreadCount({ count })}>${count}</span>` : nothing}
      ${renderIcon(ChevronDown, 15)}
    </button>`
    return html`
      ${wideLayoutQuery.matches ? html`<span class="title one-line">${title}</span>` : listButton}
      <button class="icon-only" title=${messages.find()} aria-label=${messages.find()} @click=${() => chatViewState.update({ isFindOpen: true, isListOpen: false })}>${renderIcon(Search, 17)}</button>
      <button class="icon-only" title=${messages.terminal()} aria-label=${messages.terminal()} @click=${openTerminal}>${renderIcon(SquareTerminal, 18)}</button>
      <button class="icon-only" title=${messages.startNew()} aria-label=${messages.startNew()} @click=${startConversation}>${renderIcon(SquarePen, 18)}</button>
    `
  }
}

/** Loaded eagerly with the panel, unlike the other pages. */
export const chatPage: PanelPage = {
  icon: MessageCircle,
  title: messages.title,
  load: async () => {},
  render: () => html`<bori-chat></bori-chat>`,
}
