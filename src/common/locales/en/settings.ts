export const settingsCatalog = {
  checkList: {
    description: 'What works here, and how to mend the rest.',
    run: 'Check',
    passed: 'Works',
    failed: 'Off',
  },
  checks: {
    correct: 'Correct {path}, or move it away to start from the defaults.',
  },
  fields: {
    off: 'Off',
    hotkeyConflict: 'Another program holds these keys. Choose others.',
    invalidHotkey: 'Not saved: {keys} cannot be a hotkey. Use Ctrl, Alt or Command with a letter, digit or F key.',
    hotkeyHint: 'Press the new keys, with Ctrl, Alt or Command. Backspace turns it off.',
  },
  general: {
    general: 'General',
    language: 'Language',
    theme: 'Appearance',
    system: 'As the system',
    light: 'Light',
    dark: 'Dark',
    doNotDisturb: 'Do not disturb',
    doNotDisturbHint: 'No sounds or announcements. Terminals ask for themselves.',
    startAtLogin: 'Start at login',
    hotkeys: 'Hotkeys',
    chat: 'Open the chat',
    allow: 'Allow a request',
    deny: 'Deny a request',
    promptHotkeyHint: 'Held only while a bubble shows.',
    health: 'Check-up',
  },
  page: {
    title: 'Settings',
  },
  resolveSettings: {
    unknown: 'There is no setting named “{path}”, so it is ignored.',
    misspelled: 'There is no setting named “{path}”. Write it as {example}.',
    fallback: 'Until that is corrected, Bori uses {value}.',
    guarded: 'To be safe, “{path}” is {value} until the file is corrected.',
  },
  settingsFile: {
    unknown: 'There is no setting named “{path}”.',
    rejected: 'That setting was not saved: {cause}.',
    reason: 'Not saved: {cause}.',
    notGroup: '“{path}” must be an object',
    empty: 'it is empty',
    damaged:
      'The file cannot be read whole: {cause}. Bori keeps the values that it can read or last read, and saves no change until you correct the file or move it away.',
    more: '{count, plural, one {There is # more issue.} other {There are # more issues.}}',
  },
  settingsNotice: {
    title: 'Check settings.json',
    saveFallback: 'Save that value',
  },
}
