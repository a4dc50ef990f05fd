import type { Emitter } from '../../common/emitter.ts'
import type { Log } from '../../platform/log.ts'
import type { Paths } from '../../platform/paths.ts'
import type { CheckResult } from '../../protocol/doctor.ts'
import type { PermissionAnswer, PermissionMode, PermissionRequest } from '../../protocol/permissions.ts'
import type { ChangeGroup, FileChanges, SessionActivity } from '../../protocol/session-activity.ts'
import type { DeliveryResult } from '../../protocol/session-messages.ts'
import type { SessionRef, SessionSnapshot } from '../../protocol/session-status.ts'
import type { SshHostStatus } from '../../protocol/sessions.ts'
import type { QuotaUsage, TokenUsage } from '../../protocol/usage.ts'
import type { SessionFlags } from '../monitor/flag-store.ts'
import type { TerminalProcess } from '../monitor/jump/target.ts'

export interface AgentContext {
  paths: Paths
  log: Log
  /** Whether Bori itself started process `pid`. An agent does not list such a session. */
  ownsProcess(pid: number, sessionId: string): boolean
  /** The flags of this agent's sessions, which persist across restarts. */
  flags: { get(session: SessionRef): SessionFlags; update(session: SessionRef, changes: SessionFlags): void }
}

export interface TurnEndEvent<Session = SessionSnapshot> {
  session: Session
  /** The turn completed or failed. False if it was interrupted or its process exited. */
  isFinished: boolean
}

export interface PermissionRequestHandler {
  /** Prompts the user until `signal` aborts. After undefined, the agent must leave the decision to its own dialog. */
  ask(request: PermissionRequest, session: SessionSnapshot, signal: AbortSignal): Promise<PermissionAnswer | undefined>
  /** Tells the user that the `expectedMode` of an answer did not take effect or, unless `isCertain`, was not confirmed. */
  reportModeFailure(session: SessionSnapshot, expectedMode: PermissionMode, isCertain: boolean): void
}

export interface IntegrationStatus {
  isInstalled: boolean
  /** The other Bori home that the installed integration reports to. */
  otherHome?: string
}

/** The hooks, plugin or extension that Bori adds to an agent's configuration. */
export interface AgentIntegration {
  readonly directory: string
  /** What to type in an open session after `install` or `uninstall`, if anything. */
  readonly reloadCommand?: string
  /** Called on every change of any session, so it must be cached. */
  getStatus(): IntegrationStatus
  /** Idempotent, and updates an outdated installation. Resolves to whether anything changed. */
  install(): Promise<boolean>
  /** Resolves to whether anything changed. Leaves another home's installation in place. */
  uninstall(options?: { isEveryProfile?: boolean }): Promise<boolean>
}

/** Called only for a session on this computer. Each method resolves to undefined if nothing is recorded. */
export interface ActivitySource {
  read(session: SessionRef): Promise<SessionActivity | undefined>
  /** `path` is a `ChangedFile.path` in `group`. */
  readFileChanges(session: SessionRef, group: ChangeGroup, path: string): Promise<FileChanges | undefined>
}

/**
 * A coding agent. Its sessions may come from files, hooks, a daemon or a database. Creating one must do no I/O, since
 * commands such as `bori connect` use a single capability. Each optional member is a capability.
 */
export interface Agent {
  /** Emitted when the result of `listSessions` or of `integration.getStatus` may have changed. */
  readonly changed: Pick<Emitter, 'on'>
  readonly turnEnded: Pick<Emitter<TurnEndEvent>, 'on'>
  /** Returns the live sessions and those of the last 24 hours, from memory and in any order. */
  listSessions(): SessionSnapshot[]
  /** Brings `listSessions` up to date once. Works with or without `watch`. */
  refresh(): Promise<void>
  /** Keeps `listSessions` up to date until disposed. Several processes may watch at once. */
  watch(): Promise<AsyncDisposable>

  /** Passes permission requests to `handler` and its answers back, until disposed. Only the host calls it. */
  serveRequests?(handler: PermissionRequestHandler): Promise<Disposable | AsyncDisposable>
  /**
   * Delivers `text` to the live `session` as the user's message, and resolves within a few seconds. Requires
   * `serveRequests`. Call it only for a page's command: the CLI and tools must not speak as the user.
   * `onLateResult` may follow a `queued` or `unconfirmed` result: Esc, for example, discards a queued message.
   */
  sendMessage?(
    session: SessionRef,
    text: string,
    onLateResult?: (result: DeliveryResult) => void,
  ): Promise<DeliveryResult>
  /** Resolves to the whole last reply of `session`, as Markdown, or to undefined if its last turn has none. */
  readLastReply?(session: SessionRef): Promise<string | undefined>
  /** Returns a shell command that continues `session`. */
  getResumeCommand?(session: SessionRef): string
  /** Returns the process on this computer whose terminal displays `session`. */
  findTerminalProcess?(session: SessionRef): TerminalProcess | undefined
  /** Returns the path of the program that starts an interactive session. Throws a `UserError` if it is missing. */
  findProgram?(): string | Promise<string>
  readonly activity?: ActivitySource
  readonly integration?: AgentIntegration
  /** The other computers whose sessions the agent lists while it serves requests. */
  readonly sshHosts?: { list(): SshHostStatus[]; setConnected(host: string, isConnected: boolean): Promise<void> }
  /** Resolves with rows for `bori doctor`. */
  runChecks?(): Promise<CheckResult[]>
  /** Resolves to the quota as last seen, also without a host. Empty if there is no subscription. */
  readUsage?(): Promise<QuotaUsage[]>
  /** Emitted when the result of `readUsage` may have changed. It is also reread after every `turnEnded`. */
  readonly usageChanged?: Pick<Emitter, 'on'>
  /** Resolves to every day's tokens of each session that was active at or after the timestamp `activeSince`. */
  readTokenUsage?(activeSince: number): Promise<TokenUsage[]>
}

export interface AgentRegistration {
  /** Defaults to the agent's id. */
  displayName?: string
  /** Two letters that identify the agent in a session's row. Defaults to the start of `displayName`. */
  mark?: string
  /** Runs at every start and refresh, so it must be cheap: a `stat`, never a process. */
  isInstalled(paths: Paths): boolean
  /** Called only if `isInstalled`. */
  load(): Promise<{ createAgent(context: AgentContext): Agent }>
}
