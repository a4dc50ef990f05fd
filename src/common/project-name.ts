/** Returns the last segment of `directory`, which may come from any platform. */
export function getDirectoryName(directory: string): string {
  return directory.split(/[\\/]/).findLast(Boolean) ?? directory
}

/** Returns the repository's directory if `cwd` is in a worktree that Claude Code keeps there, or else `cwd`. */
export function getProjectDirectory(cwd: string): string {
  return cwd.replace(/[\\/]\.claude[\\/]worktrees[\\/].*/, '')
}
