const MODIFIERS = ['Ctrl', 'Alt', 'Shift', 'Command']

// Space, Hangul, Hanja and Caps Lock switch input methods; Tab and the arrows switch windows and desktops.
const KEY_PATTERN = /^([A-Z0-9]|F([1-9]|1\d|2[0-4])|Comma|Period|Home|End|PageUp|PageDown|Insert)$/

/** Whether `hotkey`, such as `Ctrl+Alt+Y`, can be registered globally without interfering with typing. */
export function isUsableHotkey(hotkey: string): boolean {
  const modifiers = hotkey.split('+')
  const key = modifiers.pop() ?? ''
  const hasNonShiftModifier = modifiers.some((modifier) => modifier !== 'Shift')
  return KEY_PATTERN.test(key) && hasNonShiftModifier && modifiers.every((modifier) => MODIFIERS.includes(modifier))
}

/** Defined in pages and in Node. */
declare const navigator: { platform: string }

/** Windows reports AltGr as Ctrl+Alt, so there `letter` would block a character of many keyboard layouts. */
export const getDefaultHotkey = (letter: string, windowsKey: string): string =>
  `Ctrl+Alt+${navigator.platform === 'Win32' ? windowsKey : letter}`
