import { combineDisposables, dispose } from '../../../common/disposable.ts'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { terminalService } from '../../../protocol/terminal.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import type { ConnectedClient } from '../../core/server/services.ts'
import { loadTerminalHandoff } from './load.ts'
import type { PtyProcess, TerminalSize } from './pty.ts'

const messages = getMessages('terminal', 'handoff')

type TerminalDependencies = Pick<HostCore, 'paths' | 'log' | 'services' | 'desktop' | 'assistant'>

interface TerminalRun {
  conversationId: string
  /** Undefined while the window is opening. Output accumulates in `bufferedOutput` until then. */
  client?: ConnectedClient
  bufferedOutput: string
  abortController: AbortController
  exited: Promise<number | undefined>
  pty?: PtyProcess
}

export interface TerminalFeature extends Feature {
  /** Opens the terminal, as "Open in terminal" does. */
  open(): Promise<void>
  /** Returns true if the `claude` with `pid` and `sessionId` is running in this terminal. */
  ownsProcess(pid: number, sessionId: string): boolean
}

/** Creates the terminal feature. At most one terminal runs at a time, and it stops when its page disconnects. */
export function createTerminal(
  core: TerminalDependencies,
  { chat }: { chat: Pick<ChatApi, 'conversation' | 'closing'> },
): TerminalFeature {
  const { services, desktop } = core
  let currentRun: TerminalRun | undefined
  /** Kept separately from `currentRun`, since a replaced terminal's process exits asynchronously. */
  let latestPty: PtyProcess | undefined
  let size: TerminalSize = { columns: 100, rows: 30 }
  const getClientRun = (client: ConnectedClient): TerminalRun | undefined =>
    currentRun?.client === client ? currentRun : undefined

  async function stopRun(): Promise<void> {
    currentRun?.abortController.abort()
    await currentRun?.exited.catch(() => {})
  }

  function startRun(): TerminalRun {
    const { conversation } = chat
    // Prevents eviction until the handoff holds the conversation's lease.
    const pin = combineDisposables(conversation.pin())
    const abortController = new AbortController()
    const onOutput = (text: string): void => {
      if (run.client) service.emit('output', text, run.client)
      else run.bufferedOutput += text
    }
    const onStart = (pty: PtyProcess): void => {
      run.pty = pty
      latestPty = pty
      dispose(pin)
    }
    const exited = stopRun()
      .then(loadTerminalHandoff)
      .then((runHandoff) =>
        runHandoff(core, conversation, { signal: abortController.signal, getSize: () => size, onOutput, onStart }),
      )
      .finally(() => dispose(pin))
    // The rejection is reported to the page when it attaches.
    exited.catch(() => {})
    const run: TerminalRun = { conversationId: conversation.id, bufferedOutput: '', abortController, exited }
    currentRun = run
    return run
  }

  function resizeTerminal(requestedSize: TerminalSize, client: ConnectedClient): void {
    if (!getClientRun(client)) return
    size = requestedSize
    currentRun?.pty?.resize(size)
  }

  function attachClient(requestedSize: TerminalSize, client: ConnectedClient): Promise<number | undefined> {
    const run = currentRun && !currentRun.client && !currentRun.abortController.signal.aborted ? currentRun : startRun()
    run.client = client
    client.signal.addEventListener('abort', () => run.abortController.abort())
    resizeTerminal(requestedSize, client)
    if (run.bufferedOutput) service.emit('output', run.bufferedOutput, client)
    return run.exited
  }

  /**
   * In a browser, a page opens the tab. The address authorizes permission decisions, so only page clients receive it.
   */
  function showTerminal(clients: ConnectedClient[]): void {
    if (latestPty?.isRunning && currentRun?.conversationId !== chat.conversation.id)
      throw new UserError(messages.inUse(), 'busy')
    const previousOpenCount = desktop.windows.getOpenCount('terminal')
    const address = desktop.openTerminal()
    for (const client of clients) if (address && client.kind === 'page') service.emit('address', address, client)
    // `claude` starts in parallel with its window. Not in a browser, which may block the tab and leave the process
    // running.
    if (desktop.windows.getOpenCount('terminal') > previousOpenCount) startRun()
  }

  const service = services.provide(terminalService, {
    commands: {
      open: (_, client) => showTerminal([client]),
      run: attachClient,
      write: ({ text }, client) => getClientRun(client)?.pty?.write(text),
      acknowledgeOutput: ({ length }, client) => getClientRun(client)?.pty?.acknowledgeOutput(length),
      resize: resizeTerminal,
      close: (_, client) => {
        getClientRun(client)?.abortController.abort()
        // Emits the same events as when the user closes the window.
        desktop.handleWindowLost('terminal')
        desktop.openPanel()
      },
    },
  })
  desktop.closed.on((surface) => surface === 'terminal' && stopRun())
  chat.closing.on((id) => id === currentRun?.conversationId && stopRun())

  return {
    open: async () => showTerminal([...services.clients]),
    // The session id changes after /clear, and the pid differs if `claude` is a wrapper script.
    ownsProcess: (pid, sessionId) =>
      latestPty?.isRunning === true && (latestPty.pid === pid || sessionId === currentRun?.conversationId),
    [Symbol.asyncDispose]: stopRun,
  }
}
