import { UserError } from '../../common/errors.ts'
import { createStoppedError, validateDialNumber } from '../dialling.ts'
import type { AudioListener, CallConnection, Line } from '../line.ts'
import { MacCall } from './call.ts'
import { messages } from './messages.ts'
import { CallPanel, type PanelCalibration, type PollingOptions } from './panel.ts'
import { getCallPanelRegion } from './region.ts'
import type { MacTools } from './tools.ts'

const DEFAULT_POLLING: PollingOptions = { pollIntervalMs: 150, maxPolls: 30, monitorIntervalMs: 1000 }

/** Places calls through the user's iPhone, using Continuity. */
export class MacLine implements Line {
  readonly presentsCallerId = true
  readonly #tools: MacTools
  readonly #calibration: PanelCalibration
  readonly #polling: typeof DEFAULT_POLLING

  constructor(tools: MacTools, calibration: PanelCalibration, polling = DEFAULT_POLLING) {
    this.#tools = tools
    this.#calibration = calibration
    this.#polling = polling
  }

  async dial(number: string, onAudio: AudioListener, signal: AbortSignal): Promise<CallConnection> {
    validateDialNumber(number)
    const tools = this.#tools
    const polling = this.#polling
    if (await tools.isLocked()) throw new UserError(messages.locked(), 'line_fault')
    const baseline = await tools.captureScreenshot(getCallPanelRegion(await tools.probeSystem()))
    const call = new MacCall(tools, new CallPanel(tools, baseline, this.#calibration, polling), polling)
    try {
      await call.start(number, onAudio, signal)
      signal.throwIfAborted()
      return call
    } catch (error) {
      await call.hangUp()
      throw signal.aborted ? createStoppedError() : error
    }
  }
}
