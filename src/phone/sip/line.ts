import { dispose } from '../../common/disposable.ts'
import { createStoppedError, validateDialNumber } from '../dialling.ts'
import type { AudioListener, CallConnection, Line } from '../line.ts'
import { SipCall, type SipTimeouts } from './call.ts'
import { type SipAccount, SipEndpoint } from './endpoint.ts'
import { MediaSession } from './media.ts'
import { queryRegistrar, SipRegistration } from './registration.ts'

const DEFAULT_TIMEOUTS: SipTimeouts = { replyMs: 16_000, ringMs: 60_000, hangUpMs: 4000 }

/** Places calls through a SIP account. No socket or registration persists between calls. */
export class SipLine implements Line {
  readonly presentsCallerId: boolean
  readonly #account: SipAccount
  readonly #timeouts: SipTimeouts

  constructor(account: SipAccount, timeouts: Partial<SipTimeouts> = {}) {
    this.#account = account
    this.#timeouts = { ...DEFAULT_TIMEOUTS, ...timeouts }
    this.presentsCallerId = account.presentsCallerId
  }

  async dial(number: string, onAudio: AudioListener, signal: AbortSignal): Promise<CallConnection> {
    validateDialNumber(number)
    try {
      return await this.#withEndpoint(signal, async (endpoint, registration) => {
        signal.throwIfAborted()
        const media = await MediaSession.open(endpoint.link, this.#account.srtp, onAudio)
        return new SipCall(endpoint, registration, media, number, this.#timeouts)
      })
    } catch (error) {
      throw signal.aborted ? createStoppedError() : error
    }
  }

  /** Registers and unregisters, or only queries the registrar if the account does not register. Places no call. */
  verify(signal: AbortSignal): Promise<boolean> {
    return this.#withEndpoint(signal, async (endpoint, registration, deadline) => {
      const isAccepted = registration !== undefined || (await queryRegistrar(endpoint, deadline))
      const isAuthenticated = isAccepted && endpoint.hasSentCredentials
      await this.#closeEndpoint(endpoint, registration)
      return isAuthenticated
    })
  }

  /** Passes a connected, registered endpoint to `callback`, which must dispose it unless it throws. */
  async #withEndpoint<Result>(
    signal: AbortSignal,
    callback: (
      endpoint: SipEndpoint,
      registration: SipRegistration | undefined,
      deadline: AbortSignal,
    ) => Promise<Result>,
  ): Promise<Result> {
    const deadline = AbortSignal.any([signal, AbortSignal.timeout(this.#timeouts.replyMs)])
    let endpoint: SipEndpoint | undefined
    let activeRegistration: SipRegistration | undefined
    try {
      endpoint = await SipEndpoint.open(this.#account, deadline)
      const registration = this.#account.register ? new SipRegistration(endpoint) : undefined
      await registration?.register(deadline)
      activeRegistration = registration
      return await callback(endpoint, registration, deadline)
    } catch (error) {
      if (endpoint) await this.#closeEndpoint(endpoint, activeRegistration)
      throw error
    }
  }

  async #closeEndpoint(endpoint: SipEndpoint, registration: SipRegistration | undefined): Promise<void> {
    await registration?.unregister(AbortSignal.timeout(this.#timeouts.hangUpMs))
    dispose(endpoint)
  }
}
