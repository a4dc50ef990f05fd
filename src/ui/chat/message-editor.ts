import { css, html, LitElement } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { getMessages } from '../../common/localization.ts'
import type { UserItem } from '../../protocol/chat.ts'
import { commonMessages } from '../common/common-messages.ts'
import { isComposing, isSendKey } from '../common/keys.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { messageDraft } from './draft.ts'
import { chatClient } from './service.ts'

const messages = getMessages('chat', 'itemViews')

/** Edits a sent message in place. Dispatches `close` when it is sent or cancelled. */
@customElement('bori-message-editor')
export class MessageEditor extends LitElement {
  static override styles = [
    baseStyles,
    css`
      .card { margin-top: var(--space-2); padding: var(--space-2); border-color: var(--accent-ink); }
      textarea { max-height: 240px; padding: var(--space-1); border: 0; background: none; resize: none; field-sizing: content; }
      textarea:focus-visible { outline: none; }
      p { padding-left: var(--space-1); }
    `,
  ]

  @property({ attribute: false }) item!: UserItem
  @state() private isSending = false
  @query('textarea') private textarea!: HTMLTextAreaElement

  override firstUpdated(): void {
    this.textarea.value = this.item.text
    this.textarea.focus()
  }

  override render(): unknown {
    return html`<div class="card column" @keydown=${this.#handleKeyDown}>
      <textarea aria-label=${messages.editedText()}></textarea>
      <div class="row">
        <p class="grow muted small">${messages.editHint()}</p>
        <button class="small" @click=${this.#close}>${commonMessages.cancel()}</button>
        <button class="small primary" ?disabled=${this.isSending} @click=${this.#send}>${messages.resend()}</button>
      </div>
    </div>`
  }

  #handleKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !isComposing(event)) this.#close()
    else if (isSendKey(event) && event.target === this.textarea) void this.#send()
    else return
    event.preventDefault()
  }

  #close(): void {
    this.dispatchEvent(new Event('close'))
    messageDraft.focusRequested.emit()
  }

  async #send(): Promise<void> {
    if (this.isSending) return
    this.isSending = true
    const request = chatClient.call('replace', { id: this.item.id, text: this.textarea.value })
    if (await toastOnError(request.then(() => true))) this.#close()
    this.isSending = false
  }
}
