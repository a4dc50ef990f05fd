import { css, html, LitElement } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { ArrowUp, Maximize2, X } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { quickAskService } from '../../protocol/quick-ask.ts'
import { messageDraft } from '../chat/draft.ts'
import { commonMessages } from '../common/common-messages.ts'
import { hostClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { insertAtCaret } from '../common/insert-text.ts'
import { isComposing, isSendKey } from '../common/keys.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles, bubbleStyles, bubbleTailStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { addWindowListener } from '../common/window-listener.ts'

const messages = getMessages('quickAsk', 'box')
const service = hostClient.getService<typeof quickAskService>('quickAsk')

/** The box at the pet. Its text is kept while it is closed. */
@customElement('bori-quick-ask')
export class QuickAskBox extends LitElement {
  static override styles = [
    baseStyles,
    bubbleStyles,
    bubbleTailStyles,
    css`
      .bubble { gap: 0; padding: var(--space-2); }
      .bubble:focus-within { border-color: var(--accent-ink); }
      textarea { max-height: 140px; padding: 6px; border: 0; background: none; resize: none; field-sizing: content; }
      textarea:focus-visible { outline: none; }
      .row { gap: 2px; }
      .top { align-items: flex-start; }
      p { padding-left: 6px; }
      button.round { width: 32px; margin-left: 2px; padding: 0; border-radius: 50%; }
    `,
  ]

  @state() private isOpen = false
  @state() private text = ''
  /** Attachments and dictation, which are imported when the box first opens. */
  @state() private tools?: typeof import('./tools.ts')
  @query('textarea') private textarea!: HTMLTextAreaElement
  #sequenceNumber?: number

  constructor() {
    super()
    acquireWhileConnected(this, () => service.watch((next) => this.#handleState(next)))
    acquireWhileConnected(this, () => messageDraft.attachmentsChanged.on(() => this.requestUpdate()))
    acquireWhileConnected(this, () => messageDraft.inserted.on((text) => this.#insertText(text)))
    acquireWhileConnected(this, () => addWindowListener('keydown', (event) => this.#closeOnEscape(event)))
  }

  get #canSend(): boolean {
    return Boolean(this.text.trim() || messageDraft.attachmentIds.length > 0) && !messageDraft.isUploading
  }

  override render(): unknown {
    return html`<section class="bubble column" aria-label=${messages.title()} ?hidden=${!this.isOpen}>
      ${this.tools?.renderAboveInput()}
      <div class="row top">
        <textarea class="grow" rows="1" aria-label=${messages.title()} placeholder=${messages.placeholder()} @input=${this.#handleInput} @keydown=${this.#handleKeyDown}></textarea>
        <button class="icon-only small" aria-label=${commonMessages.close()} @click=${() => service.call('close')}>${renderIcon(X)}</button>
      </div>
      <div class="row">
        <p class="grow muted small one-line">${messages.hint()}</p>
        ${this.tools?.renderButtons()}
        <button class="icon-only" title=${messages.openInPanel()} aria-label=${messages.openInPanel()} @click=${() => this.#send(true)}>${renderIcon(Maximize2, 15)}</button>
        <button class="round primary" ?disabled=${!this.#canSend} aria-label=${messages.send()} @click=${() => this.#send(false)}>${renderIcon(ArrowUp, 18)}</button>
      </div>
    </section>`
  }

  #handleState({ isOpen, sequenceNumber }: (typeof quickAskService)['state']): void {
    this.isOpen = isOpen
    const isRequested = isOpen && sequenceNumber !== this.#sequenceNumber
    this.#sequenceNumber = sequenceNumber
    if (!isRequested) return
    // The input is focused before the window, so that the first key cannot reach another bubble.
    this.performUpdate()
    this.textarea.focus()
    void service.call('focus').then(async () => {
      this.tools ??= await import('./tools.ts')
    })
  }

  #insertText(text: string): void {
    insertAtCaret(this.textarea, text)
    this.#handleInput()
  }

  #handleInput(): void {
    this.text = this.textarea.value
  }

  #handleKeyDown(event: KeyboardEvent): void {
    if (!isSendKey(event)) return
    event.preventDefault()
    const opensPanel = event.ctrlKey || event.metaKey
    if (this.#canSend || opensPanel) void this.#send(opensPanel)
  }

  #closeOnEscape(event: KeyboardEvent): void {
    if (event.key === 'Escape' && !isComposing(event) && event.composedPath().includes(this)) void service.call('close')
  }

  async #send(opensPanel: boolean): Promise<void> {
    if (messageDraft.isUploading) return
    const text = this.textarea.value
    const request = service.call('send', { text, attachments: messageDraft.attachmentIds, opensPanel })
    this.textarea.value = ''
    this.#handleInput()
    if (await toastOnError(request.then(() => true))) return
    this.textarea.value = text + this.textarea.value
    this.#handleInput()
  }
}
