import { dispose } from '../../../../common/disposable.ts'
import { UserError } from '../../../../common/errors.ts'
import { findEndButton } from '../../../../phone/mac/buttons.ts'
import {
  calibrationSchema,
  type PanelLandmark,
  recordLandmark,
  validateCalibration,
} from '../../../../phone/mac/calibration.ts'
import { getLandmarkPosition, validateMuteCalibration } from '../../../../phone/mac/mute.ts'
import type { PanelCalibration } from '../../../../phone/mac/panel.ts'
import { getCallPanelRegion } from '../../../../phone/mac/region.ts'
import type { ScreenPoint, Screenshot } from '../../../../phone/mac/screenshot.ts'
import type { MacTools } from '../../../../phone/mac/tools.ts'
import type { CalibrationKind, LandmarkName } from '../../../../protocol/mac-line.ts'
import { type CalibrationStore, createCalibrationStore } from './calibration-store.ts'
import { messages } from './messages.ts'

/** Records the call panel's controls from the user's pointer during a manually placed call. Performs no clicks. */
export class PanelCalibrator {
  readonly #store: CalibrationStore
  #session: { baseline: Screenshot; landmarks: Partial<Record<LandmarkName, PanelLandmark>> } | undefined
  /** Locates the panel of the call that the user placed for the last calibration. */
  #lastCall: { baseline: Screenshot; pointer: ScreenPoint } | undefined
  #regionReservation: Disposable | undefined
  readonly #tools: MacTools
  readonly #reserveRegion: () => Disposable

  constructor(home: string, tools: MacTools, reserveRegion: () => Disposable) {
    this.#tools = tools
    this.#reserveRegion = reserveRegion
    this.#store = createCalibrationStore(home)
  }

  readCalibration(): Partial<PanelCalibration> {
    return this.#store.read()
  }

  /** Resolves to true during a calibration, and afterwards until the user has ended its call. */
  async isBusy(): Promise<boolean> {
    const lastCall = this.#lastCall
    if (this.#session || !lastCall) return this.#session !== undefined
    const { baseline, pointer } = lastCall
    if (findEndButton(await this.#tools.captureScreenshot(baseline.region), pointer, baseline)) return true
    this.#lastCall = undefined
    return false
  }

  async begin(): Promise<void> {
    this.end()
    this.#regionReservation = this.#reserveRegion()
    try {
      // A second calibration may use the call of the first, whose panel must not be part of the baseline.
      const previousBaseline = (await this.isBusy()) ? this.#lastCall?.baseline : undefined
      const region = getCallPanelRegion(await this.#tools.probeSystem())
      this.#session = { baseline: previousBaseline ?? (await this.#tools.captureScreenshot(region)), landmarks: {} }
    } catch (error) {
      this.end()
      throw error
    }
  }

  async recordLandmark(name: LandmarkName): Promise<void> {
    if (!this.#session) throw new UserError(messages.calibrationNotStarted(), 'calibration')
    const { baseline, landmarks } = this.#session
    const [screenshot, pointer] = await Promise.all([
      this.#tools.captureScreenshot(baseline.region),
      this.#tools.getPointerPosition(),
    ])
    const { unmuted } = landmarks
    // Both states of Mute are recorded at one position, wherever the pointer is now.
    const endButton = name === 'muted' && this.#lastCall && findEndButton(screenshot, this.#lastCall.pointer, baseline)
    const position = endButton && unmuted ? getLandmarkPosition(endButton, unmuted) : pointer
    const landmark = recordLandmark(screenshot, baseline, position)
    landmarks[name] = landmark
    this.#lastCall = { baseline, pointer: position }
    const keypad = calibrationSchema.safeParse(landmarks).data
    if (name === 'pound' && keypad) {
      validateCalibration(keypad)
      this.#save({ keypad })
    } else if (name === 'muted' && unmuted) {
      const mute = { unmuted, muted: landmark }
      validateMuteCalibration(mute)
      this.#save({ mute })
    }
  }

  end(): void {
    dispose(this.#regionReservation)
    this.#regionReservation = undefined
    this.#session = undefined
  }

  deleteCalibration(kind: CalibrationKind): void {
    this.#save({ [kind]: undefined })
  }

  #save(changes: Partial<PanelCalibration>): void {
    this.#store.write({ ...this.#store.read(), ...changes })
    this.end()
  }
}
