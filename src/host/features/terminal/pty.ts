import { type IPty, spawn } from 'node-pty'
import { resolveCmdShim, spawnGroupGuard, waitOrKillGroup } from '../../../platform/child-process.ts'
import { createClaudeEnvironment, type LaunchConfig } from '../../../session/chat/launch.ts'

export interface TerminalSize {
  columns: number
  rows: number
}

/** The PTY is paused while more than this many output characters are unacknowledged. */
const MAX_UNACKNOWLEDGED_LENGTH = 500_000
const KILLED_EXIT_CODE = 128 + 9

// These variables identify Bori's parent terminal, and would make `claude` use that terminal's escape sequences.
const PARENT_TERMINAL_VARIABLE_PATTERN =
  /^(TERM_|TMUX|STY$|ITERM_|LC_TERMINAL|KITTY_|WEZTERM_|GHOSTTY_|VSCODE_|VTE_|WT_|CI$)/

/** A process on a pseudo-terminal. It and its children are terminated when this process exits. */
export class PtyProcess {
  readonly #exit = Promise.withResolvers<number>()
  /** Resolves with the exit code, and within five seconds of `stop` even if the program has not exited. */
  readonly exited = this.#exit.promise
  readonly #pty: IPty
  readonly #guard: ReturnType<typeof spawnGroupGuard>
  #unacknowledgedLength = 0
  #isRunning = true

  constructor(
    { program, args, cwd, env }: LaunchConfig,
    { columns, rows }: TerminalSize,
    onOutput: (text: string) => void,
  ) {
    const inheritedVariables = Object.entries(createClaudeEnvironment(env)).filter(
      ([name]) => !PARENT_TERMINAL_VARIABLE_PATTERN.test(name),
    )
    this.#pty = spawn(resolveCmdShim(program), args, {
      name: 'xterm-256color',
      cols: columns,
      rows,
      cwd,
      env: {
        // An app started from the Dock has no locale, and an editor opened from `claude` would garble Hangul.
        LANG: 'en_US.UTF-8',
        ...Object.fromEntries(inheritedVariables),
        COLORTERM: 'truecolor',
        // In the agent view, one key moves the conversation to a daemon that keeps running after Bori exits.
        CLAUDE_CODE_DISABLE_AGENT_VIEW: '1',
      },
    })
    this.#guard = spawnGroupGuard(this.#pty.pid)
    this.#pty.onData((text) => {
      this.#unacknowledgedLength += text.length
      if (this.#unacknowledgedLength > MAX_UNACKNOWLEDGED_LENGTH) this.#pty.pause()
      onOutput(text)
    })
    this.#pty.onExit(({ exitCode, signal }) => {
      this.#isRunning = false
      this.#guard?.stdin?.destroy()
      this.#exit.resolve(signal ? 128 + signal : exitCode)
    })
  }

  get pid(): number {
    return this.#pty.pid
  }

  get isRunning(): boolean {
    return this.#isRunning
  }

  write(text: string): void {
    if (this.#isRunning) this.#pty.write(text)
  }

  resize({ columns, rows }: TerminalSize): void {
    try {
      if (this.#isRunning) this.#pty.resize(columns, rows)
    } catch {
      // On Windows, `resize` throws once the process has exited, and `onExit` fires about a second later.
    }
  }

  acknowledgeOutput(length: number): void {
    this.#unacknowledgedLength -= length
    if (this.#unacknowledgedLength <= MAX_UNACKNOWLEDGED_LENGTH / 2) this.#pty.resume()
  }

  stop(): void {
    if (!this.#isRunning) return
    this.acknowledgeOutput(Number.POSITIVE_INFINITY)
    if (this.#guard) this.#guard.stdin?.destroy()
    else this.#pty.kill()
    void waitOrKillGroup(this.pid, this.exited).then(() => this.#exit.resolve(KILLED_EXIT_CODE))
  }
}
