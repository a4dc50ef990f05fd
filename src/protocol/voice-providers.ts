import type { SpeechLanguage } from './speech-language.ts'

export const STT_PROVIDERS = ['builtin', 'local-whisper', 'openai', 'command'] as const
export const TTS_PROVIDERS = [
  'builtin',
  'say',
  'powershell',
  'piper',
  'espeak-ng',
  'edge-tts',
  'openai',
  'mcp',
  'command',
] as const
export const AUDIO_PLAYERS = ['afplay', 'paplay', 'aplay', 'ffplay', 'mpv', 'powershell'] as const
export const AUDIO_RECORDERS = ['rec', 'arecord', 'ffmpeg'] as const

export type SttProvider = (typeof STT_PROVIDERS)[number]
export type TtsProvider = (typeof TTS_PROVIDERS)[number]
export type SpeechPurpose = 'stt' | 'tts'

export const TRANSCRIPTION_USES = ['dictation', 'calls'] as const
export type TranscriptionUse = (typeof TRANSCRIPTION_USES)[number]

/** The real-time factor, processing time divided by audio duration, that a recognizer should meet for each use. */
export const SPEED_BUDGETS: Record<TranscriptionUse, number> = { dictation: 0.5, calls: 0.25 }
/** Above this, a key is pressed over 4 s after an 8 s prompt, when a line may already have timed out. */
export const MAX_CALL_REAL_TIME_FACTOR = 0.5

export const MAX_RECORDING_SECONDS = 120
export const MAX_SYNTHESIS_CHARACTERS = 5000

/** Whether a capability is available. `fix` is the remediation text, and is empty if `ok` is true. */
export interface CapabilityStatus {
  ok: boolean
  detail: string
  fix: string
}

export interface ModelSummary {
  id: string
  name: string
  purpose: SpeechPurpose
  languages: readonly SpeechLanguage[]
  /** The download size, including any runtime that is not installed yet. */
  megabytes: number
  licence: string
  isInstalled: boolean
  /** The uses for which this is the most accurate model expected to meet the budget on this computer. */
  recommendedUses: TranscriptionUse[]
}

/** The recognizer selected for one use. `ok` is false if there is none, or if it is too slow for calls. */
export interface RecognizerChoice extends CapabilityStatus {
  name: string
  /** Null, like `meetsBudget`, if the recognizer is not measured. */
  realTimeFactor: number | null
  meetsBudget: boolean | null
  needsMeasurement: boolean
}

/** The current status of all voice capabilities. Shared by `bori doctor`, the pages and the MCP tools. */
export interface VoiceReport {
  stt: CapabilityStatus
  /** `ok` if at least one language can be synthesized. `voices` has the status per language. */
  tts: CapabilityStatus
  voices: Record<SpeechLanguage, CapabilityStatus>
  /**
   * `ready`: the provider passed a check or worked when last used. `unchecked`: it is configured, and only a use can
   * check it. `failed`: it failed a check, in at least one language. `missing`: it is not configured.
   */
  readiness: Record<SpeechPurpose, 'ready' | 'unchecked' | 'failed' | 'missing'>
  player: CapabilityStatus
  recorder: CapabilityStatus
  providers: { stt: Record<SttProvider, CapabilityStatus>; tts: Record<TtsProvider, CapabilityStatus> }
  models: ModelSummary[]
  speed: Record<TranscriptionUse, RecognizerChoice> & { processor: string; isMeasured: boolean; wasBusy: boolean }
  hasOpenaiKey: boolean
  /** True if the built-in provider has a model installed for the purpose but not the runtime that loads it. */
  isRuntimeMissing: Record<SpeechPurpose, boolean>
  /** The size of the `RUNTIME_INSTALL_ID` download, or null if the selected providers need no runtime download. */
  runtimeMegabytes: number | null
}

export interface InstallProgress {
  /** `waiting`: the server sent `Retry-After`. */
  phase: 'downloading' | 'waiting' | 'preparing' | 'measuring'
  receivedBytes: number
  totalBytes: number
}

export interface InstallFailure {
  phase: 'failed'
  message: string
  /** The next catalog model, set if the hub rejected the request for this one. */
  fallbackModelId?: string
}

/** Passed instead of a model id to install the runtimes of the selected models. */
export const RUNTIME_INSTALL_ID = 'runtime'

/** Passed instead of a model id to time the recognizers. */
export const MEASUREMENT_INSTALL_ID = 'measurement'

/** The state of each running or failed install, keyed by model id. */
export type InstallStates = Record<string, InstallProgress | InstallFailure>

export const PROVIDER_CHOICES = {
  stt: ['auto', ...STT_PROVIDERS, 'off'],
  tts: ['auto', ...TTS_PROVIDERS, 'off'],
} as const

/** Returns whether `provider` uses the models of the catalog. */
export const isBuiltInProvider = (provider: string): boolean => provider === 'auto' || provider === 'builtin'
