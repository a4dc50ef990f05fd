import { describe, expect, test, vi } from 'vitest'
import { createProcessTable, parseProcessList } from '../../src/platform/process-ancestry.ts'
import type { ActiveWindow } from '../../src/session/monitor/jump/active-window.ts'
import { getMacActiveWindow } from '../../src/session/monitor/jump/mac-focus.ts'
import { createWindowsActiveWindow } from '../../src/session/monitor/jump/windows-focus.ts'

const SESSION_TITLE = '장바구니'

const isFocused = async (window: ActiveWindow | undefined, pid: number) =>
  Boolean(window?.containsProcess(pid) && (await window.isInSelectedTab(pid, SESSION_TITLE)))

describe('on Windows', () => {
  const table = createProcessTable(
    parseProcessList(`
      4 0 ? C:\\Windows\\Explorer.EXE
      8 0 ? WindowsTerminal.exe
      12 4 ? pwsh.exe
      16 12 ? claude.exe
      20 12 ? cmd.exe
      24 20 ? claude.exe
      28 4 ? alacritty.exe
      32 28 ? claude.exe`),
  )
  const createWindow = (pid: number, title: string, foregroundPids: number[]) => {
    const consoles = [12, 20, 36].map((client) => ({ pid: client, isInForeground: foregroundPids.includes(client) }))
    return createWindowsActiveWindow({ pid, title, consoles }, table)
  }

  test.each([
    ['the only tab of a terminal that is not an ancestor', createWindow(8, 'pwsh', [12]), 16, true],
    ['another console, started from that tab', createWindow(8, 'pwsh', [12]), 24, false],
    ['one of two tabs', createWindow(8, 'pwsh', [12, 36]), 16, false],
    ['the tab whose title the window has', createWindow(8, `✳ ${SESSION_TITLE}`, [12, 36]), 16, true],
    ['a namesake in another window', createWindow(8, `✳ ${SESSION_TITLE}`, [36]), 16, false],
    ['a descendant of a window with its title', createWindow(28, SESSION_TITLE, []), 32, true],
    ['a descendant of a window with another title', createWindow(28, 'vim', []), 32, false],
    ['a namesake of a directory in Explorer', createWindow(4, SESSION_TITLE, []), 16, false],
  ])('%s', async (_name, window, pid, expected) => expect(await isFocused(window, pid)).toBe(expected))
})

describe('on macOS', () => {
  const PROCESS_LIST = `
    10 1 ?? /System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal
    11 10 ttys001 login
    12 11 ttys001 claude
    13 10 ttys002 login
    20 1 ?? /Applications/iTerm.app/Contents/MacOS/iTerm2
    21 1 ?? /Users/보리/Library/Application Support/iTerm2/iTermServer-3.6.1
    22 21 ttys003 claude
    30 1 ?? /Applications/Visual Studio Code.app/Contents/MacOS/Code
    31 30 ttys004 claude`
  const createRunner = (information?: string, selectedTty?: string) =>
    vi.fn(async (program: string, [command]: string[]) => {
      if (program === 'lsappinfo') return command === 'front' ? 'ASN:0x0-0x1a01a:\n' : information
      return program === 'ps' ? PROCESS_LIST : selectedTty
    })

  test.each([
    ['the selected tab of Terminal', '"pid"=10\n', '/dev/ttys001\n', 12, true],
    ['another tab', '"pid"=10\n', '/dev/ttys002\n', 12, false],
    ['one of two tabs, without the Automation permission', '"pid"=10\n', '\n', 12, false],
    ['the only tab of iTerm2, under its server', '    pid = 20 type="Foreground"', undefined, 22, true],
    ['a tab of an app in the background', '"pid"=20\n', undefined, 12, false],
    ['the only terminal of an editor', '"pid"=30\n', undefined, 31, false],
    ['any tab, if lsappinfo fails', undefined, '/dev/ttys001\n', 12, false],
  ])('%s', async (_name, information, selectedTty, pid, expected) => {
    expect(await isFocused(await getMacActiveWindow(createRunner(information, selectedTty)), pid)).toBe(expected)
  })
})
