import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import type { PcmAudio } from '../audio/pcm-audio.ts'
import type { RealTimeFactors } from '../speed/workload.ts'

export interface TranscriptionHints {
  /** Auto-detected if undefined. */
  language?: SpeechLanguage
  /** Terms expected in the audio. Ignored by models that accept no prompt. */
  vocabulary?: readonly string[]
  /** Korean words and morphemes to prefer over phonetically similar ones. Used only by the built-in Whisper. */
  lexicon?: readonly string[]
}

/** The placeholder in a transcript for speech that the model could not transcribe. */
export const INAUDIBLE_MARKER = '[…]'

export interface SpeedMeasurement {
  factors: RealTimeFactors
  /** A sample of the encoder's output, by which to compare execution providers. Only Whisper has several. */
  fingerprint?: Float32Array
}

export interface SpeechRecognizer {
  /** Transcribes at most 20 s of 16 kHz `samples`. The result may contain `INAUDIBLE_MARKER`. */
  recognize(samples: Float32Array, hints: TranscriptionHints): Promise<string>
  measureSpeed(): Promise<SpeedMeasurement>
}

export interface VoiceModel {
  synthesize(text: string, language: SpeechLanguage, speaker?: string): Promise<PcmAudio>
}

export type ModelFamily = 'whisper' | 'sense-voice' | 'supertonic' | 'kokoro' | 'piper'

/** The GPU execution providers of ONNX Runtime that can run Whisper's encoder, in order of preference. */
export const ACCELERATORS = ['dml', 'webgpu'] as const
export type Accelerator = (typeof ACCELERATORS)[number]

/** A loadable model in `directory`. */
export interface LocalModel {
  family: ModelFamily
  directory: string
  /** If undefined, the model runs on the CPU. */
  accelerator?: Accelerator
}

/** The RPC interface of the engine process. */
export interface EngineFunctions {
  load(model: LocalModel): Promise<void>
  transcribe(model: LocalModel, audio: PcmAudio, hints: TranscriptionHints): Promise<string>
  synthesize(model: LocalModel, text: string, language: SpeechLanguage, speaker?: string): Promise<PcmAudio>
  measureSpeed(model: LocalModel): Promise<SpeedMeasurement>
  measureReferenceModel(directory: string): Promise<SpeedMeasurement>
  listAccelerators(): Promise<Accelerator[]>
  hasSpeech(audio: PcmAudio): Promise<boolean>
  decode(source: string | Uint8Array, sampleRate?: number): Promise<PcmAudio>
  convertWhisper(source: string, target: string): Promise<void>
  extractPackage(tarball: string, directory: string): Promise<void>
}

export const MAX_AUDIO_MINUTES = 30
export const MAX_AUDIO_MEGABYTES = 400

/** The message of the error that `decode` throws if the audio exceeds `MAX_AUDIO_MINUTES`. */
export const AUDIO_TOO_LONG_MESSAGE = 'audio exceeds the maximum duration'
