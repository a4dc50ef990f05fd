import { execFileSync } from 'node:child_process'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { afterAll, expect, test } from 'vitest'
import { dispose } from '../../src/common/disposable.ts'
import { TerminalFocusWatcher } from '../../src/session/monitor/jump/focus.ts'
import { createCommandRunner } from '../../src/session/monitor/jump/jump.ts'
import { startDisplay } from '../kit/display.ts'
import { waitUntil } from '../kit/processes.ts'
import { createSandbox } from '../kit/sandbox.ts'

const sandbox = await createSandbox()
afterAll(() => sandbox.close())
const display = await startDisplay(sandbox, { compositor: false })
const run = createCommandRunner(sandbox.env)
const watcher = new TerminalFocusWatcher({ platform: 'linux', display: display.name, run })

function recordFocus(pid: number, tmux?: string, focusWatcher = watcher) {
  const states: boolean[] = []
  const target = { pid, tmux, title: '장바구니 고치기', project: 'shop', cwd: '/work/shop' }
  const subscription = focusWatcher.watch(
    () => target,
    (isFocused) => states.push(isFocused),
  )
  sandbox.onClose(() => dispose(subscription))
  return () => expect.poll(() => states)
}

async function openXterm(title: string, script: string) {
  display.start('xterm', ['-T', title, '-e', 'sh', '-c', script])
  const id = await waitUntil(title, () => display.xdotool('search', '--onlyvisible', '--name', title).catch(() => ''))
  await display.xdotool('windowactivate', '--sync', id)
  return id
}

const readPid = (path: string) => waitUntil(path, () => existsSync(path) && Number(readFileSync(path, 'utf8')))

test('a terminal with one tab has the focus while its window is active', async () => {
  const pidPath = join(sandbox.root, 'single.pid')
  const window = await openXterm('single', `echo $$ >${pidPath}; exec sleep 600`)
  const pollStates = recordFocus(await readPid(pidPath))
  await pollStates().toEqual([true])
  const otherWindow = await openXterm('other', 'exec sleep 600')
  await pollStates().toEqual([true, false])
  await display.xdotool('windowkill', otherWindow, 'windowactivate', '--sync', window)
  await pollStates().toEqual([true, false, true])
})

test('among several tabs, only the one whose title the window has is focused', async () => {
  const pidPath = join(sandbox.root, 'tab.pid')
  const { pid } = display.start('sh', [
    '-c',
    `sleep 600 & sleep 600 & echo $! >${pidPath}; exec xmessage -title tabs x`,
  ])
  const id = await waitUntil('tabs', () => display.xdotool('search', '--onlyvisible', '--name', 'tabs').catch(() => ''))
  await display.run('xprop', '-id', id, '-f', '_NET_WM_PID', '32c', '-set', '_NET_WM_PID', pid!)
  await display.xdotool('windowactivate', '--sync', id)
  const pollStates = recordFocus(await readPid(pidPath))
  await pollStates().toEqual([false])
  await display.run('xprop', '-id', id, '-f', '_NET_WM_NAME', '8u', '-set', '_NET_WM_NAME', '✳ 장바구니 고치기')
  await pollStates().toEqual([false, true])
})

test('in tmux, only the active pane is focused', async () => {
  const socket = join(sandbox.root, 'tmux.sock')
  const env = { ...sandbox.env, SHELL: '/bin/sh' }
  const tmux = (...args: string[]) => String(execFileSync('tmux', ['-S', socket, ...args], { env })).trim()
  const firstPid = tmux('new-session', '-dP', '-F', '#{pane_pid}')
  sandbox.onClose(() => tmux('kill-server'))
  const secondPid = tmux('split-window', '-P', '-F', '#{pane_pid}')
  await openXterm('panes', `exec tmux -S ${socket} attach`)
  await waitUntil('the client', () => tmux('list-clients'))
  const [pollFirst, pollSecond] = [firstPid, secondPid].map((pid) => recordFocus(Number(pid), `${socket},1,0`))
  await pollSecond!().toEqual([true])
  tmux('last-pane')
  await pollFirst!().toEqual([false, true])
  await pollSecond!().toEqual([true, false])
})

test('without X11, no terminal is focused', async () => {
  await recordFocus(process.pid, undefined, new TerminalFocusWatcher({ platform: 'linux', run }))().toEqual([false])
})
