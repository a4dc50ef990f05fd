import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { SttProvider } from '../../protocol/voice-providers.ts'
import { type PcmAudio, resampleAudio, SPEECH_SAMPLE_RATE } from '../audio/pcm-audio.ts'
import { encodeWav } from '../audio/wav.ts'
import type { Accelerator, LocalModel, TranscriptionHints } from '../engine/contract.ts'
import { measureModel } from '../speed/measure-model.ts'
import type { RecognizerSpeed } from '../speed/speed-store.ts'
import { measureRecognizer } from '../speed/workload.ts'
import { probeModel } from './builtin.ts'
import { probeCommand, substitutePlaceholders } from './command.ts'
import { probeOpenai } from './openai.ts'
import {
  type Availability,
  createProviderError,
  createTemporaryDirectory,
  getTranscriptionTimeoutMs,
  type ProviderContext,
  probeProgram,
  runProviderProgram,
  type Verifiable,
} from './provider.ts'

export interface Transcriber extends Verifiable {
  /** `accelerator` is the GPU provider that `timing.measureSpeed` selected. */
  transcribe(
    audio: PcmAudio,
    hints: TranscriptionHints,
    signal?: AbortSignal,
    accelerator?: Accelerator,
  ): Promise<string>
  preload?(accelerator?: Accelerator): Promise<void>
  /** Frees the memory that the recognizer holds. */
  release?(): Promise<void>
  /** Undefined for a provider that may be remote, to which Bori sends nothing just to test it. */
  timing?: { key: string; measureSpeed(signal?: AbortSignal): Promise<RecognizerSpeed> }
}

/** Added to the timeout of a Whisper program, which downloads its model on first use, possibly without output. */
const MODEL_DOWNLOAD_TIMEOUT_MS = 30 * 60_000

interface WhisperInvocation {
  directory: string
  model?: string
}

/**
 * The arguments that make each Whisper program write `audio.srt` to `directory`. SRT is the only format all three
 * support.
 */
const whisperPrograms = {
  mlx_whisper: ({ directory, model = 'mlx-community/whisper-large-v3-turbo' }: WhisperInvocation) => ({
    args: [`--model=${model}`, '--output-format=srt', `--output-dir=${directory}`],
    hintOption: '--initial-prompt',
  }),
  'faster-whisper': ({ directory, model = 'small' }: WhisperInvocation) => ({
    args: [`--model_size_or_path=${model}`, `--output=${join(directory, 'audio.srt')}`],
    hintOption: '--initial_prompt',
  }),
  whisper: ({ directory, model = 'small' }: WhisperInvocation) => ({
    args: [`--model=${model}`, '--output_format=srt', `--output_dir=${directory}`],
    hintOption: '--initial_prompt',
  }),
}

function extractSubtitleText(subtitles: string): string {
  return subtitles
    .replace(/^\d+\r?\n.*-->.*$/gm, '')
    .replace(/\s+/g, ' ')
    .trim()
}

/**
 * Writes `audio` to a temporary 16 kHz WAV file, the most widely supported format, and calls `callback` with its path.
 */
async function withTemporaryWav(
  audio: PcmAudio,
  callback: (path: string, directory: string) => Promise<string>,
): Promise<string> {
  await using directory = await createTemporaryDirectory()
  const path = join(directory.path, 'audio.wav')
  await writeFile(path, encodeWav(resampleAudio(audio, SPEECH_SAMPLE_RATE)))
  return await callback(path, directory.path)
}

/** Wraps `transcribe` to return '' for silence and noise, for which a provider would hallucinate text. */
function withSpeechDetection({ engine }: ProviderContext, transcribe: Transcriber['transcribe']): Transcriber {
  return { transcribe: async (audio, ...rest) => ((await engine.hasSpeech(audio)) ? transcribe(audio, ...rest) : '') }
}

export function getConfiguredModel({ settings }: ProviderContext): string | undefined {
  return settings.stt.model === 'auto' ? undefined : settings.stt.model || undefined
}

/** Returns `transcriber`, timed under `key` by transcribing the workload. */
function withTiming(key: string, transcriber: Transcriber): Transcriber {
  const measureSpeed = (signal?: AbortSignal): Promise<RecognizerSpeed> =>
    measureRecognizer((audio) => transcriber.transcribe(audio, { language: 'ko' }, signal))
  return { ...transcriber, timing: { key, measureSpeed } }
}

/** Probes the built-in model `name`: a catalog id, a directory or `auto`. */
export function probeBuiltInTranscriber(context: ProviderContext, name: string): Availability<Transcriber> {
  const { models, engine } = context
  const availability = probeModel(context, 'stt', name)
  if (!availability.ok) return availability
  const prepareModel = async (accelerator?: Accelerator): Promise<LocalModel> => ({
    ...(await models.prepare(availability.model)),
    accelerator,
  })
  return {
    ...availability,
    preload: async (accelerator) => engine.preload(await prepareModel(accelerator)),
    release: async () => engine.release((await prepareModel()).directory),
    transcribe: async (audio, hints, signal, accelerator) =>
      engine.transcribe(await prepareModel(accelerator), audio, hints, signal),
    timing: {
      key: availability.modelKey,
      measureSpeed: async (signal) => measureModel(engine, await prepareModel(), signal),
    },
  }
}

export const sttProviders: Record<SttProvider, (context: ProviderContext) => Availability<Transcriber>> = {
  builtin: (context) => probeBuiltInTranscriber(context, getConfiguredModel(context) ?? 'auto'),

  'local-whisper': (context) =>
    probeProgram(
      ['mlx_whisper', 'faster-whisper', 'whisper'],
      'pip install openai-whisper',
      context.environment,
      (program, name) =>
        withTiming(
          `${name}:${getConfiguredModel(context) ?? 'auto'}`,
          withSpeechDetection(context, (audio, { language, vocabulary = [] }, signal) =>
            withTemporaryWav(audio, async (path, directory) => {
              const { args, hintOption } = whisperPrograms[name]({ directory, model: getConfiguredModel(context) })
              if (language) args.push(`--language=${language}`)
              if (vocabulary.length > 0) args.push(`${hintOption}=${vocabulary.join(' ')}`)
              const env = { ...context.environment, PYTHONUTF8: '1' }
              const timeoutMs = MODEL_DOWNLOAD_TIMEOUT_MS + getTranscriptionTimeoutMs(audio)
              const stdout = await runProviderProgram(program, [path, ...args], { env, signal, timeoutMs })
              // whisper exits with 0 even if it skips a file, and prints the reason to stdout.
              const subtitles = await readFile(join(directory, 'audio.srt'), 'utf8').catch(() => {
                throw createProviderError(name, stdout.toString() || 'no transcript')
              })
              return extractSubtitleText(subtitles)
            }),
          ),
        ),
    ),

  openai: (context) =>
    probeOpenai(context, (openai) =>
      withSpeechDetection(context, (audio, hints, signal) =>
        openai.transcribe(audio, getConfiguredModel(context), hints, signal),
      ),
    ),

  command: (context) =>
    probeCommand('stt', context.settings.stt.command, context.environment, (program, argsTemplate) =>
      withSpeechDetection(context, (audio, hints, signal) =>
        withTemporaryWav(audio, async (path) => {
          const args = substitutePlaceholders(argsTemplate, { path, language: hints.language ?? 'auto' })
          const options = { env: context.environment, signal, timeoutMs: getTranscriptionTimeoutMs(audio) }
          return new TextDecoder().decode(await runProviderProgram(program, args, options)).trim()
        }),
      ),
    ),
}
