import type { Paths } from '../../platform/paths.ts'

/** The configuration that a `claude` process reads only at startup. */
export interface LaunchConfig {
  program: string
  cwd: string
  /** Arguments in addition to `STREAM_ARGUMENTS` and the session arguments. */
  args: string[]
  /** Variables added to Bori's environment. */
  env: Record<string, string>
  /** Directories whose instructions, settings, skills and commands are loaded. */
  directories: string[]
  /** Additional files that `args` refers to. */
  files: string[]
  paths: Pick<Paths, 'claudeConfig' | 'claudeState'>
}

export type SessionStart =
  { mode: 'new' | 'resume'; id: string } | { mode: 'fork'; id: string; from: string } | { mode: 'unsaved' }

export const STREAM_ARGUMENTS = [
  '-p',
  '--input-format=stream-json',
  '--output-format=stream-json',
  '--verbose',
  '--include-partial-messages',
  '--permission-prompt-tool',
  'stdio',
]

export function getSessionArguments(start: SessionStart): string[] {
  switch (start.mode) {
    case 'new':
      return ['--session-id', start.id]
    case 'resume':
      return ['--resume', start.id]
    case 'fork':
      return ['--resume', start.from, '--fork-session', '--session-id', start.id]
    case 'unsaved':
      return ['--no-session-persistence']
  }
}

// `claude` sets these for its child processes. A `claude` that inherits them runs as a nested session.
const NESTING_VARIABLE_PATTERN =
  /^(CLAUDECODE|CLAUDE_PID|CLAUDE_PROJECT_DIR|CLAUDE_CODE_(ENTRYPOINT|SESSION_ID|CHILD_SESSION|SSE_PORT))$/

/** Returns Bori's environment without the variables of a `claude` that may have started Bori. */
export function getInheritedEnvironment(): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(process.env).filter(([name]) => !NESTING_VARIABLE_PATTERN.test(name)))
}

/**
 * Returns the environment for a `claude` that Bori starts. `BORI_OWN` lets hooks and commands distinguish it from the
 * user's sessions.
 */
export function createClaudeEnvironment(extraVariables: Record<string, string> = {}): NodeJS.ProcessEnv {
  return { ...getInheritedEnvironment(), BORI_OWN: '1', ...extraVariables }
}
