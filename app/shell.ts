// The NW.js background page. It manages windows, the tray and global hotkeys, and supervises the host process.

import { writeSync } from 'node:fs'
import { combineDisposables, dispose } from '../src/common/disposable.ts'
import {
  type Screen,
  SHELL_QUIT_MARKER,
  SHELL_START_MARKER,
  type ShellCommand,
  type ShellEvent,
} from '../src/protocol/shell.ts'
import { GlobalHotkeys } from './global-hotkeys.ts'
import { HostProcess } from './host-process.ts'
import { getScreens, watchScreens } from './screens.ts'
import { TrayMenu } from './tray.ts'
import { WindowManager } from './windows.ts'
import { X11Adapter } from './x11.ts'

const sendToHost = (event: ShellEvent): void => host.send(event)
const host = new HostProcess({
  onCommand: handleCommand,
  onStart: reportDisplay,
  onExit: resetShell,
  onCrashLoop: quitShell,
})
host.start(process.env.BORI_EARLY_HOST)
const x11 =
  process.platform === 'linux' ? new X11Adapter((bounds) => sendToHost({ type: 'fullScreen', bounds })) : undefined
const windows = new WindowManager(sendToHost, x11)
const hotkeys = new GlobalHotkeys(sendToHost)
const tray = new TrayMenu(sendToHost)

async function reportDisplay(): Promise<void> {
  const [isComposited = true, isWayland] = await Promise.all([x11?.isComposited(), x11?.isWayland()])
  const screens = getScreens().map(({ id, bounds, work_area, scaleFactor }) => ({
    id,
    bounds,
    workArea: work_area,
    scale: scaleFactor,
  }))
  const getOriginRank = ({ bounds }: (typeof screens)[number]): number => Number(bounds.x === 0 && bounds.y === 0)
  sendToHost({
    type: 'display',
    display: { screens: screens.sort((a, b) => getOriginRank(b) - getOriginRank(a)), isComposited, isWayland },
  })
  ;(await x11?.fullScreen)?.report()
}

async function reportPointer(): Promise<void> {
  const position = await x11?.getPointerPosition()
  const scale = getScreens()[0]?.scaleFactor ?? 1
  sendToHost({ type: 'pointer', position: position && { x: position.x / scale, y: position.y / scale } })
}

async function captureScreen(screen: Screen): Promise<void> {
  try {
    sendToHost({ type: 'screenshot', screenshot: await x11?.captureScreen(screen, () => windows.setConcealed(true)) })
  } catch (error) {
    sendToHost({ type: 'screenshot', error: String(error) })
  }
}

function handleCommand(command: ShellCommand): void {
  if (command.type === 'tray') tray.setItems(command.items)
  else if (command.type === 'hotkeys') hotkeys.scheduleKeys(command.keys)
  else if (command.type === 'queryPointer') void reportPointer()
  else if (command.type === 'conceal') void windows.setConcealed(command.isConcealed)
  else if (command.type === 'captureScreen') void captureScreen(command.screen)
  else if (command.type === 'quit') quitShell(command.error)
  else windows.handleCommand(command)
}

/** Closes the pages of a host that has exited. They never reconnect, since another process may have bound its port. */
function resetShell(): void {
  windows.closeAll()
  hotkeys.setKeys([])
}

function writeStderr(line: string): void {
  try {
    writeSync(2, `${line}\n`)
  } catch {
    // An app started from the Windows desktop has no stderr.
  }
}

function quitShell(error?: string): void {
  writeStderr(`${SHELL_QUIT_MARKER} ${error ?? ''}`)
  dispose(combineDisposables(hotkeys, tray, host))
  nw.App.quit()
}

watchScreens(reportDisplay)
// Does not use `nw.App.on`, whose listener NW.js 0.87 calls only once.
const { onOpen, onReopen } = nw.App as unknown as Record<string, { addListener(listener: () => void): void }>
for (const reopenEvent of [onOpen, onReopen]) reopenEvent?.addListener(() => sendToHost({ type: 'raise' }))
writeStderr(`${SHELL_START_MARKER} ${process.pid}`)
