import { setImmediate as yieldToEventLoop } from 'node:timers/promises'
import { dispose, toDisposable } from '../../../common/disposable.ts'
import { getProcessAncestors } from '../../../platform/process-ancestry.ts'
import { type ActiveWindow, createX11ActiveWindow, descendsFrom } from './active-window.ts'
import type { DesktopSystem } from './jump.ts'
import { getMacActiveWindow } from './mac-focus.ts'
import type { JumpTarget } from './target.ts'
import { listTmuxClients, type TmuxClient } from './tmux.ts'
import { getWindowsActiveWindow } from './windows-focus.ts'
import { X11Desktop } from './x11.ts'

/** A working agent animates its terminal's title. */
const THROTTLE_MS = 250
/** Switching tmux panes emits no X11 event, and no events are received on macOS or Windows. */
const POLL_INTERVAL_MS = 2000
/** The event loop runs between batches, since each check reads several files of `/proc`. */
const CHECK_BATCH_SIZE = 10
const TMUX_COMMAND_PATTERN = /^(?:\S*\/)?tmux\b/

interface Subscription {
  getTarget(): JumpTarget | undefined
  listener(isFocused: boolean): void
  isFocused?: boolean
}

interface FocusResult {
  isFocused: boolean
  /** The active window displays the target's tmux server. */
  needsPolling?: boolean
}

async function checkFocus(
  target: JumpTarget,
  window: ActiveWindow,
  getTmuxClients: (tmuxVariable?: string) => Promise<TmuxClient[]>,
): Promise<FocusResult> {
  if (!getProcessAncestors(target.pid, window.table).some(({ command }) => TMUX_COMMAND_PATTERN.test(command)))
    return { isFocused: window.containsProcess(target.pid) && (await window.isInSelectedTab(target.pid, target.title)) }
  const clients = (await getTmuxClients(target.tmux)).filter(({ pid }) => window.containsProcess(pid))
  const focusStates = clients
    .filter(({ panePid }) => descendsFrom(target.pid, panePid, window.table))
    .map(({ pid, isFocused }) => isFocused ?? window.isInSelectedTab(pid, target.title))
  return { isFocused: (await Promise.all(focusStates)).includes(true), needsPolling: clients.length > 0 }
}

/**
 * Reports whether terminals certainly have the focus, without any permission prompt. It receives X11 events only while
 * it has a subscription, but stays connected, since a permission request waits for the first result. On macOS and
 * Windows it polls while a terminal has the focus, so it reports a loss of focus but not a later gain.
 */
export class TerminalFocusWatcher {
  readonly #subscriptions = new Set<Subscription>()
  readonly #system: DesktopSystem
  #desktop: X11Desktop | undefined
  #activeWindowId: number | undefined
  #throttleTimer: NodeJS.Timeout | undefined
  #pollTimer: NodeJS.Timeout | undefined
  #isChecking = false
  #isStale = false

  constructor(system: DesktopSystem) {
    this.#system = system
  }

  /** Calls `listener` asynchronously with the current state, and again whenever it changes. */
  watch(getTarget: Subscription['getTarget'], listener: Subscription['listener']): Disposable {
    const subscription = { getTarget, listener }
    this.#subscriptions.add(subscription)
    void this.#checkUntilCurrent()
    return toDisposable(() => {
      this.#subscriptions.delete(subscription)
      if (this.#subscriptions.size === 0 && !this.#isChecking) this.#stopEvents()
    })
  }

  async #checkUntilCurrent(): Promise<void> {
    this.#isStale = true
    if (this.#isChecking) return
    this.#isChecking = true
    try {
      while (this.#isStale && this.#subscriptions.size > 0) {
        this.#isStale = false
        await this.#checkSubscriptions()
      }
    } finally {
      this.#isChecking = false
      if (this.#subscriptions.size === 0) this.#stopEvents()
    }
  }

  async #checkSubscriptions(): Promise<void> {
    // Newest first, since a permission request waits for its first result.
    const subscriptions = [...this.#subscriptions].reverse()
    const window = await this.#getActiveWindow().catch(() => this.#disconnect())
    const clientsByServer = new Map<string | undefined, Promise<TmuxClient[]>>()
    const getTmuxClients = (tmuxVariable?: string): Promise<TmuxClient[]> =>
      clientsByServer.getOrInsertComputed(tmuxVariable, () => listTmuxClients(tmuxVariable, this.#system.run))
    let needsPolling = false
    for (const [index, subscription] of subscriptions.entries()) {
      if (index % CHECK_BATCH_SIZE === 1) await yieldToEventLoop()
      const target = subscription.getTarget()
      const result = target && window ? await checkFocus(target, window, getTmuxClients) : { isFocused: false }
      needsPolling ||= result.needsPolling === true || (result.isFocused && this.#system.platform !== 'linux')
      if (result.isFocused === subscription.isFocused || !this.#subscriptions.has(subscription)) continue
      subscription.isFocused = result.isFocused
      subscription.listener(result.isFocused)
    }
    clearTimeout(this.#pollTimer)
    if (needsPolling) this.#pollTimer = setTimeout(() => this.#checkUntilCurrent(), POLL_INTERVAL_MS).unref()
  }

  async #getActiveWindow(): Promise<ActiveWindow | undefined> {
    const { platform, display, run } = this.#system
    if (platform === 'win32') return getWindowsActiveWindow()
    if (platform === 'darwin') return getMacActiveWindow(run)
    if (!display) return undefined
    if (!this.#desktop) {
      this.#desktop = new X11Desktop(display)
      await this.#desktop.addFocusListener(() => this.#scheduleCheck())
    }
    this.#desktop.setEventsEnabled('root', true)
    const [window] = await this.#desktop.listWindows('_NET_ACTIVE_WINDOW')
    this.#watchTitle(window?.id)
    return window && createX11ActiveWindow(window)
  }

  #watchTitle(windowId: number | undefined): void {
    if (windowId === this.#activeWindowId) return
    if (this.#activeWindowId) this.#desktop?.setEventsEnabled(this.#activeWindowId, false)
    if (windowId) this.#desktop?.setEventsEnabled(windowId, true)
    this.#activeWindowId = windowId
  }

  #stopEvents(): void {
    clearTimeout(this.#pollTimer)
    this.#watchTitle(undefined)
    this.#desktop?.setEventsEnabled('root', false)
  }

  #scheduleCheck(): void {
    this.#throttleTimer ??= setTimeout(() => {
      this.#throttleTimer = undefined
      void this.#checkUntilCurrent()
    }, THROTTLE_MS).unref()
  }

  #disconnect(): undefined {
    dispose(this.#desktop)
    this.#desktop = undefined
    this.#activeWindowId = undefined
  }
}
