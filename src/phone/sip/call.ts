import type {
  AckableIncomingResponseWithSession,
  IncomingInviteRequest,
  IncomingResponse,
  IncomingResponseMessage,
  OutgoingInviteRequest,
  PrackableIncomingResponseWithSession,
  Session,
} from 'sip.js/lib/core/index.js'
import { dispose } from '../../common/disposable.ts'
import type { CallConnection, CallTermination } from '../line.ts'
import { formatUnreachableError, prepareRequestAttempt, type SipEndpoint } from './endpoint.ts'
import type { MediaSession } from './media.ts'
import { messages } from './messages.ts'
import type { SipRegistration } from './registration.ts'
import { toCallTermination } from './status.ts'

export interface SipTimeouts {
  /** The timeout for the server's first response to a request. */
  replyMs: number
  /** The timeout for the call to be answered. */
  ringMs: number
  /** The timeout for the server to confirm the hang-up. */
  hangUpMs: number
}

const SDP_CONTENT_TYPE = 'application/sdp'
const ALLOW_HEADER = 'Allow: INVITE, ACK, CANCEL, BYE, OPTIONS'

/** One outgoing call. It owns its endpoint, registration and media, and closes them when it ends. */
export class SipCall implements CallConnection {
  readonly #end = Promise.withResolvers<CallTermination>()
  readonly ended = this.#end.promise
  readonly #timers: Partial<Record<'reply' | 'ring', NodeJS.Timeout>> = {}
  #invite: OutgoingInviteRequest | undefined
  /** Called when the remote side has released the call. */
  #onReleased: () => void = () => {}
  #state: 'calling' | 'terminated' | Session = 'calling'
  #closing: Promise<void> | undefined
  #hasSentKey = false
  readonly #endpoint: SipEndpoint
  readonly #registration: SipRegistration | undefined
  readonly #media: MediaSession
  readonly #timeouts: SipTimeouts

  constructor(
    endpoint: SipEndpoint,
    registration: SipRegistration | undefined,
    media: MediaSession,
    number: string,
    timeouts: SipTimeouts,
  ) {
    this.#endpoint = endpoint
    this.#registration = registration
    this.#media = media
    this.#timeouts = timeouts
    const noReplyFault: CallTermination = {
      reason: 'fault',
      detail: formatUnreachableError(endpoint.account, messages.noReply()),
    }
    this.#timers.ring = setTimeout(() => this.#closeOnce({ reason: 'no-answer' }), timeouts.ringMs)
    const request = endpoint.createRequest('INVITE', number)
    request.body = { body: media.createSdp('offer'), contentType: SDP_CONTENT_TYPE }
    endpoint.failed.on((detail) => this.#handleTransportError({ reason: 'fault', detail }))
    endpoint.responses.on((response) => response.callId === request.callId && this.#handleResponse(response))
    const handleRejection = (response: IncomingResponse): void => this.#handleRejection(response)
    endpoint.sendAuthenticated((credentials, onReject) => {
      this.#timers.reply = setTimeout(() => this.#closeWithoutBye(noReplyFault), timeouts.replyMs)
      this.#invite = endpoint.core.invite(
        prepareRequestAttempt(request, [endpoint.contactHeader, ALLOW_HEADER, ...credentials]),
        {
          onProgress: (response) => this.#handleProgress(response),
          onAccept: (response) => this.#handleAccept(response, credentials),
          onRedirect: handleRejection,
          // A challenge received after the hang-up must not cause another INVITE.
          onReject: (response) => (this.#closing ? handleRejection : onReject)(response),
        },
      )
      return this.#invite
    }, handleRejection)
  }

  async press(key: string): Promise<void> {
    // Toll-free lines may run their whole menu as early media, so the first key cancels the ring timeout.
    if (this.#media.isConnected) {
      this.#hasSentKey = true
      clearTimeout(this.#timers.ring)
    }
    await this.#media.press(key)
  }

  sendAudio(samples: Float32Array): void {
    // A person may also speak in early media.
    if (this.#media.isConnected) clearTimeout(this.#timers.ring)
    this.#media.sendAudio(samples)
  }

  hangUp(): Promise<void> {
    return this.#closeOnce({ reason: 'local' })
  }

  /** Handles early media here, because sip.js drops a provisional response that has no Contact. */
  #handleResponse({ method, statusCode = 0, body }: IncomingResponseMessage): void {
    clearTimeout(this.#timers.reply)
    if (method === 'INVITE' && statusCode < 200 && this.#state === 'calling' && body) this.#media.applyRemoteSdp(body)
  }

  #handleProgress({ message, session }: PrackableIncomingResponseWithSession): void {
    const sequence = message.getHeader('rseq')
    if (!sequence) return
    const rackHeader = `RAck: ${Number.parseInt(sequence, 10)} ${message.cseq} INVITE`
    this.#endpoint.sendAuthenticated(
      (credentials, onReject) => session.prack({ onReject }, { extraHeaders: [rackHeader, ...credentials] }),
      () => {},
    )
  }

  #handleAccept({ message, session, ack }: AckableIncomingResponseWithSession, credentials: string[]): void {
    ack({ extraHeaders: credentials })
    // A second branch of a forked call has also answered.
    if (this.#state !== 'calling') return void this.#sendBye(session, () => {})
    this.#state = session
    if (this.#closing) {
      // The 200 response was sent before the CANCEL arrived.
      this.#terminateDialog()
      return
    }
    clearTimeout(this.#timers.ring)
    session.delegate = {
      onBye: (request) => {
        request.accept()
        this.#closeWithoutBye({ reason: 'remote' })
      },
      onInvite: (request) => this.#handleReinvite(request),
      onAck: ({ message: { body } }) => void (body && this.#media.applyRemoteSdp(body)),
    }
    const isMediaUsable = message.body ? this.#media.applyRemoteSdp(message.body) : this.#media.isConnected
    if (!isMediaUsable) void this.#closeOnce({ reason: 'fault', detail: messages.noCodec() })
  }

  /**
   * Handles a re-INVITE, which moves the audio, holds the call or refreshes the session. One without SDP is answered
   * with an offer.
   */
  #handleReinvite(request: IncomingInviteRequest): void {
    const { body } = request.message
    if (this.#closing || (body && !this.#media.applyRemoteSdp(body))) return void request.reject({ statusCode: 488 })
    request.accept({
      statusCode: 200,
      extraHeaders: [this.#endpoint.contactHeader],
      body: {
        contentDisposition: 'session',
        contentType: SDP_CONTENT_TYPE,
        content: this.#media.createSdp(body ? 'answer' : 'offer'),
      },
    })
  }

  #handleRejection({ message }: IncomingResponse): void {
    const termination = toCallTermination(message.statusCode ?? 0, this.#registration !== undefined)
    this.#closeWithoutBye(this.#hasSentKey ? { reason: 'remote' } : termination)
  }

  /**
   * A transport error does not prove that the remote side is unreachable, so a BYE is still sent for an answered call.
   */
  #handleTransportError(end: CallTermination): void {
    if (this.#closing || this.#state === 'calling') this.#closeWithoutBye(end)
    else void this.#closeOnce(end)
  }

  /** Closes the call without sending BYE or CANCEL. */
  #closeWithoutBye(end: CallTermination): void {
    this.#state = 'terminated'
    this.#onReleased()
    void this.#closeOnce(end)
  }

  #closeOnce(end: CallTermination): Promise<void> {
    this.#closing ??= this.#close(end)
    return this.#closing
  }

  async #close(end: CallTermination): Promise<void> {
    for (const timer of Object.values(this.#timers)) clearTimeout(timer)
    dispose(this.#media)
    this.#end.resolve(end)
    const deadline = AbortSignal.timeout(this.#timeouts.hangUpMs)
    await new Promise<void>((resolve) => {
      this.#onReleased = resolve
      deadline.addEventListener('abort', () => resolve())
      this.#terminateDialog()
    })
    await this.#registration?.unregister(deadline)
    dispose(this.#endpoint)
  }

  #terminateDialog(): void {
    const onComplete = (): void => this.#onReleased()
    if (this.#state === 'terminated') onComplete()
    else if (this.#state === 'calling') this.#invite?.cancel()
    else this.#sendBye(this.#state, onComplete)
  }

  #sendBye(session: Session, onComplete: () => void): void {
    this.#endpoint.sendAuthenticated(
      (extraHeaders, onReject) =>
        session.bye({ onAccept: onComplete, onRedirect: onComplete, onReject }, { extraHeaders }),
      onComplete,
    )
  }
}
