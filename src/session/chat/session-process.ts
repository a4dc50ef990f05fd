import { join } from 'node:path'
import { resolveRealPath } from '../../platform/containment.ts'
import type { ChatCatalog } from '../../protocol/chat.ts'
import type { ClaudeProcess, ExitReason, ProcessExit, ProcessHandlers } from './claude-process.ts'
import type { LaunchConfig, SessionStart } from './launch.ts'
import { SessionConfiguration, type SessionOptions } from './session-configuration.ts'
import type { InitializeResponse, StreamMessage } from './stream.ts'
import { DISALLOWED_TOOLS } from './tool-policy.ts'
import { TranscriptGuard } from './transcript-guard.ts'
import { WarmProcess } from './warm-process.ts'
import { isRepositoryWorktree, recordWorktreeExit } from './worktree.ts'

export interface SessionProcessOptions {
  id: string
  /** The id of the session that this one is forked from. Used until this session has its own transcript. */
  forkOf?: string
  /** The initial assumption. It is corrected if `claude` rejects the session arguments. */
  hasTranscript: boolean
  handlers: ProcessHandlers
  getLaunch(): LaunchConfig
  getDefaults(): SessionOptions
  getIdleTtlMs(): number
  isTurnActive(): boolean
  onCatalog(catalog: ChatCatalog): void
  onError(message: string): void
  /** The process could not open the session as launched. The next start is corrected. */
  onCorrection(reason: ExitReason): void
  onUnexpectedExit(exit: ProcessExit, wasReady: boolean): void
  onChange(): void
}

const CORRECTABLE_EXIT_REASONS: (ExitReason | undefined)[] = ['transcriptMissing', 'sessionExists', 'wrongDirectory']

/** Binds a warm process to one Claude Code session: how it is opened, and in which directory, model and mode. */
export class SessionProcess {
  readonly warmProcess: WarmProcess
  readonly configuration: SessionConfiguration
  hasTranscript: boolean
  /** True after the user selects a directory: the next process must run in it, not in a worktree. */
  shouldLeaveWorktree = false
  readonly #options: SessionProcessOptions
  /** The corrections applied since the last successful start. Each is attempted once. */
  readonly #corrections = new Set<ExitReason>()
  readonly #transcriptGuard = new TranscriptGuard()
  #sessionId: string
  #catalog: ChatCatalog = { commands: [], models: [] }
  #lastLaunch?: LaunchConfig
  /** Incremented when the user selects the current directory again, to change the fingerprint. */
  #directoryRevision = 0

  constructor(options: SessionProcessOptions) {
    this.#options = options
    this.#sessionId = options.id
    this.hasTranscript = options.hasTranscript
    const { getDefaults, getIdleTtlMs, isTurnActive, onChange } = options
    const configuration = new SessionConfiguration({ getDefaults, onChange, reportError: options.onError })
    this.configuration = configuration
    this.warmProcess = new WarmProcess({
      getIdleTtlMs,
      isTurnActive,
      onChange,
      getLaunch: () => {
        const launch = options.getLaunch()
        return { ...launch, env: { ...launch.env, BORI_DIRECTORY_REVISION: String(this.#directoryRevision) } }
      },
      getSession: () => this.sessionStart,
      getExtraArguments: () => [`--disallowedTools=${DISALLOWED_TOOLS.join(',')}`, ...configuration.getArguments()],
      handlers: {
        ...options.handlers,
        onMessage: (message) => this.#handleMessage(message),
        reportDirectory: (cwd) => {
          configuration.cwd = cwd
          onChange()
        },
      },
      prepare: (...parameters) => this.#prepare(...parameters),
      onDetach: () => configuration.detach(),
      onUnexpectedExit: (exit, wasReady) => this.#handleExit(exit, wasReady),
    })
  }

  /** The `SessionStart` with which a new `claude` process would open this session. */
  get sessionStart(): SessionStart {
    const id = this.#sessionId
    if (this.hasTranscript) return { mode: 'resume', id }
    const from = this.#options.forkOf
    return from && !this.#corrections.has('transcriptMissing') ? { mode: 'fork', id, from } : { mode: 'new', id }
  }

  /** Calls `warmProcess.acquire`, which restarts the process if the session has been continued in a terminal. */
  acquireProcess(): Promise<ClaudeProcess | undefined> {
    const { launch, status } = this.warmProcess
    const isLoaded = launch && status === 'warm' && this.hasTranscript
    if (isLoaded && this.#transcriptGuard.hasForeignMessages(launch.paths.claudeConfig, this.#sessionId))
      this.warmProcess.markStale()
    return this.warmProcess.acquire()
  }

  /** Returns to the launch directory if Claude has left it, by `cd` or for a worktree. */
  resetDirectory(): void {
    const { launch } = this.warmProcess
    if (launch && this.configuration.cwd === resolveRealPath(launch.cwd)) return
    this.shouldLeaveWorktree = true
    this.#directoryRevision++
    this.warmProcess.reconcile()
  }

  async #prepare(
    process: ClaudeProcess,
    initializeResponse: InitializeResponse,
    launch: LaunchConfig,
    sessionStart: SessionStart,
  ): Promise<boolean> {
    this.#transcriptGuard.recordActivity()
    const directory = resolveRealPath(launch.cwd)
    if (this.#lastLaunch && this.#lastLaunch.cwd !== launch.cwd) this.shouldLeaveWorktree = true
    this.#lastLaunch = launch
    await this.configuration.attach(process, initializeResponse, sessionStart.mode === 'new' ? directory : undefined)
    const cwd = resolveRealPath(this.configuration.cwd ?? directory)
    if (cwd !== directory && (this.shouldLeaveWorktree || !isRepositoryWorktree(cwd, directory))) {
      process.terminate('wrongDirectory')
      return false
    }
    this.shouldLeaveWorktree = false
    this.#corrections.clear()
    this.#setCatalog({ commands: initializeResponse.commands, models: initializeResponse.models })
    return true
  }

  #setCatalog(catalog: ChatCatalog): void {
    this.#catalog = catalog
    this.#options.onCatalog(catalog)
  }

  #handleMessage(message: StreamMessage): void {
    this.#transcriptGuard.recordActivity()
    if (message.kind === 'system/init') {
      this.hasTranscript = true
      // The session id changes after a `conversation_reset`.
      this.#sessionId = message.session_id
      if (message.memory_paths) this.warmProcess.trackFile(join(message.memory_paths.auto, 'MEMORY.md'))
    }
    if (message.kind === 'system/commands_changed') this.#setCatalog({ ...this.#catalog, commands: message.commands })
    this.configuration.handleMessage(message)
    this.#options.handlers.onMessage(message)
  }

  #handleExit(exit: ProcessExit, wasReady: boolean): void {
    const { reason } = exit
    if (reason && !wasReady && CORRECTABLE_EXIT_REASONS.includes(reason) && !this.#corrections.has(reason)) {
      this.#corrections.add(reason)
      if (reason !== 'wrongDirectory') this.hasTranscript = reason === 'sessionExists'
      else if (this.#lastLaunch) recordWorktreeExit(this.#lastLaunch.paths.claudeConfig, this.#sessionId)
      this.#options.onCorrection(reason)
    } else {
      this.#corrections.clear()
      this.#options.onUnexpectedExit(exit, wasReady)
    }
  }
}
