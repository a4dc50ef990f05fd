import { z } from 'zod'
import type { ClaudeProcess } from './claude-process.ts'
import { failureMessages } from './failures.ts'
import type { InitializeResponse, StreamMessage } from './stream.ts'

/** The options that a running `claude` can change. An empty `model` selects Claude Code's default. */
export interface SessionOptions {
  model: string
  permissionMode: string
}

export interface SessionConfigurationDependencies {
  /** Returns the user's settings. A change between two calls is applied to the session. */
  getDefaults(): SessionOptions
  reportError(message: string): void
  onChange(): void
}

const settingsResponseSchema = z.object({
  applied: z.object({ model: z.string() }),
  effective: z.object({ model: z.string().optional(), env: z.record(z.string(), z.string()).optional() }).catch({}),
})

const statusResponseSchema = z.object({
  sections: z.array(z.object({ rows: z.array(z.object({ label: z.string(), value: z.unknown() })).catch([]) })),
})

type ControlChannel = Pick<ClaudeProcess, 'request' | 'tryRequest'>

/**
 * The effective model, permission mode and working directory, as reported by `claude`. They persist across process
 * restarts.
 */
export class SessionConfiguration {
  /** The model id in use; undefined until `claude` reports one. */
  modelId?: string
  /** Undefined while no process runs. */
  cwd?: string
  readonly #options: SessionOptions
  #defaults: SessionOptions
  /** Changes that the process has not acknowledged. */
  #pending: Partial<SessionOptions> = {}
  /** The session's configured model id. Plan mode may use a different model. */
  #sessionModelId?: string
  #channel?: ControlChannel
  #lastUpdate: Promise<void> = Promise.resolve()
  readonly #dependencies: SessionConfigurationDependencies

  constructor(dependencies: SessionConfigurationDependencies) {
    this.#dependencies = dependencies
    this.#defaults = dependencies.getDefaults()
    this.#options = { ...this.#defaults }
  }

  get options(): Readonly<SessionOptions> {
    return this.#options
  }

  /** Returns the arguments that start a process with the current options. */
  getArguments(): string[] {
    void this.synchronize()
    const { model, permissionMode } = { ...this.#options, ...this.#pending }
    return ['--permission-mode', permissionMode, ...(model ? [`--model=${model}`] : [])]
  }

  /** Applies `change`, and any change of the defaults. Resolves when the process has acknowledged all of them. */
  synchronize(change: Partial<SessionOptions> = {}): Promise<void> {
    const defaults = this.#dependencies.getDefaults()
    for (const key of ['model', 'permissionMode'] as const) {
      if (defaults[key] !== this.#defaults[key]) this.#pending[key] = defaults[key]
    }
    this.#defaults = defaults
    Object.assign(this.#pending, change)
    if (Object.keys(this.#pending).length === 0) return this.#lastUpdate
    if (this.#channel) return this.#enqueue((channel) => this.#applyPending(channel))
    // Without a process, these are the options that the next message will run under.
    if (this.#pending.model !== undefined) this.modelId = undefined
    Object.assign(this.#options, this.#pending)
    this.#dependencies.onChange()
    return this.#lastUpdate
  }

  /** Reads the state of a process that has just initialized, and corrects what a resumed transcript has restored. */
  async attach(
    channel: ControlChannel,
    initializeResponse: InitializeResponse,
    launchDirectory?: string,
  ): Promise<void> {
    this.#channel = channel
    this.cwd = launchDirectory
    this.#setPermissionMode(initializeResponse.current_permission_mode)
    await this.#enqueue(async () => {
      if (launchDirectory === undefined) {
        this.cwd = await this.#readDirectory(channel)
        // `--resume` restores the transcript's model unless `--model` is given.
        if (!this.#options.model) this.#pending.model ??= ''
      }
      await this.#applyPending(channel)
      await this.#readModel(channel)
    })
  }

  detach(): void {
    this.#channel = undefined
    this.cwd = undefined
  }

  handleMessage(message: StreamMessage): void {
    if (message.kind === 'system/init') {
      this.cwd = message.cwd
      this.#setPermissionMode(message.permissionMode)
      this.#setSessionModel(message.model)
    } else if (message.kind === 'system/status') this.#setPermissionMode(message.permissionMode)
    else if (message.kind === 'stream_event' && !message.parent_tool_use_id) {
      this.modelId = message.event.message?.model ?? this.modelId
    } else if (message.kind === 'result' && message.num_turns === 0) {
      // A local command, such as `/model`, emits no change event.
      void this.#enqueue(async (channel) => {
        const previous = this.#sessionModelId
        await this.#readModel(channel)
        if (this.#sessionModelId && this.#sessionModelId !== previous) this.#options.model = this.#sessionModelId
      })
    }
  }

  #enqueue(update: (channel: ControlChannel) => Promise<void>): Promise<void> {
    this.#lastUpdate = this.#lastUpdate.then(async () => {
      if (this.#channel) await update(this.#channel)
      this.#dependencies.onChange()
    })
    return this.#lastUpdate
  }

  async #applyPending(channel: ControlChannel): Promise<void> {
    const { model, permissionMode } = this.#pending
    const errors = {
      model: model === undefined ? undefined : await this.#requestModel(channel, model),
      permissionMode: permissionMode === undefined ? undefined : await this.#requestMode(channel, permissionMode),
    }
    // The process has exited, and the next one takes the pending options as arguments.
    if (channel !== this.#channel) return
    if (this.#pending.model === model) delete this.#pending.model
    if (this.#pending.permissionMode === permissionMode) delete this.#pending.permissionMode
    if (errors.model)
      this.#dependencies.reportError(failureMessages.modelRejected({ model: model ?? '', detail: errors.model }))
    if (errors.permissionMode)
      this.#dependencies.reportError(failureMessages.modeRejected({ detail: errors.permissionMode }))
  }

  /** Resolves with the error, if any. */
  async #requestModel(channel: ControlChannel, model: string): Promise<string | undefined> {
    // `set_model` with `default` ignores the model that the user has configured for Claude Code.
    const settings = model ? undefined : await this.#readSettings(channel)
    const configuredModel =
      settings?.effective.env?.ANTHROPIC_MODEL ?? process.env.ANTHROPIC_MODEL ?? settings?.effective.model
    const { error } = await channel.request({ subtype: 'set_model', model: model || configuredModel || 'default' })
    if (error === undefined) this.#options.model = model
    await this.#readModel(channel)
    return error
  }

  /** Resolves with the error, if any. A rejected mode falls back to `default`, never to the previous one. */
  async #requestMode(channel: ControlChannel, mode: string): Promise<string | undefined> {
    const { error } = await channel.request({ subtype: 'set_permission_mode', mode })
    if (error === undefined) this.#setPermissionMode(mode)
    else if (mode !== 'default' && this.#options.permissionMode !== 'plan') await this.#requestMode(channel, 'default')
    return error
  }

  async #readSettings(channel: ControlChannel): Promise<z.output<typeof settingsResponseSchema> | undefined> {
    return settingsResponseSchema.safeParse(await channel.tryRequest({ subtype: 'get_settings' })).data
  }

  async #readModel(channel: ControlChannel): Promise<void> {
    const modelId = (await this.#readSettings(channel))?.applied.model
    if (modelId === undefined) return
    this.#sessionModelId = modelId
    this.modelId = modelId
  }

  async #readDirectory(channel: ControlChannel): Promise<string | undefined> {
    const sections = statusResponseSchema.safeParse(await channel.tryRequest({ subtype: 'get_status' })).data?.sections
    const value = sections?.flatMap(({ rows }) => rows).find(({ label }) => label === 'cwd')?.value
    return typeof value === 'string' ? value : undefined
  }

  #setSessionModel(modelId: string): void {
    if (modelId !== this.#sessionModelId) this.modelId = modelId
    this.#sessionModelId = modelId
  }

  #setPermissionMode(mode: string | undefined): void {
    if (mode !== undefined) this.#options.permissionMode = mode
  }
}
