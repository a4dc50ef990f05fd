import { setTimeout as sleep } from 'node:timers/promises'
import { UserError } from '../../common/errors.ts'
import { findCallButton, findEndButton } from './buttons.ts'
import { findCalibratedKeypad, findLandmark, type KeypadCalibration } from './calibration.ts'
import { findKeypad, findKeypadToggle, KEYPAD_KEYS } from './keypad.ts'
import { messages } from './messages.ts'
import { detectMuteState, getLandmarkPosition, type MuteCalibration, type MuteState } from './mute.ts'
import { getDistance, type PixelBlob, type ScreenPoint, type Screenshot } from './screenshot.ts'
import type { MacTools } from './tools.ts'

/** Timeouts are expressed as poll counts, so that they scale with the speed of the Mac. */
export interface PollingOptions {
  /** The delay between screenshots while waiting for a control. */
  pollIntervalMs: number
  /** The maximum number of screenshots while waiting for the confirmation or the call panel. */
  maxPolls: number
  /** The delay between screenshots during a call. */
  monitorIntervalMs: number
}

export interface PanelCalibration {
  mute: MuteCalibration
  keypad?: KeypadCalibration
}

const MAX_CLICK_RESULT_POLLS = 6

/**
 * Controls macOS's call panel, which has no API, by screenshots and clicks. Each click targets a control found in a new
 * screenshot.
 */
export class CallPanel {
  #lastPosition: ScreenPoint | undefined
  readonly #tools: MacTools
  /** The screenshot from before the call. Its content is excluded from detection. */
  readonly #baseline: Screenshot
  readonly #calibration: PanelCalibration
  readonly #polling: PollingOptions

  constructor(tools: MacTools, baseline: Screenshot, calibration: PanelCalibration, polling: PollingOptions) {
    this.#tools = tools
    this.#baseline = baseline
    this.#calibration = calibration
    this.#polling = polling
  }

  /** Whether the green button may have been clicked. */
  get isConfirmed(): boolean {
    return this.#lastPosition !== undefined
  }

  async confirmCall(signal: AbortSignal): Promise<void> {
    const callButton = await this.#waitForStablePosition(this.#polling.maxPolls, signal, (screenshot) =>
      findCallButton(screenshot, this.#baseline),
    )
    if (!callButton) throw new UserError(messages.noCallButton(), 'line_fault')
    signal.throwIfAborted()
    this.#lastPosition = callButton
    await this.#tools.click(callButton)
  }

  /**
   * Resolves to whether the red button appeared. Not abortable, because ending a confirmed call requires that button.
   */
  async waitUntilVisible(): Promise<boolean> {
    return (
      (await this.#waitForStablePosition(this.#polling.maxPolls, undefined, (screenshot) =>
        this.#locateEndButton(screenshot),
      )) !== undefined
    )
  }

  async getStatus(): Promise<{ isVisible: boolean; muteState?: MuteState }> {
    const screenshot = await this.#captureScreenshot()
    const endButton = this.#locateEndButton(screenshot)
    if (!endButton) return { isVisible: false }
    return { isVisible: true, muteState: detectMuteState(screenshot, endButton, this.#calibration.mute) }
  }

  /**
   * Clicks Mute once it shows the state opposite to `targetState`, and resolves to whether it then shows `targetState`.
   * Only that transition is accepted: after a change between light and dark mode, one state can resemble the other.
   */
  async switchMute(targetState: MuteState, signal: AbortSignal): Promise<boolean> {
    const { mute } = this.#calibration
    const waitForState = (state: MuteState, maxPolls: number): Promise<ScreenPoint | undefined> =>
      this.#waitForStablePosition(maxPolls, signal, (screenshot) => {
        const endButton = this.#locateEndButton(screenshot)
        const isInState = endButton && detectMuteState(screenshot, endButton, mute) === state
        return isInState ? getLandmarkPosition(endButton, mute.unmuted) : undefined
      })
    const position = await (targetState === 'muted'
      ? waitForState('unmuted', this.#polling.maxPolls)
      : waitForState('muted', MAX_CLICK_RESULT_POLLS))
    if (!position) return false
    signal.throwIfAborted()
    await this.#tools.click(position)
    return (await waitForState(targetState, MAX_CLICK_RESULT_POLLS)) !== undefined
  }

  async pressKey(key: string, signal: AbortSignal): Promise<void> {
    const findTarget = (screenshot: Screenshot): ScreenPoint | undefined =>
      this.#locateKeypad(screenshot)?.[KEYPAD_KEYS.indexOf(key)]
    let screenshot = await this.#captureScreenshot()
    let position = findTarget(screenshot)
    for (let pollCount = 0; !position && pollCount < MAX_CLICK_RESULT_POLLS; pollCount++) {
      const toggle = this.#locateToggle(screenshot)
      signal.throwIfAborted()
      if (toggle) {
        // Clicks only once: a second click would close a keypad that is open but was not recognized.
        await this.#tools.click(toggle)
        position = await this.#waitForStablePosition(MAX_CLICK_RESULT_POLLS, signal, findTarget)
        break
      }
      await sleep(this.#polling.pollIntervalMs)
      screenshot = await this.#captureScreenshot()
      position = findTarget(screenshot)
    }
    signal.throwIfAborted()
    if (!position) throw new UserError(messages.noKeypad(), 'line_fault')
    await this.#tools.click(position)
  }

  /** Clicks the red button until it disappears, at most three times. */
  async endCall(): Promise<'ended' | 'absent' | 'stuck'> {
    let endButton = this.#locateEndButton(await this.#captureScreenshot())
    for (let attempt = 0; endButton && attempt < 3; attempt++) {
      await this.#tools.click(endButton)
      for (let pollCount = 0; endButton && pollCount < MAX_CLICK_RESULT_POLLS; pollCount++) {
        await sleep(this.#polling.pollIntervalMs)
        endButton = this.#locateEndButton(await this.#captureScreenshot())
      }
      if (!endButton) return 'ended'
    }
    return endButton ? 'stuck' : 'absent'
  }

  #captureScreenshot(): Promise<Screenshot> {
    return this.#tools.captureScreenshot(this.#baseline.region)
  }

  /** Polls until `findTarget` returns the same position twice in a row, since panels are animated. */
  async #waitForStablePosition(
    maxPolls: number,
    signal: AbortSignal | undefined,
    findTarget: (screenshot: Screenshot) => ScreenPoint | undefined,
  ): Promise<ScreenPoint | undefined> {
    let previous: ScreenPoint | undefined
    for (let pollCount = 0; pollCount < maxPolls; pollCount++) {
      const position = findTarget(await this.#captureScreenshot())
      if (position && previous && getDistance(position, previous) <= 1) return position
      previous = position
      await sleep(position ? 0 : this.#polling.pollIntervalMs, undefined, { signal })
    }
    return undefined
  }

  #locateEndButton(screenshot: Screenshot): PixelBlob | undefined {
    const endButton = this.#lastPosition && findEndButton(screenshot, this.#lastPosition, this.#baseline)
    this.#lastPosition = endButton ?? this.#lastPosition
    return endButton
  }

  #locateKeypad(screenshot: Screenshot): ScreenPoint[] | undefined {
    const endButton = this.#locateEndButton(screenshot)
    if (!endButton) return undefined
    const baseline = this.#baseline
    const calibration = this.#calibration.keypad
    return (
      findKeypad(screenshot, baseline, endButton) ??
      (calibration && findCalibratedKeypad(screenshot, endButton, calibration))
    )
  }

  #locateToggle(screenshot: Screenshot): ScreenPoint | undefined {
    const endButton = this.#locateEndButton(screenshot)
    if (!endButton) return undefined
    const toggleLandmark = this.#calibration.keypad?.toggle
    return (
      (toggleLandmark && findLandmark(screenshot, endButton, toggleLandmark)) ??
      findKeypadToggle(screenshot, this.#baseline, endButton)
    )
  }
}
