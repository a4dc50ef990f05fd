import { Option } from 'commander'
import { getMessages } from '../../../common/localization.ts'
import { SPEECH_LANGUAGES } from '../../../protocol/speech-language.ts'
import { PROVIDER_CHOICES } from '../../../protocol/voice-providers.ts'
import type { RegisterCommands } from '../../cli/command.ts'

const messages = getMessages('voice', 'commands')

export const registerVoiceCommands: RegisterCommands = (program, { paths }) => {
  const createLanguageOption = (): Option =>
    new Option('--language <language>', messages.language()).choices(SPEECH_LANGUAGES)
  program
    .command('transcribe')
    .description(messages.transcribe())
    .argument('[file]')
    .option('--record', messages.record())
    .addOption(createLanguageOption())
    .option('--hint <words>', messages.hint())
    .option('--json', messages.json())
    .action(async (file, options) =>
      (await import('./transcribe-and-say.ts')).runTranscribeCommand(paths, file, options),
    )
  program
    .command('say')
    .description(messages.say())
    .argument('<text...>')
    .option('--out <file>', messages.out())
    .addOption(createLanguageOption())
    .option('--json', messages.json())
    .action(async (textArguments, options) =>
      (await import('./transcribe-and-say.ts')).runSayCommand(paths, textArguments.join(' '), options),
    )
  program
    .command('setup')
    .description(messages.setup())
    .command('audio')
    .description(messages.audio())
    .addOption(new Option('--stt <provider>', messages.stt()).choices(PROVIDER_CHOICES.stt))
    .addOption(new Option('--tts <provider>', messages.tts()).choices(PROVIDER_CHOICES.tts))
    .option('--model <model>', messages.model())
    .option('--voice <voice>', messages.voice())
    .option('-y, --yes', messages.yes())
    .option('--measure', messages.measure())
    .option('--status', messages.status())
    .option('--json', messages.json())
    .action(async (options) => (await import('./setup-command.ts')).runAudioSetupCommand(paths, options))
}
