import { Terminal } from '@xterm/xterm'
import { getErrorMessage } from '../../common/errors.ts'
import type { terminalService } from '../../protocol/terminal.ts'
import { showConnectionState } from '../common/disconnected.ts'
import { hostClient, isWindowed } from '../common/host.ts'
import { TerminalBar, terminalMessages } from './bar.ts'
import { createXterm } from './screen.ts'

/** Splits a paste into chunks of whole code points, each within the length limit of one `write` call. */
const INPUT_CHUNK_PATTERN = /[\s\S]{1,16384}/gu

const terminalClient = hostClient.getService<typeof terminalService>('terminal')
const main = document.createElement('main')
document.body.append(main)
document.title = terminalMessages.windowTitle()
Terminal.strings.promptLabel = terminalMessages.inputLabel()
const screen = createXterm(main)
const bar = Object.assign(new TerminalBar(), { screen })
document.body.append(bar)

const getSize = (): { columns: number; rows: number } => ({ columns: screen.cols, rows: screen.rows })
// The connection banner already reports a disconnected host.
const ignoreError = (): void => {}

async function closeTerminal(): Promise<void> {
  await terminalClient.call('close').catch(ignoreError)
  if (!isWindowed) window.close()
}

async function runTerminal(): Promise<void> {
  bar.phase = 'starting'
  screen.reset()
  screen.focus()
  try {
    const exitCode = await terminalClient.call('run', getSize())
    bar.phase = {
      errorMessage: exitCode ? terminalMessages.failed({ code: exitCode }) : terminalMessages.conversationChanged(),
    }
    if (exitCode === 0) await closeTerminal()
  } catch (error) {
    bar.phase = { errorMessage: getErrorMessage(error) }
  }
}

terminalClient.on('output', (output) => {
  bar.phase = 'running'
  screen.write(output, () => terminalClient.call('acknowledgeOutput', { length: output.length }).catch(ignoreError))
})
screen.onData((input) => {
  for (const chunk of input.match(INPUT_CHUNK_PATTERN) ?? [])
    terminalClient.call('write', { text: chunk }).catch(ignoreError)
})
screen.onResize(() => terminalClient.call('resize', getSize()).catch(ignoreError))
bar.addEventListener('retry', runTerminal)
bar.addEventListener('close', closeTerminal)
addEventListener('keydown', (event) => {
  if (event.code !== 'F6') return
  event.preventDefault()
  ;(document.activeElement === bar ? screen : bar).focus()
})
showConnectionState(hostClient)
void runTerminal()
