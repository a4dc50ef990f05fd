import type { ChildProcess } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { createInterface } from 'node:readline'
import { getErrorMessage } from '../../common/errors.ts'
import { spawnChild, stopChild } from '../../platform/child-process.ts'
import type { BackgroundTask } from '../../protocol/chat.ts'
import { isSupportedVersion } from './claude-version.ts'
import {
  CALLBACK_HOOKS,
  inboundRequestSchema,
  type OutboundRequest,
  RequestDispatcher,
  type RequestHandlers,
} from './control-requests.ts'
import {
  createClaudeEnvironment,
  getSessionArguments,
  type LaunchConfig,
  type SessionStart,
  STREAM_ARGUMENTS,
} from './launch.ts'
import {
  type InitializeResponse,
  initializeResponseSchema,
  parseStreamLine,
  type StreamMessage,
  type StreamMessageByKind,
  type UserMessageContent,
} from './stream.ts'
import { Watchdog } from './watchdog.ts'

/** The name of Bori's MCP server. Claude sees its tools as `mcp__bori__NAME`. */
export const TOOL_SERVER_NAME = 'bori'

/**
 * The maximum time without output in each phase. A SessionStart hook blocks all output for up to its default timeout of
 * 600 s.
 */
export const SILENCE_TIMEOUT_MS = { starting: 45_000, startupHook: 630_000, running: 30_000 }
const REQUEST_TIMEOUT_MS = 60_000
const EXIT_GRACE_MS = 500

export interface ProcessHandlers extends RequestHandlers {
  onMessage(message: StreamMessage): void
}

export type ExitReason =
  'unresponsive' | 'unsupportedVersion' | 'transcriptMissing' | 'sessionExists' | 'wrongDirectory'

export interface ProcessExit {
  code: number | null
  stderrTail: string
  reason?: ExitReason
}

export type ControlResult = { response: unknown; error?: undefined } | { response?: undefined; error: string }

/** One `claude -p` process and its stream-json protocol. */
export class ClaudeProcess {
  /** Resolves when the process accepts messages, or with undefined if it exits first. */
  readonly ready: Promise<InitializeResponse | undefined>
  readonly exited: Promise<ProcessExit>
  backgroundTasks: BackgroundTask[] = []
  readonly #child: ChildProcess
  readonly #handlers: ProcessHandlers
  readonly #dispatcher: RequestDispatcher
  readonly #outboundRequests = new Map<string, (result: ControlResult) => void>()
  readonly #inboundRequests = new Map<string, AbortController>()
  readonly #runningHookIds = new Set<string>()
  readonly #watchdog = new Watchdog({
    getTimeoutMs: () => this.#getSilenceTimeoutMs(),
    sendPing: () => void this.request({ subtype: 'get_binary_version' }),
    onTimeout: () => this.terminate('unresponsive'),
  })
  #phase: 'starting' | 'idle' | 'running' | 'exited' = 'starting'
  #isAwaitingTurnStart = false
  #stderrTail = ''
  #exitReason?: ExitReason

  constructor(
    launch: Pick<LaunchConfig, 'program' | 'cwd' | 'args' | 'env'>,
    start: SessionStart,
    handlers: ProcessHandlers,
  ) {
    this.#handlers = handlers
    this.#dispatcher = new RequestDispatcher(handlers)
    const child = spawnChild(launch.program, [...STREAM_ARGUMENTS, ...getSessionArguments(start), ...launch.args], {
      cwd: launch.cwd,
      env: createClaudeEnvironment({ ...launch.env, CLAUDE_CODE_EMIT_SESSION_STATE_EVENTS: '1' }),
    })
    this.#child = child
    if (child.stdout) createInterface({ input: child.stdout }).on('line', (line) => this.#handleLine(line))
    child.stderr?.setEncoding('utf8').on('data', (text: string) => {
      this.#stderrTail = (this.#stderrTail + text).slice(-2000)
    })
    child.on('error', (error) => {
      this.#stderrTail = error.message
    })
    // A grandchild may keep the pipes open long after the process has exited.
    child.once('exit', () => setTimeout(() => child.emit('close', child.exitCode), 500).unref())
    this.exited = new Promise((resolve) =>
      child.once('close', (code: number | null) => resolve(this.#handleExit(code))),
    )
    this.ready = this.#initialize()
  }

  get pid(): number | undefined {
    return this.#child.pid
  }

  /** False once Claude Code reports the session idle, which a background shell command does not prevent. */
  get isRunning(): boolean {
    return this.#phase === 'running'
  }

  /** Whether a turn, a background task or a request to the user is in progress. */
  get isBusy(): boolean {
    return this.isRunning || this.hasBackgroundTasks || this.#inboundRequests.size > 0
  }

  get hasBackgroundTasks(): boolean {
    return this.backgroundTasks.length > 0
  }

  send(uuid: string, content: UserMessageContent): void {
    this.#isAwaitingTurnStart = true
    this.#write({ type: 'user', uuid, message: { role: 'user', content }, parent_tool_use_id: null })
  }

  /** Sends a control request. Resolves with an `error` if it is rejected, times out or the process exits. */
  async request(request: OutboundRequest, timeoutMs = REQUEST_TIMEOUT_MS): Promise<ControlResult> {
    if (this.#phase === 'exited') return { error: 'the process has exited' }
    const id = randomUUID()
    const { promise, resolve } = Promise.withResolvers<ControlResult>()
    const timer = setTimeout(() => resolve({ error: `no response in ${timeoutMs} ms` }), timeoutMs).unref()
    this.#outboundRequests.set(id, resolve)
    this.#write({ type: 'control_request', request_id: id, request })
    const result = await promise
    clearTimeout(timer)
    this.#outboundRequests.delete(id)
    return result
  }

  /** Resolves with the response to `request`, or with undefined on any error. */
  async tryRequest(request: OutboundRequest): Promise<unknown> {
    return (await this.request(request)).response
  }

  async stop(): Promise<void> {
    // An idle process exits at the end of its input, after writing its transcript.
    this.#child.stdin?.end()
    const killTimer = setTimeout(() => void stopChild(this.#child), this.isBusy ? 0 : EXIT_GRACE_MS)
    await this.exited
    clearTimeout(killTimer)
  }

  /** Stops the process. `exited` resolves with `reason`. */
  terminate(reason: ExitReason): void {
    this.#exitReason ??= reason
    void this.stop()
  }

  async #initialize(): Promise<InitializeResponse | undefined> {
    const { response } = await this.request(
      {
        subtype: 'initialize',
        sdkMcpServers: this.#handlers.handleMcpMessage ? [TOOL_SERVER_NAME] : [],
        hooks: this.#handlers.checkToolUse && CALLBACK_HOOKS,
        // Without it, an interrupt also kills background agents.
        perTaskStopAffordance: true,
      },
      SILENCE_TIMEOUT_MS.startupHook,
    )
    const initializeResponse = initializeResponseSchema.safeParse(response).data
    if (this.#phase === 'starting') this.#phase = 'idle'
    if (!initializeResponse) return void this.stop()
    if (!isSupportedVersion(initializeResponse.claude_code_version)) return void this.terminate('unsupportedVersion')
    return initializeResponse
  }

  #getSilenceTimeoutMs(): number | undefined {
    if (this.#phase === 'starting')
      return SILENCE_TIMEOUT_MS[this.#runningHookIds.size > 0 ? 'startupHook' : 'starting']
    const expectsOutput = this.#phase === 'running' || this.#isAwaitingTurnStart || this.#outboundRequests.size > 0
    return expectsOutput && this.#phase !== 'exited' ? SILENCE_TIMEOUT_MS.running : undefined
  }

  #handleExit(code: number | null): ProcessExit {
    this.#phase = 'exited'
    this.backgroundTasks = []
    this.#watchdog.disarm()
    for (const controller of this.#inboundRequests.values()) controller.abort()
    for (const resolve of this.#outboundRequests.values()) resolve({ error: 'the process has exited' })
    const stderrTail = this.#stderrTail
    // On the minimum supported version, only stderr identifies these two exit reasons.
    if (/No conversation found/.test(stderrTail)) this.#exitReason ??= 'transcriptMissing'
    if (/Session ID .* is already in use/.test(stderrTail)) this.#exitReason ??= 'sessionExists'
    return { code, stderrTail, reason: this.#exitReason }
  }

  #write(message: object): void {
    this.#child.stdin?.write(`${JSON.stringify(message)}\n`)
    this.#watchdog.arm()
  }

  #handleLine(line: string): void {
    const message = parseStreamLine(line)
    if (!message) return
    this.#watchdog.recordOutput()
    switch (message.kind) {
      case 'control_response': {
        const { request_id: id, response = {}, error } = message.response
        this.#outboundRequests.get(id)?.(error === undefined ? { response } : { error })
        return
      }
      case 'control_request':
        return void this.#handleControlRequest(message)
      case 'control_cancel_request':
        this.#inboundRequests.get(message.request_id)?.abort()
        return
      case 'result':
        if (this.#phase === 'starting' && message.is_error) {
          this.#recordStartupFailure(message)
          return
        }
        this.#isAwaitingTurnStart = false
        break
      case 'system/session_state_changed':
        this.#phase = message.state === 'idle' ? 'idle' : 'running'
        if (this.#phase === 'idle') break
        this.#isAwaitingTurnStart = false
        this.#watchdog.arm()
        break
      case 'system/background_tasks_changed':
        this.backgroundTasks = message.tasks
          .filter((task) => !task.ambient)
          .map(({ task_id: id, task_type: type, description }) => ({ id, type, description }))
        break
      case 'system/hook_started':
        this.#runningHookIds.add(message.hook_id)
        break
      case 'system/hook_response':
        this.#runningHookIds.delete(message.hook_id)
        break
    }
    this.#handlers.onMessage(message)
  }

  #recordStartupFailure({ startup_failure_reason: reason, errors = [] }: StreamMessageByKind<'result'>): void {
    if (reason === 'resume_target_not_found') this.#exitReason = 'transcriptMissing'
    this.#stderrTail ||= errors.join(' ')
  }

  async #handleControlRequest({ request_id, request }: StreamMessageByKind<'control_request'>): Promise<void> {
    const controller = new AbortController()
    const sendResponse = (response: object): void => {
      if (!controller.signal.aborted) this.#write({ type: 'control_response', response: { request_id, ...response } })
    }
    const parsed = inboundRequestSchema.safeParse(request).data
    if (!parsed) {
      this.#handlers.onMessage({ kind: 'unknown', name: `control_request/${request.subtype}` })
      return sendResponse({ subtype: 'error', error: `Unsupported control request: ${request.subtype}` })
    }
    this.#inboundRequests.set(request_id, controller)
    try {
      const response = await this.#dispatcher.dispatch(parsed, controller.signal)
      if (response) sendResponse({ subtype: 'success', response })
    } catch (error) {
      sendResponse({ subtype: 'error', error: getErrorMessage(error) })
    } finally {
      this.#inboundRequests.delete(request_id)
    }
  }
}
