import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { createPrivateDirectory } from '../../../platform/files.ts'
import { type Paths, resolveUserPath } from '../../../platform/paths.ts'
import type { Settings } from '../../../protocol/settings.ts'
import { getWritableBrainDirectory } from '../../core/assistant/directories.ts'

const messages = getMessages('vault', 'vault')

export interface VaultLocation {
  directory: string
  /** True for `vault/` in the brain directory, false for a vault that the user configured. */
  isBuiltIn: boolean
}

export function getVaultLocation(paths: Paths, settings: Settings): VaultLocation {
  const builtInDirectory = join(getWritableBrainDirectory(paths, settings), 'vault')
  const directory = settings.vault.folder ? resolveUserPath(settings.vault.folder) : builtInDirectory
  return { directory, isBuiltIn: directory === builtInDirectory }
}

/** Returns `directory`, after creating the built-in vault. Throws if a vault that the user configured is missing. */
export function getVaultRoot({ directory, isBuiltIn }: VaultLocation): string {
  if (isBuiltIn) createPrivateDirectory(directory)
  else if (!existsSync(directory)) throw new UserError(messages.vaultMissing({ path: directory }))
  return directory
}
