import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import type { Settings } from '../../../protocol/settings.ts'

const messages = getMessages('settings', 'hotkeyRules')

/** Editing and window shortcuts, which a global hotkey would take from every program. */
const COMMON_SHORTCUT_PATTERN =
  /^(?:(?:Ctrl|Command)\+(?:\w|Comma|Period|Home|End|Insert|Page\w+)|(?:Ctrl|Command)\+Shift\+[CVTZ]|Alt\+F4|Ctrl\+F4)$/

function normalizeHotkey(hotkey: string): string {
  const modifiers = hotkey.trim().split('+')
  const key = modifiers.pop()
  return [...['Ctrl', 'Command', 'Alt', 'Shift'].filter((modifier) => modifiers.includes(modifier)), key].join('+')
}

/** Throws a UserError if setting `path` is a hotkey, and `value` is a common shortcut or another of Bori's hotkeys. */
export function assertHotkeyAvailable({ hotkeys, audio }: Settings, path: string, value: unknown): void {
  const assigned = new Map(Object.entries(hotkeys).map(([name, hotkey]) => [`hotkeys.${name}`, hotkey]))
  assigned.set('audio.hotkey', audio.hotkey)
  if (!assigned.delete(path) || typeof value !== 'string' || value === '') return
  const hotkey = normalizeHotkey(value)
  if (COMMON_SHORTCUT_PATTERN.test(hotkey)) throw new UserError(messages.common({ keys: value }), 'usage')
  if (assigned.values().some((other) => normalizeHotkey(other) === hotkey))
    throw new UserError(messages.taken({ keys: value }), 'usage')
}
