import { createHash } from 'node:crypto'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { getErrorCode, getErrorMessage } from '../../../../common/errors.ts'
import type { SshHostStatus } from '../../../../protocol/sessions.ts'
import type { AgentContext, PermissionRequestHandler } from '../../agent.ts'
import { listenForHooks } from '../hooks/listener.ts'
import { createSshError, formatCall, RemoteShell } from './client.ts'
import { createSocketPath, formatPluginWrites, parseProbe } from './installation.ts'
import { RemoteSessions } from './remote-sessions.ts'

const SAMPLE_INTERVAL_MS = 1000
/** An unanswered sample is the sign of a frozen tunnel, as after sleep or a network change. */
const SAMPLE_TIMEOUT_MS = 8000
/** A transcript is written after its hook, so a turn that ended as the tunnel opened shows only at a later sample. */
const RECOVERY_SAMPLE_INDEXES = [0, 3]
const MIN_RETRY_DELAY_MS = 1000
const MAX_RETRY_DELAY_MS = 30_000
/** Frequent failed logins can get an address banned. */
const SETUP_RETRY_DELAY_MS = 5 * 60_000
const NETWORK_ERROR_CODES = ['unreachable', 'connectionLost']
/** With `speed-limit`, the heartbeat ends a mod's stream on a frozen tunnel, so that the mod can join the next one. */
const MOD_HEARTBEAT_INTERVAL_MS = 2000
const STREAM_CURL_OPTIONS = ['speed-limit = 1', 'speed-time = 4']

/** Keeps one host connected to a hook listener of its own, until disposed. */
export class Tunnel implements AsyncDisposable {
  readonly sessions: RemoteSessions
  readonly #host: string
  readonly #context: AgentContext
  readonly #handler: PermissionRequestHandler
  readonly #stopped: Promise<void>
  #shell: RemoteShell | undefined
  #error: string | undefined
  #isDisposed = false
  #isRetryRequested = false
  #endDelay = (): void => {}

  constructor(host: string, context: AgentContext, handler: PermissionRequestHandler) {
    this.#host = host
    this.#context = context
    this.#handler = handler
    this.sessions = new RemoteSessions(host)
    this.#stopped = this.#maintainConnection()
  }

  getStatus(): SshHostStatus {
    const { isOnline } = this.sessions
    return { host: this.#host, isOnline, error: isOnline ? undefined : this.#error }
  }

  /** Skips the delay before the next attempt to connect. */
  retry(): void {
    this.#isRetryRequested = !this.sessions.isOnline
    this.#endDelay()
  }

  async [Symbol.asyncDispose](): Promise<void> {
    this.#isDisposed = true
    this.#endDelay()
    await this.#shell?.[Symbol.asyncDispose]()
    await this.#stopped
  }

  /** Without `delayMs`, only `#endDelay` resolves it. */
  async #delay(delayMs?: number): Promise<void> {
    if (this.#isDisposed) return
    const { promise, resolve } = Promise.withResolvers<void>()
    this.#endDelay = resolve
    using _timer = delayMs === undefined ? undefined : setTimeout(resolve, delayMs)
    await promise
  }

  async #maintainConnection(): Promise<void> {
    for (let delayMs = MIN_RETRY_DELAY_MS; !this.#isDisposed; delayMs = Math.min(delayMs * 2, MAX_RETRY_DELAY_MS)) {
      this.#isRetryRequested = false
      const error = await this.#connect().catch((reason: unknown) => reason)
      if (this.#isDisposed) return
      const wasOnline = this.sessions.isOnline
      if (wasOnline) delayMs = MIN_RETRY_DELAY_MS
      const code = getErrorCode(error) ?? ''
      if (this.#error !== getErrorMessage(error)) this.#context.log('SSH tunnel is down', { host: this.#host, error })
      this.#error = getErrorMessage(error)
      this.sessions.setOffline()
      if (this.#isRetryRequested && !wasOnline) continue
      // Two pets that retried would take the host from each other forever.
      if (code === 'replaced') await this.#delay()
      else await this.#delay(NETWORK_ERROR_CODES.includes(code) ? delayMs : SETUP_RETRY_DELAY_MS)
    }
  }

  #openShell(calls: string[], forward?: string): RemoteShell {
    if (this.#isDisposed) throw createSshError('connectionLost', this.#host)
    this.#shell = new RemoteShell(this.#host, calls, forward)
    return this.#shell
  }

  /** Rejects when the connection fails or ends. */
  async #connect(): Promise<void> {
    const { sessions } = this
    await using resources = new AsyncDisposableStack()
    const probe = resources.use(this.#openShell(['probe_host', 'report done']))
    const installation = parseProbe(this.#host, new Map(await probe.readUntil('done')))
    if (!installation.isInstalled) throw createSshError('notInstalled', this.#host)

    const runDirectory = join(
      this.#context.paths.run,
      `ssh-${createHash('sha256').update(this.#host).digest('hex').slice(0, 12)}`,
    )
    resources.defer(() => rmSync(runDirectory, { recursive: true, force: true }))
    const listener = await listenForHooks({
      runDirectory,
      transport: process.platform === 'win32' ? 'loopback' : 'socket',
      log: this.#context.log,
      mods: sessions.mods,
      modHeartbeatIntervalMs: MOD_HEARTBEAT_INTERVAL_MS,
      handle: (event, disconnectSignal) => {
        // A sample that follows a request dates the answer in the terminal.
        if (event.payload.hook_event_name === 'PermissionRequest') this.#endDelay()
        return sessions.handleHookEvent(event, this.#handler, disconnectSignal)
      },
    })
    resources.use(listener)

    const socket = createSocketPath(installation)
    const curlOptions = [...listener.formatCurlOptions(socket), ...STREAM_CURL_OPTIONS].join('\n')
    const calls = [
      formatCall('check_socket', socket),
      ...formatPluginWrites(installation),
      formatCall('serve_tunnel', socket, listener.proof, curlOptions),
    ]
    const shell = resources.use(this.#openShell(calls, `${socket}:${listener.address}`))
    await shell.readUntil('ready')
    const requestLines = async (query?: string): Promise<string[]> => {
      shell.sendLine(query)
      // A transcript may take longer to transfer than a sample.
      return (await shell.readUntil('end', query ? undefined : SAMPLE_TIMEOUT_MS)).map(([, value]) => value)
    }
    const recoveredIds = new Set<string>()
    for (let sampleIndex = 0; !this.#isDisposed; sampleIndex++) {
      if (RECOVERY_SAMPLE_INDEXES.includes(sampleIndex)) {
        for (const id of sessions.listOpenIds(await requestLines()).difference(recoveredIds)) {
          const requestedAt = Date.now()
          const lines = [...(await requestLines(`title ${id}`)), ...(await requestLines(`turn ${id}`))]
          sessions.applyTitleLines(id, lines)
          if (sessions.recoverTurnEnd(id, lines, requestedAt)) recoveredIds.add(id)
        }
      }
      for (const id of sessions.titles.takeDueIds(Date.now()))
        sessions.applyTitleLines(id, await requestLines(`title ${id}`))
      const requestedAt = Date.now()
      sessions.applySample(await requestLines(), requestedAt)
      await this.#delay(SAMPLE_INTERVAL_MS)
    }
  }
}
