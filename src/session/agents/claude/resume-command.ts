import { formatCommandInDirectory, quoteArgument } from '../../shell-quoting.ts'

/** Returns the start of a shell command that runs `claude`, with `profile` as its config directory if given. */
function formatProgram(platform: NodeJS.Platform, profile?: string): string {
  if (!profile) return 'claude'
  const assignment = `CLAUDE_CONFIG_DIR=${quoteArgument(profile, platform)}`
  return platform === 'win32' ? `$env:${assignment}; claude` : `${assignment} claude`
}

/** Returns the shell command that displays a background session. */
export function formatAttachCommand(jobId: string, platform: NodeJS.Platform, profile?: string): string {
  return `${formatProgram(platform, profile)} attach ${quoteArgument(jobId, platform)}`
}

export function formatResumeCommand(id: string, cwd: string, platform: NodeJS.Platform, profile?: string): string {
  const command = `${formatProgram(platform, profile)} --resume ${quoteArgument(id, platform)}`
  return formatCommandInDirectory(command, cwd, platform)
}
