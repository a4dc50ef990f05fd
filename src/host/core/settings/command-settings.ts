import type { Paths } from '../../../platform/paths.ts'
import { getSettingsStamp, readLastGood } from './last-good.ts'
import { applyLanguageSetting } from './locale.ts'

/**
 * Sets a command's UI locale and returns one line for each issue in `settings.json`. The schema is loaded only if the
 * file has changed since a host validated it.
 */
export async function prepareCommandSettings(paths: Paths): Promise<string[]> {
  const stamp = getSettingsStamp(paths)
  const lastGood = stamp === undefined ? undefined : readLastGood(paths)
  if (stamp === lastGood?.validStamp) {
    applyLanguageSetting(lastGood?.values.language)
    return []
  }
  const { loadSettings, formatIssues } = await import('./settings-file.ts')
  return formatIssues(paths, loadSettings(paths).issues)
}
