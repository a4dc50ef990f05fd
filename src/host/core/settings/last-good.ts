import { statSync } from 'node:fs'
import { join } from 'node:path'
import { getErrorMessage } from '../../../common/errors.ts'
import { readStoredText } from '../../../platform/files.ts'
import type { Paths } from '../../../platform/paths.ts'

/** The size limit of the settings files, which every command reads at startup. */
export const MAX_SETTINGS_MEGABYTES = 1

/** What the host last read from `settings.json`. Derived data: when it is unreadable, the host replaces it. */
export interface LastGoodRecord {
  version: 1
  /** Validly set values, by dotted path. */
  values: Record<string, unknown>
  /** The stamp of `settings.json`, if it then had no issues. */
  validStamp?: string
}

export const getLastGoodPath = (paths: Paths): string => join(paths.home, 'settings.last-good.json')

/** Reads the record without a schema library, which would slow every command. The caller validates `values`. */
export function readLastGood(paths: Paths): LastGoodRecord | undefined {
  try {
    const record = JSON.parse(readStoredText(getLastGoodPath(paths), MAX_SETTINGS_MEGABYTES))
    return record.version === 1 && record.values instanceof Object ? record : undefined
  } catch {
    return undefined
  }
}

/** Returns a string that changes when `settings.json` does, or undefined when the file does not exist. */
export function getSettingsStamp(paths: Paths): string | undefined {
  try {
    const stats = statSync(paths.settings, { throwIfNoEntry: false })
    return stats && `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`
  } catch (error) {
    return getErrorMessage(error)
  }
}
