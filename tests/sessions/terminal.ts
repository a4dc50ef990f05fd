import { randomUUID } from 'node:crypto'
import xterm from '@xterm/headless'
import { spawn } from 'node-pty'
import { waitUntil } from '../kit/processes.ts'
import type { Sandbox } from '../kit/sandbox.ts'

export type ClaudeTerminal = Awaited<ReturnType<typeof openTerminal>>

/** Starts the real interactive `claude` and waits for its prompt. `cwd` must come from `sandbox.project`. */
export async function openTerminal(sandbox: Sandbox, cwd: string, mode = 'manual', resumedId?: string) {
  const id = resumedId ?? randomUUID()
  const child = spawn(
    sandbox.env.BORI_CLAUDE!,
    ['--permission-mode', mode, resumedId ? '--resume' : '--session-id', id],
    {
      cwd,
      env: { ...sandbox.env, TERM: 'xterm-256color' },
      cols: 120,
      rows: 40,
    },
  )
  const emulator = new xterm.Terminal({ cols: 120, rows: 40, allowProposedApi: true })
  let lastPrompt = ''
  let isRunning = true
  child.onData((data) => emulator.write(data))
  const exited = new Promise((resolve) => child.onExit(resolve)).then(() => {
    isRunning = false
  })
  const kill = () => {
    if (isRunning) child.kill('SIGKILL')
    return exited
  }
  sandbox.onClose(kill)
  const stripWhitespace = (text: string) => text.replace(/\s+/g, '')
  const readScreen = () => {
    const { active } = emulator.buffer
    const screenText = stripWhitespace(
      Array.from({ length: active.length }, (_, y) => active.getLine(y)!.translateToString()).join(''),
    )
    const start = lastPrompt ? screenText.lastIndexOf(lastPrompt) : 0
    return start < 0 ? '' : screenText.slice(start)
  }
  const waitForText = (text: string) =>
    waitUntil(text, () => readScreen().includes(stripWhitespace(text))).catch((error) => {
      throw new Error(`${error.message}. The screen shows: ${readScreen()}`)
    })
  const type = async (prompt: string) => {
    lastPrompt = stripWhitespace(`❯${prompt}`)
    child.write(`\x1b[200~${prompt}\x1b[201~`)
    await waitForText(prompt)
  }
  const pressEnter = () => child.write('\r')
  await waitForText('❯')
  return {
    id,
    pid: child.pid,
    kill,
    exited,
    /** Returns the screen text from the last prompt on, without whitespace. */
    readScreen,
    waitForText,
    /** Presses `key` until `predicate` holds, since a dialog briefly ignores input after it opens. */
    async pressUntil(key: string, predicate: () => unknown) {
      let pressedAt = 0
      await waitUntil('the effect of the key', async () => {
        if (await predicate()) return true
        if (Date.now() - pressedAt < 700) return false
        pressedAt = Date.now()
        child.write(key)
        return false
      })
    },
    type,
    pressEnter,
    send: (prompt: string) => type(prompt).then(pressEnter),
  }
}
