import { join, resolve } from 'node:path'
import { disposeAsync } from '../common/disposable.ts'
import { UserError } from '../common/errors.ts'
import { getMessages } from '../common/localization.ts'
import type { Paths } from '../platform/paths.ts'
import type { VoiceSettings } from '../protocol/settings/voice.ts'
import type { SpeechLanguage } from '../protocol/speech-language.ts'
import { SPEECH_LANGUAGES } from '../protocol/speech-language.ts'
import {
  type CapabilityStatus,
  MAX_SYNTHESIS_CHARACTERS,
  type SpeechPurpose,
  STT_PROVIDERS,
  TRANSCRIPTION_USES,
  type TranscriptionUse,
  TTS_PROVIDERS,
  type VoiceReport,
} from '../protocol/voice-providers.ts'
import { type PcmAudio, SPEECH_SAMPLE_RATE } from './audio/pcm-audio.ts'
import { getDefaultSpeechLanguage } from './default-language.ts'
import type { ModelFamily, TranscriptionHints } from './engine/contract.ts'
import { SpeechEngine } from './engine/engine.ts'
import { MODEL_CATALOG } from './models/catalog.ts'
import { ModelStore } from './models/model-store.ts'
import type { InstallTask } from './network/install-task.ts'
import { ProviderVerificationCache } from './provider-checks.ts'
import { type AudioPlayer, type AudioRecorder, probePlayer, probeRecorder } from './providers/devices.ts'
import { McpSynthesizer } from './providers/mcp.ts'
import { type Availability, createUnavailable, type Verifiable } from './providers/provider.ts'
import { ProviderSelector, probeAnyLanguage } from './providers/provider-selector.ts'
import { sttProviders, type Transcriber } from './providers/stt-providers.ts'
import { type TtsProviderContext, ttsProviders } from './providers/tts-providers.ts'
import { RuntimeStore } from './runtime/runtime-store.ts'
import { RecognizerSelector } from './speed/recognizer-selector.ts'
import { describeProcessor, SpeedStore } from './speed/speed-store.ts'
import { detectLanguage, hasAlphanumeric } from './text/sentences.ts'

const messages = getMessages('voice', 'speechService')

type Readiness = VoiceReport['readiness'][SpeechPurpose]

/** The readiness of speech synthesis is the first of these that a language has. */
const READINESS_BY_PRIORITY: Readiness[] = ['failed', 'ready', 'unchecked']

export interface SpeechServiceOptions {
  paths: Pick<Paths, 'cache'>
  getSettings(): VoiceSettings
  getEnvironment(): NodeJS.ProcessEnv
  getOpenaiKey(): string | undefined
  findMcpServer(name: string): unknown
}

function listFamiliesWithoutRuntime(availabilities: Availability<unknown>[]): ModelFamily[] {
  return availabilities.flatMap((availability) => (availability.ok ? [] : (availability.familyWithoutRuntime ?? [])))
}

function requireAvailable<Implementation>(availability: Availability<Implementation>): Implementation {
  if (!availability.ok) throw new UserError(`${availability.detail} ${availability.fix}`, 'no_backend')
  return availability
}

function toCapabilityStatus({ ok, detail, fix }: CapabilityStatus): CapabilityStatus {
  return { ok, detail, fix }
}

function probeAll<Name extends string>(names: readonly Name[], probe: (name: Name) => CapabilityStatus) {
  return Object.fromEntries(names.map((name) => [name, toCapabilityStatus(probe(name))])) as Record<
    Name,
    CapabilityStatus
  >
}

/** Transcribes and synthesizes speech with the providers selected in the current settings. */
export class SpeechService implements AsyncDisposable {
  readonly checks = new ProviderVerificationCache()
  readonly providers = new ProviderSelector(() => this.#createContext())
  readonly engine: SpeechEngine
  readonly #runtimes: RuntimeStore
  readonly models: ModelStore
  readonly recognizers: RecognizerSelector
  readonly #mcp: McpSynthesizer
  readonly #options: SpeechServiceOptions

  constructor(options: SpeechServiceOptions) {
    this.#options = options
    const runtimeRoot = join(options.paths.cache, 'runtimes')
    this.engine = new SpeechEngine({ runtimeRoot })
    this.#runtimes = new RuntimeStore(runtimeRoot, this.engine, options.getEnvironment)
    this.models = new ModelStore(
      join(options.paths.cache, 'models'),
      this.engine,
      options.getEnvironment,
      this.#runtimes,
    )
    this.recognizers = new RecognizerSelector(new SpeedStore(options.paths.cache), this.engine, (use) =>
      this.providers.listTranscribers(use),
    )
    this.#mcp = new McpSynthesizer(options.findMcpServer)
  }

  getCapability(purpose: SpeechPurpose): CapabilityStatus {
    return toCapabilityStatus(
      purpose === 'stt'
        ? this.#probeTranscriber()
        : probeAnyLanguage((language) => this.providers.probeSynthesizer(language)),
    )
  }

  /** Throws a `no_backend` error if no provider is available for `purpose`. */
  assertAvailable(purpose: SpeechPurpose): void {
    requireAvailable(this.getCapability(purpose) as Availability<unknown>)
  }

  /** Returns whether a voice for `language` passes its check and can be transcribed by a speech recognizer. */
  async hasNaturalVoice(language: SpeechLanguage): Promise<boolean> {
    const availability = await this.#check(this.providers.probeSynthesizer(language), language)
    return availability.ok && !availability.isFormantVoice
  }

  /** Runs the selected providers' checks, and returns the report with their results. */
  async getCheckedReport(): Promise<VoiceReport> {
    const [stt, ko, en] = await Promise.all([
      this.#check(this.#probeTranscriber()),
      this.#check(this.providers.probeSynthesizer('ko'), 'ko'),
      this.#check(this.providers.probeSynthesizer('en'), 'en'),
    ])
    const voices = { ko, en }
    const tts = probeAnyLanguage((language) => voices[language])
    const voiceReadiness = [ko.readiness, en.readiness]
    return {
      ...this.getReport(),
      stt: toCapabilityStatus(stt),
      tts: toCapabilityStatus(tts),
      voices: probeAll(SPEECH_LANGUAGES, (language) => voices[language]),
      readiness: {
        stt: stt.readiness,
        tts: READINESS_BY_PRIORITY.find((readiness) => voiceReadiness.includes(readiness)) ?? 'missing',
      },
    }
  }

  /** Returns the report without running any provider. */
  getReport(): Omit<VoiceReport, 'readiness'> {
    const context = this.#createContext()
    const blockedFamilies = this.#listBlockedFamilies()
    const recommendedModels = TRANSCRIPTION_USES.map((use) => this.recognizers.recommendModel(use))
    return {
      stt: this.getCapability('stt'),
      tts: this.getCapability('tts'),
      voices: probeAll(SPEECH_LANGUAGES, (language) => this.providers.probeSynthesizer(language)),
      player: toCapabilityStatus(probePlayer(context.settings, context.environment)),
      recorder: toCapabilityStatus(probeRecorder(context.settings, context.environment)),
      providers: {
        stt: probeAll(STT_PROVIDERS, (name) => sttProviders[name](context)),
        tts: probeAll(TTS_PROVIDERS, (name) => probeAnyLanguage((language) => ttsProviders[name](context, language))),
      },
      models: MODEL_CATALOG.map((model) => {
        const { id, name, purpose, languages, family, licence } = model
        const isInstalled = this.models.has(model)
        const megabytes = model.megabytes + (isInstalled ? 0 : this.#getRuntimeMegabytes([family]))
        const recommendedUses = TRANSCRIPTION_USES.filter((_, index) => recommendedModels[index] === model)
        return { id, name, purpose, languages, megabytes, licence, isInstalled, recommendedUses }
      }),
      speed: {
        processor: describeProcessor(),
        isMeasured: this.recognizers.hasMeasurements,
        wasBusy: this.recognizers.wasBusy,
        dictation: this.recognizers.describeChoice('dictation'),
        calls: this.recognizers.describeChoice('calls'),
      },
      hasOpenaiKey: Boolean(context.getOpenaiKey()),
      isRuntimeMissing: {
        stt: listFamiliesWithoutRuntime([sttProviders.builtin(context)]).length > 0,
        tts:
          listFamiliesWithoutRuntime([ttsProviders.builtin(context, 'en'), ttsProviders.builtin(context, 'ko')])
            .length > 0,
      },
      runtimeMegabytes: blockedFamilies.length > 0 ? this.#getRuntimeMegabytes(blockedFamilies) : null,
    }
  }

  /** Installs the missing runtimes of the selected models. */
  async installRuntime(task: InstallTask): Promise<void> {
    const families = this.#listBlockedFamilies()
    task.totalBytes = this.#runtimes.getMissingBytes(families)
    await this.#runtimes.install(families, task)
  }

  /** Times the recognizers that are not measured yet. Without one, installs Whisper's runtime and times the processor. */
  async measureSpeed(task: InstallTask): Promise<void> {
    const hasRecognizer = this.getCapability('stt').ok
    if (!hasRecognizer) {
      task.totalBytes = this.#runtimes.getMissingBytes(['whisper'])
      await this.#runtimes.install(['whisper'], task)
    }
    task.reportProgress('measuring')
    await (hasRecognizer
      ? this.recognizers.measureRecognizers(task.signal)
      : this.recognizers.measureReference(task.signal))
  }

  /** Loads the recognizer for `use`. Throws `no_backend` if there is none, or if it is too slow for that use. */
  async preloadTranscriber(use: TranscriptionUse = 'dictation'): Promise<void> {
    const availability = await this.recognizers.prepareRecognizer(use)
    requireAvailable(this.recognizers.describeChoice(use) as Availability<unknown>)
    await requireAvailable(availability).preload?.(availability.speed?.accelerator)
  }

  async preloadSynthesizer(language: SpeechLanguage): Promise<void> {
    await requireAvailable(this.providers.probeSynthesizer(language)).preload?.()
  }

  /** Resolves to '' if `audio` contains only silence or noise. */
  async transcribe(
    audio: PcmAudio,
    hints: TranscriptionHints = {},
    signal?: AbortSignal,
    use: TranscriptionUse = 'dictation',
  ): Promise<string> {
    const { language: configuredLanguage, vocabulary } = this.#options.getSettings().stt
    const mergedHints: TranscriptionHints = {
      ...hints,
      language: hints.language ?? (configuredLanguage === 'auto' ? undefined : configuredLanguage),
      vocabulary: hints.vocabulary?.length ? hints.vocabulary : vocabulary,
    }
    const availability = await this.recognizers.prepareRecognizer(use)
    const key = this.#getCheckKey(availability)
    const text = await this.#recordFailure(
      key,
      requireAvailable(availability).transcribe(audio, mergedHints, signal, availability.speed?.accelerator),
      signal,
    )
    // Silence is detected without the provider.
    if (text) this.checks.recordUse(key, true)
    return text
  }

  /** Transcribes `source`, the path or contents of an audio file. */
  async transcribeFile(source: string | Uint8Array, hints?: TranscriptionHints, signal?: AbortSignal): Promise<string> {
    const audio = await this.engine.decode(typeof source === 'string' ? resolve(source) : source, SPEECH_SAMPLE_RATE)
    return this.transcribe(audio, hints, signal)
  }

  /** Resolves to undefined if the provider played `text` itself. */
  async synthesizeOrPlay(text: string, language?: SpeechLanguage, signal?: AbortSignal): Promise<PcmAudio | undefined> {
    if (!hasAlphanumeric(text)) throw new UserError(messages.emptyText(), 'usage')
    if (text.length > MAX_SYNTHESIS_CHARACTERS)
      throw new UserError(messages.tooLong({ limit: MAX_SYNTHESIS_CHARACTERS }))
    const sanitizedText = text.normalize('NFC').replace(/[^\P{Cc}\n]/gu, ' ')
    const textLanguage = language ?? detectLanguage(text, getDefaultSpeechLanguage())
    const availability = this.providers.probeSynthesizer(textLanguage)
    const key = this.#getCheckKey(availability, textLanguage)
    const synthesizer = requireAvailable(availability)
    const audio = await this.#recordFailure(key, synthesizer.synthesize(sanitizedText, signal), signal)
    this.checks.recordUse(key, true)
    return audio
  }

  async synthesize(text: string, language?: SpeechLanguage, signal?: AbortSignal): Promise<PcmAudio> {
    const audio = await this.synthesizeOrPlay(text, language, signal)
    if (!audio) throw new UserError(messages.noAudioOutput())
    return audio
  }

  getPlayer(): AudioPlayer {
    return requireAvailable(probePlayer(this.#options.getSettings(), this.#options.getEnvironment()))
  }

  getRecorder(): AudioRecorder {
    return requireAvailable(probeRecorder(this.#options.getSettings(), this.#options.getEnvironment()))
  }

  async [Symbol.asyncDispose](): Promise<void> {
    await Promise.all([this.engine, this.#mcp].map(disposeAsync))
  }

  /** Identifies the configuration of the synthesizer for `language`, or of the transcriber if it is undefined. */
  #getCheckKey({ detail }: CapabilityStatus, language?: SpeechLanguage): string {
    const { stt, tts } = this.#options.getSettings()
    const values = language ? [tts.provider, tts.voice, tts.command, tts.mcp] : [stt.provider, stt.model, stt.command]
    return JSON.stringify([language, detail, values, values[0] === 'openai' && this.#options.getOpenaiKey()])
  }

  /** Runs the provider's check, if it has one. The result is unavailable if the check fails. */
  async #check<Implementation extends Verifiable>(
    availability: Availability<Implementation>,
    language?: SpeechLanguage,
  ): Promise<Availability<Implementation> & { readiness: Readiness }> {
    if (!availability.ok) return { ...availability, readiness: 'missing' }
    const key = this.#getCheckKey(availability, language)
    const errorMessage = availability.verify && (await this.checks.run(key, availability.verify))
    if (errorMessage) return { ...createUnavailable(errorMessage, messages.voiceHint()), readiness: 'failed' }
    return { ...availability, readiness: this.checks.isWorking(key) ? 'ready' : 'unchecked' }
  }

  #recordFailure<Result>(key: string, operation: Promise<Result>, signal?: AbortSignal): Promise<Result> {
    return operation.catch((error) => {
      if (!signal?.aborted) this.checks.recordUse(key, false)
      throw error
    })
  }

  #listBlockedFamilies(): ModelFamily[] {
    return listFamiliesWithoutRuntime([
      this.#probeTranscriber(),
      this.providers.probeSynthesizer('en'),
      this.providers.probeSynthesizer('ko'),
    ])
  }

  #getRuntimeMegabytes(families: ModelFamily[]): number {
    return Math.round(this.#runtimes.getMissingBytes(families) / 1e6)
  }

  #probeTranscriber(): Availability<Transcriber> {
    return this.recognizers.selectRecognizer('dictation')
  }

  #createContext(): TtsProviderContext {
    const { getSettings, getEnvironment, getOpenaiKey } = this.#options
    const { engine, models } = this
    return {
      settings: getSettings(),
      environment: getEnvironment(),
      getOpenaiKey,
      engine,
      models,
      runtimes: this.#runtimes,
      mcp: this.#mcp,
    }
  }
}
