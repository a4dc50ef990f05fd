import { dispose, toDisposable } from '../../../common/disposable.ts'
import type { SessionKey, TerminalSession } from '../../../protocol/session-status.ts'
import type { TerminalFocusWatcher } from '../../../session/monitor/jump/focus.ts'
import type { JumpTarget } from '../../../session/monitor/jump/target.ts'
import type { SessionMonitor } from '../../../session/monitor/monitor.ts'

/** Returns undefined for a remote session, whose pid and paths mean nothing on this computer. */
export function findJumpTarget(monitor: SessionMonitor, session: TerminalSession | undefined): JumpTarget | undefined {
  if (!session?.live || session.headless || session.host !== null) return undefined
  const terminalProcess = monitor.agents.get(session.agent)?.findTerminalProcess?.(session)
  return terminalProcess && { title: session.title, project: session.project, cwd: session.cwd, ...terminalProcess }
}

async function createFocusWatcher(): Promise<TerminalFocusWatcher> {
  const [{ TerminalFocusWatcher }, { getDesktopSystem }] = await Promise.all([
    import('../../../session/monitor/jump/focus.ts'),
    import('../../../session/monitor/jump/jump.ts'),
  ])
  return new TerminalFocusWatcher(getDesktopSystem())
}

/** Focuses and observes the terminals of sessions. The window system's code is loaded on first use. */
export class SessionTerminals {
  readonly #findTarget: (key: SessionKey) => JumpTarget | undefined
  #focusWatcher: Promise<TerminalFocusWatcher> | undefined

  constructor(monitor: SessionMonitor, findSession: (key: SessionKey) => TerminalSession | undefined) {
    this.#findTarget = (key) => findJumpTarget(monitor, findSession(key))
  }

  async jump(key: SessionKey): Promise<boolean> {
    const target = this.#findTarget(key)
    if (!target) return false
    const { jumpToTerminal, getDesktopSystem } = await import('../../../session/monitor/jump/jump.ts')
    return jumpToTerminal(target, getDesktopSystem())
  }

  async isFocused(key: SessionKey): Promise<boolean> {
    if (!this.#findTarget(key)) return false
    const { promise, resolve } = Promise.withResolvers<boolean>()
    using _subscription = this.watchFocus(key, resolve)
    return await promise
  }

  watchFocus(key: SessionKey, listener: (isFocused: boolean) => void): Disposable {
    let isDisposed = false
    let subscription: Disposable | undefined
    this.#focusWatcher ??= createFocusWatcher()
    void this.#focusWatcher.then((watcher) => {
      if (!isDisposed) subscription = watcher.watch(() => this.#findTarget(key), listener)
    })
    return toDisposable(() => {
      isDisposed = true
      dispose(subscription)
    })
  }
}
