import type { IncomingResponse, IncomingResponseMessage, OutgoingRequestMessage } from 'sip.js/lib/core/index.js'
import { UserError } from '../../common/errors.ts'
import { formatUnreachableError, prepareRequestAttempt, type SipEndpoint } from './endpoint.ts'
import { messages } from './messages.ts'
import { formatRegistrationError } from './status.ts'

// Longer than any call, so the registration never needs refreshing.
const EXPIRES_SECONDS = 2100
const UNSUPPORTED_QUERY_STATUSES = [400, 405, 501]

/**
 * Resolves to the final response to `request`, after any challenge. Rejects if the transport fails or `signal` aborts.
 */
function sendSipRequest(
  endpoint: SipEndpoint,
  request: OutgoingRequestMessage,
  signal: AbortSignal,
  headers: string[] = [],
): Promise<IncomingResponseMessage> {
  return new Promise((resolve, reject) => {
    const rejectWithFault = (detail: string): void => reject(new UserError(detail, 'line_fault'))
    const handleAbort = (): void => rejectWithFault(formatUnreachableError(endpoint.account, messages.noReply()))
    if (signal.aborted) return handleAbort()
    const handleFinalResponse = ({ message }: IncomingResponse): void => resolve(message)
    signal.addEventListener('abort', handleAbort, { once: true })
    endpoint.failed.on(rejectWithFault)
    endpoint.sendAuthenticated(
      (credentials, onReject) =>
        endpoint.core.request(prepareRequestAttempt(request, [...headers, ...credentials]), {
          onAccept: handleFinalResponse,
          onRedirect: handleFinalResponse,
          onReject,
        }),
      handleFinalResponse,
    )
  })
}

/**
 * Sends a REGISTER without a Contact, which is authenticated but changes no binding (RFC 3261, 10.2.3). Resolves to
 * false if the server has no registrar, and rejects with a UserError if it refuses the account.
 */
export async function queryRegistrar(endpoint: SipEndpoint, signal: AbortSignal): Promise<boolean> {
  const { statusCode = 0 } = await sendSipRequest(endpoint, endpoint.createRequest('REGISTER'), signal)
  if (statusCode < 300) return true
  if (UNSUPPORTED_QUERY_STATUSES.includes(statusCode)) return false
  throw new UserError(formatRegistrationError(statusCode), 'line_fault')
}

/** One contact binding at the registrar, for the duration of a call. It may displace the account's other binding. */
export class SipRegistration {
  readonly #request: OutgoingRequestMessage
  readonly #endpoint: SipEndpoint

  constructor(endpoint: SipEndpoint) {
    this.#endpoint = endpoint
    this.#request = endpoint.createRequest('REGISTER')
  }

  async register(signal: AbortSignal): Promise<void> {
    let response = await this.#sendRegister(EXPIRES_SECONDS, signal)
    if (response.statusCode === 423) {
      response = await this.#sendRegister(Number.parseInt(response.getHeader('min-expires') ?? '', 10) || 3600, signal)
    }
    const status = response.statusCode ?? 0
    if (status >= 300) throw new UserError(formatRegistrationError(status), 'line_fault')
  }

  /** Never rejects: a binding that is not removed expires. */
  async unregister(signal: AbortSignal): Promise<void> {
    await this.#sendRegister(0, signal).catch(() => {})
  }

  #sendRegister(expiresSeconds: number, signal: AbortSignal): Promise<IncomingResponseMessage> {
    return sendSipRequest(this.#endpoint, this.#request, signal, [
      this.#endpoint.contactHeader,
      `Expires: ${expiresSeconds}`,
    ])
  }
}
