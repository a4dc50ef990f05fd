import { randomBytes, timingSafeEqual } from 'node:crypto'
import { once } from 'node:events'
import { chmodSync, closeSync, constants, mkdtempSync, openSync, rmSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import type { AddressInfo } from 'node:net'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { json } from 'node:stream/consumers'
import { toDisposable } from '../../../../common/disposable.ts'
import { EventLoopGate } from '../../../../platform/event-loop-gate.ts'
import { createPrivateDirectory, writePrivateFile } from '../../../../platform/files.ts'
import type { Log } from '../../../../platform/log.ts'
import { type HookEvent, type HookSender, hookPayloadSchema } from './events.ts'
import { type ModChannel, modClientSchema, modReportSchema } from './mod-channel.ts'

/** Fits the largest request that a bubble displays. A larger call is read from the transcript. */
export const MAX_HOOK_BYTES = 8 * 1024 * 1024
/** macOS allows 104 bytes and Linux 108. */
const MAX_SOCKET_PATH_BYTES = 100
/** libuv's UV_FS_O_EXLOCK, which Node passes on but does not name: no other process can open the file meanwhile. */
const EXCLUSIVE_LOCK = process.platform === 'win32' ? 0x10000000 : 0

/** A hook times out after about five seconds without a byte. */
const HEARTBEAT_INTERVAL_MS = 500
/** After a gap this long between heartbeats, a hook that disconnects may have timed out. */
const STALL_MS = 3000
/** A write makes the curl of a killed session exit, since its stdout is closed. */
const MOD_HEARTBEAT_INTERVAL_MS = 60_000
/** Long enough for curl's `speed-limit`, which counts whole bytes a second. */
const MOD_HEARTBEAT = '\n'.repeat(8)

export interface HookListenerOptions {
  runDirectory: string
  /** Node cannot listen on a socket file on Windows. */
  transport: 'socket' | 'loopback'
  /**
   * Resolves to a PermissionRequest's decision, if any. `disconnectSignal` aborts when the hook disconnects, with the
   * reason `timeout` if this process had stalled.
   */
  handle(event: HookEvent, disconnectSignal: AbortSignal): Promise<object | undefined>
  /** Receives the requests of the sessions' mods. */
  mods?: Pick<ModChannel, 'addClient' | 'handleReport'>
  modHeartbeatIntervalMs?: number
  log: Log
}

/** Has what a forwarded socket needs to reach the listener. */
export interface HookListener extends Disposable {
  /** A socket path, or `127.0.0.1:PORT`. */
  address: string
  proof: string
  /** Returns the lines of a curl config that sends requests to `socket`. */
  formatCurlOptions(socket: string): string[]
}

function parseSender({ headers }: IncomingMessage): HookSender {
  // Node reads header bytes as Latin-1.
  const readHeader = (name: string): string | undefined =>
    Buffer.from(String(headers[name] ?? ''), 'latin1').toString() || undefined
  const readIntegerHeader = (name: string): number | undefined =>
    /^[1-9]\d{0,9}$/.test(readHeader(name) ?? '') ? Number(readHeader(name)) : undefined
  return {
    pid: readIntegerHeader('bori-pid'),
    entrypoint: readHeader('bori-entrypoint'),
    tmux: readHeader('bori-tmux'),
    windowId: readIntegerHeader('bori-window'),
  }
}

/** Escapes non-ASCII characters, which a console code page could corrupt in the hook's stdout. */
function toAsciiJson(value: object): string {
  return JSON.stringify(value).replace(
    /[\u007f-\uffff]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )
}

/**
 * Starts the hook server, which accepts events and requests but no decisions or messages. Writes its address to a private curl
 * config file, with a secret that hooks send and a proof that they never send and expect in the response.
 */
export async function listenForHooks({
  runDirectory,
  transport,
  handle,
  mods,
  modHeartbeatIntervalMs = MOD_HEARTBEAT_INTERVAL_MS,
  log,
}: HookListenerOptions): Promise<HookListener> {
  const authorization = Buffer.from(`Bearer ${randomBytes(24).toString('hex')}`)
  const proof = randomBytes(24).toString('hex')

  /** Spreads the first writes of a burst of requests, and so their heartbeats, over iterations of the event loop. */
  const responseGate = new EventLoopGate()

  /** Returns false if `body` is not a valid request to `path`. */
  function handleModRequest(path: string, body: unknown, response: ServerResponse): boolean {
    if (path === '/mod/report') {
      const { data: report } = modReportSchema.safeParse(body)
      if (!mods || !report) return false
      response.end()
      mods.handleReport(report)
      return true
    }
    const { data: client } = modClientSchema.safeParse(body)
    if (!mods || !client || path !== '/mod/stream' || response.closed) return false
    const resources = new DisposableStack()
    response.once('close', () => resources.dispose())
    resources.use(setInterval(() => response.write(MOD_HEARTBEAT), modHeartbeatIntervalMs))
    resources.use(mods.addClient(client.clientId, (command) => response.write(`${proof}${toAsciiJson(command)}\n`)))
    return true
  }

  async function handleRequest(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const rejectRequest = (status: number): void => void response.writeHead(status, { connection: 'close' }).end()
    const receivedAuthorization = Buffer.from(request.headers.authorization ?? '')
    const isAuthorized =
      receivedAuthorization.length === authorization.length && timingSafeEqual(receivedAuthorization, authorization)
    if (!isAuthorized || request.headers.origin || !/^127\.0\.0\.1(:\d+)?$/.test(request.headers.host ?? ''))
      return rejectRequest(403)
    if (!(Number(request.headers['content-length']) <= MAX_HOOK_BYTES)) return rejectRequest(413)
    const disconnectController = new AbortController()
    let hasStalled = false
    response.once('close', () => disconnectController.abort(hasStalled ? 'timeout' : 'closed'))
    const body = await json(request).catch(() => undefined)
    if (request.url?.startsWith('/mod/'))
      return handleModRequest(request.url, body, response) ? undefined : rejectRequest(400)
    const { data: payload } = hookPayloadSchema.safeParse(body)
    if (!payload) return rejectRequest(400)
    const event = { payload, sender: parseSender(request) }
    if (payload.hook_event_name !== 'PermissionRequest') {
      // Respond first, so that a report-only hook does not wait for `handle`.
      response.end()
      return void (await handle(event, disconnectController.signal))
    }
    const pendingDecision = handle(event, disconnectController.signal)
    // The rejection is handled below, after the wait.
    pendingDecision.catch(() => {})
    await responseGate.waitForTurn()
    // The heartbeat is whitespace inside the decision's JSON object. An unterminated object means no decision.
    response.write(`${proof}{`)
    let heartbeatAt = Date.now()
    const heartbeat = setInterval(() => {
      hasStalled ||= Date.now() - heartbeatAt > STALL_MS
      heartbeatAt = Date.now()
      response.write('  ')
    }, HEARTBEAT_INTERVAL_MS)
    const decision = await pendingDecision.finally(() => clearInterval(heartbeat))
    const output = decision && toAsciiJson({ hookSpecificOutput: { hookEventName: 'PermissionRequest', decision } })
    response.end(output?.slice(1) ?? '')
  }

  const server = createServer((request, response) => {
    handleRequest(request, response).catch((error: unknown) => {
      log('failed to handle hook request', { error })
      response.destroy()
    })
  })

  createPrivateDirectory(runDirectory)
  const addressFile = join(runDirectory, 'hooks.curl')
  const temporaryPaths = [addressFile]
  const lines = [`# 1 ${process.pid} ${proof}`]
  const header = `header = "Authorization: ${authorization}"`
  const formatCurlOptions = (socket: string): string[] => [
    'url = "http://127.0.0.1/"',
    header,
    `unix-socket = ${JSON.stringify(socket)}`,
  ]
  let address: string
  let aliveDescriptor: number | undefined
  if (transport === 'loopback') {
    // Another user can bind the port of a dead host, so hooks connect only while this file is locked. Unlike a file's
    // existence or a pid, a lock cannot outlive a power cut.
    const aliveFile = join(runDirectory, 'hooks.alive')
    for (const stalePath of [addressFile, aliveFile]) rmSync(stalePath, { force: true, recursive: true, maxRetries: 3 })
    aliveDescriptor = openSync(aliveFile, constants.O_CREAT | constants.O_WRONLY | EXCLUSIVE_LOCK, 0o600)
    temporaryPaths.push(aliveFile)
    await once(server.listen(0, '127.0.0.1'), 'listening')
    address = `127.0.0.1:${(server.address() as AddressInfo).port}`
    lines.push(`url = "http://${address}/"`, header)
  } else {
    let socket = join(runDirectory, 'hooks.sock')
    if (Buffer.byteLength(socket) > MAX_SOCKET_PATH_BYTES) {
      const directory = mkdtempSync(join(tmpdir().length > 64 ? '/tmp' : tmpdir(), 'bori-'))
      temporaryPaths.push(directory)
      socket = join(directory, 'hooks.sock')
    }
    rmSync(socket, { force: true })
    await once(server.listen(socket), 'listening')
    chmodSync(socket, 0o600)
    address = socket
    lines.push(...formatCurlOptions(socket))
  }

  const closeListener = (): void => {
    server.close().closeAllConnections()
    if (aliveDescriptor !== undefined) closeSync(aliveDescriptor)
    aliveDescriptor = undefined
    for (const path of temporaryPaths) rmSync(path, { recursive: true, force: true })
  }
  try {
    writePrivateFile(addressFile, `${lines.join('\n')}\n`)
  } catch (error) {
    closeListener()
    throw error
  }
  return { ...toDisposable(closeListener), address, proof, formatCurlOptions }
}
