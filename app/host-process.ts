import { fork } from 'node:child_process'
import { connect } from 'node:net'
import { resolve } from 'node:path'
import { createInterface } from 'node:readline'
import '../src/common/disposable.ts'
import { CrashLoopDetector } from '../src/common/crash-loop.ts'
import { Heartbeat, type HostPong, type ShellPing } from '../src/common/heartbeat.ts'
import { getPackagedNodeName, type ShellCommand, type ShellEvent } from '../src/protocol/shell.ts'
import { getShellFilePath } from './shell-path.ts'

interface HostProcessListener {
  onCommand(onCommand: ShellCommand): void
  onStart(): void
  onExit(): void
  onCrashLoop(error: string): void
}

/** Set by `bori start`. If unset, this is the packaged app, which has its own Node binary next to the manifest. */
const { BORI_NODE } = process.env

type SendToHost = (message: ShellEvent | ShellPing) => void

/** Supervises the host process: restarts it when it crashes or is unresponsive for 30 seconds. */
export class HostProcess implements Disposable {
  readonly #crashLoopDetector = new CrashLoopDetector()
  readonly #heartbeat = new Heartbeat({
    intervalMs: 10_000,
    maxMissCount: 4,
    sendPing: () => this.#send?.({ type: 'ping' }),
  })
  #send?: SendToHost
  #pid?: number
  readonly #listener: HostProcessListener

  constructor(listener: HostProcessListener) {
    this.#listener = listener
    this.#heartbeat.responsiveChanged.on((isResponsive) => {
      if (!isResponsive && this.#pid) process.kill(this.#pid, 'SIGKILL')
    })
  }

  /** Connects to the host at `earlyHostSocketPath` if the CLI has started one, and otherwise forks a host. */
  start(earlyHostSocketPath?: string): void {
    this.#send = earlyHostSocketPath ? this.#connect(earlyHostSocketPath) : this.#fork()
    this.#send({ type: 'ping' })
    // Deferred so that the listener does not delay the host's start.
    queueMicrotask(() => this.#listener.onStart())
  }

  send(event: ShellEvent): void {
    this.#send?.(event)
  }

  /** Stops supervising: the host may exit, and is not restarted. */
  [Symbol.dispose](): void {
    this.#send = undefined
    this.#heartbeat.stop()
  }

  #handleMessage(message: ShellCommand | HostPong): void {
    this.#heartbeat.recordActivity()
    if (message.type !== 'pong') {
      this.#listener.onCommand(message)
      return
    }
    // The heartbeat starts at the first pong; until then the host may be waiting for a command to release the lock.
    this.#pid = message.pid
    this.#heartbeat.start()
  }

  #connect(path: string): SendToHost {
    const socket = connect(path).on('error', () => {})
    createInterface({ input: socket })
      .on('line', (line) => this.#handleMessage(JSON.parse(line)))
      .on('error', () => {})
    socket.once('close', () => this.#handleExit(''))
    return (event) => socket.write(`${JSON.stringify(event)}\n`)
  }

  #fork(): SendToHost {
    // Without a `bori start` parent, the host supervises NW.js.
    const unattendedArgs = BORI_NODE ? [] : ['--unattended', String(process.ppid), nw.App.dataPath]
    const child = fork(resolve(getShellFilePath('../node/host.js')), unattendedArgs, {
      execPath: BORI_NODE ?? resolve(getPackagedNodeName(process.platform)),
      // `fork` passes this to `spawn`, although its type omits it. Without it a console window opens.
      ...{ windowsHide: true },
      stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      env: { ...process.env, BORI_LOCALE: navigator.language },
    })
    let stderr = ''
    child.stderr?.on('data', (chunk) => {
      stderr = (stderr + chunk).slice(-4000)
    })
    child.on('message', (message) => this.#handleMessage(message as ShellCommand))
    child.on('error', () => {})
    child.once('exit', (code, signal) => {
      // Exit code 0 is a normal quit, whose last message may still be in transit.
      if (code !== 0)
        this.#handleExit(stderr.split('\n').find((line) => /Error\b/.test(line)) ?? signal ?? `exit ${code}`)
    })
    return (event) => child.connected && child.send(event)
  }

  #handleExit(cause: string): void {
    this.#heartbeat.stop()
    if (!this.#send) return
    this.#listener.onExit()
    if (this.#crashLoopDetector.recordCrash())
      this.#listener.onCrashLoop(
        `Bori’s host keeps stopping (${cause}). Start Bori again, and reinstall it if that goes on.`,
      )
    else this.start()
  }
}
