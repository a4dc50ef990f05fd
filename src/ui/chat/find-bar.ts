import { css, html, LitElement } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { ChevronDown, ChevronUp, Search, X } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { createTermPattern } from '../../common/search-terms.ts'
import { MAX_QUERY_LENGTH } from '../../protocol/search-limits.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { isComposing } from '../common/keys.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { messageDraft } from './draft.ts'
import type { FindMatch } from './message-list.ts'
import { chatTranscript } from './transcript.ts'
import { chatViewState } from './view-state.ts'

const messages = getMessages('chat', 'findBar')

/** Searches every message of the conversation, rendered or not. Dispatches `match` with the selected one. */
@customElement('bori-find-bar')
export class FindBar extends LitElement {
  static override styles = [
    baseStyles,
    css`
      search { gap: 2px; padding: var(--space-1) var(--space-2) var(--space-1) var(--space-4); border-bottom: 1px solid var(--line); background: var(--surface); }
      input { border: 0; background: none; }
      input:focus-visible { outline: none; }
      output { margin-right: var(--space-1); white-space: nowrap; }
    `,
  ]

  @state() private matchIds: string[] = []
  @state() private matchIndex = 0
  @query('input') private input?: HTMLInputElement
  #pattern?: RegExp

  constructor() {
    super()
    acquireWhileConnected(this, () => chatTranscript.loaded.on(() => this.#search()))
  }

  override focus(): void {
    void this.updateComplete.then(() => {
      this.input?.focus()
      this.input?.select()
    })
  }

  override render(): unknown {
    const count = this.matchIds.length
    const status = count > 0 ? messages.position({ index: this.matchIndex + 1, count }) : messages.noMatches()
    return html`<search class="row" @keydown=${this.#handleKeyDown}>
      <span class="row muted">${renderIcon(Search, 15)}</span>
      <input class="grow" maxlength=${MAX_QUERY_LENGTH} aria-label=${messages.find()} placeholder=${messages.find()} @input=${this.#search} />
      <output class="muted small">${this.#pattern ? status : ''}</output>
      <button class="icon-only small" aria-label=${messages.previous()} ?disabled=${count === 0} @click=${() => this.#step(-1)}>${renderIcon(ChevronUp)}</button>
      <button class="icon-only small" aria-label=${messages.next()} ?disabled=${count === 0} @click=${() => this.#step(1)}>${renderIcon(ChevronDown)}</button>
      <button class="icon-only small" aria-label=${commonMessages.dismiss()} @click=${this.#close}>${renderIcon(X)}</button>
    </search>`
  }

  #handleKeyDown(event: KeyboardEvent): void {
    if (isComposing(event)) return
    if (event.key === 'Escape') this.#close()
    else if (event.key === 'Enter' && event.target === this.input) this.#step(event.shiftKey ? 1 : -1)
    else return
    event.preventDefault()
  }

  #listMatchIds(): string[] {
    const pattern = this.#pattern
    if (!pattern) return []
    return [...chatTranscript.items.values()]
      .filter((item) => 'text' in item && pattern.test(item.text))
      .map(({ id }) => id)
  }

  #search(): void {
    const text = this.input?.value.trim()
    this.#pattern = text ? createTermPattern([text.normalize()]) : undefined
    this.matchIds = this.#listMatchIds()
    this.#select(this.matchIds.length - 1)
  }

  #step(step: -1 | 1): void {
    const currentId = this.matchIds[this.matchIndex] ?? ''
    this.matchIds = this.#listMatchIds()
    this.#select((this.matchIds.indexOf(currentId) + step + this.matchIds.length) % this.matchIds.length)
  }

  #select(index: number): void {
    this.matchIndex = index
    const id = this.matchIds[index]
    const detail: FindMatch | undefined = id && this.#pattern ? { id, pattern: this.#pattern } : undefined
    this.dispatchEvent(new CustomEvent('match', { detail }))
  }

  #close(): void {
    this.#select(-1)
    chatViewState.update({ isFindOpen: false })
    messageDraft.focusRequested.emit()
  }
}
