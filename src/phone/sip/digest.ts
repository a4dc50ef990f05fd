import { createHash, randomBytes } from 'node:crypto'
import { getHeaderValues } from './parser.ts'

const HASH_ALGORITHMS: Record<string, string> = { MD5: 'md5', 'SHA-256': 'sha256', 'SHA-512-256': 'sha512-256' }
const AUTHORIZATION_HEADERS = { 'www-authenticate': 'Authorization', 'proxy-authenticate': 'Proxy-Authorization' }
const PARAMETER_PATTERN = /(?:^|[\s,])([\w-]+)\s*=\s*(?:"((?:[^"\\]|\\.)*)"|([^\s,]*))/g
/** Allows for challenges from two proxies and the server, plus stale nonces. */
const MAX_ROUNDS = 5

interface Challenge {
  /** The name of the authorization header for this challenge. */
  header: string
  hash: string
  algorithm: string
  realm: string
  nonce: string
  opaque: string | undefined
  hasQop: boolean
  stale: boolean
  nonceCount: number
}

/** Returns undefined if the challenge is malformed or unsupported. */
function parseChallenge(header: string, value: string): Challenge | undefined {
  const parameters = [...value.matchAll(PARAMETER_PATTERN)].map(
    ([, name = '', quotedValue, token]) => [name.toLowerCase(), quotedValue?.replace(/\\(.)/g, '$1') ?? token] as const,
  )
  const { algorithm = 'MD5', realm, nonce, opaque, qop, stale } = Object.fromEntries(parameters)
  const hashParts = HASH_ALGORITHMS[algorithm.toUpperCase()]
  if (!/^digest\s/i.test(value) || !hashParts || realm === undefined || !nonce) return undefined
  if (qop && !qop.split(/[\s,]+/).includes('auth')) return undefined
  return {
    header,
    hash: hashParts,
    algorithm,
    realm,
    nonce,
    opaque,
    hasQop: !!qop,
    stale: /^true$/i.test(stale ?? ''),
    nonceCount: 0,
  }
}

const quoteString = (value: string): string => `"${value.replace(/\p{Cc}/gu, '').replace(/["\\]/g, '\\$&')}"`

/** Computes the digest credentials of one request (RFC 3261, 22; RFC 8760). sip.js supports only MD5 and one realm. */
export class DigestAuthenticator {
  readonly #challengesByRealm = new Map<string, Challenge>()
  #latestChallenges = new Map<string, Challenge>()
  #roundCount = 0
  readonly #username: string
  readonly #password: string
  readonly #createNonce: () => string

  constructor(username: string, password: string, createNonce = (): string => randomBytes(12).toString('hex')) {
    this.#username = username
    this.#password = password
    this.#createNonce = createNonce
  }

  /**
   * Stores the first supported challenge of each realm in `response`. Returns false if a retry would repeat rejected
   * credentials.
   */
  addChallenges(response: string): boolean {
    const challenges = new Map<string, Challenge>()
    for (const [name, header] of Object.entries(AUTHORIZATION_HEADERS)) {
      for (const value of getHeaderValues(response, name).reverse()) {
        const challenge = parseChallenge(header, value)
        if (challenge) challenges.set(`${header} ${challenge.realm}`, challenge)
      }
    }
    const hasNewChallenge = [...challenges].some(([realm, { stale }]) => stale || !this.#latestChallenges.has(realm))
    this.#latestChallenges = challenges
    for (const [realm, challenge] of challenges) this.#challengesByRealm.set(realm, challenge)
    return hasNewChallenge && ++this.#roundCount <= MAX_ROUNDS
  }

  /**
   * Returns one header for each stored realm. Increments the nonce count, since servers reject a repeated count as a
   * replay.
   */
  createAuthorizationHeaders(method: string, uri: string): string[] {
    return [...this.#challengesByRealm.values()].map((challenge) => {
      const { header, algorithm, realm, nonce, opaque, hasQop } = challenge
      const hashParts = (...parts: string[]): string => createHash(challenge.hash).update(parts.join(':')).digest('hex')
      const [count, clientNonce] = [String(++challenge.nonceCount).padStart(8, '0'), this.#createNonce()]
      const salt = hasQop ? [nonce, count, clientNonce, 'auth'] : [nonce]
      return [
        `${header}: Digest username=${quoteString(this.#username)}`,
        `realm=${quoteString(realm)}`,
        `nonce=${quoteString(nonce)}`,
        `uri=${quoteString(uri)}`,
        `response=${quoteString(hashParts(hashParts(this.#username, realm, this.#password), ...salt, hashParts(method, uri)))}`,
        `algorithm=${algorithm}`,
        ...(opaque === undefined ? [] : [`opaque=${quoteString(opaque)}`]),
        ...(hasQop ? ['qop=auth', `nc=${count}`, `cnonce=${quoteString(clientNonce)}`] : []),
      ].join(', ')
    })
  }
}
