import type { ServiceClient } from '../../common/client.ts'
import { dispose } from '../../common/disposable.ts'
import { getErrorCode, getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { formatMegabytes, getInstallPercent, installPhaseLabels, runtimeMessages } from '../../common/voice-labels.ts'
import type { voiceService } from '../../protocol/voice.ts'
import {
  type InstallProgress,
  MEASUREMENT_INSTALL_ID,
  type ModelSummary,
  type VoiceReport,
} from '../../protocol/voice-providers.ts'
import { isYes, printStderr, promptUser } from './output.ts'

const messages = getMessages('voice', 'setupCommand')

type VoiceClient = ServiceClient<typeof voiceService>

export function describeModel({ name, megabytes, licence, languages, isInstalled }: ModelSummary): string {
  const notes = [
    formatMegabytes(megabytes),
    licence,
    languages.length === 1 && messages.englishOnly(),
    isInstalled && messages.installed(),
  ]
  return `${name} (${notes.filter(Boolean).join(', ')})`
}

/** Returns a progress display that redraws one line on a TTY and otherwise prints a line every 10%. */
function createProgressLine(name: string): { update(progress: InstallProgress): void; finish(): void } {
  const isTty = process.stderr.isTTY
  let previousLine = ''
  return {
    update(progress) {
      if (progress.receivedBytes === 0 && progress.phase === 'downloading') return
      const percent = isTty ? getInstallPercent(progress) : Math.floor(getInstallPercent(progress) / 10) * 10
      const size = formatMegabytes(progress.totalBytes / 1e6)
      const line = `${name}: ${progress.phase === 'downloading' ? `${percent}% / ${size}` : installPhaseLabels[progress.phase]()}`
      if (line !== previousLine) process.stderr.write(isTty ? `\r\x1b[K${line}` : `${line}\n`)
      previousLine = line
    },
    finish: () => void (isTty && previousLine && process.stderr.write('\n')),
  }
}

export async function runInstall(
  voiceClient: VoiceClient,
  { id, name }: Pick<ModelSummary, 'id' | 'name'>,
): Promise<void> {
  const line = createProgressLine(name)
  const subscription = voiceClient.watch(
    ({ installs: { [id]: state } }) => state && state.phase !== 'failed' && line.update(state),
  )
  try {
    await voiceClient.call('install', { id }).catch((error) => {
      if (getErrorCode(error) !== 'install_running') throw error
      printStderr(messages.attaching({ name }))
      return voiceClient.call('attach', { id })
    })
  } finally {
    dispose(subscription)
    line.finish()
  }
}

/**
 * Installs `model`. If the hub rejects it and `confirmFallback` resolves to true, tries the next one. Resolves to the
 * installed id.
 */
export async function installWithFallback(
  voiceClient: VoiceClient,
  models: ModelSummary[],
  model: ModelSummary,
  confirmFallback: (fallbackModel: ModelSummary) => Promise<boolean>,
): Promise<string> {
  try {
    if (!model.isInstalled) await runInstall(voiceClient, model)
    return model.id
  } catch (error) {
    const fallbackModelId =
      error instanceof UserError && (error.details as { fallbackModelId?: string } | undefined)?.fallbackModelId
    const fallbackModel = models.find(({ id }) => id === fallbackModelId)
    if (!fallbackModel) throw error
    printStderr(getErrorMessage(error))
    if (!(await confirmFallback(fallbackModel))) throw new UserError('', 'reported')
    return installWithFallback(voiceClient, models, fallbackModel, confirmFallback)
  }
}

/** Times the recognizers that are not measured yet, and resolves to the report with their speeds. */
export async function measureRecognizers(voiceClient: VoiceClient): Promise<VoiceReport> {
  const report = await voiceClient.call('getReport')
  const { dictation, calls } = report.speed
  return dictation.needsMeasurement || calls.needsMeasurement ? runMeasurement(voiceClient) : report
}

export async function runMeasurement(voiceClient: VoiceClient): Promise<VoiceReport> {
  await runInstall(voiceClient, { id: MEASUREMENT_INSTALL_ID, name: runtimeMessages.measurement() })
  return voiceClient.call('getReport')
}

export async function promptForFallback(fallbackModel: ModelSummary): Promise<boolean> {
  const answer = await promptUser(messages.fallbackPrompt({ name: describeModel(fallbackModel) }))
  return answer?.trim() === '' || isYes(answer)
}
