import { type ChildProcess, spawn } from 'node:child_process'
import type { HostClient } from '../../common/client.ts'
import { dispose } from '../../common/disposable.ts'
import { getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import { getEntryPath, type Paths } from '../../platform/paths.ts'
import { isRunning } from '../../platform/processes.ts'
import { withTimeout } from '../../platform/timeout.ts'
import type { ConfirmReply, TemporaryHostMessage } from '../../protocol/temporary-host.ts'
import { readAddress } from '../core/server/address.ts'
import { connectToHost, createLockedError, HOST_START_TIMEOUT_MS, loadClientModules } from './connect-host.ts'
import { hasTerminal, isYes, printStderr, promptUser } from './output.ts'

const messages = getMessages('host', 'temporaryHost')

const POLL_INTERVAL_MS = 50

/** A command's handle to the temporary host that it spawned. The host runs until its last client disconnects. */
export class TemporaryHost {
  readonly #child: ChildProcess
  readonly #promptControllers = new Map<number, AbortController>()
  /** Serializes prompts, since a terminal shows one at a time. */
  #lastPrompt: Promise<void> = Promise.resolve()
  #failure?: UserError
  #stateChanged = Promise.withResolvers<void>()
  readonly #paths: Paths

  constructor(paths: Paths) {
    this.#paths = paths
    // Detached, so that Ctrl-C reaches only this command.
    this.#child = spawn(process.execPath, [getEntryPath('temporary-host')], {
      detached: true,
      windowsHide: true,
      stdio: ['ignore', 'ignore', 'ignore', 'ipc'],
    })
    this.#child
      .on('message', (message: TemporaryHostMessage) => this.#handleMessage(message))
      .on('error', (error) => this.#fail(messages.exited({ cause: getErrorMessage(error) })))
      .on('close', (code, signal) => this.#fail(messages.exited({ cause: signal ?? `exit ${code}` })))
  }

  get pid(): number | undefined {
    return this.#child.pid
  }

  /** Connects to whichever host acquires the lock, which may be another command's. */
  async connect(): Promise<HostClient> {
    await loadClientModules()
    for (const deadline = performance.now() + HOST_START_TIMEOUT_MS; performance.now() < deadline;) {
      this.#stateChanged = Promise.withResolvers()
      const address = readAddress(this.#paths)
      const client = address && isRunning(address) ? await connectToHost(address) : undefined
      if (client && address?.pid !== this.pid) dispose(this)
      if (client) return client
      if (this.#failure) throw this.#failure
      await withTimeout(this.#stateChanged.promise, POLL_INTERVAL_MS, () => {})
    }
    this.#child.kill('SIGKILL')
    throw createLockedError(this.#paths)
  }

  /** Disconnects the IPC channel and aborts pending prompts. A host that is still waiting for the lock then exits. */
  [Symbol.dispose](): void {
    if (this.#child.connected) this.#child.disconnect()
    for (const controller of this.#promptControllers.values()) controller.abort()
  }

  #fail(message: string): void {
    this.#failure ??= new UserError(message)
    this.#stateChanged.resolve()
  }

  #handleMessage(message: TemporaryHostMessage): void {
    if (message.type === 'ready') this.#stateChanged.resolve()
    else if (message.type === 'failed') this.#fail(message.message)
    else if (message.type === 'cancel') this.#promptControllers.get(message.id)?.abort()
    else {
      const controller = new AbortController()
      this.#promptControllers.set(message.id, controller)
      this.#lastPrompt = this.#lastPrompt.then(() => this.#promptForConsent(message, controller.signal))
    }
  }

  async #promptForConsent(
    { id, title, body }: TemporaryHostMessage & { type: 'confirm' },
    signal: AbortSignal,
  ): Promise<void> {
    const reply: ConfirmReply = { id }
    if (hasTerminal() && !signal.aborted) {
      printStderr(escapeInvisibleCharacters(body.join('\n')).replace(/^/gm, '  │ '))
      reply.isConfirmed = isYes(await promptUser(`${title} [y/N]`, signal))
    }
    this.#promptControllers.delete(id)
    if (this.#child.connected) this.#child.send(reply, () => {})
  }
}
