import { access, readFile, writeFile } from 'node:fs/promises'
import { dirname, join, resolve } from 'node:path'
import type { ServiceClient } from '../../../common/client.ts'
import { getErrorCode, UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { writePrivateFile } from '../../../platform/files.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { SpeechLanguage } from '../../../protocol/speech-language.ts'
import type { voiceService } from '../../../protocol/voice.ts'
import { encodeWav } from '../../../voice/audio/wav.ts'
import { createTemporaryDirectory } from '../../../voice/providers/provider.ts'
import type { SpeechService } from '../../../voice/speech-service.ts'
import { hasTerminal, printJson, printLine, printStderr, promptUser } from '../../cli/output.ts'
import { withHost } from '../../cli/with-host.ts'
import { readSettings } from '../../core/settings/settings-file.ts'
import { createSpeechService } from './create-speech-service.ts'
import { serializeSynthesis, serializeTranscription } from './serializers.ts'

const messages = getMessages('voice', 'transcribeAndSay')

export type VoiceClient = ServiceClient<typeof voiceService>

/**
 * Calls `callback` with the host's voice service, which has the models loaded, and with this process's player and
 * recorder.
 */
export function withVoiceService<Result>(
  paths: Paths,
  callback: (
    voiceClient: VoiceClient,
    localSpeech: Pick<SpeechService, 'getPlayer' | 'getRecorder'>,
  ) => Promise<Result>,
): Promise<Result> {
  const settings = readSettings(paths).audio
  const localSpeech = createSpeechService(paths, () => settings)
  return withHost(paths, (host) => callback(host.getService<typeof voiceService>('voice'), localSpeech))
}

async function recordToFile(
  voiceClient: VoiceClient,
  localSpeech: Pick<SpeechService, 'getRecorder'>,
  path: string,
): Promise<string> {
  if (!hasTerminal()) throw new UserError(messages.noTerminal(), 'usage')
  const { ok, detail, fix } = (await voiceClient.call('getReport')).stt
  if (!ok) throw new UserError(`${detail} ${fix}`)
  const recorder = localSpeech.getRecorder()
  const stopController = new AbortController()
  void promptUser(messages.recording(), stopController.signal).then(() => stopController.abort())
  const recording = await recorder.record(stopController.signal).finally(() => stopController.abort())
  if (recording.warning) printStderr(recording.warning)
  await writeFile(path, encodeWav(recording))
  return path
}

export async function runTranscribeCommand(
  paths: Paths,
  file: string | undefined,
  options: { record?: true; language?: SpeechLanguage; hint?: string; json?: true },
): Promise<void> {
  if (Boolean(file) === Boolean(options.record)) throw new UserError(messages.usage(), 'usage')
  const hints = { language: options.language, vocabulary: options.hint?.split(/\s*,\s*/).filter(Boolean) }
  const transcript = await withVoiceService(paths, async (voiceClient, localSpeech) => {
    const transcribeFile = (path: string): Promise<string> => voiceClient.call('transcribe', { path, ...hints })
    if (file) return transcribeFile(resolve(file))
    await using directory = await createTemporaryDirectory()
    return await transcribeFile(await recordToFile(voiceClient, localSpeech, join(directory.path, 'a.wav')))
  })
  if (options.json) printJson(serializeTranscription(transcript))
  else if (transcript) printLine(transcript)
  else printStderr(messages.noSpeech())
}

export async function runSayCommand(
  paths: Paths,
  text: string,
  { out, language, json }: { out?: string; language?: SpeechLanguage; json?: true },
): Promise<void> {
  if (out && /\.(mp3|m4a|aac|ogg|opus|webm|flac|aiff?)$/i.test(out)) throw new UserError(messages.onlyWav(), 'usage')
  await withVoiceService(paths, async (voiceClient, localSpeech) => {
    const utterance = await voiceClient.call('synthesize', { text, language })
    if (out) {
      if (!utterance) throw new UserError(messages.noOutputFile())
      const wavBytes = await readFile(utterance.file)
      try {
        // A missing output directory is reported as an error instead of being created.
        await access(dirname(out))
        writePrivateFile(out, wavBytes)
      } catch (error) {
        throw new UserError(messages.writeFailed({ path: out, cause: getErrorCode(error) ?? '' }))
      }
    } else if (utterance) await localSpeech.getPlayer().play(utterance.file)
    if (json) printJson(serializeSynthesis(out ? resolve(out) : utterance?.file))
  })
}
