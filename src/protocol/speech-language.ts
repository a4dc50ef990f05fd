/** The languages supported for speech recognition, synthesis and calls. Independent of `UiLocale`. */
export const SPEECH_LANGUAGES = ['ko', 'en'] as const
export type SpeechLanguage = (typeof SPEECH_LANGUAGES)[number]
