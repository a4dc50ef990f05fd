import { opendir, readFile } from 'node:fs/promises'
import { homedir } from 'node:os'
import { basename, isAbsolute, join, resolve } from 'node:path'
import { z } from 'zod'
import { getErrorCode } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { VaultSetup } from '../../../protocol/vault.ts'

const messages = getMessages('vault', 'setup')

/** `ts` is the time at which the vault was last opened. A malformed entry is skipped. */
const obsidianConfigSchema = z.object({
  vaults: z.record(
    z.string(),
    z
      .object({ path: z.string().refine(isAbsolute), ts: z.number().catch(0) })
      .nullable()
      .catch(null),
  ),
})

/** Returns every path at which Obsidian may keep `obsidian.json` on `platform`. */
export function getObsidianConfigPaths(
  platform = process.platform,
  environment = process.env,
  homeDirectory = homedir(),
): string[] {
  const directoriesByPlatform: Record<string, string[]> = {
    darwin: [join(homeDirectory, 'Library', 'Application Support')],
    win32: [environment.APPDATA || join(homeDirectory, 'AppData', 'Roaming')],
  }
  const directories = directoriesByPlatform[platform] ?? [
    environment.XDG_CONFIG_HOME || join(homeDirectory, '.config'),
    join(homeDirectory, '.var', 'app', 'md.obsidian.Obsidian', 'config'),
    join(homeDirectory, 'snap', 'obsidian', 'current', '.config'),
    join(homeDirectory, 'snap', 'obsidian', 'common', '.config'),
  ]
  return directories.map((directory) => join(directory, 'obsidian', 'obsidian.json'))
}

/** Returns the reason why `path` cannot be a vault, or undefined if it can. */
export async function getDirectoryError(path: string): Promise<string | undefined> {
  try {
    await (await opendir(path)).close()
  } catch (error) {
    const code = getErrorCode(error)
    if (code === 'ENOENT') return messages.notFound({ path })
    return code === 'ENOTDIR' ? messages.notDirectory({ path }) : messages.unreadable({ path })
  }
  return basename(path) === '.obsidian' ? messages.configDirectory({ path }) : undefined
}

/** Lists the existing vaults in `configPaths`, most recently opened first. A missing or invalid file has none. */
export async function listKnownVaults(configPaths = getObsidianConfigPaths()): Promise<VaultSetup['knownVaults']> {
  const readVaults = (path: string): Promise<{ path: string; ts: number }[]> =>
    readFile(path)
      .then((bytes) => obsidianConfigSchema.parse(JSON.parse(new TextDecoder().decode(bytes))))
      .then(({ vaults }) => Object.values(vaults).filter((vault) => vault !== null))
      .catch(() => [])
  const entries = (await Promise.all(configPaths.map(readVaults))).flat().sort((a, b) => b.ts - a.ts)
  const directories = [...new Set(entries.map(({ path }) => resolve(path)))]
  const errors = await Promise.all(directories.map(getDirectoryError))
  return directories.filter((_, index) => !errors[index]).map((directory) => ({ name: basename(directory), directory }))
}
