import { existsSync } from 'node:fs'
import { getMessages } from '../../../common/localization.ts'
import type { CheckProvider } from '../../core/checks.ts'
import { getVaultLocation } from './location.ts'
import { isInObsidianVault } from './obsidian.ts'

const messages = getMessages('vault', 'checks')

export const checkVault: CheckProvider = async (paths, settings) => {
  const { directory, isBuiltIn } = getVaultLocation(paths, settings)
  const formatDetail = isInObsidianVault(directory) ? messages.opensInObsidian : messages.opensInPanel
  return [
    isBuiltIn || existsSync(directory)
      ? { name: 'vault', ok: true, detail: formatDetail({ directory }), fix: '' }
      : { name: 'vault', ok: false, detail: messages.vaultMissing({ directory }), fix: messages.vaultMissingFix() },
  ]
}
