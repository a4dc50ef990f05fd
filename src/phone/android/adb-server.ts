import type { SocketConnectOpts } from 'node:net'
import { AdbServerClient } from '@yume-chan/adb'
import { AdbServerNodeTcpConnector } from '@yume-chan/adb-server-node-tcp'
import { getErrorMessage, UserError } from '../../common/errors.ts'
import { runProgram } from '../../platform/child-process.ts'
import { withTimeout } from '../../platform/timeout.ts'
import { AndroidDevice, createAdbTimeoutError } from './device.ts'
import { connectionMessages as messages } from './messages.ts'
import { findAdbProgram } from './programs.ts'

const DEFAULT_PORT = 5037
const REQUEST_TIMEOUT_MS = 30_000

/** A row of `adb devices -l`. */
export interface AdbTransport {
  /** The serial number over USB; a network address or an mDNS name over Wi-Fi. */
  address: string
  /** `device` if it is usable. Other values include `unauthorized`, `offline` and `no permissions`. */
  state: string
  id: bigint
}

/** The library's parser omits the transports that are not usable, whose states identify the cause. */
export function parseTransports(listing: string): AdbTransport[] {
  return [...listing.matchAll(/^(.+?) +(no permissions|[a-z]+) (?:.* )?transport_id:(\d+)$/gm)].map(
    ([, address = '', state = '', id = '']) => ({ address, state, id: BigInt(id) }),
  )
}

/** Returns the address of the server, according to the variables that `adb` reads. */
export function getServerAddress(environment: NodeJS.ProcessEnv): SocketConnectOpts {
  const { ADB_SERVER_SOCKET: socket = '', ANDROID_ADB_SERVER_PORT: defaultPort } = environment
  const [, path] = /^local(?:filesystem)?:(.+)$/.exec(socket) ?? []
  const [, host = '127.0.0.1', port = defaultPort] = /^tcp:(?:\[?(.+?)]?:)?(\d+)$/.exec(socket) ?? []
  return path ? { path } : { host, port: Number(port || DEFAULT_PORT) }
}

const withRequestTimeout = <Result>(request: Promise<Result>): Promise<Result> =>
  withTimeout(request, REQUEST_TIMEOUT_MS, () => Promise.reject(createAdbTimeoutError()))

/** A client of the user's adb server. It holds no connection between requests. */
export class AdbServer {
  readonly #client: AdbServerClient

  constructor(environment: NodeJS.ProcessEnv) {
    this.#client = new AdbServerClient(new AdbServerNodeTcpConnector(getServerAddress(environment)))
  }

  /** Sends a `host:` request and resolves to the reply. Rejects if the server replies `FAIL`. */
  sendRequest(request: string): Promise<string> {
    const signal = AbortSignal.timeout(REQUEST_TIMEOUT_MS)
    return withRequestTimeout(
      this.#client
        .createConnection(request, { signal })
        .then((connection) => Promise.resolve(connection.readString()).finally(() => connection.dispose())),
    )
  }

  async listTransports(): Promise<AdbTransport[]> {
    return parseTransports(await this.sendRequest('host:devices-l'))
  }

  /** Calls `listener` once, and then whenever the transports or their states change. Rejects when the server exits. */
  async watchTransports(listener: () => void, signal: AbortSignal): Promise<never> {
    const connection = await this.#client.createConnection('host:track-devices', { signal, unref: true })
    for (;;) {
      await connection.readString()
      listener()
    }
  }

  async openDevice({ id }: AdbTransport): Promise<AndroidDevice> {
    return new AndroidDevice(await withRequestTimeout(this.#client.createAdb({ transportId: id })))
  }
}

/**
 * Resolves to the running server, or rejects with the code `adb_unavailable`. If `shouldStart` is true, starts it,
 * unless `ADB_SERVER_SOCKET` names a server that the user manages.
 */
export async function connectAdbServer(environment: NodeJS.ProcessEnv, shouldStart: boolean): Promise<AdbServer> {
  const server = new AdbServer(environment)
  const probeServer = (): Promise<string | undefined> =>
    server.sendRequest('host:version').then(() => undefined, getErrorMessage)
  const createError = (message: string): UserError => new UserError(message, 'adb_unavailable')
  const cause = await probeServer()
  if (cause === undefined) return server
  const address = environment.ADB_SERVER_SOCKET
  if (address) throw createError(messages.serverUnreachable({ address, cause }))
  const program = findAdbProgram(environment)
  if (!program) throw createError(messages.noAdb({ platform: process.platform }))
  if (!shouldStart) throw createError(messages.serverStopped())
  const { stderr } = await runProgram(program, ['start-server'], { env: environment, timeoutMs: REQUEST_TIMEOUT_MS })
  if ((await probeServer()) === undefined) return server
  throw createError(messages.serverFailed({ cause: stderr.trim().split('\n').at(-1) || cause }))
}
