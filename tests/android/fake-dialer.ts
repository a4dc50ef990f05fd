// In-call screens with the resource ids that public automation scripts use for these dialers.

export interface ScreenButton {
  /** `mute`, `keypad`, `end`, `other` or a key. */
  action: string
  resourceName?: string
  text?: string
  description?: string
  isEnabled?: boolean
  column: number
  row: number
}

export interface DialerState {
  isKeypadOpen: boolean
  isMuted: boolean
  isAnswered: boolean
}

const CELL = { width: 360, height: 200 }
const KEY_NAMES = 'one two three four five six seven eight nine star zero pound'.split(' ')

const layOutKeys = (describe: (key: string, index: number) => Partial<ScreenButton>): ScreenButton[] =>
  [...'123456789*0#'].map((key, index) => ({
    action: key,
    column: index % 3,
    row: 4 + Math.floor(index / 3),
    ...describe(key, index),
  }))

export const DIALERS = {
  /** The keypad covers the other buttons, and Mute is disabled until the call is answered. */
  samsung: {
    window: 'com.samsung.android.incallui/com.samsung.android.incallui.call.InCallActivity',
    listButtons: ({ isKeypadOpen, isMuted, isAnswered }: DialerState): ScreenButton[] => [
      ...(isKeypadOpen
        ? layOutKeys((text) => ({ resourceName: 'dialpad_key_number', text }))
        : [
            { action: 'other', description: '녹음', column: 1, row: 4 },
            { action: 'other', description: '스피커', column: 0, row: 7 },
            {
              action: 'mute',
              description: `내 소리 차단, ${isMuted ? '켜짐' : '꺼짐'}`,
              isEnabled: isAnswered,
              column: 1,
              row: 7,
            },
            { action: 'keypad', description: '키패드', column: 2, row: 7 },
          ]),
      { action: 'end', resourceName: 'disconnect_button', column: 1, row: 9 },
    ],
  },
  google: {
    window: 'com.google.android.dialer/com.android.incallui.InCallActivity',
    listButtons: ({ isKeypadOpen, isMuted }: DialerState): ScreenButton[] => [
      ...(isKeypadOpen ? layOutKeys((_, index) => ({ resourceName: KEY_NAMES[index] })) : []),
      { action: 'keypad', description: isKeypadOpen ? 'Hide keypad' : 'Show keypad', column: 0, row: 8 },
      { action: 'mute', description: isMuted ? 'Unmute' : 'Mute', column: 1, row: 8 },
      { action: 'end', resourceName: 'incall_end_call', description: 'End call', column: 1, row: 9 },
    ],
  },
  /** The keys are drawn without ids or labels. */
  unlabelled: {
    window: 'com.skt.prod.dialer/com.skt.prod.incall.lib.ui.activities.InCallActivity',
    listButtons: ({ isKeypadOpen }: DialerState): ScreenButton[] => [
      ...(isKeypadOpen
        ? layOutKeys(() => ({}))
        : [
            { action: 'mute', text: '음소거', column: 1, row: 7 },
            { action: 'keypad', text: '키패드', column: 2, row: 7 },
          ]),
      { action: 'end', description: '통화종료', column: 1, row: 9 },
    ],
  },
}

export const findButtonAt = (buttons: ScreenButton[], x: number, y: number) =>
  buttons.find(({ column, row }) => column === Math.floor(x / CELL.width) && row === Math.floor(y / CELL.height))

/** Returns `buttons` in the format of `uiautomator dump`. */
export function renderHierarchy(buttons: ScreenButton[]): string {
  const nodes = buttons.map(({ resourceName, text = '', description = '', isEnabled = true, column, row }) => {
    const bounds = [0, 1].map((offset) => `[${(column + offset) * CELL.width},${(row + offset) * CELL.height}]`)
    return `<node text="${text}" resource-id="${resourceName ? `dialer:id/${resourceName}` : ''}" content-desc="${description}" enabled="${isEnabled}" bounds="${bounds.join('')}" />`
  })
  return `<?xml version='1.0' encoding='UTF-8' standalone='yes' ?><hierarchy rotation="0"><node text="" bounds="[0,0][1080,2340]">${nodes.join('')}</node></hierarchy>`
}
