import { css, html, LitElement, nothing } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { ChevronsUpDown, X } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { BubbleMessage, bubbleService } from '../../protocol/bubble.ts'
import type { permissionsService } from '../../protocol/permissions.ts'
import { hostClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import '../common/markdown.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderKeyedList } from '../common/repeat.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles, bubbleStyles, bubbleTailStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'

const service = hostClient.getService<typeof bubbleService>('bubble')

const messages = getMessages('desktop', 'messageBubble')

/** A message is obscured if less than this fraction of it is in the list's viewport. */
const MIN_VISIBLE_RATIO = 0.6

/** Every pending message, newest first. Those that do not fit are counted in a footer, which scrolls to them. */
@customElement('bori-message-bubble')
export class MessageBubbleElement extends LitElement {
  static override styles = [
    baseStyles,
    bubbleStyles,
    bubbleTailStyles,
    css`
      .bubble { display: flex; flex: 0 1 auto; flex-direction: column; min-height: 34px; padding: 0; }
      /* The height that the prompt leaves free, but at least 42% of the available height. */
      .beside-prompt { max-height: max(var(--available-height) * 0.42, var(--available-height) - var(--prompt-height, 0px) - var(--inbox-height, 0px) - var(--space-2)); }
      .beside-prompt::after { display: none; }
      .list { min-height: 0; overflow-y: auto; border-radius: inherit; }
      .message { padding: var(--space-3) var(--space-2) var(--space-3) 14px; }
      .message + .message { border-top: 1px solid var(--line); }
      .top { align-items: flex-start; }
      /* Reversed, so that streaming text stays scrolled to its end. */
      .text { display: flex; flex-direction: column-reverse; max-height: min(220px, var(--available-height) * 0.42); padding-top: 2px; overflow-y: auto; }
      p { white-space: pre-wrap; }
      .actions { flex-wrap: wrap; margin-top: var(--space-2); }
      button.more, button.more:hover:enabled { min-height: 32px; background: none; border: 0; border-radius: inherit; color: var(--accent-ink); outline-offset: -2px; }
    `,
  ]

  @state() private obscuredIds = new Set<string>()
  @query('.list') private list?: HTMLElement
  readonly #state = new ServiceStateController(this, service)
  readonly #permissions = new ServiceStateController(
    this,
    hostClient.getService<typeof permissionsService>('permissions'),
  )
  #observer?: IntersectionObserver
  #observedIds: string[] = []

  override render(): unknown {
    const pending = this.#state.value?.messages ?? []
    if (pending.length === 0) return nothing
    const count = pending.filter(({ id }) => this.obscuredIds.has(id)).length
    return html`<div class="bubble ${this.#permissions.value?.head ? 'beside-prompt' : ''}">
      <div class="list">${renderKeyedList(pending, ({ id }) => id, renderMessage)}</div>
      <button class="more quiet small" ?hidden=${count === 0} @click=${this.#scrollToNext}>
        ${renderIcon(ChevronsUpDown, 14)} ${messages.obscuredCount({ count })}
      </button>
    </div>`
  }

  override updated(): void {
    const ids = this.#state.value?.messages.map(({ id }) => id) ?? []
    if (ids.join() === this.#observedIds.join()) return
    if (ids.some((id) => !this.#observedIds.includes(id))) this.list?.scrollTo(0, 0)
    this.#observedIds = ids
    this.#observer?.disconnect()
    this.#observer = new IntersectionObserver((entries) => this.#updateObscured(entries), {
      root: this.list,
      threshold: MIN_VISIBLE_RATIO,
    })
    for (const element of this.list?.children ?? []) this.#observer.observe(element)
  }

  #updateObscured(entries: IntersectionObserverEntry[]): void {
    const ids = new Set(this.#observedIds.filter((id) => this.obscuredIds.has(id)))
    for (const { target, intersectionRatio } of entries) {
      const id = target.getAttribute('data-id') ?? ''
      if (intersectionRatio < MIN_VISIBLE_RATIO) ids.add(id)
      else ids.delete(id)
    }
    this.obscuredIds = ids
    void service.call('setObscured', { ids: [...ids] })
  }

  /** Scrolls to the first obscured message below the visible ones, or back to the top. */
  #scrollToNext(): void {
    const lastVisibleIndex = this.#observedIds.findLastIndex((id) => !this.obscuredIds.has(id))
    const next = this.list?.children[lastVisibleIndex + 1] as HTMLElement | undefined
    this.list?.scrollTo(0, next?.offsetTop ?? 0)
  }
}

function renderMessage({ id, title, text, markdown, actions }: BubbleMessage): unknown {
  // The second click of a double click would hit the message that has moved under the pointer.
  const dismiss = ({ detail }: MouseEvent, action?: number): unknown =>
    detail < 2 && toastOnError(service.call('dismiss', { id, action }))
  return html`<div class="message" role="status" data-id=${id}>
    <div class="row top">
      <div class="grow text" tabindex="0">
        <div>
          ${title ? html`<strong>${title}</strong>` : nothing}
          ${markdown ? html`<bori-markdown .text=${text}></bori-markdown>` : html`<p>${text}</p>`}
        </div>
      </div>
      <button class="icon-only small" aria-label=${commonMessages.dismiss()} @click=${(event: MouseEvent) => dismiss(event)}>${renderIcon(X)}</button>
    </div>
    <div class="row actions" ?hidden=${actions.length === 0}>
      ${actions.map(
        (label, index) =>
          html`<button class="small ${index === 0 && actions.length > 1 ? 'primary' : ''}" @click=${(event: MouseEvent) => dismiss(event, index)}>${label}</button>`,
      )}
    </div>
  </div>`
}
