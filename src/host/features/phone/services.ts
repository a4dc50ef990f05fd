import { scanInChildProcess } from '../../../phone/inbox/scan-process.ts'
import { PhoneStore } from '../../../phone/store.ts'
import { UnfinishedCalls } from '../../../phone/unfinished-calls.ts'
import type { HostCore } from '../../core/core.ts'
import { CallBatchController } from './batch-controller.ts'
import type { DiallerDependencies } from './dialler.ts'
import { InboxController } from './inbox.ts'
import { ScanService } from './scan-service.ts'

/** The services of the phone feature, loaded on first use. */
export interface PhoneServices {
  store: PhoneStore
  scanService: ScanService
  inbox: InboxController
  batchController: CallBatchController
  unfinishedCalls: UnfinishedCalls
}

export function createPhoneServices(
  core: HostCore,
  dependencies: Omit<DiallerDependencies, 'assistant'>,
  { uploadDirectory, unfinishedCallsPath }: { uploadDirectory: string; unfinishedCallsPath: string },
): PhoneServices {
  const store = new PhoneStore(core.paths.home, () => core.settings.current.phone.myNumber)
  let ownNumber = core.settings.current.phone.myNumber
  core.settings.changed.on(({ phone }) => {
    if (phone.myNumber !== ownNumber) store.changed.emit()
    ownNumber = phone.myNumber
  })
  const scanService = new ScanService({
    runScan(request, now) {
      const phone = core.settings.current.lines.android
      return scanInChildProcess({ ...request, phone, inbox: request.inbox ?? (phone.serial ? 'adb' : undefined) }, now)
    },
    addScan: (scan) => store.addScan(scan),
    trackTargets: (targets) => store.trackTargets(targets),
  })
  const batchController = new CallBatchController({ ...core, ...dependencies, store })
  const unfinishedCalls = new UnfinishedCalls(unfinishedCallsPath)
  batchController.changed.on(() => {
    try {
      unfinishedCalls.setCurrentRows(batchController.listUnfinishedRows())
    } catch (error) {
      core.log('failed to save the unfinished calls', { error })
    }
  })
  return {
    store,
    scanService,
    inbox: new InboxController(store, scanService, core.assistant, uploadDirectory),
    batchController,
    unfinishedCalls,
  }
}
