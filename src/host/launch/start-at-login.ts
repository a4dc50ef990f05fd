import { appExecutablePath, getPackagePath, isPackaged } from '../../platform/paths.ts'
import type { Feature, HostCore } from '../core/core.ts'
import { setLoginItem } from './login-item.ts'

/** Returns the argv that starts this installation. */
function getLaunchCommand(): string[] {
  if (isPackaged) return process.platform === 'darwin' ? ['/usr/bin/open', '-b', 'pet.bori'] : [appExecutablePath]
  return [process.execPath, getPackagePath('bin', 'bori.js')]
}

/** Keeps the system's login item in sync with the `startAtLogin` setting and the current installation path. */
export function createStartAtLogin({ settings, log }: Pick<HostCore, 'settings' | 'log'>): Feature {
  let isEnabled = false
  function syncLoginItem(): void {
    if (settings.current.startAtLogin === isEnabled) return
    isEnabled = !isEnabled
    setLoginItem(isEnabled ? getLaunchCommand() : undefined).catch((error) =>
      log('failed to update the login item', { error }),
    )
  }
  return {
    start() {
      settings.changed.on(syncLoginItem)
      syncLoginItem()
    },
  }
}
