import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Paths } from '../../platform/paths.ts'
import { formatCommandInDirectory, quoteArgument } from '../shell-quoting.ts'

export type HomePaths = Pick<Paths, 'homeVariables'>

/** What Bori knows about an agent without loading its code. */
export interface AgentDescriptor {
  /** The key in the registry, which is also the name of the agent's program. */
  id: string
  displayName: string
  mark: string
  /** The release that the tests run. */
  testedVersion: string
  /** What precedes a session's id in the command that resumes it. */
  resumePrefix: string
  /** Matches an argument that only a non-interactive run has. */
  headlessArgument?: RegExp
  /** Returns what the user must do after Bori has installed its integration. */
  getNextStep(): string
  /** Returns the directory that the agent creates on its first run. */
  getDirectory(paths: HomePaths): string
}

/** Joins `segments` to the user's home directory. */
export function getHomePath({ homeVariables }: HomePaths, ...segments: string[]): string {
  return join(homeVariables[process.platform === 'win32' ? 'USERPROFILE' : 'HOME'] || homedir(), ...segments)
}

export function formatResumeCommand({ resumePrefix }: AgentDescriptor, sessionId: string, cwd: string): string {
  return formatCommandInDirectory(resumePrefix + quoteArgument(sessionId, process.platform), cwd, process.platform)
}
