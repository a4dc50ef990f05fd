import { appendFileSync } from 'node:fs'
import { sep } from 'node:path'
import { isInsideDirectory } from '../../platform/containment.ts'
import { findTranscript } from '../agents/claude/transcripts/files.ts'

const WORKTREES_SEGMENT = `${sep}.claude${sep}worktrees${sep}`

/** Whether `cwd` is in a worktree that Claude Code created for the repository containing `directory`. */
export function isRepositoryWorktree(cwd: string, directory: string): boolean {
  const index = cwd.indexOf(WORKTREES_SEGMENT)
  return index >= 0 && isInsideDirectory(cwd.slice(0, index), directory)
}

/**
 * Appends the record that ExitWorktree writes, since `--resume` otherwise returns to the session's worktree from any
 * directory. The worktree's files are not touched. No process may hold the session.
 */
export function recordWorktreeExit(claudeConfig: string, sessionId: string): void {
  const transcript = findTranscript(claudeConfig, sessionId)
  const record = { type: 'worktree-state', worktreeSession: null, sessionId }
  if (transcript) appendFileSync(transcript.path, `\n${JSON.stringify(record)}\n`)
}
