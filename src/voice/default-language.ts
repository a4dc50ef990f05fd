import { getUiLocale } from '../common/localization.ts'
import { SPEECH_LANGUAGES, type SpeechLanguage } from '../protocol/speech-language.ts'

/** Returns the language of the UI locale if it is a speech language, and otherwise English. */
export function getDefaultSpeechLanguage(): SpeechLanguage {
  return SPEECH_LANGUAGES.find((id) => id === getUiLocale().split('-')[0]) ?? 'en'
}
