import { css, html, LitElement, nothing } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { guard } from 'lit/directives/guard.js'
import { ArrowDown, LoaderCircle } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { ChatItem } from '../../protocol/chat.ts'
import { renderIcon } from '../common/icon.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { addWindowListener } from '../common/window-listener.ts'
import { messageDraft } from './draft.ts'
import { type ItemContext, itemStyles, renderChatItem } from './item-views.ts'
import './message-editor.ts'
import { chatClient } from './service.ts'
import { chatTranscript } from './transcript.ts'
import { listFooterIds } from './turns.ts'
import './welcome.ts'

const messages = getMessages('chat', 'messageList')

/**
 * Items are rendered in pages of this size. At most three pages are in the DOM, regardless of the conversation's
 * length.
 */
const PAGE_SIZE = 50
const SCROLL_THRESHOLD_PIXELS = 600
/** At the end of the list, only the items that can fill the window are rendered, since every scroll repaints them all. */
const MIN_ITEM_HEIGHT_PIXELS = 28
/** A reply that starts sooner is not preceded by the indicator, which would only flicker. */
const THINKING_DELAY_MS = 150

export interface FindMatch {
  id: string
  pattern: RegExp
}

@customElement('bori-messages')
export class MessageList extends LitElement {
  static override styles = [
    baseStyles,
    itemStyles,
    css`
      :host { position: relative; }
      .scroller { height: 100%; overflow-y: auto; contain: strict; outline-offset: -2px; }
      /* Anchoring would scroll up when the first item is dropped, which reads as the user's scrolling. */
      .at-end { overflow-anchor: none; }
      .items { gap: 10px; max-width: var(--reading-width); min-height: 100%; margin: 0 auto; padding: var(--space-2) var(--space-4) var(--space-3); }
      .items > * { flex: none; width: 100%; }
      .latest { position: absolute; bottom: var(--space-2); left: calc(50% - 16px); width: 32px; padding: 0; border-radius: 50%; box-shadow: var(--shadow); }
    `,
  ]

  /** The index of the first rendered item while scrolled up. If undefined, the list stays scrolled to its end. */
  @state() private startIndex?: number
  @state() private editingId?: string
  @state() private isThinkingShown = false
  @query('.scroller') private scroller!: HTMLElement
  readonly #state = new ServiceStateController(this, chatClient)
  #lastScrollTop = 0
  #thinkingTimer?: number

  constructor() {
    super()
    acquireWhileConnected(this, () => chatTranscript.changed.on(() => this.requestUpdate()))
    acquireWhileConnected(this, () => messageDraft.sent.on(() => this.#scrollToEnd()))
    acquireWhileConnected(this, () => addWindowListener('resize', () => this.requestUpdate()))
    acquireWhileConnected(this, () => chatTranscript.loaded.on(() => this.hasUpdated && this.#scrollToEnd()))
  }

  /** Renders the item of `match`, highlights its matching text, and scrolls to it. Undefined clears the highlight. */
  async showMatch(match: FindMatch | undefined): Promise<void> {
    CSS.highlights?.delete('match')
    if (!match) return
    const { highlightMatches } = await import('../history/highlight.ts')
    this.startIndex = Math.max(0, [...chatTranscript.items.keys()].indexOf(match.id) - PAGE_SIZE)
    await this.updateComplete
    await Promise.all(
      [...this.renderRoot.querySelectorAll<LitElement>('bori-markdown')].map((view) => view.updateComplete),
    )
    const element = this.renderRoot.querySelector(`[data-id="${CSS.escape(match.id)}"]`)
    if (!element) return
    const { top } = (highlightMatches(element, match.pattern) ?? element).getBoundingClientRect()
    this.scroller.scrollTop += top - this.scroller.getBoundingClientRect().top - this.scroller.clientHeight / 3
    if (this.scroller.scrollHeight <= this.scroller.clientHeight) this.startIndex = undefined
  }

  readonly #startEdit = (id?: string): void => {
    this.editingId = id
  }

  #renderItem(item: ChatItem, context: ItemContext): unknown {
    if (item.kind === 'user' && item.id === this.editingId)
      return html`<bori-message-editor .item=${item} @close=${() => this.#startEdit()}></bori-message-editor>`
    return html`<div class="item" data-id=${item.id}>${renderChatItem(item, context)}</div>`
  }

  override willUpdate(): void {
    if (this.#state.value?.activity === 'thinking') {
      this.#thinkingTimer ??= setTimeout(() => {
        this.isThinkingShown = true
      }, THINKING_DELAY_MS)
      return
    }
    clearTimeout(this.#thinkingTimer)
    this.#thinkingTimer = undefined
    this.isThinkingShown = false
  }

  override firstUpdated(): void {
    const observer = new ResizeObserver(() => this.startIndex === undefined && this.#scrollToEnd())
    for (const element of [this.scroller, ...this.scroller.children]) observer.observe(element)
  }

  #scrollToEnd(): void {
    this.startIndex = undefined
    this.scroller.scrollTop = this.scroller.scrollHeight
    this.#lastScrollTop = this.scroller.scrollTop
  }

  #handleScroll(): void {
    const { scrollTop, scrollHeight, clientHeight } = this.scroller
    const distanceToEnd = scrollHeight - scrollTop - clientHeight
    const hasScrolledUp = scrollTop < this.#lastScrollTop
    this.#lastScrollTop = scrollTop
    const itemCount = chatTranscript.items.size
    if (hasScrolledUp && distanceToEnd > 4) this.startIndex ??= Math.max(0, itemCount - PAGE_SIZE)
    if (this.startIndex === undefined) return
    if (scrollTop < SCROLL_THRESHOLD_PIXELS && this.startIndex > 0) {
      // Scroll anchoring preserves the position when items are prepended, except at `scrollTop` 0.
      if (scrollTop === 0) this.scroller.scrollTop = 1
      this.startIndex = Math.max(0, this.startIndex - PAGE_SIZE)
    } else if (this.startIndex + PAGE_SIZE * 3 < itemCount) {
      if (distanceToEnd < SCROLL_THRESHOLD_PIXELS) this.startIndex += PAGE_SIZE
    } else if (distanceToEnd <= 4) this.startIndex = undefined
  }

  override render(): unknown {
    const allItems = [...chatTranscript.items.values()]
    const firstIndex = this.startIndex !== undefined && this.startIndex < allItems.length ? this.startIndex : undefined
    const renderedItems =
      firstIndex === undefined
        ? allItems.slice(-Math.ceil(innerHeight / MIN_ITEM_HEIGHT_PIXELS))
        : allItems.slice(firstIndex, firstIndex + PAGE_SIZE * 3)
    const isQueued = (item: (typeof allItems)[number]): boolean => item.kind === 'user' && item.state === 'queued'
    const retryIds = new Set(renderedItems.map((item) => item.kind === 'notice' && item.retry))
    const { activity, retry } = this.#state.value ?? {}
    const lastMessageIndex = allItems.findLastIndex((item) => item.kind === 'user' && item.state === 'sent')
    const lastFooterId = lastMessageIndex < 0 ? undefined : listFooterIds(allItems.slice(lastMessageIndex)).at(0)
    const regenerableId = activity === 'idle' ? lastFooterId : undefined
    const footerIds = listFooterIds(renderedItems).filter((id) => id !== lastFooterId)
    const renderItems = (items: typeof allItems): unknown =>
      renderKeyedList(
        items,
        (item) => item.id,
        (item) => {
          const footer = item.id === regenerableId ? 'regenerate' : footerIds.includes(item.id) ? 'copy' : undefined
          const context = { hasRetryNotice: retryIds.has(item.id), footer, startEdit: this.#startEdit } as const
          return guard([item, context.hasRetryNotice, footer, item.id === this.editingId], () =>
            this.#renderItem(item, context),
          )
        },
      )
    return html`<div class="scroller ${firstIndex === undefined ? 'at-end' : ''}" role="log" aria-label=${messages.conversation()} tabindex="0" @scroll=${this.#handleScroll}>
        <div class="items column">
          ${chatTranscript.isLoaded && allItems.length === 0 ? html`<bori-welcome></bori-welcome>` : nothing}
          ${renderItems(renderedItems.filter((item) => !isQueued(item)))}
          <p class="row muted small spin" ?hidden=${!this.isThinkingShown}>${renderIcon(LoaderCircle, 14)} ${retry?.text ?? messages.thinking()}</p>
          ${renderItems(renderedItems.filter(isQueued))}
        </div>
      </div>
      <button class="latest" ?hidden=${firstIndex === undefined} aria-label=${messages.scrollToLatest()} @click=${this.#scrollToEnd}>${renderIcon(ArrowDown)}</button>`
  }
}
