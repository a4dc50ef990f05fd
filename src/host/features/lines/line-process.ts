import { spawn } from 'node:child_process'
import { getErrorCode, getErrorMessage, UserError } from '../../../common/errors.ts'
import { createKeyNotSentError, createStoppedError } from '../../../phone/dialling.ts'
import type { AudioListener, CallConnection, CallTermination } from '../../../phone/line.ts'
import { ChildExitError, RpcChild } from '../../../platform/child-rpc.ts'
import { getEntryPath } from '../../../platform/paths.ts'
import { messages } from './messages.ts'
import type { LineCallbacks, LineFunctions } from './serve-line.ts'

function toLineError(error: unknown): UserError {
  const message = error instanceof ChildExitError ? messages.crashed() : getErrorMessage(error)
  return new UserError(message, getErrorCode(error) ?? 'line_fault')
}

/**
 * Runs one call in a child process, which keeps the 20 ms RTP timer and screenshot analysis off the host's event loop.
 * The child is not killed with the host: on disconnect it hangs up and exits. `Config` is sent over IPC, so it may
 * contain a password.
 */
export class LineProcess<Config> implements CallConnection {
  readonly #end = Promise.withResolvers<CallTermination>()
  readonly ended = this.#end.promise
  /** Resolves when the process has exited, which releases all resources of the call. */
  readonly exited: Promise<void>
  readonly #child: RpcChild<LineFunctions<Config>, LineCallbacks>

  constructor(entryName: string, onAudio: AudioListener = () => {}) {
    const child = spawn(process.execPath, [getEntryPath(entryName)], {
      detached: true,
      windowsHide: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
      serialization: 'advanced',
    })
    this.#child = new RpcChild(child, { handleAudio: onAudio, handleEnd: this.#end.resolve })
    this.exited = this.#child.exited.then(() => this.#end.resolve({ reason: 'fault', detail: messages.crashed() }))
  }

  /** If dialling fails or `signal` aborts first, rejects after the process has exited. */
  async dial(config: Config, number: string, signal: AbortSignal): Promise<CallConnection> {
    await this.#runInitialRequest(() => this.#child.remote.dial(config, number), signal)
    return this
  }

  /** Runs `Line.verify` with `config`. Settles after the process has exited. */
  async verify(config: Config, signal: AbortSignal): Promise<boolean> {
    const isAuthenticated = await this.#runInitialRequest(() => this.#child.remote.verify(config), signal)
    await this.hangUp()
    return isAuthenticated ?? false
  }

  async press(key: string): Promise<void> {
    if (this.#child.remote.$closed) throw createKeyNotSentError()
    await this.#child.remote.press(key).catch((error) => Promise.reject(toLineError(error)))
  }

  sendAudio(samples: Float32Array): void {
    if (!this.#child.remote.$closed) void this.#child.remote.sendAudio.asEvent(samples)
  }

  async unmute(): Promise<void> {
    await this.#child.remote.unmute().catch((error) => Promise.reject(toLineError(error)))
  }

  hangUp(): Promise<void> {
    if (!this.#child.remote.$closed) void this.#child.remote.hangUp.asEvent()
    return this.exited
  }

  async #runInitialRequest<Result>(request: () => Promise<Result>, signal: AbortSignal): Promise<Result> {
    const hangUp = (): void => void this.hangUp()
    signal.addEventListener('abort', hangUp)
    try {
      signal.throwIfAborted()
      const result = await request()
      signal.throwIfAborted()
      return result
    } catch (error) {
      await this.hangUp()
      throw signal.aborted ? createStoppedError() : toLineError(error)
    } finally {
      signal.removeEventListener('abort', hangUp)
    }
  }
}
