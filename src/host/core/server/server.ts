import { once } from 'node:events'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import type { Duplex } from 'node:stream'
import { buffer } from 'node:stream/consumers'
import { setImmediate } from 'node:timers/promises'
import sirv from 'sirv'
import { WebSocketServer } from 'ws'
import { describeError } from '../../../common/errors.ts'
import { getPackagePath } from '../../../platform/paths.ts'
import type { Surface } from '../../../protocol/shell.ts'
import { AccessControl } from './access.ts'
import type { ServiceRegistry } from './services.ts'

const MAX_MESSAGE_BYTES = 4_000_000

export interface BinaryRoute {
  /** A larger body is rejected with status 413 before it is read. */
  maxBytes: number
  /** A `Uint8Array` result is sent as bytes, any other as JSON. */
  handle(body: Buffer, query: URLSearchParams): unknown
}

function getContentSecurityPolicy(host: string, path: string): string {
  // xterm injects inline style elements.
  const styleSources = path === '/terminal' ? "'self' 'unsafe-inline'" : "'self'"
  return [
    "default-src 'none'",
    "script-src 'self'",
    `style-src ${styleSources}`,
    "img-src 'self' blob: data:",
    'media-src blob:',
    "font-src 'self'",
    `connect-src 'self' ws://${host}`,
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
  ].join('; ')
}

const getBearerToken = (request: IncomingMessage): string =>
  request.headers.authorization?.replace(/^Bearer /, '') ?? ''

/** The loopback server for static UI files, the RPC WebSocket and binary routes. */
export class HostServer {
  readonly access = new AccessControl()
  readonly #routes = new Map<string, BinaryRoute>()
  readonly #serveStaticFile = sirv(getPackagePath('dist', 'ui'), { dev: true })
  readonly #webSocketServer = new WebSocketServer({ noServer: true, maxPayload: MAX_MESSAGE_BYTES })
  readonly #httpServer = createServer((request, response) => void this.#handleRequest(request, response))
  #host = ''
  #isAccepting = true
  readonly #services: ServiceRegistry

  constructor(services: ServiceRegistry) {
    this.#services = services
    this.#httpServer.on('upgrade', (request, socket, head) => this.#handleUpgrade(request, socket, head))
    this.#webSocketServer.on('headers', (headers, request) => {
      if (this.access.isClientKey(getBearerToken(request))) headers.push(`X-Bori-Host: ${this.access.hostKey}`)
    })
  }

  async listen(): Promise<number> {
    await once(this.#httpServer.listen(0, '127.0.0.1'), 'listening')
    const { port } = this.#httpServer.address() as AddressInfo
    this.#host = `127.0.0.1:${port}`
    return port
  }

  /** Returns a single-use URL for `surface`. The ticket is in the fragment, which is not sent or logged. */
  issueUrl(surface: Surface): string {
    return `http://${this.#host}/${surface}#${this.access.issueTicket()}`
  }

  /** Registers `route` at `/bytes/NAME`, where pages upload or download binary data. */
  addRoute(name: string, route: BinaryRoute): void {
    this.#routes.set(`/bytes/${name}`, route)
  }

  /** Rejects new clients, so that they wait for the next host instead of losing calls to this one. */
  stopAccepting(): void {
    this.#isAccepting = false
  }

  async [Symbol.asyncDispose](): Promise<void> {
    // Batched messages are sent in an immediate.
    await setImmediate()
    for (const socket of this.#webSocketServer.clients) socket.terminate()
    this.#httpServer.closeAllConnections()
    await this.#httpServer[Symbol.asyncDispose]()
  }

  /** Returns the request URL, or undefined if the Host header (DNS rebinding) or the Origin header does not match. */
  #getSameOriginUrl({ headers, url = '' }: IncomingMessage): URL | undefined {
    const origin = `http://${this.#host}`
    const isSameOrigin = headers.host === this.#host && (headers.origin ?? origin) === origin
    return isSameOrigin && URL.canParse(url, origin) ? new URL(url, origin) : undefined
  }

  #handleUpgrade(request: IncomingMessage, socket: Duplex, head: Buffer): void {
    socket.on('error', () => {})
    if (!this.#isAccepting) return void socket.end('HTTP/1.1 503 Service Unavailable\r\nConnection: close\r\n\r\n')
    const url = this.#getSameOriginUrl(request)
    const key =
      url && request.headers.origin ? this.access.redeemTicket(url.searchParams.get('ticket') ?? '') : undefined
    if (!key && !(url && this.access.isClientKey(getBearerToken(request)))) {
      return void socket.end('HTTP/1.1 403 Forbidden\r\nConnection: close\r\n\r\n')
    }
    if (key) socket.once('close', () => this.access.releasePageKey(key))
    this.#webSocketServer.handleUpgrade(request, socket, head, (webSocket) =>
      this.#services.attach(webSocket, key ? { kind: 'page', key } : { kind: 'cli' }),
    )
  }

  async #handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const rejectRequest = (status: number): void => void response.writeHead(status, { connection: 'close' }).end()
    const url = this.#getSameOriginUrl(request)
    if (!url) return rejectRequest(403)
    response.setHeader('Content-Security-Policy', getContentSecurityPolicy(this.#host, url.pathname))
    response.setHeader('X-Content-Type-Options', 'nosniff')
    response.setHeader('Referrer-Policy', 'same-origin')
    response.setHeader('Cross-Origin-Resource-Policy', 'same-origin')
    const route = this.#routes.get(url.pathname)
    if (!route) return request.method === 'GET' ? this.#serveStaticFile(request, response) : rejectRequest(405)
    if (!this.access.isPageKey(getBearerToken(request))) return rejectRequest(403)
    if (!(Number(request.headers['content-length']) <= route.maxBytes)) return rejectRequest(413)
    try {
      const result = await route.handle(await buffer(request), url.searchParams)
      const isBytes = result instanceof Uint8Array
      response.writeHead(200, { 'content-type': isBytes ? 'application/octet-stream' : 'application/json' })
      response.end(isBytes ? result : JSON.stringify(result ?? null))
    } catch (error) {
      response.writeHead(400, { 'content-type': 'application/json' }).end(JSON.stringify(describeError(error)))
    }
  }
}
