import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { UserError } from '../../common/errors.ts'
import { createPrivateDirectory } from '../../platform/files.ts'
import type { Paths } from '../../platform/paths.ts'
import { ClaudeProcess } from './claude-process.ts'
import { createExitFailure } from './failures.ts'
import { findClaude } from './find-claude.ts'
import { ReplyReader } from './reply-reader.ts'

export interface ToollessClaudeOptions {
  program: string
  /** An empty directory that Bori owns. */
  cwd: string
  systemPrompt: string
  model?: string
}

/**
 * A `claude` client for untrusted text, without tools, MCP servers, hooks, skills or a saved transcript. The
 * constructor starts the process.
 */
export class ToollessClaudeClient implements AsyncDisposable {
  readonly #process: ClaudeProcess
  readonly #reader = new ReplyReader()
  #pendingReply?: { resolve(reply: string): void; reject(error: Error): void }
  #lastRequest: Promise<unknown> = Promise.resolve()

  constructor({ program, cwd, systemPrompt, model }: ToollessClaudeOptions) {
    const args = [
      ...['--tools', '', '--strict-mcp-config', '--disable-slash-commands', '--permission-mode', 'default'],
      ...['--settings', '{"disableAllHooks":true}', '--system-prompt', systemPrompt],
      ...(model ? [`--model=${model}`] : []),
    ]
    // Without CLAUDE_CODE_DISABLE_ATTACHMENTS, an `@path` in the prompt would attach that file.
    const env = {
      CLAUDE_CODE_MAX_RETRIES: '2',
      CLAUDE_CODE_DISABLE_ATTACHMENTS: '1',
      CLAUDE_CODE_DISABLE_CLAUDE_MDS: '1',
    }
    this.#process = new ClaudeProcess(
      { program, cwd, args, env },
      { mode: 'unsaved' },
      {
        requestPermission: async () => ({ choice: 'deny', reason: 'No tool may run here.' }),
        onMessage: (message) => {
          this.#reader.read(message)
          if (message.kind !== 'result') return
          const { failure } = this.#reader.outcome
          if (failure) this.#pendingReply?.reject(new UserError(failure.text))
          else this.#pendingReply?.resolve(message.result ?? '')
        },
      },
    )
  }

  /** Resolves with the reply to `prompt`. Calls run sequentially in one conversation. */
  readonly ask = (prompt: string): Promise<string> => {
    const response = this.#lastRequest.then(
      () =>
        new Promise<string>((resolve, reject) => {
          this.#pendingReply = { resolve, reject }
          void this.#process.exited.then((exit) => reject(new UserError(createExitFailure(exit, false).text)))
          // A leading slash would be parsed as a command.
          this.#process.send(randomUUID(), prompt.replace(/^\s*\//, '\\/'))
        }),
    )
    this.#lastRequest = response.catch(() => {})
    return response
  };

  [Symbol.asyncDispose](): Promise<void> {
    return this.#process.stop()
  }
}

/** Starts the user's `claude` without tools, in an empty private directory. Throws when `claude` is not installed. */
export function openToollessClaude(
  { run }: Pick<Paths, 'run'>,
  systemPrompt: string,
  model?: string,
): ToollessClaudeClient {
  const cwd = join(run, 'sealed')
  createPrivateDirectory(cwd)
  return new ToollessClaudeClient({ program: findClaude(), cwd, systemPrompt, model })
}
