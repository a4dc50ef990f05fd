import { disposeAsync } from '../../../../common/disposable.ts'
import { Emitter } from '../../../../common/emitter.ts'
import type { DeliveryResult } from '../../../../protocol/session-messages.ts'
import { isActive, type SessionRef, type SessionSnapshot } from '../../../../protocol/session-status.ts'
import type { SshHostStatus } from '../../../../protocol/sessions.ts'
import { quoteArgument } from '../../../shell-quoting.ts'
import type { AgentContext, PermissionRequestHandler, TurnEndEvent } from '../../agent.ts'
import { formatResumeCommand } from '../resume-command.ts'
import type { TrackedSession } from '../tracked-session.ts'
import { listHosts } from './host-list.ts'
import { Tunnel } from './tunnel.ts'

/** A tunnel for each listed host, and their sessions. */
export class SshTunnels implements AsyncDisposable {
  readonly changed = new Emitter()
  readonly turnEnded = new Emitter<TurnEndEvent>()
  readonly #tunnels = new Map<string | null, Tunnel>()
  readonly #context: AgentContext
  readonly #handler: PermissionRequestHandler

  constructor(context: AgentContext, handler: PermissionRequestHandler) {
    this.#context = context
    this.#handler = handler
  }

  /** Opens and closes tunnels to match the stored list, and retries those that are down. */
  async reconcile(): Promise<void> {
    const hosts = listHosts(this.#context.paths.home)
    for (const host of hosts) {
      this.#tunnels.get(host)?.retry()
      this.#tunnels.getOrInsertComputed(host, () => this.#openTunnel(host))
    }
    const unlisted = [...this.#tunnels].filter(([host]) => !hosts.includes(host ?? ''))
    for (const [host] of unlisted) this.#tunnels.delete(host)
    this.changed.emit()
    await Promise.all(unlisted.map(([, tunnel]) => disposeAsync(tunnel)))
  }

  listStatuses(): SshHostStatus[] {
    return [...this.#tunnels.values()].map((tunnel) => tunnel.getStatus())
  }

  listSessions(): SessionSnapshot[] {
    return [...this.#tunnels.values()].flatMap(({ sessions }) => sessions.listSessions())
  }

  findSession({ host, id }: SessionRef): TrackedSession | undefined {
    return this.#tunnels.get(host)?.sessions.tracker.findSession(id)
  }

  async sendMessage(
    key: SessionRef,
    text: string,
    onLateResult?: (result: DeliveryResult) => void,
  ): Promise<DeliveryResult> {
    const sessions = this.#tunnels.get(key.host)?.sessions
    const snapshot = this.findSession(key)?.snapshot
    if (!sessions || !snapshot) return { status: 'failed', reason: 'notRunning' }
    const { messaging = 'unsupported', status } = sessions.completeSnapshot(snapshot)
    if (messaging !== 'ready' && messaging !== 'interrupted') return { status: 'failed', reason: messaging }
    return sessions.mods.sendMessage(key.id, text, { isBusy: isActive(status), onLateResult })
  }

  getResumeCommand(key: SessionRef): string {
    const command = formatResumeCommand(key.id, this.findSession(key)?.snapshot?.cwd ?? '', 'linux')
    // A login shell has the PATH that contains `claude`.
    const args = [key.host ?? '', `exec "$SHELL" -lc ${quoteArgument(command, 'linux')}`]
    return `ssh -t -- ${args.map((argument) => quoteArgument(argument, process.platform)).join(' ')}`
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#tunnels.values()].map(disposeAsync))
  }

  #openTunnel(host: string): Tunnel {
    const tunnel = new Tunnel(host, this.#context, this.#handler)
    const { sessions } = tunnel
    sessions.tracker.changed.on(() => this.changed.emit())
    sessions.mods.changed.on(() => this.changed.emit())
    sessions.tracker.turnEnded.on(({ session, isFinished }) =>
      this.turnEnded.emit({ session: sessions.completeSnapshot(session), isFinished }),
    )
    return tunnel
  }
}
