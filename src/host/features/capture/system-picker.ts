import { mkdtempDisposable, readFile } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { getErrorCode, UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { runProgram } from '../../../platform/child-process.ts'

const messages = getMessages('capture', 'feature')

const PICK_TIMEOUT_MS = 5 * 60_000
const SETTINGS_URL = 'x-apple.systempreferences:com.apple.preference.security?Privacy_ScreenCapture'

// Without the permission `screencapture` succeeds, with only the wallpaper. The request shows the system's prompt once.
const PERMISSION_SCRIPT = `ObjC.import('CoreGraphics')
ObjC.bindFunction('CGRequestScreenCaptureAccess', ['bool', []])
$.CGRequestScreenCaptureAccess()`

/** Each takes the output path as its last argument, and writes nothing if the user cancels. */
const PICKER_COMMANDS = {
  darwin: [['screencapture', '-i', '-x', '-o', '-t', 'png']],
  wayland: [
    ['spectacle', '--region', '--background', '--nonotify', '--output'],
    ['gnome-screenshot', '--area', '--file'],
    ['grimshot', 'save', 'anything'],
  ],
} as const

export async function assertMacPermission(): Promise<void> {
  const { stdout } = await runProgram('osascript', ['-l', 'JavaScript', '-e', PERMISSION_SCRIPT], { timeoutMs: 10_000 })
  if (stdout.toString().trim() === 'false') throw new UserError(messages.macPermission(), 'screen_permission')
}

export async function openPermissionSettings(): Promise<void> {
  await runProgram('open', [SETTINGS_URL])
}

/** Runs the system's own region picker, on macOS or under Wayland. Resolves with a PNG, or undefined if cancelled. */
export async function runSystemPicker(platform = process.platform): Promise<Buffer | undefined> {
  if (platform === 'darwin') await assertMacPermission()
  await using directory = await mkdtempDisposable(join(tmpdir(), 'bori-capture-'))
  const path = join(directory.path, 'capture.png')
  for (const [program, ...args] of PICKER_COMMANDS[platform === 'darwin' ? 'darwin' : 'wayland']) {
    try {
      await runProgram(program, [...args, path], { timeoutMs: PICK_TIMEOUT_MS })
    } catch (error) {
      if (getErrorCode(error) === 'ENOENT') continue
      throw error
    }
    return await readFile(path).catch(() => undefined)
  }
  throw new UserError(messages.noPicker())
}
