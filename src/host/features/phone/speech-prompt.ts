import type { HostClient } from '../../../common/client.ts'
import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { formatMegabytes, runtimeMessages } from '../../../common/voice-labels.ts'
import { type DialableLineId, isRealLine } from '../../../protocol/line-ids.ts'
import type { linesService } from '../../../protocol/lines.ts'
import type { liveCallService } from '../../../protocol/live-call.ts'
import type { SpeechLanguage } from '../../../protocol/speech-language.ts'
import type { voiceService } from '../../../protocol/voice.ts'
import { RUNTIME_INSTALL_ID } from '../../../protocol/voice-providers.ts'
import {
  describeModel,
  installWithFallback,
  measureRecognizers,
  promptForFallback,
  runInstall,
} from '../../cli/install-model.ts'
import { hasTerminal, isYes, printStderr, promptUser } from '../../cli/output.ts'

const messages = getMessages('lines', 'speechPrompt')

/**
 * Offers the speech models that a call lacks, if `canPrompt` and there is a terminal. Without them, a practice call is
 * announced as text and a real call is rejected with `line_not_ready`.
 */
export async function offerSpeechModels(
  host: HostClient,
  line: DialableLineId,
  { flowLanguage, canPrompt }: { flowLanguage: SpeechLanguage; canPrompt: boolean },
): Promise<void> {
  const practiceLanguage = isRealLine(line) ? undefined : flowLanguage
  const liveCall = host.getService<typeof liveCallService>('liveCall')
  const voice = host.getService<typeof voiceService>('voice')
  const getOffer = () => liveCall.call('getSpeechSetup', { practiceLanguage })
  const report = await measureRecognizers(voice)
  const { missingPurposes, downloadablePurposes } = await getOffer()
  if (missingPurposes.length === 0) return
  if (isRealLine(line) && (await host.getService<typeof linesService>('lines').call('isAssisted', line))) return
  if (canPrompt && hasTerminal() && downloadablePurposes.length === missingPurposes.length) {
    const needsRuntime = missingPurposes.some((purpose) => report.isRuntimeMissing[purpose])
    const models = missingPurposes
      .filter((purpose) => !report.isRuntimeMissing[purpose])
      .flatMap(
        (purpose) =>
          report.models.find(
            (model) => model.purpose === purpose && (purpose === 'tts' || model.recommendedUses.includes('calls')),
          ) ?? [],
      )
    const runtimeName = `${runtimeMessages.name()} (${formatMegabytes(report.runtimeMegabytes ?? 0)})`
    const names = [...models.map(describeModel), ...(needsRuntime ? [runtimeName] : [])].join(', ')
    if (isYes(await promptUser(messages[practiceLanguage ? 'practice' : 'call']({ names })))) {
      for (const model of models) await installWithFallback(voice, report.models, model, promptForFallback)
      if (needsRuntime) await runInstall(voice, { id: RUNTIME_INSTALL_ID, name: runtimeMessages.name() })
      if ((await getOffer()).missingPurposes.length === 0) return
    }
  }
  const { calls } = (await voice.call('getReport')).speed
  if (!practiceLanguage) throw new UserError(`${calls.detail} ${calls.fix}`, 'line_not_ready')
  if (!calls.ok && calls.realTimeFactor !== null) printStderr(`${calls.detail} ${calls.fix}`)
  printStderr(messages.asText())
}
