// Opens a window that owns a pseudoconsole's window, as Windows Terminal does, and prints each focus state of this process.
import { loadFfi } from '../../../src/platform/ffi.ts'
import { TerminalFocusWatcher } from '../../../src/session/monitor/jump/focus.ts'
import { getDesktopSystem } from '../../../src/session/monitor/jump/jump.ts'

const WS_VISIBLE_OVERLAPPED_WINDOW = 0x10cf0000
const WS_POPUP = 0x80000000

const ffi = loadFfi()
const { lib, functions: user32 } = ffi.dlopen('user32.dll', {
  RegisterClassW: { arguments: ['pointer'], return: 'u16' },
  CreateWindowExW: {
    arguments: [
      'u32',
      'pointer',
      'pointer',
      'u32',
      'i32',
      'i32',
      'i32',
      'i32',
      'pointer',
      'pointer',
      'pointer',
      'pointer',
    ],
    return: 'pointer',
  },
  SetForegroundWindow: { arguments: ['pointer'], return: 'i32' },
})

function createWindow(className: string, style: number, owner: bigint | null) {
  const name = Buffer.from(`${className}\0`, 'utf16le')
  // A WNDCLASSW with only its procedure and its name.
  const windowClass = new BigUint64Array(9)
  windowClass[1] = ffi.dlsym(lib, 'DefWindowProcW')
  windowClass[8] = ffi.getRawPointer(name)
  user32.RegisterClassW(windowClass)
  return user32.CreateWindowExW(0, name, name, style, 0, 0, 200, 200, owner, null, null, null)
}

const terminal = createWindow('Terminal', WS_VISIBLE_OVERLAPPED_WINDOW, null)
createWindow('PseudoConsoleWindow', WS_POPUP, terminal)
user32.SetForegroundWindow(terminal)
const keepAlive = setInterval(() => {}, 1000)
new TerminalFocusWatcher(getDesktopSystem()).watch(
  () => ({ pid: process.pid, title: '장바구니', project: 'shop', cwd: '' }),
  (isFocused) => {
    console.log(isFocused)
    if (isFocused) user32.SetForegroundWindow(createWindow('Editor', WS_VISIBLE_OVERLAPPED_WINDOW, null))
    else clearInterval(keepAlive)
  },
)
