import which from 'which'
import { UserError } from '../../../../common/errors.ts'
import { macLineService } from '../../../../protocol/mac-line.ts'
import type { LineController, LineProvider, LineProviderContext } from '../provider.ts'
import { messages } from './messages.ts'
import type { MacLineSession } from './session.ts'

/**
 * Tests for `sw_vers` on the PATH rather than `process.platform`, so that the line runs against fake tools on any
 * platform.
 */
const isMac = (): boolean => which.sync('sw_vers', { nothrow: true }) !== null

function createController(context: LineProviderContext): LineController {
  let session: MacLineSession | undefined

  async function loadSession(): Promise<MacLineSession> {
    if (!isMac()) throw new UserError(`${messages.notAMac()} ${messages.useSip()}`, 'line_not_ready')
    const { createMacSession } = await import('./session.ts')
    if (!session) {
      session = createMacSession(context)
      session.setup.changed.on(service.notifyChanged)
    }
    return session
  }

  /** Runs `command` and then publishes the state. */
  const runCommand = (command: (session: MacLineSession) => unknown): Promise<void> =>
    loadSession().then(command).then(service.notifyChanged)

  const service = context.services.provide(macLineService, {
    state: () => ({
      calibratedKinds: session?.setup.calibratedKinds ?? [],
      checklist: session?.setup.checklist,
      isWaiting: session?.setup.isWaiting ?? false,
    }),
    commands: {
      runChecklist: () => runCommand(({ setup }) => setup.runChecks()),
      showFix: ({ step }) => runCommand(({ setup }) => setup.showFix(step)),
      stopWaiting: () => session?.setup.stopWaiting(),
      beginCalibration: (_, { signal }) => {
        signal.addEventListener('abort', () => session?.calibrator.end())
        return runCommand(({ calibrator }) => calibrator.begin())
      },
      recordLandmark: ({ name }) =>
        runCommand(({ calibrator, setup }) => calibrator.recordLandmark(name).then(() => setup.runChecks())),
      endCalibration: () => session?.calibrator.end(),
      deleteCalibration: (kind) =>
        runCommand(({ calibrator, setup }) => {
          calibrator.deleteCalibration(kind)
          return setup.runChecks()
        }),
    },
  })

  return {
    open: async (options) => (await loadSession()).open(options),
    [Symbol.dispose]: () => session?.setup.stopWaiting(),
  }
}

export const macProvider: LineProvider = {
  isSupported: isMac,
  isConfigured: () => true,
  async runChecks({ home }, _settings, canTranscribe) {
    if (!isMac()) return [{ name: 'line-mac', ok: false, detail: messages.notAMac(), fix: messages.useSip() }]
    const { runMacChecks } = await import('../../../../phone/mac/checklist.ts')
    const { MacTools } = await import('../../../../phone/mac/tools.ts')
    const { createCalibrationStore } = await import('./calibration-store.ts')
    const canMute = createCalibrationStore(home).read().mute !== undefined
    const checks = await runMacChecks(new MacTools(process.env), { canTranscribe: canTranscribe(), canMute })
    return checks.map(({ step, name, ok, detail, fix }) => ({
      name: `line-mac-${step}`,
      ok,
      detail: `${name}: ${detail}`,
      fix,
    }))
  },
  createController,
}
