import { Emitter } from '../../common/emitter.ts'
import { getErrorMessage } from '../../common/errors.ts'
import type { DeliveryResult } from '../../protocol/session-messages.ts'
import { formatSessionKey, getSessionKey, type SessionKey } from '../../protocol/session-status.ts'
import { toastEmitter, toastOnError } from '../common/toast.ts'
import { sessionsClient } from './service.ts'

export type Delivery = (DeliveryResult | { status: 'sending' }) & { text: string; sentAt: number }

let lastMessageId = 0

const isReceived = ({ status }: DeliveryResult): boolean => status === 'delivered' || status === 'queued'

/** The unsent text for one session and the outcome of its last message. Both outlive the view, and the host stores the text. */
export class ReplyDraft {
  readonly changed = new Emitter()
  delivery: Delivery | undefined
  readonly #session: SessionKey
  /** Session storage keeps the text across a reload of the page, also if the host was down when it was typed. */
  readonly #storageKey: string
  readonly #loaded: Promise<void>
  #hasSaveFailed = false

  constructor(session: SessionKey) {
    this.#session = getSessionKey(session)
    this.#storageKey = `reply ${formatSessionKey(session)}`
    this.#loaded = sessionStorage.getItem(this.#storageKey) === null ? this.#loadText() : Promise.resolve()
    void this.#saveText()
  }

  get text(): string {
    return sessionStorage.getItem(this.#storageKey) ?? ''
  }

  setText(text: string): void {
    sessionStorage.setItem(this.#storageKey, text)
    this.changed.emit()
    void this.#saveText()
  }

  /** Clears the text only if the session has received it, and restores it if the session later discards it. */
  async send(): Promise<void> {
    const message = { text: this.text, sentAt: Date.now() }
    const messageId = ++lastMessageId
    this.delivery = { status: 'sending', ...message }
    this.changed.emit()
    const { promise: lateResult, resolve } = Promise.withResolvers<DeliveryResult>()
    using _subscription = sessionsClient.on(
      'deliverySettled',
      (event) => event.messageId === messageId && resolve(event.result),
    )
    // If the host exits during the call, the message may or may not have arrived.
    const result = await sessionsClient
      .call('sendMessage', { ...this.#session, messageId, text: message.text })
      .catch((): DeliveryResult => ({ status: 'unconfirmed' }))
    // A transcription may have been appended meanwhile.
    this.#setDelivery(
      { ...result, ...message },
      isReceived(result) ? this.text.slice(message.text.length).trimStart() : this.text,
    )
    if (result.status !== 'queued') return
    const finalResult = await lateResult
    if (!isReceived(finalResult))
      this.#setDelivery({ ...finalResult, ...message }, [this.text, message.text].filter(Boolean).join('\n\n'))
    else if (this.delivery.sentAt === message.sentAt) this.#setDelivery({ ...finalResult, ...message }, this.text)
  }

  /** Text that is typed before the stored draft arrives follows it. */
  async #loadText(): Promise<void> {
    const storedText = await toastOnError(sessionsClient.call('readDraft', this.#session))
    if (storedText) this.setText(storedText + this.text)
  }

  /** Reports only the first of consecutive failures, since every keystroke saves. */
  async #saveText(): Promise<void> {
    await this.#loaded
    if (sessionStorage.getItem(this.#storageKey) === null) return
    try {
      await sessionsClient.call('saveDraft', { ...this.#session, text: this.text })
      this.#hasSaveFailed = false
    } catch (error) {
      if (!this.#hasSaveFailed) toastEmitter.emit({ text: getErrorMessage(error), isError: true })
      this.#hasSaveFailed = true
    }
  }

  #setDelivery(delivery: Delivery, text: string): void {
    this.delivery = delivery
    this.setText(text)
  }
}

const drafts = new Map<string, ReplyDraft>()

export function getReplyDraft(session: SessionKey): ReplyDraft {
  const draft = drafts.get(formatSessionKey(session)) ?? new ReplyDraft(session)
  drafts.set(formatSessionKey(session), draft)
  return draft
}
