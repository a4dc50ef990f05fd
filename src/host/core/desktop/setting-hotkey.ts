import { dispose } from '../../../common/disposable.ts'
import type { Settings } from '../../../protocol/settings.ts'
import type { LiveSettings } from '../settings/live-settings.ts'
import type { HotkeyRegistry } from './hotkeys.ts'

/** Keeps `onPress` registered for the hotkey that `selectKey` reads from the settings. */
export function bindSettingHotkey(
  { settings, hotkeys }: { settings: LiveSettings; hotkeys: HotkeyRegistry },
  selectKey: (values: Settings) => string,
  onPress: () => void,
): void {
  let current: { key: string; registration: Disposable } | undefined
  const registerHotkey = (): void => {
    const key = selectKey(settings.current)
    if (key === current?.key) return
    dispose(current?.registration)
    current = { key, registration: hotkeys.register(key, onPress) }
  }
  registerHotkey()
  settings.changed.on(registerHotkey)
}
