import { existsSync, realpathSync } from 'node:fs'

/** Returns `installedHome` if it exists and is not `ownHome`. */
export function findOtherHome(installedHome: string | undefined, ownHome: string): string | undefined {
  if (!installedHome || !existsSync(installedHome)) return undefined
  const isOwn = existsSync(ownHome) && realpathSync.native(ownHome) === realpathSync.native(installedHome)
  return isOwn ? undefined : installedHome
}
