import { css, html, LitElement, nothing } from 'lit'
import { customElement, property, query } from 'lit/decorators.js'
import { ArrowUp, Check, Clock, Copy, LoaderCircle, SquareTerminal } from 'lucide'
import { combineDisposables } from '../../common/disposable.ts'
import { getMessages } from '../../common/localization.ts'
import { MAX_SESSION_MESSAGE_LENGTH } from '../../protocol/session-messages.ts'
import type { SessionCard } from '../../protocol/sessions.ts'
import { copyToClipboard } from '../common/copy.ts'
import { renderIcon } from '../common/icon.ts'
import { isSendKey } from '../common/keys.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { dictationRecorder } from '../voice/dictation.ts'
import '../voice/level-meter.ts'
import '../voice/microphone-button.ts'
import { commandHintStyles, renderCopyCommandButton } from './command-hint.ts'
import { setConnected } from './connect.ts'
import { messages as sessionMessages } from './messages.ts'
import { getReplyDraft, type ReplyDraft } from './reply-draft.ts'

const messages = getMessages('sessions', 'replyBox')
const failureMessages = getMessages('sessions', 'deliveryFailures')

/** The input for a message to one session, with its delivery status. Dispatches `jump` to request the terminal. */
@customElement('bori-reply-box')
export class ReplyBox extends LitElement {
  static override styles = [
    baseStyles,
    commandHintStyles,
    css`
      :host { display: flex; flex-direction: column; gap: 6px; }
      .box { gap: 0; padding: 5px; border: 1px solid var(--line-strong); border-radius: 16px; background: var(--surface); }
      .box:has(textarea:focus) { border-color: var(--accent-ink); }
      .input { align-items: end; gap: 2px; }
      textarea { max-height: 160px; padding: 5px var(--space-2); border: 0; background: none; resize: none; field-sizing: content; }
      textarea:focus-visible { outline: none; }
      textarea:read-only { color: var(--muted); }
      .round { width: 32px; margin-left: 2px; padding: 0; border-radius: 50%; }
      .delivery { gap: 5px; padding: 0 var(--space-2); }
      .delivery strong { flex: none; font-weight: 600; }
      .delivered :is(strong, .icon) { color: var(--good); }
      .notice { gap: 6px; }
      .notice .row { flex-wrap: wrap; gap: 6px; }
      .notice button { color: var(--ink); }
      [role='status']:not(:has(*)), .notice .row:not(:has(*)) { display: none; }
    `,
  ]

  /** The element must be recreated for another session. */
  @property({ attribute: false }) card!: SessionCard
  @query('textarea') private textarea?: HTMLTextAreaElement

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      const draft = this.#draft
      return combineDisposables(
        draft.changed.on(() => this.requestUpdate()),
        dictationRecorder.setTarget({
          isVisible: () => this.#hasInput,
          insertText: (text) => draft.setText(/\S$/.test(draft.text) ? `${draft.text} ${text}` : draft.text + text),
        }),
      )
    })
  }

  get #draft(): ReplyDraft {
    return getReplyDraft(this.card)
  }

  /** The agent checks the last two states again when a message is sent. */
  get #mayDeliver(): boolean {
    return ['ready', 'interrupted', 'unreachable'].includes(this.card.messaging ?? '')
  }

  get #hasInput(): boolean {
    return this.#mayDeliver || this.#draft.text !== ''
  }

  get #canSend(): boolean {
    const { text, delivery } = this.#draft
    return (
      this.#mayDeliver &&
      delivery?.status !== 'sending' &&
      text.trim() !== '' &&
      text.length <= MAX_SESSION_MESSAGE_LENGTH
    )
  }

  override focus(): void {
    this.textarea?.focus()
  }

  // The textarea has no `value` binding, since setting the value interrupts an IME composition.
  override updated(): void {
    if (this.textarea && this.textarea.value !== this.#draft.text) this.textarea.value = this.#draft.text
  }

  override render(): unknown {
    const draft = this.#draft
    const label = messages.label({ project: this.card.project })
    return html`
      <div role="status">${this.#renderDelivery()}</div>
      ${this.#renderFailure()}
      <div class="box column" ?hidden=${!this.#hasInput}>
        <bori-level-meter></bori-level-meter>
        <div class="input row">
          <textarea
            class="grow"
            rows="1"
            aria-label=${label}
            placeholder=${label}
            ?readonly=${draft.delivery?.status === 'sending'}
            @input=${() => draft.setText(this.textarea?.value ?? '')}
            @keydown=${this.#handleKeyDown}
          ></textarea>
          <bori-microphone @click=${() => this.focus()}></bori-microphone>
          <button class="round primary" ?disabled=${!this.#canSend} title=${messages.send()} aria-label=${messages.send()} @click=${this.#send}>${renderIcon(ArrowUp, 18)}</button>
        </div>
      </div>
    `
  }

  #renderDelivery(): unknown {
    const { delivery } = this.#draft
    if (!delivery || delivery.status === 'failed' || delivery.status === 'unconfirmed') return nothing
    const { status, text } = delivery
    const icon = { sending: LoaderCircle, delivered: Check, queued: Clock }[status]
    return html`<p class="delivery row muted small ${status} ${status === 'sending' ? 'spin' : ''}">
      ${renderIcon(icon, 14)}<strong>${messages[status]()}</strong><span class="one-line">${text}</span>
    </p>`
  }

  /** Returns why the text was not delivered, or cannot be now. */
  #getFailureText(): string | undefined {
    const { messaging = 'unsupported', live, agentLabel } = this.card
    const { delivery, text } = this.#draft
    const values = { agent: agentLabel.displayName }
    if (text.length > MAX_SESSION_MESSAGE_LENGTH)
      return messages.tooLong({ length: text.length, limit: MAX_SESSION_MESSAGE_LENGTH })
    if (text && delivery?.status === 'unconfirmed') return messages.unconfirmed()
    const failure = text && delivery?.status === 'failed' ? delivery : undefined
    // The detail view explains an ended session, with its resume command.
    const blocker = messaging === 'ready' || !(live || text) ? undefined : live ? messaging : 'notRunning'
    const reason = blocker ?? failure?.reason
    return (
      reason &&
      [failure && messages.notDelivered(), failureMessages[reason](values), failure?.detail].filter(Boolean).join(' ')
    )
  }

  #renderFailure(): unknown {
    const failureText = this.#getFailureText()
    if (!failureText) return nothing
    const { canJump, reloadCommand, messaging } = this.card
    const { text } = this.#draft
    const goToTerminal = (): void => {
      if (text) copyToClipboard(text)
      if (canJump) this.dispatchEvent(new Event('jump'))
    }
    const label = canJump ? (text ? messages.copyAndJump() : sessionMessages.focusTerminal()) : messages.copyText()
    return html`<div class="notice column small ${text ? 'bad' : 'muted'}" role=${text ? 'alert' : 'note'}>
      <p>${failureText}</p>
      <div class="row">
        ${canJump || text ? html`<button class="small" @click=${goToTerminal}>${renderIcon(canJump ? SquareTerminal : Copy, 14)}${label}</button>` : nothing}
        ${messaging === 'needsReload' && reloadCommand ? renderCopyCommandButton(reloadCommand) : nothing}
        ${messaging === 'notConnected' ? html`<button class="small" @click=${() => toastOnError(setConnected(true))}>${sessionMessages.connect()}</button>` : nothing}
      </div>
    </div>`
  }

  #handleKeyDown(event: KeyboardEvent): void {
    if (!isSendKey(event)) return
    event.preventDefault()
    if (!event.repeat) this.#send()
  }

  #send(): void {
    if (!this.#canSend) return
    this.focus()
    void this.#draft.send()
  }
}
