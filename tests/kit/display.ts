import { execFile } from 'node:child_process'
import { once } from 'node:events'
import { promisify } from 'node:util'
import { spawnChild, stopChild } from '../../src/platform/child-process.ts'
import { waitUntil } from './processes.ts'
import type { Sandbox } from './sandbox.ts'

export interface TestDisplayOptions {
  width?: number
  height?: number
  compositor?: boolean
  /** The color of the root window. */
  background?: string
}

/** Starts an X server with a window manager and a compositor. They run until `sandbox` closes. */
export async function startDisplay(sandbox: Sandbox, options: TestDisplayOptions = {}) {
  const { width = 1280, height = 800, compositor = true, background = '#7d93a8' } = options
  const env: Record<string, string> = {
    PATH: sandbox.env.PATH!,
    HOME: sandbox.createDirectory('display'),
    LANG: 'C.UTF-8',
  }
  const start = (program: string, args: string[], stdout: 'pipe' | 'ignore' = 'ignore') => {
    const child = spawnChild(program, args, { env, stdio: ['ignore', stdout, 'ignore'] })
    sandbox.onClose(() => stopChild(child))
    return child
  }
  const server = start(
    'Xvfb',
    ['-displayfd', '1', '-screen', '0', `${width}x${height}x24`, '-nolisten', 'tcp', '-noreset'],
    'pipe',
  )
  const [displayNumber] = await once(server.stdout!, 'data')
  env.DISPLAY = `:${String(displayNumber).trim()}`
  const run = async (program: string, ...args: (string | number)[]) =>
    (await promisify(execFile)(program, args.map(String), { env })).stdout.trim()

  start('openbox', [])
  await waitUntil('the window manager', async () =>
    (await run('xprop', '-root', '_NET_SUPPORTING_WM_CHECK')).includes('window id'),
  )
  const setBackground = (color: string) => run('hsetroot', '-solid', color)
  await setBackground(background)
  if (compositor) {
    start('picom', ['--backend', 'xrender', '--config', '/dev/null'])
    await waitUntil('the compositor', async () => (await run('xwininfo', '-root', '-children')).includes('picom'))
  }
  const xdotool = (...args: (string | number)[]) => run('xdotool', ...args)
  return {
    name: env.DISPLAY,
    /** Runs a program on this display to completion and resolves to its stdout. */
    run,
    /** Starts a program on this display, until the sandbox closes. */
    start,
    xdotool,
    setBackground,
    /** Sends an X pointer click at screen coordinates `x`, `y`. */
    click: (x: number, y: number, button = 1) => xdotool('mousemove', Math.round(x), Math.round(y), 'click', button),
    /** Saves a PNG screenshot of the root window to `path`. */
    screenshot: (path: string) => run('import', '-window', 'root', path),
  }
}
