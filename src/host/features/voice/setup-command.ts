import { existsSync } from 'node:fs'
import { resolve } from 'node:path'
import type { z } from 'zod'
import { getErrorCode, getErrorMessage, UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { formatMegabytes, providerLabels, runtimeMessages } from '../../../common/voice-labels.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { VoiceSettings } from '../../../protocol/settings/voice.ts'
import type { voiceChoicesSchema } from '../../../protocol/voice.ts'
import {
  type CapabilityStatus,
  isBuiltInProvider,
  type ModelSummary,
  PROVIDER_CHOICES,
  RUNTIME_INSTALL_ID,
  type SpeechPurpose,
  TRANSCRIPTION_USES,
  type VoiceReport,
} from '../../../protocol/voice-providers.ts'
import { parseVoiceName } from '../../../voice/providers/builtin.ts'
import {
  describeModel,
  installWithFallback,
  measureRecognizers,
  promptForFallback,
  runInstall,
  runMeasurement,
} from '../../cli/install-model.ts'
import { hasTerminal, isYes, printJson, printLine, printStderr, promptUser } from '../../cli/output.ts'
import { readSettings } from '../../core/settings/settings-file.ts'
import { serializeVoiceReport } from './serializers.ts'
import { promptForOption, promptForSecret } from './setup-prompts.ts'
import { type VoiceClient, withVoiceService } from './transcribe-and-say.ts'

const messages = getMessages('voice', 'setupCommand')

type VoiceChoices = z.input<typeof voiceChoicesSchema>
/** `isRecommendedStt` is the interactive choice of the listening models that `yes` would install. */
type SetupOptions = VoiceChoices & { yes?: true; measure?: true; status?: true; json?: true; isRecommendedStt?: true }

const MODEL_KEY_BY_PURPOSE = { stt: 'model', tts: 'voice' } as const
const RECOMMENDED_OPTION = 'recommended'
const useLabels = getMessages('voice', 'useLabels')
const PURPOSES = ['stt', 'tts'] as const

async function promptForChoices(report: VoiceReport, settings: VoiceSettings): Promise<SetupOptions> {
  const choices: Record<string, unknown> = {}
  for (const purpose of PURPOSES) {
    const states: Record<string, CapabilityStatus | undefined> = report.providers[purpose]
    const providers = PROVIDER_CHOICES[purpose].map((name): [string, string] => {
      const state = states[name]
      return [name, providerLabels[name]() + (state ? `  ${state.ok ? '✓' : '✗'} ${state.detail}` : '')]
    })
    const provider = await promptForOption(messages[purpose](), providers, settings[purpose].provider)
    choices[purpose] = provider
    if (provider === 'openai' && !('openaiKey' in choices))
      choices.openaiKey = await promptForSecret(messages.apiKeyPrompt())
    if (!isBuiltInProvider(provider)) continue
    const models = report.models.filter((model) => model.purpose === purpose)
    const modelOptions = models.map((model): [string, string] => [model.id, describeModel(model)])
    modelOptions.push(['', messages.skipDownload()])
    if (purpose === 'stt') modelOptions.push([RECOMMENDED_OPTION, messages.recommendedOption()])
    const defaultDownload = purpose === 'stt' ? RECOMMENDED_OPTION : (models[0]?.id ?? '')
    const defaultOption = models.some((model) => model.isInstalled) ? '' : defaultDownload
    const option = await promptForOption(messages.modelPrompt(), modelOptions, defaultOption)
    if (option === RECOMMENDED_OPTION) choices.isRecommendedStt = true
    else choices[MODEL_KEY_BY_PURPOSE[purpose]] = option || undefined
  }
  if (choices.tts !== 'off') {
    const answer = await promptUser(`${messages.autoSpeak()} ${settings.tts.autoSpeak ? '[Y/n]' : '[y/N]'}`)
    choices.autoSpeak = answer?.trim() ? isYes(answer) : undefined
  }
  return choices
}

function createFallbackPrompt({ yes }: SetupOptions): (fallbackModel: ModelSummary) => Promise<boolean> {
  return async (fallbackModel) => {
    if (!yes) return hasTerminal() && promptForFallback(fallbackModel)
    printStderr(messages.tryingFallback({ name: describeModel(fallbackModel) }))
    return true
  }
}

/** Times the processor, then installs the recommended model of each use that has none within its budget. */
async function installRecommendedRecognizers(voiceClient: VoiceClient, options: SetupOptions): Promise<void> {
  const hasModel = (await voiceClient.call('getReport')).providers.stt.builtin.ok
  if (!hasModel) {
    // Resets a model setting that names a missing model.
    await voiceClient.call('saveChoices', { model: '' })
    await runMeasurement(voiceClient)
  }
  for (const use of TRANSCRIPTION_USES) {
    const { models, speed } = await measureRecognizers(voiceClient)
    const model = models.find(({ recommendedUses }) => recommendedUses.includes(use))
    if (model && !(speed[use].meetsBudget && (hasModel || use === 'calls')))
      await installWithFallback(voiceClient, models, model, createFallbackPrompt(options))
  }
}

/**
 * Installs the model for `purpose` before saving its settings, so that a failed download leaves the previous settings
 * intact.
 */
async function applyChoices(
  voiceClient: VoiceClient,
  purpose: SpeechPurpose,
  provider: string,
  options: SetupOptions,
): Promise<void> {
  const key = MODEL_KEY_BY_PURPOSE[purpose]
  const report = await voiceClient.call('getReport')
  const models = report.models.filter((model) => model.purpose === purpose)
  let name = options[key]
  const requestedModel = models.find(({ id }) => id === parseVoiceName(name ?? '').name)
  const hasModel = report.providers[purpose].builtin.ok || report.isRuntimeMissing[purpose]
  const recommendedModel = options.yes && !name && !hasModel && purpose === 'tts' ? models[0] : undefined
  const modelToInstall = isBuiltInProvider(provider) ? (requestedModel ?? recommendedModel) : undefined
  if (modelToInstall) {
    const installedId = await installWithFallback(voiceClient, models, modelToInstall, createFallbackPrompt(options))
    if (installedId !== requestedModel?.id) name = requestedModel ? installedId : ''
  } else if (name && existsSync(name)) name = resolve(name)
  else if (name && name !== 'auto' && (provider === 'builtin' || (provider === 'auto' && purpose === 'stt'))) {
    throw new UserError(messages.unknownModel({ name, ids: models.map(({ id }) => id).join(', ') }), 'usage')
  }
  await voiceClient.call('saveChoices', { [purpose]: options[purpose], [key]: name })
}

async function measureAndRecommend(
  voiceClient: VoiceClient,
  options: SetupOptions,
  { stt }: VoiceSettings,
): Promise<void> {
  if (options.measure) {
    await voiceClient.call('clearMeasurements')
    await runMeasurement(voiceClient)
  }
  if (isBuiltInProvider(stt.provider) && ((options.yes && !options.model) || options.isRecommendedStt))
    await installRecommendedRecognizers(voiceClient, options)
  await measureRecognizers(voiceClient)
}

function printStatus(label: string, { ok, detail, fix }: CapabilityStatus): void {
  printLine(`${ok ? '✓' : '✗'} ${label}: ${detail} ${fix}`.trim())
}

function printReport({ stt, speed, voices, player, recorder, models }: VoiceReport): void {
  printStatus(messages.listening(), stt)
  for (const use of stt.ok ? TRANSCRIPTION_USES : []) printStatus(useLabels[use](), speed[use])
  if (speed.wasBusy) printLine(`  ${messages.measuredWhileBusy()}`)
  for (const [name, status] of Object.entries({ ...voices, player, recorder }))
    printStatus(messages[name as keyof typeof messages](), status)
  printLine('')
  for (const model of models)
    printLine(`${model.isInstalled ? '✓' : ' '} ${model.id.padEnd(23)} ${describeModel(model)}`)
}

function reportError(error: unknown): void {
  if (getErrorCode(error) !== 'reported') printStderr(getErrorMessage(error))
  process.exitCode = getErrorCode(error) === 'usage' ? 2 : 1
}

export async function runAudioSetupCommand(paths: Paths, { status, json, ...cliOptions }: SetupOptions): Promise<void> {
  await withVoiceService(paths, async (voiceClient) => {
    const settings = readSettings(paths).audio
    let options: SetupOptions = status ? {} : cliOptions
    const hasOptions = Object.keys(cliOptions).length > 0
    const isReportOnly = status || (json && !hasOptions)
    if (!isReportOnly && !hasOptions) {
      const report = await voiceClient.call('getReport')
      // If models are installed but their runtime is not, setup only installs the runtime.
      if (report.runtimeMegabytes !== null)
        printStderr(messages.installingRuntime({ size: formatMegabytes(report.runtimeMegabytes) }))
      else if (hasTerminal()) options = await promptForChoices(report, settings)
      else printStderr(messages.noTerminal())
    }
    await voiceClient.call('saveChoices', { autoSpeak: options.autoSpeak, openaiKey: options.openaiKey })
    for (const purpose of PURPOSES) {
      await applyChoices(voiceClient, purpose, options[purpose] ?? settings[purpose].provider, options).catch(
        reportError,
      )
    }
    if (!isReportOnly && (await voiceClient.call('getReport')).runtimeMegabytes !== null) {
      await runInstall(voiceClient, { id: RUNTIME_INSTALL_ID, name: runtimeMessages.name() }).catch(reportError)
    }
    if (!isReportOnly) await measureAndRecommend(voiceClient, options, readSettings(paths).audio).catch(reportError)
    const report = await voiceClient.call('getReport')
    const isUnavailable = (purpose: SpeechPurpose): boolean =>
      Boolean(cliOptions[purpose] ?? cliOptions[MODEL_KEY_BY_PURPOSE[purpose]]) &&
      cliOptions[purpose] !== 'off' &&
      !report[purpose].ok
    if (PURPOSES.some(isUnavailable)) process.exitCode ??= 1
    if (json) printJson(serializeVoiceReport(report))
    else printReport(report)
  })
}
