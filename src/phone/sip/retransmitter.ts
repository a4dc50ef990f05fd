const INITIAL_INTERVAL_MS = 500
const MAX_INTERVAL_MS = 4000

function parseTransaction(message: string): { branch: string; method: string; status: number } {
  return {
    branch: /^(?:via|v)[ \t]*:.*?;[ \t]*branch=([^;,\s]+)/im.exec(message)?.[1] ?? '',
    method: /^cseq[ \t]*:[ \t]*\d+[ \t]+(\w+)/im.exec(message)?.[1] ?? '',
    status: Number(/^SIP\/2\.0 (\d{3})/.exec(message)?.[1] ?? 0),
  }
}

/** Retransmits requests over UDP until a response arrives (RFC 3261, 17.1). sip.js assumes a reliable transport. */
export class Retransmitter implements Disposable {
  readonly #timers = new Map<string, NodeJS.Timeout>()
  readonly #acknowledgements = new Map<string, string>()
  readonly #transmit: (message: string) => void

  constructor(transmit: (message: string) => void) {
    this.#transmit = transmit
  }

  send(message: string): void {
    const { branch, method, status } = parseTransaction(message)
    if (status === 0 && method === 'ACK') this.#acknowledgements.set(branch, message)
    const transmitAndReschedule = (intervalMs: number): void => {
      const nextIntervalMs = method === 'INVITE' ? intervalMs * 2 : Math.min(intervalMs * 2, MAX_INTERVAL_MS)
      this.#timers.set(`${method} ${branch}`, setTimeout(transmitAndReschedule, intervalMs, nextIntervalMs))
      this.#transmit(message)
    }
    if (status === 0 && method !== 'ACK') transmitAndReschedule(INITIAL_INTERVAL_MS)
    else this.#transmit(message)
  }

  handleIncoming(message: string): void {
    const { branch, method, status } = parseTransaction(message)
    if (status >= (method === 'INVITE' ? 100 : 200)) clearTimeout(this.#timers.get(`${method} ${branch}`))
    // A retransmitted rejection means that its ACK was lost.
    const acknowledgement = method === 'INVITE' && status >= 300 && this.#acknowledgements.get(branch)
    if (acknowledgement) this.#transmit(acknowledgement)
  }

  [Symbol.dispose](): void {
    for (const timer of this.#timers.values()) clearTimeout(timer)
  }
}
