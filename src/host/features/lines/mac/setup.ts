import { setTimeout as sleep } from 'node:timers/promises'
import { dispose } from '../../../../common/disposable.ts'
import { Emitter } from '../../../../common/emitter.ts'
import { UserError } from '../../../../common/errors.ts'
import { createStoppedError } from '../../../../phone/dialling.ts'
import type { OpenLineOptions } from '../../../../phone/line.ts'
import { getNoAudioHint, runMacChecks, showFix } from '../../../../phone/mac/checklist.ts'
import { messages as macMessages } from '../../../../phone/mac/messages.ts'
import type { PanelCalibration } from '../../../../phone/mac/panel.ts'
import type { MacTools } from '../../../../phone/mac/tools.ts'
import type { CalibrationKind, MacSetupCheck, MacSetupStep } from '../../../../protocol/mac-line.ts'
import type { DesktopController } from '../../../core/desktop/desktop.ts'
import type { PanelCalibrator } from './calibrator.ts'
import { messages } from './messages.ts'

/** Used only while a call is waiting: macOS sends no notification for a granted permission or an unlock. */
const POLL_INTERVAL_MS = 1500

/** Runs the checklist for calling through the iPhone, and delays a call until it passes. */
export class MacSetup {
  readonly changed = new Emitter()
  checklist: MacSetupCheck[] | undefined
  calibratedKinds: CalibrationKind[] = []
  #waitController: AbortController | undefined
  readonly #tools: MacTools
  readonly #desktop: Pick<DesktopController, 'openPanel' | 'changed' | 'isPanelOpen'>
  readonly #calibrator: PanelCalibrator
  readonly #canTranscribe: () => boolean

  constructor(
    tools: MacTools,
    desktop: Pick<DesktopController, 'openPanel' | 'changed' | 'isPanelOpen'>,
    calibrator: PanelCalibrator,
    canTranscribe: () => boolean,
  ) {
    this.#tools = tools
    this.#desktop = desktop
    this.#calibrator = calibrator
    this.#canTranscribe = canTranscribe
  }

  get isWaiting(): boolean {
    return this.#waitController !== undefined
  }

  /** Updates `checklist` and resolves to the failed checks. */
  async runChecks(): Promise<MacSetupCheck[]> {
    const calibration = this.#calibrator.readCalibration()
    this.calibratedKinds = (['mute', 'keypad'] as const).filter((kind) => calibration[kind])
    const canMute = calibration.mute !== undefined
    const checklist = await runMacChecks(this.#tools, { canTranscribe: this.#canTranscribe(), canMute })
    this.checklist = checklist
    this.changed.emit()
    return checklist.filter(({ ok }) => !ok)
  }

  async showFix(step: MacSetupStep): Promise<void> {
    if (step === 'speech') this.#desktop.openPanel('voice')
    else await showFix(this.#tools, step)
  }

  getNoAudioHint(): Promise<string> {
    return getNoAudioHint(this.#tools)
  }

  stopWaiting(): void {
    this.#waitController?.abort()
  }

  /** Resolves to the calibration to call with. */
  async waitUntilReady({ signal, interactive, onWaiting }: OpenLineOptions): Promise<PanelCalibration> {
    const waitForNextPoll = (): Promise<void> =>
      sleep(POLL_INTERVAL_MS, undefined, { signal }).catch(() => Promise.reject(createStoppedError()))
    let failedChecks = await this.runChecks()
    if (failedChecks.length > 0 && interactive) {
      const cancelSignal = this.#openChecklist()
      onWaiting?.(messages.waiting())
      try {
        while (failedChecks.length > 0 && !cancelSignal.aborted)
          failedChecks = await waitForNextPoll().then(() => this.runChecks())
      } finally {
        this.stopWaiting()
      }
    }
    while (failedChecks.length === 0 && (await this.#calibrator.isBusy())) {
      onWaiting?.(messages.calibrationCallActive())
      await waitForNextPoll()
    }
    const { mute, keypad } = this.#calibrator.readCalibration()
    if (failedChecks.length > 0 || !mute) {
      throw new UserError(messages.notReady({ fixes: failedChecks.map(({ fix }) => fix).join(' ') }), 'line_not_ready')
    }
    if (await this.#tools.isLocked()) {
      onWaiting?.(macMessages.locked())
      while (await this.#tools.isLocked()) await waitForNextPoll()
    }
    return { mute, keypad }
  }

  /** Opens the checklist page. The returned signal aborts on "Not now" or when the panel closes. */
  #openChecklist(): AbortSignal {
    const controller = new AbortController()
    this.#waitController = controller
    this.#desktop.openPanel('iphone')
    const subscription = this.#desktop.changed.on(() => this.#desktop.isPanelOpen || controller.abort())
    controller.signal.addEventListener('abort', () => {
      dispose(subscription)
      this.#waitController = undefined
      this.changed.emit()
    })
    this.changed.emit()
    return controller.signal
  }
}
