import { Emitter } from '../../../common/emitter.ts'
import type { DeliveryResult } from '../../../protocol/session-messages.ts'
import type { SessionKey, TerminalSession } from '../../../protocol/session-status.ts'
import type { SessionCard, SessionsState, SshHostStatus } from '../../../protocol/sessions.ts'
import type { ActivitySource } from '../../../session/agents/agent.ts'
import type { SessionFlags } from '../../../session/monitor/flag-store.ts'
import {
  type IntegrationChange,
  listIntegrations,
  setIntegrationsInstalled,
} from '../../../session/monitor/integrations.ts'
import type { SessionMonitor } from '../../../session/monitor/monitor.ts'
import { createCard, listVisibleSessions } from './cards.ts'
import { SessionTerminals } from './terminals.ts'

/** The sessions with their unread and dismissed flags, and the user's actions on them. */
export class SessionListModel {
  /** Emitted at most once in each turn of the event loop. */
  readonly changed = new Emitter()
  /** A session finished while its terminal did not have the focus. */
  readonly finishedInBackground = new Emitter<SessionCard>()
  /** A message to the session was not delivered, or may not have been. */
  readonly deliveryFailed = new Emitter<SessionKey>()
  readonly integrationChanged = new Emitter<IntegrationChange>()
  readonly #monitor: SessionMonitor
  readonly #terminals: SessionTerminals
  #cards: SessionCard[] | undefined
  #pendingEmit: NodeJS.Immediate | undefined

  constructor(monitor: SessionMonitor) {
    this.#monitor = monitor
    this.#terminals = new SessionTerminals(monitor, (key) => this.findSession(key))
    monitor.changed.on(() => this.#handleChange())
    monitor.turnEnded.on(({ session, isFinished }) => void (isFinished && this.#handleFinishedTurn(session)))
  }

  getConnectionStatus(): Pick<SessionsState, 'connected' | 'otherHome'> {
    const statuses = listIntegrations(this.#monitor.agents.values()).map((integration) => integration.getStatus())
    return {
      connected: statuses.length > 0 && statuses.every(({ isInstalled }) => isInstalled),
      otherHome: statuses.find(({ otherHome }) => otherHome)?.otherHome,
    }
  }

  async setConnected(isConnected: boolean): Promise<void> {
    const { changes, error } = await setIntegrationsInstalled(this.#monitor, isConnected)
    for (const change of changes) this.integrationChanged.emit(change)
    if (error) throw error
  }

  listSshHosts(): SshHostStatus[] {
    return [...this.#monitor.agents.values()].flatMap(({ sshHosts }) => sshHosts?.list() ?? [])
  }

  async setSshHostConnected(host: string, isConnected: boolean): Promise<void> {
    for (const { sshHosts } of await this.#monitor.loadAgents()) await sshHosts?.setConnected(host, isConnected)
  }

  refresh(): Promise<void> {
    return this.#monitor.refresh()
  }

  /** The result of `listCards` since the last change, which all listeners of `changed` share. */
  get cards(): SessionCard[] {
    this.#cards ??= this.listCards()
    return this.#cards
  }

  listCards(): SessionCard[] {
    return listVisibleSessions(this.#monitor).map((session) => createCard(this.#monitor, session))
  }

  findSession(key: SessionKey): TerminalSession | undefined {
    const snapshot = this.#monitor.agents
      .get(key.agent)
      ?.listSessions()
      .find(({ host, id }) => host === key.host && id === key.id)
    return snapshot && { ...snapshot, agent: key.agent }
  }

  markRead(keys: SessionKey[]): void {
    const unreadKeys = keys.filter((key) => this.#monitor.flags.get(key).unreadAt)
    this.#updateFlags(unreadKeys, { unreadAt: undefined })
  }

  dismiss(key: SessionKey): void {
    this.#updateFlags([key], { unreadAt: undefined, dismissedAt: Date.now() })
  }

  deleteCard(key: SessionKey): void {
    this.#updateFlags([key], { unreadAt: undefined, deletedAt: Date.now() })
  }

  /** Resolves to whether the session's terminal was focused. */
  async jumpToTerminal(key: SessionKey): Promise<boolean> {
    const isFocused = await this.#terminals.jump(key)
    if (isFocused) this.markRead([key])
    return isFocused
  }

  /** Resolves to true only if the session's terminal certainly has the focus. */
  isTerminalFocused(key: SessionKey): Promise<boolean> {
    return this.#terminals.isFocused(key)
  }

  /** Calls `listener` asynchronously with the result of `isTerminalFocused`, and again whenever that changes. */
  watchTerminalFocus(key: SessionKey, listener: (isFocused: boolean) => void): Disposable {
    return this.#terminals.watchFocus(key, listener)
  }

  /** Returns null if the agent cannot resume a session. */
  getResumeCommand(key: SessionKey): string | null {
    return this.#monitor.agents.get(key.agent)?.getResumeCommand?.(key) ?? null
  }

  /** Falls back to the preview if the agent cannot read a whole reply. */
  async readLastReply(key: SessionKey): Promise<string | undefined> {
    return (await this.#monitor.agents.get(key.agent)?.readLastReply?.(key)) ?? this.findSession(key)?.reply
  }

  /** `onLateResult` receives the final result of a `queued` message. */
  async sendMessage(
    key: SessionKey,
    text: string,
    onLateResult: (result: DeliveryResult) => void,
  ): Promise<DeliveryResult> {
    const reportResult = (result: DeliveryResult): DeliveryResult => {
      if (result.status === 'failed' || result.status === 'unconfirmed') this.deliveryFailed.emit(key)
      return result
    }
    const agent = this.#monitor.agents.get(key.agent)
    const result = await agent?.sendMessage?.(key, text, (lateResult) => onLateResult(reportResult(lateResult)))
    return reportResult(result ?? { status: 'failed', reason: 'unsupported' })
  }

  /** Returns undefined for a remote session, whose paths mean nothing on this computer. */
  getActivitySource({ host, agent }: SessionKey): ActivitySource | undefined {
    return host === null ? this.#monitor.agents.get(agent)?.activity : undefined
  }

  #handleChange(): void {
    this.#cards = undefined
    // Listeners rebuild every card, so a burst of file events would otherwise take quadratic time.
    this.#pendingEmit ??= setImmediate(() => {
      this.#pendingEmit = undefined
      this.changed.emit()
    })
  }

  #updateFlags(keys: SessionKey[], changes: SessionFlags): void {
    this.#monitor.flags.update(keys, changes)
    this.#handleChange()
  }

  async #handleFinishedTurn(session: TerminalSession): Promise<void> {
    const unreadAt = Date.now()
    if (session.headless || (await this.isTerminalFocused(session))) return
    this.#monitor.flags.update([session], { unreadAt })
    this.finishedInBackground.emit(createCard(this.#monitor, session))
    this.#handleChange()
  }
}
