import { css, html, LitElement, nothing } from 'lit'
import { customElement, query, state } from 'lit/decorators.js'
import { ArrowUp, Square } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { MAX_MESSAGE_LENGTH } from '../../protocol/chat.ts'
import { desktopClient, hostClient } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import { insertAtCaret } from '../common/insert-text.ts'
import { isComposing, isSendKey } from '../common/keys.ts'
import { acquireWhileConnected, ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastEmitter, toastOnError } from '../common/toast.ts'
import './background-tasks.ts'
import type { Completion } from './completion.ts'
import { CompletionController, completionStyles } from './completion-controller.ts'
import { messageDraft } from './draft.ts'
import { chatParts } from './parts.ts'
import { recallMessage } from './recall.ts'
import { chatClient } from './service.ts'
import './session-bar.ts'
import { chatTranscript } from './transcript.ts'

const messages = getMessages('chat', 'composer')

const SAVE_DRAFT_DELAY_MS = 400
const FRAME_MS = 16

@customElement('bori-composer')
export class MessageComposer extends LitElement {
  static override styles = [
    baseStyles,
    completionStyles,
    css`
      :host { position: relative; box-sizing: border-box; width: 100%; max-width: var(--reading-width); margin: 0 auto; padding: 0 var(--space-3) var(--space-1); }
      bori-session-bar { margin: var(--space-1) 6px 0; }
      .box { gap: 0; padding: 6px; border: 1px solid var(--line-strong); border-radius: 16px; background: var(--surface); }
      .box:has(textarea:focus) { border-color: var(--accent-ink); }
      textarea { max-height: 180px; padding: 6px var(--space-2); border: 0; background: none; resize: none; field-sizing: content; }
      textarea:focus-visible { outline: none; }
      .tools { gap: 2px; }
      .round { width: 32px; margin-left: 2px; padding: 0; border-radius: 50%; }
      .notice { margin-bottom: var(--space-2); overflow-wrap: anywhere; }
    `,
  ]

  @state() private text = ''
  @query('textarea') private textarea!: HTMLTextAreaElement
  readonly #state = new ServiceStateController(this, chatClient)
  readonly #completion = new CompletionController(this, (completion) => this.#applyCompletion(completion))
  /** The conversation that the input's text belongs to. */
  #conversationId?: string
  #recallIndex?: number
  #recalledText?: string
  #saveTimer?: number
  #pageSerial?: number
  /** True if the textarea still shows a message that has been sent. */
  #shouldClearInput = false
  /** The host has not yet acknowledged a message, so its state may still read idle. */
  #isSending = false

  constructor() {
    super()
    acquireWhileConnected(this, () => chatTranscript.catalogChanged.on(() => this.requestUpdate()))
    acquireWhileConnected(this, () => messageDraft.attachmentsChanged.on(() => this.requestUpdate()))
    acquireWhileConnected(this, () => messageDraft.inserted.on((text) => this.#insertText(text)))
    acquireWhileConnected(this, () =>
      desktopClient.watch(({ page }) => {
        if (page.name === 'chat' && page.sequenceNumber !== this.#pageSerial) setTimeout(() => this.textarea.focus())
        this.#pageSerial = page.sequenceNumber
      }),
    )
    acquireWhileConnected(this, () => messageDraft.focusRequested.on(() => this.textarea.focus()))
    acquireWhileConnected(this, () => chatTranscript.loaded.on(() => this.hasUpdated && this.#loadDraft()))
  }

  override firstUpdated(): void {
    this.#loadDraft()
  }

  override render(): unknown {
    const isBusy = (this.#state.value?.activity ?? 'idle') !== 'idle'
    const canSend = Boolean(this.text.trim() || messageDraft.attachmentIds.length > 0) && !messageDraft.isUploading
    return html`
      ${this.#state.value?.process === 'handedOff' ? html`<p class="notice attention small" role="status">${messages.handedOff()}</p>` : nothing}
      ${this.#state.value?.hasUnsavedChanges ? html`<p class="notice bad small" role="alert">${messages.saveFailed()}</p>` : nothing}
      ${this.#state.value?.storeError ? html`<p class="notice bad small" role="alert">${this.#state.value.storeError}</p>` : nothing}
      <bori-background-tasks></bori-background-tasks>
      ${this.#completion.render()}
      <div class="box column">
        ${chatParts.map((part) => part.renderAboveInput?.())}
        <textarea
          rows="1"
          aria-label=${messages.message()}
          aria-controls="completions"
          aria-activedescendant=${this.#completion.activeOptionId ?? nothing}
          placeholder=${messages.placeholder()}
          @beforeinput=${this.#clearInputIfSent}
          @input=${this.#handleInput}
          @keydown=${this.#handleKeyDown}
          @keyup=${this.#updateCompletion}
          @click=${this.#updateCompletion}
        ></textarea>
        <div class="tools row">
          ${chatParts.map((part) => part.renderButton?.())}
          <span class="grow"></span>
          <button class="round" ?hidden=${!isBusy} title=${messages.stop()} aria-label=${messages.stop()} @click=${() => chatClient.call('stop')}>${renderIcon(Square, 13)}</button>
          <button class="round primary" ?hidden=${isBusy && !canSend} ?disabled=${!canSend} aria-label=${messages.send()} @click=${this.#send}>${renderIcon(ArrowUp, 18)}</button>
        </div>
      </div>
      <bori-session-bar></bori-session-bar>
    `
  }

  override updated(): void {
    this.renderRoot.querySelector('[aria-selected=true]')?.scrollIntoView({ block: 'nearest' })
  }

  // The textarea has no `value` binding, since setting the value interrupts an IME composition.
  #setText(text: string): void {
    this.textarea.value = text
    this.#handleInput()
  }

  #clearInputIfSent(): void {
    if (!this.#shouldClearInput) return
    this.#shouldClearInput = false
    this.#setText('')
    messageDraft.setAttachments([])
  }

  #insertText(text: string): void {
    this.#clearInputIfSent()
    insertAtCaret(this.textarea, text)
    this.#handleInput()
  }

  /** Saves the previous conversation's draft, and shows that of the loaded one. */
  #loadDraft(): void {
    const { conversation } = chatTranscript
    if (!conversation || conversation.id === this.#conversationId) return
    this.#clearInputIfSent()
    // Text typed before the first conversation has loaded belongs to it.
    const text = this.#conversationId ? conversation.draft : this.textarea.value || conversation.draft
    this.#saveDraft()
    this.#conversationId = conversation.id
    this.#recallIndex = undefined
    this.#setText(text)
  }

  #saveDraft(): void {
    clearTimeout(this.#saveTimer)
    const conversationId = this.#conversationId
    const text = this.text.slice(0, MAX_MESSAGE_LENGTH)
    if (conversationId) chatClient.call('saveDraft', { conversationId, text }).catch(() => {})
  }

  #handleInput(): void {
    this.text = this.textarea.value
    this.#updateCompletion()
    clearTimeout(this.#saveTimer)
    this.#saveTimer = setTimeout(() => this.#saveDraft(), SAVE_DRAFT_DELAY_MS)
  }

  #updateCompletion(): void {
    const { value, selectionStart } = this.textarea
    // A recalled message opens no list, which would take the arrow keys.
    const isRecalled = value === this.#recalledText
    void this.#completion.update(isRecalled ? '' : value.slice(0, selectionStart))
  }

  #applyCompletion({ startIndex, replacement }: Completion): void {
    this.textarea.setRangeText(replacement, startIndex, this.textarea.selectionStart, 'end')
    this.textarea.focus()
    this.#handleInput()
  }

  /** Returns true if `event` recalled a sent message. In a recalled text of several lines, the caret moves first. */
  #recallMessage({ key, shiftKey, altKey, ctrlKey, metaKey }: KeyboardEvent): boolean {
    if ((key !== 'ArrowUp' && key !== 'ArrowDown') || shiftKey || altKey || ctrlKey || metaKey) return false
    const { value, selectionStart } = this.textarea
    if ((key === 'ArrowUp' ? value.slice(0, selectionStart) : value.slice(selectionStart)).includes('\n')) return false
    const sentTexts = [...chatTranscript.items.values()].flatMap((item) => (item.kind === 'user' && item.text) || [])
    const recalled = recallMessage(sentTexts, this.#recallIndex, value, key === 'ArrowUp' ? -1 : 1)
    if (!recalled) return false
    this.#recallIndex = recalled.index
    this.#recalledText = recalled.text
    this.#setText(recalled.text)
    return true
  }

  #handleKeyDown(event: KeyboardEvent): void {
    this.#clearInputIfSent()
    if (isComposing(event)) return
    if (this.#completion.handleKey(event) || this.#recallMessage(event) || this.#sendOrStop(event))
      event.preventDefault()
  }

  /** Returns true if `event` sent the message or stopped the reply. */
  #sendOrStop(event: KeyboardEvent): boolean {
    if (isSendKey(event)) void this.#send()
    else if (event.key === 'Escape' && (this.#isSending || this.#state.value?.activity !== 'idle'))
      void chatClient.call('stop')
    else return false
    return true
  }

  async #send(): Promise<void> {
    this.#clearInputIfSent()
    const text = this.textarea.value
    const { attachmentIds } = messageDraft
    if ((!text.trim() && attachmentIds.length === 0) || messageDraft.isUploading) return
    if (text.length > MAX_MESSAGE_LENGTH)
      return toastEmitter.emit({ text: messages.tooLong({ limit: MAX_MESSAGE_LENGTH }), isError: true })
    const acceptance = toastOnError(chatClient.call('send', { text, attachments: attachmentIds }).then(() => true))
    this.#isSending = true
    void acceptance.then(() => {
      this.#isSending = false
    })
    this.textarea.focus()
    // The textarea is cleared in the frame that renders the message. A separate frame would delay the message and the
    // reply.
    this.#shouldClearInput = true
    await Promise.race([acceptance, new Promise((resolve) => setTimeout(resolve, FRAME_MS))])
    this.#clearInputIfSent()
    // If the host rejects the message or is unresponsive, its text is restored before any text typed since.
    let isRestored = false
    const restoreText = (): void => {
      if (!isRestored) this.#setText(text + this.textarea.value)
      isRestored = true
    }
    using _subscription = hostClient.responsiveChanged.on((isResponsive) => isResponsive || restoreText())
    if (await acceptance) {
      if (isRestored && this.textarea.value.startsWith(text)) this.#setText(this.textarea.value.slice(text.length))
      return messageDraft.sent.emit(attachmentIds)
    }
    restoreText()
    messageDraft.setAttachments(attachmentIds)
  }
}
