import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '../../common/errors.ts'
import { type CallScreen, isDialerWindow, type Point, readCallScreen } from './call-screen.ts'
import type { AndroidDevice } from './device.ts'
import { readAudioState, readWindowState } from './dumpsys.ts'
import { callMessages as messages } from './messages.ts'

/** The number of failed screen readings, after the call is answered, that ends a search for a control. */
const MAX_SCREEN_READINGS = 3
/** The number of checks for the effect of an input. The input is never repeated. */
const MAX_EFFECT_CHECKS = 12
const RETRY_INTERVAL_MS = 150
/** Keys that follow each other within this time are one entry. */
const KEY_SEQUENCE_MS = 2000

/** The call that the controls belong to. */
export interface ControlledCall {
  readonly isAnswered: boolean
  /**
   * Rejects unless Bori's call is the only call on the phone. Resolves to the number of keys that it has sent, if the
   * phone logs them.
   */
  verifySoleCall(): Promise<number | undefined>
}

/** Resolves to true as soon as `predicate` does, or to false after `MAX_EFFECT_CHECKS`. */
export async function waitForEffect(predicate: () => Promise<boolean>): Promise<boolean> {
  for (let count = 0; count < MAX_EFFECT_CHECKS; count++) {
    if (await predicate()) return true
    await sleep(RETRY_INTERVAL_MS)
  }
  return false
}

/** Taps Mute and the keys on the phone's in-call screen. The code `no_keypad` means that this dialer is unsupported. */
export class CallControls {
  #windowName = ''
  #keys: CallScreen['keys']
  #lastPressAt = Number.NEGATIVE_INFINITY
  readonly #device: AndroidDevice
  readonly #call: ControlledCall

  constructor(device: AndroidDevice, call: ControlledCall) {
    this.#device = device
    this.#call = call
  }

  /** Mutes the call, opens the keypad and reads the positions of its keys. */
  async prepare(): Promise<void> {
    await this.setMuted(true)
    await this.#openKeypad()
  }

  /** Taps the call's own button, since `KEYCODE_MUTE` toggles microphone access for the whole of Android 15. */
  async setMuted(isMuted: boolean): Promise<void> {
    const hasExpectedState = async (): Promise<boolean> => (await readAudioState(this.#device)).isMuted === isMuted
    if (await hasExpectedState()) return
    const screen = await this.#findOnScreen((found) => (found.muteButton || found.keys) && found, messages.noMute())
    // Some dialers draw the keypad over their buttons. Back closes it.
    if (!screen.muteButton) await this.#sendInput('keyevent', 'KEYCODE_BACK')
    await this.#tap(screen.muteButton ?? (await this.#findOnScreen((found) => found.muteButton, messages.noMute())))
    if (!(await waitForEffect(hasExpectedState))) throw new UserError(messages.noMute(), 'no_keypad')
    this.#keys = undefined
  }

  /** Rejects if the dialer does not send exactly one key. */
  async press(key: string): Promise<void> {
    const previousCount = await this.#call.verifySoleCall()
    // Without a log, a tap on a closed keypad would go unnoticed, so the screen is read before each entry.
    const isUnverifiable = previousCount === undefined && performance.now() - this.#lastPressAt > KEY_SEQUENCE_MS
    if (!this.#keys || isUnverifiable) await this.#openKeypad()
    const point = this.#keys?.get(key)
    if (!point) throw new UserError(messages.noKeypad(), 'no_keypad')
    await this.#tap(point)
    this.#lastPressAt = performance.now()
    if (previousCount === undefined) return
    const isSent = await waitForEffect(async () => (await this.#call.verifySoleCall()) === previousCount + 1)
    if (!isSent) throw new UserError(messages.keyNotSent(), 'no_keypad')
  }

  async #openKeypad(): Promise<void> {
    const screen = await this.#findOnScreen((found) => (found.keys || found.keypadButton) && found, messages.noKeypad())
    if (!screen.keys && screen.keypadButton) await this.#tap(screen.keypadButton)
    this.#keys = screen.keys ?? (await this.#findOnScreen((found) => found.keys, messages.noKeypad()))
  }

  /** Reads the screen until `select` returns a value. Controls may be disabled until the call is answered. */
  async #findOnScreen<Value>(select: (screen: CallScreen) => Value | undefined, errorMessage: string): Promise<Value> {
    for (let failureCount = 1; ; await sleep(RETRY_INTERVAL_MS)) {
      await this.#call.verifySoleCall()
      const wasAnswered = this.#call.isAnswered
      const windowName = await this.#readFocusedWindow()
      const screen = isDialerWindow(windowName) ? await readCallScreen(this.#device) : undefined
      const value = screen && select(screen)
      if (value) {
        this.#windowName = windowName
        return value
      }
      // The in-call screen can take seconds to open, and its absence is detected much faster than a missing control.
      if (!isDialerWindow(windowName)) await sleep(1000)
      if (!wasAnswered || failureCount++ < MAX_SCREEN_READINGS) continue
      throw isDialerWindow(windowName) ? new UserError(errorMessage, 'no_keypad') : new UserError(messages.focusLost())
    }
  }

  /** Wakes the screen if it has timed out. The in-call screen is shown over the lock screen. */
  async #readFocusedWindow(): Promise<string> {
    let state = await readWindowState(this.#device)
    if (!state.isAwake) {
      await this.#device.runCommand(['input', 'keyevent', 'KEYCODE_WAKEUP'])
      await waitForEffect(async () => {
        state = await readWindowState(this.#device)
        return state.isAwake && isDialerWindow(state.focusedWindow)
      })
    }
    return state.isAwake ? state.focusedWindow : ''
  }

  #tap({ x, y }: Point): Promise<void> {
    return this.#sendInput('tap', String(x), String(y))
  }

  /** Sends nothing unless the window that was last read has the focus and Bori's call is the only one. */
  async #sendInput(...argv: string[]): Promise<void> {
    const windowName = await this.#readFocusedWindow()
    await this.#call.verifySoleCall()
    if (windowName !== this.#windowName) throw new UserError(messages.focusLost())
    await this.#device.runCommand(['input', ...argv])
  }
}
