import { disposeAsync } from '../../../common/disposable.ts'
import type { Log } from '../../../platform/log.ts'
import type { Paths } from '../../../platform/paths.ts'
import { resolveUserPath } from '../../../platform/paths.ts'
import type { RequestOrigin } from '../../../protocol/permissions.ts'
import { PLUGIN_ID } from '../../../session/agents/claude/hooks/plugin-id.ts'
import { recordQuota } from '../../../session/agents/claude/quota.ts'
import { ChatItemRepository } from '../../../session/chat/chat-item-repository.ts'
import { Conversation } from '../../../session/chat/conversation.ts'
import { findClaude } from '../../../session/chat/find-claude.ts'
import type { LaunchConfig } from '../../../session/chat/launch.ts'
import { PrivateDataGuard } from '../../../session/chat/private-data.ts'
import type { SessionOptions } from '../../../session/chat/session-configuration.ts'
import { checkToolUse } from '../../../session/chat/tool-policy.ts'
import { openToollessClaude, type ToollessClaudeClient } from '../../../session/chat/toolless-claude.ts'
import type { PermissionBroker } from '../permissions/permissions.ts'
import type { LiveSettings } from '../settings/live-settings.ts'
import { getBrainDirectory, TrustedDirectoryStore } from './directories.ts'
import { ToolRegistry } from './tools.ts'

/** A feature's additions to the launch of the assistant's `claude`. A change in any of them restarts the process. */
export interface LaunchExtension {
  args?: string[]
  env?: Record<string, string>
  /** Files that `args` reference, such as an MCP configuration. */
  files?: string[]
  /** Permission rules that are allowed without a prompt. */
  allow?: string[]
}

interface AssistantDependencies {
  paths: Paths
  log: Log
  settings: LiveSettings
  permissions: PermissionBroker
}

/** Runs `claude` with the brain directory, Bori's MCP tools and permission prompts. */
export class Assistant {
  readonly tools = new ToolRegistry()
  readonly trustedDirectories: TrustedDirectoryStore
  readonly records: ChatItemRepository
  readonly #dependencies: AssistantDependencies
  readonly #privateData: PrivateDataGuard
  readonly #extensionProviders: (() => LaunchExtension)[] = []
  readonly #conversations = new Set<Conversation>()

  constructor(dependencies: AssistantDependencies) {
    this.#dependencies = dependencies
    this.#privateData = new PrivateDataGuard(dependencies.paths.home)
    this.trustedDirectories = new TrustedDirectoryStore(dependencies.paths, dependencies.permissions)
    this.records = new ChatItemRepository(dependencies.paths.home, dependencies.log)
    dependencies.settings.changed.on(() => this.refreshProcesses())
  }

  get brainDirectory(): string {
    return getBrainDirectory(this.#dependencies.paths, this.#dependencies.settings.current)
  }

  /** Resolves `directory` as the user typed it. An empty string is the brain directory. */
  resolveDirectory(directory: string): string {
    return directory ? resolveUserPath(directory) : this.brainDirectory
  }

  /** `getExtension` is called before every message, so it must be fast. */
  addLaunchExtension(getExtension: () => LaunchExtension): void {
    this.#extensionProviders.push(getExtension)
  }

  /** Restarts idle processes whose settings or launch extensions have changed. */
  refreshProcesses(): void {
    for (const conversation of this.#conversations) conversation.applySettings()
  }

  /** Whether `pid` is the `claude` process of an open conversation. */
  ownsProcess(pid: number): boolean {
    return [...this.#conversations].some((conversation) => conversation.warmProcess.process?.pid === pid)
  }

  /** Throws a UserError if `claude` is not found, or if `cwd` or the brain directory is not trusted. */
  getLaunch(cwd: string): LaunchConfig {
    const program = findClaude()
    const directories = [...new Set([cwd, this.brainDirectory])]
    for (const directory of directories) this.trustedDirectories.assertTrusted(directory)
    const extensions = this.#extensionProviders.map((getExtension) => getExtension())
    const allowedTools = [...this.tools.trustedNames, ...extensions.flatMap((extension) => extension.allow ?? [])]
    // The plugin ignores Bori's own processes, and loading its mod would delay their start.
    const claudeSettings = {
      permissions: { deny: this.#privateData.getDenyRules() },
      enabledPlugins: { [PLUGIN_ID]: false },
    }
    const args = [
      `--settings=${JSON.stringify(claudeSettings)}`,
      ...(cwd === this.brainDirectory ? [] : ['--add-dir', this.brainDirectory]),
      ...(allowedTools.length > 0 ? ['--allowedTools', ...allowedTools] : []),
      ...extensions.flatMap((extension) => extension.args ?? []),
    ]
    // `--add-dir` loads a directory's skills and commands, but its CLAUDE.md only with this variable.
    const env = Object.assign(
      { CLAUDE_CODE_ADDITIONAL_DIRECTORIES_CLAUDE_MD: '1' },
      ...extensions.map((extension) => extension.env),
    )
    return {
      program,
      cwd,
      args,
      env,
      directories,
      files: extensions.flatMap((extension) => extension.files ?? []),
      paths: this.#dependencies.paths,
    }
  }

  /** Opens a conversation whose prompts are attributed to `getOrigin()`. Close it with `closeConversation`. */
  openConversation(options: {
    id: string
    forkOf?: string
    /** If absent, the model and the permission mode follow the settings. */
    initialOptions?: SessionOptions
    getOrigin(): Omit<RequestOrigin, 'cwd'>
    getDirectory(): string
  }): Conversation {
    const { paths, log, settings, permissions } = this.#dependencies
    const getOrigin = (): RequestOrigin => ({ ...options.getOrigin(), cwd: conversation.configuration.cwd })
    const conversation: Conversation = new Conversation({
      id: options.id,
      forkOf: options.forkOf,
      items: this.records.open(options.id),
      log,
      getDirectory: options.getDirectory,
      getLaunch: () => this.getLaunch(options.getDirectory()),
      getDefaults: () => {
        const { model, permissionMode } = options.initialOptions ?? settings.current.chat
        return { model, permissionMode }
      },
      getIdleTtlMs: () => settings.current.chat.idleMinutes * 60_000,
      handleMcpMessage: (message, signal) =>
        this.tools.handleMessage(message, signal, {
          conversationId: options.id,
          directory: options.getDirectory(),
        }),
      checkToolUse: (toolUse) => checkToolUse(toolUse, this.#privateData),
      requestPermission: async (request, signal, presenter) => {
        // In plan mode `claude` asks even about the tools in `--allowedTools`.
        const isPlanMode = conversation.configuration.options.permissionMode === 'plan'
        if (isPlanMode && this.tools.trustedNames.includes(request.toolName)) return { choice: 'allow' }
        const answer = await permissions.requestPermission(request, getOrigin(), signal, presenter)
        return answer ?? { choice: 'deny', reason: 'Nobody was there to allow this.' }
      },
      requestForm: (request, signal, presenter) => permissions.requestForm(request, getOrigin(), signal, presenter),
    })
    conversation.quotaMeasured.on((quota) => recordQuota(paths.home, paths.claudeConfig, quota))
    this.#conversations.add(conversation)
    return conversation
  }

  async closeConversation(conversation: Conversation): Promise<void> {
    await disposeAsync(conversation)
    this.#conversations.delete(conversation)
    this.records.release(conversation.id, conversation.items)
  }

  /**
   * Opens a `claude` client without tools, for untrusted text. The caller disposes it. Throws if `claude` is not found.
   */
  openToollessClient(systemPrompt: string, model?: string): ToollessClaudeClient {
    return openToollessClaude(this.#dependencies.paths, systemPrompt, model)
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([...this.#conversations].map((conversation) => this.closeConversation(conversation)))
  }
}
