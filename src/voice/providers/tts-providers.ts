import { existsSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { basename, join } from 'node:path'
import { getErrorMessage, UserError } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { expandHome } from '../../platform/paths.ts'
import type { SpeechLanguage } from '../../protocol/speech-language.ts'
import type { TtsProvider } from '../../protocol/voice-providers.ts'
import { findCatalogModel } from '../models/catalog.ts'
import { normalizeForSpeech } from '../text/normalize-for-speech.ts'
import { hasSpeaker, parseVoiceName, probeModel } from './builtin.ts'
import { probeCommand, substitutePlaceholders } from './command.ts'
import type { McpSynthesizer } from './mcp.ts'
import { probeOpenai } from './openai.ts'
import {
  type Availability,
  createProviderError,
  createTemporaryDirectory,
  createUnavailable,
  getSynthesisTimeoutMs,
  type ProviderContext,
  probeProgram,
  runProviderProgram,
  type Synthesizer,
} from './provider.ts'

const messages = getMessages('voice', 'ttsProviders')

export type TtsProviderContext = ProviderContext & { mcp: McpSynthesizer }

const VOICE_LIST_TIMEOUT_MS = 20_000

const KOREAN_VOICE_PATTERN = /^ko(?![a-z])|yuna|suhyun|sora|jian|minsu|heami|korea|\p{Script=Hangul}/iu

// The text is passed on stdin and the other values in environment variables, so the script is constant.
const POWERSHELL_SCRIPT = [
  "$ErrorActionPreference = 'Stop'",
  'Add-Type -AssemblyName System.Speech',
  '$speech = New-Object System.Speech.Synthesis.SpeechSynthesizer',
  '$voice = $env:BORI_VOICE',
  'if (-not $voice) { $voice = ($speech.GetInstalledVoices() | Where-Object { $_.VoiceInfo.Culture.TwoLetterISOLanguageName -eq $env:BORI_LANGUAGE } | Select-Object -First 1).VoiceInfo.Name }',
  "if (-not $voice) { throw ('Windows has no voice for ' + $env:BORI_LANGUAGE) }",
  '$speech.SelectVoice($voice)',
  '$speech.SetOutputToWaveFile($env:BORI_OUT)',
  '$speech.Speak((New-Object IO.StreamReader([Console]::OpenStandardInput(), [Text.Encoding]::UTF8)).ReadToEnd())',
  '$speech.Dispose()',
].join('; ')

function getConfiguredVoice({ settings: { tts } }: ProviderContext, language: SpeechLanguage): string | undefined {
  const voice = typeof tts.voice === 'string' ? tts.voice : tts.voice[language]
  return voice && voice !== 'auto' ? voice : undefined
}

/**
 * Returns the configured voice for a provider with monolingual voices, or undefined if it does not match `language`.
 */
function getSystemVoice(context: ProviderContext, language: SpeechLanguage): string | undefined {
  const voice = getConfiguredVoice(context, language)
  if (!voice || findCatalogModel(parseVoiceName(voice).name)) return undefined
  if (typeof context.settings.tts.voice !== 'string' || /multilingual/i.test(voice)) return voice
  return KOREAN_VOICE_PATTERN.test(basename(voice)) === (language === 'ko') ? voice : undefined
}

/** `say` and `espeak-ng` interpret text in double square brackets as commands. */
function stripEmbeddedCommands(text: string, language: SpeechLanguage): string {
  return normalizeForSpeech(text, language).replace(/\[+|\]+/g, ' ')
}

interface ProgramInvocation {
  args: string[]
  input: string
  variables?: Record<string, string>
}

/** Returns a `Synthesizer` that runs `program`, which reads text from stdin and writes an audio file. */
function createProgramSynthesizer(
  { environment, engine }: ProviderContext,
  program: string,
  createInvocation: (text: string, outputPath: string) => ProgramInvocation,
  { canPlayDirectly = false, isSilentAndLocal = true } = {},
): Synthesizer {
  /** Resolves to undefined if the program played `text` itself. */
  async function runSynthesis(text: string, signal?: AbortSignal): Promise<Buffer | undefined> {
    await using directory = await createTemporaryDirectory()
    const outputPath = join(directory.path, 'speech.wav')
    const { args, input, variables } = createInvocation(text, outputPath)
    const env = { ...environment, PYTHONUTF8: '1', ...variables }
    const timeoutMs = getSynthesisTimeoutMs(text)
    const stdout = await runProviderProgram(program, args, { env, input, signal, timeoutMs })
    return canPlayDirectly && stdout.length === 0 ? undefined : await readFile(outputPath).catch(() => stdout)
  }
  const throwNoAudio = (): never => {
    throw createProviderError(basename(program), 'no audio output')
  }
  return {
    async synthesize(text, signal) {
      const bytes = await runSynthesis(text, signal)
      return bytes && engine.decode(bytes).catch(throwNoAudio)
    },
    ...(isSilentAndLocal && { verify: async () => void ((await runSynthesis('1'))?.length || throwNoAudio()) }),
  }
}

const createVoiceError = (provider: string, voice: string): UserError =>
  new UserError(messages.unknownVoice({ provider, voice }), 'provider_failed')

/** `say` substitutes its default voice for an unknown one, so `voice` is looked up in its list. */
async function verifySayVoice({ environment }: ProviderContext, program: string, voice: string): Promise<void> {
  const list = await runProviderProgram(program, ['-v', '?'], { env: environment, timeoutMs: VOICE_LIST_TIMEOUT_MS })
  const lines = list.toString().toLowerCase().split('\n')
  if (!lines.some((line) => line.startsWith(`${voice.toLowerCase()} `))) throw createVoiceError('say', voice)
}

function getPiperVoicePath(context: ProviderContext, language: SpeechLanguage): string | undefined {
  const configuredPath = getSystemVoice(context, language)
  if (configuredPath) return expandHome(configuredPath)
  const model = findCatalogModel('piper-ljspeech')
  const path = model && join(context.models.locate(model).directory, 'en_US-ljspeech-medium.onnx')
  return language === 'en' ? path : undefined
}

export const ttsProviders: Record<
  TtsProvider,
  (context: TtsProviderContext, language: SpeechLanguage) => Availability<Synthesizer>
> = {
  builtin(context, language) {
    const { name, speaker } = parseVoiceName(getConfiguredVoice(context, language) ?? 'auto')
    const availability = probeModel(context, 'tts', name, language)
    if (!availability.ok) return availability
    const { model, detail } = availability
    return {
      ...availability,
      ...(speaker &&
        !hasSpeaker(model, speaker) && { verify: () => Promise.reject(createVoiceError(detail, speaker)) }),
      preload: () => context.engine.preload(availability.model),
      synthesize: (text, signal) => context.engine.synthesize(availability.model, text, language, { speaker, signal }),
    }
  },

  say: (context, language) =>
    probeProgram(['say'], 'macOS', context.environment, (program) => {
      const voice = getSystemVoice(context, language) ?? { ko: 'Yuna', en: 'Samantha' }[language]
      const synthesizer = createProgramSynthesizer(context, program, (text, outputPath) => ({
        args: ['-v', voice, '-o', outputPath, '--data-format=LEI16@22050', '-f', '-'],
        input: stripEmbeddedCommands(text, language),
      }))
      return { ...synthesizer, verify: () => verifySayVoice(context, program, voice) }
    }),

  powershell: (context, language) =>
    probeProgram(['powershell'], 'Windows', context.environment, (program) =>
      createProgramSynthesizer(context, program, (text, outputPath) => ({
        args: ['-NoProfile', '-NonInteractive', '-Command', POWERSHELL_SCRIPT],
        input: normalizeForSpeech(text, language),
        variables: {
          BORI_OUT: outputPath,
          BORI_LANGUAGE: language,
          BORI_VOICE: getSystemVoice(context, language) ?? '',
        },
      })),
    ),

  piper(context, language) {
    const voice = getPiperVoicePath(context, language) ?? ''
    const availability = probeProgram(['piper'], 'pip install piper-tts', context.environment, (program) =>
      createProgramSynthesizer(context, program, (text, outputPath) => ({
        args: ['--model', voice, '--output_file', outputPath],
        // Some versions overwrite the output file for each input line.
        input: normalizeForSpeech(text, language).replace(/\s+/g, ' '),
      })),
    )
    return availability.ok && !existsSync(voice)
      ? createUnavailable(messages.noPiperVoice(), messages.piperVoiceHint())
      : availability
  },

  'espeak-ng': (context, language) =>
    probeProgram(['espeak-ng'], 'apt install espeak-ng', context.environment, (program) => {
      const voice = getSystemVoice(context, language) ?? { ko: 'ko', en: 'en-us' }[language]
      const synthesizer = createProgramSynthesizer(context, program, (text, outputPath) => ({
        args: ['-v', voice, '-b', '1', '-s', '150', '-w', outputPath, '--stdin'],
        input: stripEmbeddedCommands(text, language),
      }))
      const verify = async (): Promise<void> =>
        synthesizer.verify?.().catch((error) => {
          throw /voice does not exist/.test(getErrorMessage(error)) ? createVoiceError('espeak-ng', voice) : error
        })
      return { ...synthesizer, verify, isFormantVoice: true }
    }),

  'edge-tts': (context, language) =>
    probeProgram(['edge-tts'], 'pip install edge-tts', context.environment, (program) => {
      const voice = getSystemVoice(context, language) ?? { ko: 'ko-KR-SunHiNeural', en: 'en-US-AriaNeural' }[language]
      const createInvocation = (input: string, outputPath: string): ProgramInvocation => ({
        args: ['--voice', voice, '--file', '-', '--write-media', outputPath],
        input,
      })
      return createProgramSynthesizer(context, program, createInvocation, { isSilentAndLocal: false })
    }),

  openai: (context, language) =>
    probeOpenai(context, (openai) => ({
      async synthesize(input, abortSignal) {
        const voice = getConfiguredVoice(context, language)
        if (openai.isOfficialApi) {
          const { synthesizeRealtime } = await import('./openai-realtime.ts')
          return openai.runRequest(
            (signal) => synthesizeRealtime(openai, input, voice, signal),
            getSynthesisTimeoutMs(input),
            abortSignal,
          )
        }
        const request = JSON.stringify({
          model: 'gpt-4o-mini-tts',
          voice: voice ?? 'nova',
          input,
          response_format: 'wav',
        })
        const body = new Blob([request], { type: 'application/json' })
        const wav = await openai.runRequest(
          async (signal) => (await openai.post('speech', body, signal)).arrayBuffer(),
          getSynthesisTimeoutMs(input),
          abortSignal,
        )
        return context.engine.decode(new Uint8Array(wav))
      },
    })),

  mcp: (context, language) => context.mcp.probe(context, getConfiguredVoice(context, language)),

  command: (context, language) =>
    probeCommand('tts', context.settings.tts.command, context.environment, (program, template) => {
      const voice = getConfiguredVoice(context, language) ?? ''
      const createInvocation = (input: string, outputPath: string): ProgramInvocation => ({
        args: substitutePlaceholders(template, { text: input, out: outputPath, language, voice }),
        input,
      })
      return createProgramSynthesizer(context, program, createInvocation, {
        canPlayDirectly: !template.some((arg) => arg.includes('{out}')),
        isSilentAndLocal: false,
      })
    }),
}
