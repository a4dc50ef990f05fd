import { getMessages } from '../../common/localization.ts'
import { SPEECH_LANGUAGES, type SpeechLanguage } from '../../protocol/speech-language.ts'
import { isBuiltInProvider, type SpeechPurpose, type TranscriptionUse } from '../../protocol/voice-providers.ts'
import { getDefaultSpeechLanguage } from '../default-language.ts'
import { listCatalogModels } from '../models/catalog.ts'
import type { CandidateLister } from '../speed/recognizer-selector.ts'
import { type Availability, createUnavailable, type Synthesizer } from './provider.ts'
import { getConfiguredModel, probeBuiltInTranscriber, sttProviders, type Transcriber } from './stt-providers.ts'
import { type TtsProviderContext, ttsProviders } from './tts-providers.ts'

const messages = getMessages('voice', 'speechService')

// The providers that `auto` selects from, in order of preference. All of them run locally.
const LOCAL_STT_PROVIDERS = ['builtin', 'local-whisper'] as const
const LOCAL_TTS_PROVIDERS = ['builtin', 'say', 'powershell', 'piper', 'espeak-ng'] as const

/**
 * Returns the first result of `probe` that is available or lacks only its runtime, otherwise the result for `names[0]`.
 */
function findFirstAvailable<Name, Implementation>(
  names: readonly [Name, ...Name[]],
  probe: (name: Name) => Availability<Implementation>,
): Availability<Implementation> {
  for (const name of names) {
    const availability = probe(name)
    if (availability.ok || availability.familyWithoutRuntime) return availability
  }
  return probe(names[0])
}

/** Returns an available result if any speech language can be synthesized. */
export function probeAnyLanguage<Implementation>(
  probe: (language: SpeechLanguage) => Availability<Implementation>,
): Availability<Implementation> {
  return findFirstAvailable<SpeechLanguage, Implementation>([getDefaultSpeechLanguage(), ...SPEECH_LANGUAGES], probe)
}

/** Resolves the settings to the providers that they select. */
export class ProviderSelector {
  readonly #getContext: () => TtsProviderContext

  constructor(getContext: () => TtsProviderContext) {
    this.#getContext = getContext
  }

  /** Returns whether the settings for `purpose` would select a catalog model once it is installed. */
  usesCatalogModels(purpose: SpeechPurpose): boolean {
    const { settings } = this.#getContext()
    return isBuiltInProvider(settings[purpose].provider) && (purpose === 'stt' || settings.tts.enabled)
  }

  /** A model named in the settings is always used for dictation. For calls, a faster one may replace it. */
  listTranscribers(use: TranscriptionUse): ReturnType<CandidateLister> {
    const context = this.#getContext()
    const configured = this.#probeConfiguredTranscriber(context)
    const isFixed = use === 'dictation' && getConfiguredModel(context) !== undefined
    if (!configured.ok || isFixed || !this.usesCatalogModels('stt')) return [configured]
    const alternatives = listCatalogModels('stt')
      .map(({ id }) => probeBuiltInTranscriber(context, id))
      .filter(({ ok, detail }) => ok && detail !== configured.detail)
    return [configured, ...alternatives]
  }

  #probeConfiguredTranscriber(context: TtsProviderContext): Availability<Transcriber> {
    const { provider } = context.settings.stt
    if (provider === 'off') return createUnavailable(messages.sttOff(), messages.enableHint())
    return findFirstAvailable(provider === 'auto' ? LOCAL_STT_PROVIDERS : [provider], (name) =>
      sttProviders[name](context),
    )
  }

  probeSynthesizer(language: SpeechLanguage): Availability<Synthesizer> {
    const context = this.#getContext()
    const { provider, enabled } = context.settings.tts
    if (provider === 'off' || !enabled) return createUnavailable(messages.ttsOff(), messages.enableHint())
    return findFirstAvailable(provider === 'auto' ? LOCAL_TTS_PROVIDERS : [provider], (name) =>
      ttsProviders[name](context, language),
    )
  }
}
