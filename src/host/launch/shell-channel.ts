import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import { Emitter } from '../../common/emitter.ts'
import type { HostPong, ShellPing } from '../../common/heartbeat.ts'
import type { ShellCommand, ShellEvent } from '../../protocol/shell.ts'
import type { ShellConnection } from '../core/desktop/shell-connection.ts'

/** The host's end of the shell channel: the fork's IPC channel or, for an early host, a socket passed by the CLI. */
export class ShellChannel implements ShellConnection {
  readonly #events = new Emitter<ShellEvent>()
  readonly on = this.#events.on
  readonly #isEarlyHost = process.argv.includes('--early')
  #socket?: Socket
  /** Serialized commands buffered until an early host receives its socket. */
  #pendingLines = ''

  /** Subscribes to shell messages and resolves once connected. Node buffers any that arrive earlier. */
  async open(onDisconnect: () => void): Promise<void> {
    process.once('disconnect', onDisconnect)
    if (!process.connected) return onDisconnect()
    if (!this.#isEarlyHost) return void process.on('message', (message) => this.#handleMessage(message as ShellEvent))
    const socket = await new Promise<Socket>((resolve) =>
      process.once('message', (_, handle) => resolve(handle as Socket)),
    )
    this.#socket = socket.on('error', () => {}).once('close', onDisconnect)
    createInterface({ input: socket })
      .on('line', (line) => this.#handleMessage(JSON.parse(line)))
      .on('error', () => {})
    socket.write(this.#pendingLines)
  }

  #handleMessage(message: ShellEvent | ShellPing): void {
    if (message.type === 'ping') this.send({ type: 'pong', pid: process.pid })
    else this.#events.emit(message)
  }

  send(command: ShellCommand | HostPong, onSent: () => void = () => {}): void {
    const line = `${JSON.stringify(command)}\n`
    if (this.#socket) this.#socket.write(line, onSent)
    else if (!this.#isEarlyHost && process.connected) process.send?.(command, onSent)
    else {
      this.#pendingLines += line
      onSent()
    }
  }
}
