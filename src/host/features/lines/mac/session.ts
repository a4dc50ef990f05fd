import { dispose } from '../../../../common/disposable.ts'
import type { Line, OpenLineOptions } from '../../../../phone/line.ts'
import { messages as macMessages } from '../../../../phone/mac/messages.ts'
import type { PanelCalibration } from '../../../../phone/mac/panel.ts'
import { MacTools } from '../../../../phone/mac/tools.ts'
import type { LineProviderContext } from '../provider.ts'
import { PanelCalibrator } from './calibrator.ts'
import { reserveCallPanelRegion } from './reserve-region.ts'
import { MacSetup } from './setup.ts'

/** The part of the `mac` line that is loaded on first use. */
export interface MacLineSession {
  setup: MacSetup
  calibrator: PanelCalibrator
  /** Resolves when all checks pass and the screen is unlocked. */
  open(options: OpenLineOptions): Promise<Line>
}

export function createMacSession({
  paths,
  isTemporary,
  desktop,
  bubble,
  voice,
  spawnLine,
}: LineProviderContext): MacLineSession {
  const tools = new MacTools(process.env)
  const calibrator = new PanelCalibrator(paths.home, tools, () => reserveCallPanelRegion(desktop))
  const setup = new MacSetup(tools, desktop, calibrator, () => voice.canTranscribe())

  async function openLine(options: OpenLineOptions): Promise<Line> {
    const calibration = await setup.waitUntilReady({ ...options, interactive: options.interactive && !isTemporary })
    return {
      presentsCallerId: true,
      talkMode: 'device',
      noAudioHint: await setup.getNoAudioHint(),
      dial(number, onAudio, signal) {
        const reservations = [voice.mute(), reserveCallPanelRegion(desktop)]
        const call = spawnLine<PanelCalibration>('mac-line', onAudio)
        void call.exited.then(() => reservations.forEach(dispose))
        // The agent ignores the termination after its own hang-up, but a call that is still active transmits the user's
        // microphone.
        void call.ended.then((termination) => {
          const isStillActive = termination.reason === 'fault' && termination.code === 'call_still_active'
          if (isStillActive) bubble.show({ id: 'line', text: macMessages.callStillActive(), sticky: true })
        })
        return call.dial(calibration, number, signal)
      },
    }
  }

  return { setup, calibrator, open: openLine }
}
