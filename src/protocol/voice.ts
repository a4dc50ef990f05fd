import { z } from 'zod'
import { createRefineOptions } from './requirement.ts'
import { declareType, emptyInputSchema, type ServiceDefinition } from './service.ts'
import { SPEECH_LANGUAGES, type SpeechLanguage } from './speech-language.ts'
import { type InstallStates, PROVIDER_CHOICES, type VoiceReport } from './voice-providers.ts'

export interface VoiceState {
  isListening: boolean
  isSpeaking: boolean
  installs: InstallStates
}

export interface SynthesizedUtterance {
  /** The path of a WAV file. Only the 50 most recent files are retained. */
  file: string
  text: string
  language: SpeechLanguage
}

const modelInputSchema = z.object({ id: z.string().max(100) })
const optionalLanguageSchema = z.enum(SPEECH_LANGUAGES).optional()

/** The selections of `bori setup audio`. No field can specify a program to execute. */
export const voiceChoicesSchema = z.object({
  stt: z.enum(PROVIDER_CHOICES.stt).optional(),
  tts: z.enum(PROVIDER_CHOICES.tts).optional(),
  model: z.string().max(4096).optional(),
  voice: z.string().max(4096).optional(),
  autoSpeak: z.boolean().optional(),
  /** An empty string deletes the stored key. */
  openaiKey: z
    .string()
    .trim()
    .refine((key) => /^[!-~]{0,500}$/.test(key), createRefineOptions('apiKey'))
    .optional(),
})

export const voiceService = {
  name: 'voice',
  state: declareType<VoiceState>(),
  events: declareType<{
    synthesized: SynthesizedUtterance
    /** Emitted when the result of `getReport` may have changed. */
    changed: null
    /** `play` and `stopPlayback` are sent only to the page registered by `registerPlayer`. */
    play: { id: string }
    stopPlayback: null
  }>(),
  commands: {
    getReport: { input: emptyInputSchema, output: declareType<VoiceReport>(), cli: true },
    saveChoices: { input: voiceChoicesSchema, output: declareType<void>(), cli: true },
    /**
     * Resolves when the model is installed. Rejects with `install_running` and the progress if an install is active.
     */
    install: { input: modelInputSchema, output: declareType<void>(), cli: true },
    attach: { input: modelInputSchema, output: declareType<void>(), cli: true },
    pause: { input: modelInputSchema, output: declareType<void>() },
    remove: { input: modelInputSchema, output: declareType<void>() },
    /** Deletes the measured speeds, so that the next `MEASUREMENT_INSTALL_ID` install measures again. */
    clearMeasurements: { input: emptyInputSchema, output: declareType<void>(), cli: true },
    transcribe: {
      input: z.object({
        path: z.string().max(4096),
        language: optionalLanguageSchema,
        vocabulary: z.array(z.string()).optional(),
      }),
      output: declareType<string>(),
      cli: true,
    },
    /** Resolves to undefined if the provider played `text` itself. */
    synthesize: {
      input: z.object({ text: z.string(), language: optionalLanguageSchema }),
      output: declareType<SynthesizedUtterance | undefined>(),
      cli: true,
    },
    say: { input: z.object({ text: z.string() }), output: declareType<void>() },
    stopSpeaking: { input: emptyInputSchema, output: declareType<void>() },
    /** Registers the calling page for audio playback. The most recently registered page is used. */
    registerPlayer: { input: emptyInputSchema, output: declareType<void>() },
    reportPlaybackEnd: {
      input: z.object({ id: z.string(), error: z.string().max(500).optional() }),
      output: declareType<void>(),
    },
    setListening: { input: z.object({ enabled: z.boolean() }), output: declareType<void>() },
    cancelTranscription: { input: emptyInputSchema, output: declareType<void>() },
    /** Resolves to true for the first page that calls it after `isListening` becomes true. That page records. */
    claimMicrophone: { input: emptyInputSchema, output: declareType<boolean>() },
  },
} as const satisfies ServiceDefinition
