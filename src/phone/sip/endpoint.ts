import { randomBytes } from 'node:crypto'
import { isIPv6 } from 'node:net'
import {
  Grammar,
  IncomingRequestMessage,
  type IncomingResponse,
  type IncomingResponseMessage,
  LoggerFactory,
  type OutgoingRequest,
  type OutgoingRequestMessage,
  URI,
  UserAgentCore,
} from 'sip.js/lib/core/index.js'
import { dispose } from '../../common/disposable.ts'
import { Emitter } from '../../common/emitter.ts'
import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import type { SipSettings } from '../../protocol/settings/lines.ts'
import { DigestAuthenticator } from './digest.ts'
import { messages } from './messages.ts'
import { parseSipMessage } from './parser.ts'
import { Retransmitter } from './retransmitter.ts'
import { openSipTransport, type SipTransport } from './transport.ts'

export interface SipAccount extends SipSettings {
  password: string
}

export function formatUnreachableError(account: SipAccount, cause: string): string {
  return messages.unreachable({ server: account.proxy || account.server, cause })
}

function parseUri(address: string): URI {
  const uri = Grammar.URIParse(`sip:${address}`)
  if (!uri) throw new UserError(messages.invalidAddress({ address }), 'line_fault')
  return uri
}

type RejectionHandler = (response: IncomingResponse) => void

/** Increments the CSeq of an out-of-dialog `request` and sets its extra `headers`, before each attempt. */
export function prepareRequestAttempt(request: OutgoingRequestMessage, headers: string[]): OutgoingRequestMessage {
  request.cseq += 1
  request.setHeader('cseq', `${request.cseq} ${request.method}`)
  request.extraHeaders = headers
  return request
}

/** Runs sip.js transactions and dialogs over a connection to one account's server. */
export class SipEndpoint implements Disposable {
  /** Emits every response before sip.js processes it. */
  readonly responses = new Emitter<IncomingResponseMessage>()
  /** Emits a localized error message when the transport fails. */
  readonly failed = new Emitter<string>()
  readonly core: UserAgentCore
  readonly #retransmitter: Retransmitter | undefined
  #isClosed = false

  static async open(account: SipAccount, signal: AbortSignal): Promise<SipEndpoint> {
    const identity = parseUri(`${account.username}@${account.server}`)
    const formatError = (error: unknown): string =>
      formatUnreachableError(
        account,
        signal.aborted && !endpoint ? messages.noReply() : (getErrorCode(error) ?? getErrorMessage(error)),
      )
    let endpoint: SipEndpoint | undefined
    const link = await openSipTransport(
      account.proxy || account.server,
      account.transport,
      {
        onMessage: (message) => endpoint?.handleMessage(message),
        onError: (error) => endpoint?.failed.emit(formatError(error)),
      },
      signal,
    ).catch((error: unknown) => {
      throw new UserError(formatError(error), 'line_fault')
    })
    endpoint = new SipEndpoint(account, identity, link)
    return endpoint
  }
  /** Whether a challenge has been answered. */
  hasSentCredentials = false
  readonly account: SipAccount
  readonly link: SipTransport

  private constructor(account: SipAccount, identity: URI, link: SipTransport) {
    this.account = account
    this.link = link
    const host = isIPv6(link.localAddress) ? `[${link.localAddress}]` : link.localAddress
    const uri = new URI('sip', account.username, host, link.localPort, { transport: account.transport })
    // The built-in logger would print whole messages, including digests.
    const loggerFactory = new LoggerFactory()
    loggerFactory.builtinEnabled = false
    this.#retransmitter = account.transport === 'udp' ? new Retransmitter(link.send) : undefined
    const transport = {
      protocol: account.transport.toUpperCase(),
      send: async (message: string): Promise<void> => {
        if (!this.#isClosed) (this.#retransmitter ?? link).send(message)
      },
    }
    this.core = new UserAgentCore({
      aor: identity,
      contact: { uri, pubGruu: undefined, tempGruu: undefined, toString: () => `<${uri}>` },
      displayName: '',
      loggerFactory,
      hackViaTcp: false,
      routeSet: [],
      sipjsId: randomBytes(4).toString('hex'),
      supportedOptionTags: ['100rel'],
      supportedOptionTagsResponse: [],
      userAgentHeaderFieldValue: 'Bori',
      viaForceRport: true,
      viaHost: `${host}:${link.localPort}`,
      authenticationFactory: () => undefined,
      transportAccessor: () => transport,
    })
  }

  get contactHeader(): string {
    return `Contact: ${this.core.configuration.contact}`
  }

  /** Creates an out-of-dialog request addressed to `user`, or to the server if `user` is omitted. */
  createRequest(method: string, user?: string): OutgoingRequestMessage {
    const { aor } = this.core.configuration
    const target = parseUri(user ? `${user}@${this.account.server}` : this.account.server)
    return this.core.makeOutgoingRequestMessage(method, target, aor, user ? target : aor, {})
  }

  /**
   * Calls `send`, and calls it again with credentials after each challenge. Passes any other rejection to
   * `onFinalReject`.
   */
  sendAuthenticated(
    send: (credentials: string[], onReject: RejectionHandler) => OutgoingRequest,
    onFinalReject: RejectionHandler,
  ): void {
    const { authName, username, password } = this.account
    const digest = new DigestAuthenticator(authName || username, password)
    const sendAttempt = (credentials: string[]): void => {
      this.hasSentCredentials ||= credentials.length > 0
      const { message } = send(credentials, (response) => {
        const { statusCode = 0, data } = response.message
        if ([401, 407].includes(statusCode) && digest.addChallenges(data))
          sendAttempt(digest.createAuthorizationHeaders(message.method, message.ruri.toRaw()))
        else onFinalReject(response)
      })
    }
    sendAttempt([])
  }

  [Symbol.dispose](): void {
    if (this.#isClosed) return
    this.#isClosed = true
    dispose(this.#retransmitter)
    this.core.dispose()
    dispose(this.link)
  }

  private handleMessage(raw: string): void {
    if (this.#isClosed) return
    try {
      const message = parseSipMessage(raw, this.core.loggerFactory.getLogger('parser'))
      if (!message) return
      this.#retransmitter?.handleIncoming(raw)
      if (message instanceof IncomingRequestMessage) {
        this.core.receiveIncomingRequestFromTransport(message)
      } else {
        this.responses.emit(message)
        this.core.receiveIncomingResponseFromTransport(message)
      }
    } catch {
      // sip.js throws on some messages that parse but are semantically invalid. They are dropped like any malformed
      // packet.
    }
  }
}
