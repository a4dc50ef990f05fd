import { type Adb, type AdbSyncWriteOptions, escapeArg } from '@yume-chan/adb'
import { UserError } from '../../common/errors.ts'
import { withTimeout } from '../../platform/timeout.ts'
import { connectionMessages as messages } from './messages.ts'

/** The longest wait for a command's next output. Android's commands start a Java runtime, which takes seconds. */
const IDLE_TIMEOUT_MS = 60_000

export const createAdbTimeoutError = (): UserError => new UserError(messages.timedOut(), 'android_disconnected')

/** Reports a transport error, and a wait longer than `timeoutMs`, with the code `android_disconnected`. */
function awaitTransport<Result>(operation: Result | PromiseLike<Result>, timeoutMs = IDLE_TIMEOUT_MS): Promise<Result> {
  return withTimeout(
    Promise.resolve(operation).catch(() => Promise.reject(new UserError(messages.lost(), 'android_disconnected'))),
    timeoutMs,
    () => Promise.reject(createAdbTimeoutError()),
  )
}

export interface CommandResult {
  stdout: Buffer
  /** Android's commands often report an error here and still exit with status 0. */
  stderr: string
}

/** A command that runs until it is disposed, which sends it SIGHUP. */
export interface DeviceProcess extends Disposable {
  /** Never rejects. */
  exited: Promise<void>
}

/** The shell and the sockets of one phone. Each argument reaches the phone as one word, whatever it contains. */
export class AndroidDevice implements AsyncDisposable {
  readonly #adb: Adb

  constructor(adb: Adb) {
    this.#adb = adb
  }

  /** Passes the command's stdout to `onOutput` as it arrives, and resolves to its stderr after it has exited. */
  async streamCommand(
    argv: readonly string[],
    onOutput: (chunk: Uint8Array) => void,
    timeoutMs = IDLE_TIMEOUT_MS,
  ): Promise<string> {
    const child = await this.#spawn(argv, timeoutMs)
    const stderr = Array.fromAsync(child.stderr).catch(() => [])
    try {
      const reader = child.stdout.getReader()
      for (;;) {
        const { value } = await awaitTransport(reader.read(), timeoutMs)
        if (!value) break
        onOutput(value)
      }
      // Rejects if the stream ended without an exit status, which means that the output is truncated.
      await awaitTransport(child.exited, timeoutMs)
      return Buffer.concat(await stderr).toString()
    } finally {
      void child.kill()
    }
  }

  async runCommand(argv: readonly string[], timeoutMs?: number): Promise<CommandResult> {
    const chunks: Uint8Array[] = []
    const stderr = await this.streamCommand(argv, (chunk) => chunks.push(chunk), timeoutMs)
    return { stdout: Buffer.concat(chunks), stderr }
  }

  async readOutput(argv: readonly string[], timeoutMs?: number): Promise<string> {
    return (await this.runCommand(argv, timeoutMs)).stdout.toString()
  }

  /** Starts a long-running command and discards its output. */
  async startProcess(argv: readonly string[]): Promise<DeviceProcess> {
    const child = await this.#spawn(argv, IDLE_TIMEOUT_MS)
    const exited = Promise.allSettled([Array.fromAsync(child.stdout), Array.fromAsync(child.stderr)]).then(() => {})
    return { exited, [Symbol.dispose]: () => void child.kill() }
  }

  async writeFile(path: string, content: Uint8Array): Promise<void> {
    const sync = await awaitTransport(this.#adb.sync())
    try {
      const file = ReadableStream.from([content]) as AdbSyncWriteOptions['file']
      await awaitTransport(sync.write({ filename: path, file }))
    } finally {
      void sync.dispose()
    }
  }

  /** Resolves to undefined if nothing listens on the abstract socket `name`. */
  async openSocket(name: string): Promise<(AsyncIterable<Uint8Array> & Disposable) | undefined> {
    const socket = await awaitTransport(this.#adb.createSocket(`localabstract:${name}`).catch(() => undefined))
    return (
      socket && {
        [Symbol.asyncIterator]: () => socket.readable[Symbol.asyncIterator](),
        [Symbol.dispose]: () => void socket.close(),
      }
    )
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.#adb.close()
  }

  async #spawn(argv: readonly string[], timeoutMs: number) {
    const shell = this.#adb.subprocess.shellProtocol
    if (!shell) throw new UserError(messages.oldAndroid(), 'android_unsupported')
    const child = await awaitTransport(shell.spawn(argv.map(escapeArg)), timeoutMs)
    child.exited.catch(() => {})
    return child
  }
}
