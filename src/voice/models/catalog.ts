import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import type { SpeechPurpose } from '../../protocol/voice-providers.ts'
import type { ModelFamily } from '../engine/contract.ts'
import type { RealTimeFactors } from '../speed/workload.ts'

export interface CatalogModel {
  id: string
  name: string
  purpose: SpeechPurpose
  family: ModelFamily
  languages: readonly SpeechLanguage[]
  /** The repository id on the Hugging Face hub. */
  repository: string
  /** The directory within `repository` that contains `files`. */
  subdirectory?: string
  files: readonly string[]
  /** The approximate download size. */
  megabytes: number
  licence: string
  /** The time per second of speech relative to Whisper small, on AVX2. Only a model with a cost is recommended. */
  relativeCost?: RealTimeFactors
}

const KOREAN_AND_ENGLISH = ['ko', 'en'] as const

function createWhisperEntry(
  size: string,
  megabytes: number,
  relativeCost: RealTimeFactors,
  licence = 'Apache-2.0',
): CatalogModel {
  return {
    id: `whisper-${size}`,
    name: `Whisper ${size}`,
    purpose: 'stt',
    family: 'whisper',
    languages: KOREAN_AND_ENGLISH,
    repository: `openai/whisper-${size}`,
    files: ['config.json', 'generation_config.json', 'tokenizer.json', 'model.safetensors'],
    megabytes,
    licence,
    relativeCost,
  }
}

/**
 * In descending order of quality. The model after each one is its download fallback.
 */
export const MODEL_CATALOG: readonly CatalogModel[] = [
  createWhisperEntry('large-v3-turbo', 1620, { dictation: 3.5, calls: 3 }, 'MIT'),
  {
    id: 'sense-voice',
    name: 'SenseVoice small',
    purpose: 'stt',
    family: 'sense-voice',
    languages: KOREAN_AND_ENGLISH,
    repository: 'csukuangfj/sherpa-onnx-sense-voice-zh-en-ja-ko-yue-2024-07-17',
    files: ['tokens.txt', 'model.int8.onnx'],
    megabytes: 240,
    licence: 'FunASR Model License',
  },
  createWhisperEntry('small', 970, { dictation: 1, calls: 1 }),
  createWhisperEntry('base', 290, { dictation: 0.35, calls: 0.35 }),
  createWhisperEntry('tiny', 150, { dictation: 0.2, calls: 0.2 }),
  {
    id: 'supertonic-3',
    name: 'Supertonic 3',
    purpose: 'tts',
    family: 'supertonic',
    languages: KOREAN_AND_ENGLISH,
    repository: 'csukuangfj2/sherpa-onnx-supertonic-3-tts-int8-2026-05-11',
    files: [
      'tts.json',
      'unicode_indexer.bin',
      'voice.bin',
      'duration_predictor.int8.onnx',
      'text_encoder.int8.onnx',
      'vector_estimator.int8.onnx',
      'vocoder.int8.onnx',
    ],
    megabytes: 145,
    licence: 'OpenRAIL-M',
  },
  {
    id: 'kokoro',
    name: 'Kokoro',
    purpose: 'tts',
    family: 'kokoro',
    languages: KOREAN_AND_ENGLISH,
    repository: 'onnx-community/Kokoro-82M-v1.0-ONNX',
    files: ['tokenizer.json', 'voices/af_heart.bin', 'voices/jf_alpha.bin', 'onnx/model.onnx'],
    megabytes: 330,
    licence: 'Apache-2.0',
  },
  {
    id: 'piper-ljspeech',
    name: 'Piper LJSpeech',
    purpose: 'tts',
    family: 'piper',
    languages: ['en'],
    repository: 'rhasspy/piper-voices',
    subdirectory: 'en/en_US/ljspeech/medium',
    files: ['en_US-ljspeech-medium.onnx.json', 'en_US-ljspeech-medium.onnx'],
    megabytes: 65,
    licence: 'MIT',
  },
]

export function listCatalogModels(purpose: SpeechPurpose): CatalogModel[] {
  return MODEL_CATALOG.filter((model) => model.purpose === purpose)
}

export function findCatalogModel(id: string): CatalogModel | undefined {
  return MODEL_CATALOG.find((model) => model.id === id)
}
