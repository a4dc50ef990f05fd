import type { Paths } from '../../../platform/paths.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import type { Settings } from '../../../protocol/settings.ts'
import { TRANSCRIPTION_USES } from '../../../protocol/voice-providers.ts'
import { type ConnectorReader, createSpeechService } from './create-speech-service.ts'

export const canTranscribe = (paths: Paths, settings: Settings): boolean =>
  createSpeechService(paths, () => settings.audio).getCapability('stt').ok

export async function checkVoice(
  paths: Paths,
  settings: Settings,
  readConnector: ConnectorReader,
): Promise<CheckResult[]> {
  const speech = createSpeechService(paths, () => settings.audio, readConnector)
  const { stt, speed, voices, player, recorder } = await speech.getCheckedReport()
  const speedChecks = (stt.ok ? TRANSCRIPTION_USES : []).map((use) => {
    const { ok, detail, fix } = speed[use]
    return { name: `speech-for-${use}`, ok, detail, fix }
  })
  return [
    { name: 'speech-to-text', ...stt },
    ...speedChecks,
    { name: 'text-to-speech-en', ...voices.en },
    { name: 'text-to-speech-ko', ...voices.ko },
    { name: 'audio-player', ...player },
    { name: 'audio-recorder', ...recorder },
  ]
}
