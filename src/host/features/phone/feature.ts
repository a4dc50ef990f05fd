import { existsSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { disposeAsync } from '../../../common/disposable.ts'
import { describeError } from '../../../common/errors.ts'
import { getLedgerDirectory } from '../../../phone/ledger/ledger-directory.ts'
import { LegacyOwnNumber } from '../../../phone/ledger/legacy-own-number.ts'
import { type CallTranscript, phoneService, type ScanCounts, UPLOAD_CHUNK_BYTES } from '../../../protocol/phone.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import type { ServiceHandle } from '../../core/server/services.ts'
import type { DiallerDependencies } from './dialler.ts'
import { LiveCallController } from './live-call.ts'
import type { PhoneServices } from './services.ts'
import type { CallVoice } from './speech-setup.ts'
import { registerPhoneTools } from './tools.ts'

export interface PhoneDependencies {
  voice: CallVoice
  lines: DiallerDependencies['lines']
}

const getScanCounts = ({ messages, ads, warning }: ScanCounts): ScanCounts => ({ messages, ads, warning })

export function createPhoneFeature(core: HostCore, { voice, lines }: PhoneDependencies): Feature {
  const uploadDirectory = join(core.paths.run, 'inbox')
  const unfinishedCallsPath = join(core.paths.home, 'phone', 'unfinished.json')
  const liveCall = new LiveCallController(core, voice)
  let phoneServices: PhoneServices | undefined
  let revision = 0
  let answer: string | undefined

  function showAnswer(next: string | undefined): void {
    answer = next
    service.notifyChanged()
  }

  async function loadServices(): Promise<PhoneServices> {
    const { createPhoneServices } = await import('./services.ts')
    if (phoneServices) return phoneServices
    phoneServices = createPhoneServices(
      core,
      { speech: voice.speech, lines, liveCall },
      { uploadDirectory, unfinishedCallsPath },
    )
    phoneServices.batchController.changed.on(service.notifyChanged)
    phoneServices.store.changed.on(() => {
      revision++
      service.notifyChanged()
    })
    return phoneServices
  }

  const service: ServiceHandle<typeof phoneService> = core.services.provide(phoneService, {
    state: () => ({
      batch: phoneServices?.batchController.batch?.view,
      isAwaitingOwnNumber: phoneServices?.batchController.isAwaitingOwnNumber ?? false,
      answer,
      revision,
    }),
    commands: {
      getOverview: async ({ callLimit }) => (await loadServices()).store.getOverview(callLimit),
      scanInbox: async (request) => getScanCounts(await (await loadServices()).scanService.scan(request)),
      scanUpload: async ({ id, name }) => getScanCounts(await (await loadServices()).inbox.scanUpload(id, name)),
      clearAdList: async () => (await loadServices()).store.updateList(async () => undefined),
      undoOptOuts: async (target) => (await loadServices()).store.undoOptOuts(target),
      setCallUndone: async ({ id, isUndone }) => (await loadServices()).store.setUndone([id], isUndone),
      getSpamReport: async (target) => (await loadServices()).store.createSpamReport(target),
      resolveUnclearAds: async () => (await loadServices()).inbox.resolveUnclearAds(),
      requestCalls: async ({ targets, practice = false }) =>
        void (await (await loadServices()).batchController.requestCalls(targets, practice)),
      setOwnNumber: async (input) => (await loadServices()).batchController.setOwnNumber(input),
      dismissAnswer: () => showAnswer(undefined),
      pressKey: (key) => phoneServices?.batchController.batch?.press(key),
      async controlBatch(action) {
        const batch = phoneServices?.batchController.batch
        if (action === 'hang-up') batch?.hangUp()
        else if (action === 'stop') await batch?.stop()
        else if (action === 'continue') void batch?.run()
        else if (action === 'by-hand') batch?.startManualDialling()
        else if (action === 'dial') void batch?.dialManualJob()
        else if (action === 'finish') await batch?.finish()
        else await phoneServices?.batchController.dismissBatch()
      },
      reportManualCall({ batchId, jobIndex, isCompleted }) {
        if (phoneServices?.batchController.batch?.id !== batchId) return
        phoneServices.batchController.batch.reportManualCall(jobIndex, isCompleted)
        phoneServices.store.changed.emit()
      },
      async placeCall(request, client) {
        const [{ batchController, store }, { placeTerminalCall }] = await Promise.all([
          loadServices(),
          import('./terminal-call.ts'),
        ])
        const onEntry = (entry: CallTranscript[number]): void => service.emit('transcriptEntry', entry, client)
        const onAssistance = (reason: string): void => service.emit('assistanceStarted', { reason }, client)
        const result = await placeTerminalCall(batchController, store, request, {
          signal: client.signal,
          onEntry,
          onAssistance,
        })
        if (request.line !== 'practice' && !core.settings.current.phone.myNumber)
          batchController.setOwnNumber(request.myNumber)
        return result
      },
      async recordManualCall(request) {
        const [{ batchController, store }, { recordManualCall }] = await Promise.all([
          loadServices(),
          import('./terminal-call.ts'),
        ])
        await recordManualCall(batchController, store, request)
      },
      getDefaultLine: () => lines.getPreferredLine() ?? 'qr',
    },
  })
  core.server.addRoute('inbox', {
    maxBytes: UPLOAD_CHUNK_BYTES,
    handle: async (chunk, query) => (await loadServices()).inbox.appendUploadChunk(chunk, query),
  })
  registerPhoneTools(core, loadServices, showAnswer)

  // An interrupted upload is a copy of the user's messages, so it must be deleted.
  const deleteUploads = (): Promise<void> => rm(uploadDirectory, { recursive: true, force: true })
  return {
    async start() {
      try {
        new LegacyOwnNumber(getLedgerDirectory(core.paths.home)).save(core.settings.current.phone.myNumber)
      } catch (error) {
        core.log('failed to store the own number of format 1 ledger records', { error })
      }
      await deleteUploads()
      if (!existsSync(unfinishedCallsPath)) return
      try {
        await (await import('./unfinished-notice.ts')).announceUnfinishedCalls(core.bubble, await loadServices())
      } catch (error) {
        core.bubble.show({ text: describeError(error).message })
      }
    },
    [Symbol.asyncDispose]: async () =>
      void (await Promise.all([disposeAsync(phoneServices?.batchController), deleteUploads()])),
  }
}
