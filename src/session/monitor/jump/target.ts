/** A process on this computer that runs in a terminal. */
export interface TerminalProcess {
  pid: number
  /** The process's `$TMUX` and `$WINDOWID`, if known. */
  tmux?: string
  windowId?: number
}

/** A running session whose terminal is to be focused. */
export interface JumpTarget extends TerminalProcess {
  title: string
  project: string
  cwd: string
}

/** Resolves to the stdout of `program`, or to undefined if it is missing or fails. */
export type CommandRunner = (
  program: string,
  args: string[],
  variables?: Record<string, string>,
) => Promise<string | undefined>

export interface AncestorProcess {
  pid: number
  /** Known on macOS only. */
  tty?: string
  command?: string
}
