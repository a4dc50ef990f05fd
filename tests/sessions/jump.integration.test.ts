import { execFileSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, beforeEach, describe, expect, test } from 'vitest'
import { formatAttachCommand, formatResumeCommand } from '../../src/session/agents/claude/resume-command.ts'
import { createCommandRunner, jumpToTerminal } from '../../src/session/monitor/jump/jump.ts'
import { chooseWindow } from '../../src/session/monitor/jump/x11.ts'
import { createSandbox, type Sandbox } from '../kit/sandbox.ts'

let sandbox: Sandbox
beforeEach(async () => {
  sandbox = await createSandbox()
})
afterEach(() => sandbox.close())

const target = { pid: 500, title: 'Fix "it"; $(now)', project: 'shop', cwd: '/work/shop' }

test('the window is that of the nearest ancestor, selected among its siblings by $WINDOWID or by title', () => {
  const defaultAncestors = [{ pid: 500 }, { pid: 400 }, { pid: 300 }]
  const windows = [
    { id: 1, pid: 300, title: 'the terminal that opened the editor' },
    { id: 2, pid: 400, title: 'blog - Visual Studio Code' },
    { id: 3, pid: 400, title: 'shop - Visual Studio Code' },
    { id: 4, title: 'an old terminal with no pid' },
  ]
  const chooseWindowId = (windowId?: number, ancestors = defaultAncestors) =>
    chooseWindow(windows, ancestors, { ...target, windowId })
  expect([
    chooseWindowId(),
    chooseWindowId(1),
    chooseWindowId(2),
    chooseWindowId(4, []),
    chooseWindowId(undefined, []),
  ]).toEqual([3, 3, 2, 4, undefined])
})

describe.skipIf(process.platform === 'win32')('through other programs', () => {
  test('a tmux pane is selected, and its session is shown if a client is attached', async () => {
    const socket = join(sandbox.root, 'a,b.sock')
    const env = { ...sandbox.env, TERM: 'xterm', SHELL: '/bin/sh' }
    const tmux = (...args: string[]) => String(execFileSync('tmux', ['-S', socket, ...args], { env })).trim()
    tmux('new-session', '-d', '-s', 'other')
    sandbox.onClose(() => tmux('kill-server'))
    const [pane, pid] = tmux('new-session', '-dP', '-s', 'work', '-F', '#{pane_id} #{pane_pid}').split(' ')
    tmux('split-window', '-t', 'work:', ';', 'new-window', '-t', 'work:')
    const system = { platform: process.platform, run: createCommandRunner(env) }
    const jump = () => jumpToTerminal({ ...target, pid: Number(pid), tmux: `${socket},1,0` }, system)
    expect(await jump()).toBe(false)

    const client = (await import('node-pty')).spawn('tmux', ['-S', socket, 'attach', '-t', 'other'], { env })
    sandbox.onClose(() => client.kill())
    const getClientPane = () => tmux('list-clients', '-F', '#{session_name} #{pane_id}')
    await expect.poll(getClientPane).toMatch(/^other/)
    expect(await jump()).toBe(true)
    expect(getClientPane()).toBe(`work ${pane}`)
  })

  /** Creates a stub of another platform's program. The returned function reads the arguments of its last call. */
  function createStubProgram(name: string, script = '') {
    const argumentsFile = join(sandbox.root, `${name}.arguments`)
    const body = `#!/bin/sh\nprintf '%s\\0' "$@" >'${argumentsFile}'\n${script}`
    writeFileSync(join(sandbox.createDirectory('bin'), name), body, { mode: 0o755 })
    return () => readFileSync(argumentsFile, 'utf8').split('\0').slice(0, -1)
  }

  function jumpOnMac(parent: string, cwd = target.cwd) {
    createStubProgram('tmux', 'exit 1')
    createStubProgram(
      'ps',
      `printf '%s\\n' '  500   400 ttys003  claude' '  400   300 ttys003  -zsh' '  300     1 ??       ${parent}'`,
    )
    return jumpToTerminal({ ...target, cwd }, { platform: 'darwin', run: createCommandRunner(sandbox.env) })
  }

  test.each([
    ['com.apple.Terminal', '/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal'],
    ['com.googlecode.iterm2', '/Users/me/Library/Application Support/iTerm2/iTermServer-3.5.4'],
  ])('on macOS, %s selects the tab by its tty, and is activated even if the script fails', async (bundle, parent) => {
    const osascript = createStubProgram('osascript', 'echo found')
    expect(await jumpOnMac(parent)).toBe(true)
    expect(osascript()).toEqual(['-e', expect.stringContaining(bundle), '/dev/ttys003'])
    createStubProgram('osascript', 'exit 1')
    const open = createStubProgram('open')
    expect(await jumpOnMac(parent)).toBe(true)
    expect(open()[1]).toMatch(/Terminal\.app$|iterm2$/)
  })

  test('on macOS, VS Code opens the repository root, and a session with no app is not found', async () => {
    const open = createStubProgram('open')
    sandbox.createDirectory('shop/.git')
    const app = '/Applications/Visual Studio Code.app'
    await jumpOnMac(
      `${app}/Contents/Frameworks/Code Helper.app/Contents/MacOS/Code Helper`,
      sandbox.createDirectory('shop/src'),
    )
    expect(open()).toEqual(['-a', app, sandbox.createDirectory('shop')])
    expect(await jumpOnMac('/usr/sbin/sshd')).toBe(false)
  })

  test("on Windows, the session's title reaches PowerShell as a variable and never as code", async () => {
    const jump = () => jumpToTerminal(target, { platform: 'win32', run: createCommandRunner(sandbox.env) })
    const powershell = createStubProgram(
      'powershell.exe',
      `[ "$BORI_PID $BORI_TITLE" = '500 ${target.title}' ] && echo found`,
    )
    expect(await jump()).toBe(true)
    expect(Buffer.from(powershell().at(-1)!, 'base64').toString('utf16le')).not.toContain('Fix')
    createStubProgram('powershell.exe', 'exit 1')
    expect(await jump()).toBe(false)
  })

  test('the resume command runs in any directory, whatever its name', () => {
    const directory = sandbox.createDirectory(`내 '가계부' $(date) "x"`)
    createStubProgram('claude', 'echo "$PWD $*"')
    const stdout = execFileSync('/bin/sh', ['-c', formatResumeCommand('abc-1', directory, 'linux')], {
      env: sandbox.env,
    })
    expect(String(stdout)).toBe(`${directory} --resume abc-1\n`)
    expect(formatAttachCommand('aeb6012b', 'linux')).toBe('claude attach aeb6012b')
    expect(formatResumeCommand('a', "C:\\Bo's [1]", 'win32')).toBe("cd -LiteralPath 'C:\\Bo''s [1]'; claude --resume a")
  })
})
