import type { Command } from 'commander'
import type { Paths } from '../../platform/paths.ts'

export interface CommandContext {
  paths: Paths
}

/** Declares commands on `program`. It runs for every invocation, so an action loads its implementation with `import()`. */
export type RegisterCommands = (program: Command, context: CommandContext) => void
