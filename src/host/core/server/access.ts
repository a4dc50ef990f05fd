import { createHash, randomBytes } from 'node:crypto'

/** How long after a page disconnects its key is valid as a ticket, for a reload. */
const RELOAD_TICKET_TTL_MS = 15_000

const generateSecret = (): string => randomBytes(24).toString('base64url')

// Secrets are looked up by hash, so lookup timing leaks nothing about them.
const hashSecret = (secret: string): string => createHash('sha256').update(secret).digest('base64')

/** Authenticates clients. Page credentials, which can grant consent, exist only in memory and in single-use URLs. */
export class AccessControl {
  /** Stored on disk for the CLI. It authorizes only commands marked `cli`. */
  readonly clientKey = generateSecret()
  /** Stored on disk. The host presents it to the CLI to prove that no other process has bound the port. */
  readonly hostKey = generateSecret()
  readonly #tickets = new Map<string, number>()
  readonly #pageKeys = new Set<string>()
  readonly #now: () => number

  constructor(now: () => number = Date.now) {
    this.#now = now
  }

  issueTicket(): string {
    const ticket = generateSecret()
    this.#tickets.set(hashSecret(ticket), Number.POSITIVE_INFINITY)
    return ticket
  }

  /** Consumes `ticket` and returns a new page key, or undefined if `ticket` is unknown or expired. */
  redeemTicket(ticket: string): string | undefined {
    const expiresAt = this.#tickets.get(hashSecret(ticket))
    this.#tickets.delete(hashSecret(ticket))
    if (expiresAt === undefined || expiresAt < this.#now()) return undefined
    const key = generateSecret()
    this.#pageKeys.add(hashSecret(key))
    return key
  }

  releasePageKey(key: string): void {
    for (const [hash, expiresAt] of this.#tickets) if (expiresAt < this.#now()) this.#tickets.delete(hash)
    this.#pageKeys.delete(hashSecret(key))
    this.#tickets.set(hashSecret(key), this.#now() + RELOAD_TICKET_TTL_MS)
  }

  isPageKey(key: string): boolean {
    return this.#pageKeys.has(hashSecret(key))
  }

  isClientKey(key: string): boolean {
    return hashSecret(key) === hashSecret(this.clientKey)
  }
}
