import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { voiceService } from '../../../protocol/voice.ts'
import type { SpeechService } from '../../../voice/speech-service.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import type { HostCore } from '../../core/core.ts'
import type { DictationController } from './dictation-controller.ts'

const messages = getMessages('voice', 'slashCommands')

function parseToggleArgument(argument: string, currentValue: boolean): boolean {
  const value = argument.trim().toLowerCase()
  if (!['', 'on', 'off', '켜기', '끄기'].includes(value)) throw new UserError(messages.usage(), 'usage')
  return value === '' ? !currentValue : ['on', '켜기'].includes(value)
}

export function addVoiceSlashCommands(
  { settings, desktop, services }: Pick<HostCore, 'settings' | 'desktop' | 'services'>,
  {
    chat,
    speech,
    dictation,
    setListening,
  }: { chat: ChatApi; speech: SpeechService; dictation: DictationController; setListening(enabled: boolean): void },
): void {
  chat.addCommand({
    name: 'voice',
    argumentHint: '[on|off]',
    description: messages.voice,
    run: (argument) => {
      if (!desktop.isWindowed && !services.hasPageSubscriber(voiceService)) throw new UserError(messages.noWindow())
      setListening(parseToggleArgument(argument, dictation.isListening))
      return undefined
    },
  })
  chat.addCommand({
    name: 'tts',
    argumentHint: '[on|off]',
    description: messages.tts,
    run: (argument) => {
      const enabled = parseToggleArgument(argument, settings.current.audio.tts.autoSpeak)
      if (enabled) speech.assertAvailable('tts')
      settings.set('audio.tts.autoSpeak', enabled)
      return enabled ? messages.autoSpeakOn() : messages.autoSpeakOff()
    },
  })
}
