import xterm from '@xterm/headless'
import { spawn } from 'node-pty'
import { waitUntil } from '../../kit/processes.ts'
import type { Sandbox } from '../../kit/sandbox.ts'

export const ENTER = '\r'
export const CTRL_C = '\x03'
export const ESCAPE = '\x1b'

const KEY_REPEAT_MS = 1_000

export type AgentTerminal = ReturnType<typeof openTerminal>

/** Runs the shell command `command` in an emulated terminal. */
export function openTerminal(sandbox: Pick<Sandbox, 'env' | 'onClose'>, command: string, cwd: string) {
  const size = { cols: 160, rows: 50 }
  const child = spawn('/bin/sh', ['-c', command], { cwd, env: { ...sandbox.env, TERM: 'xterm-256color' }, ...size })
  const emulator = new xterm.Terminal({ ...size, allowProposedApi: true })
  child.onData((data) => emulator.write(data))
  emulator.onData((reply) => child.write(reply))
  let isRunning = true
  const exited = new Promise((resolve) => child.onExit(resolve)).then(() => {
    isRunning = false
  })
  const kill = () => {
    if (isRunning) process.kill(-child.pid, 'SIGKILL')
    return exited
  }
  sandbox.onClose(kill)

  const readScreen = () => {
    const { active } = emulator.buffer
    return Array.from({ length: size.rows }, (_, row) =>
      active.getLine(active.baseY + row)?.translateToString(true),
    ).join('\n')
  }
  const waitFor = <T>(description: string, predicate: () => T | Promise<T>) =>
    waitUntil(description, predicate).catch((error) => Promise.reject(new Error(`${error.message}\n${readScreen()}`)))
  return {
    pid: child.pid,
    kill,
    readScreen,
    waitFor,
    write: (keys: string) => child.write(keys),
    waitForText: (text: string) => waitFor(`“${text}”`, () => readScreen().includes(text)),
    /** Repeats `keys` until `predicate` holds, since a program may ignore input just after a change. */
    async pressUntil(keys: string, predicate: () => unknown, intervalMs = KEY_REPEAT_MS) {
      let pressedAt = 0
      await waitFor(`the effect of ${JSON.stringify(keys)}`, async () => {
        if (await predicate()) return true
        if (Date.now() - pressedAt < intervalMs) return false
        pressedAt = Date.now()
        child.write(keys)
      })
    },
  }
}
