import type { SettingPath, settingsService } from '../../protocol/settings.ts'
import { hostClient } from '../common/host.ts'
import { toastOnError } from '../common/toast.ts'

export const settingsClient = hostClient.getService<typeof settingsService>('settings')

/** Saves `value` at the setting `path`. Rejects with the validation error, which a field displays. */
export const setSetting = (path: SettingPath, value: unknown): Promise<void> =>
  settingsClient.call('set', { path, value })

/** Like `setSetting`, but shows an error as a toast. For controls outside a field. */
export const saveSettingOrToast = (path: SettingPath, value: unknown): Promise<unknown> =>
  toastOnError(setSetting(path, value))
