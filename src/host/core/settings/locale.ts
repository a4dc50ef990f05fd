import { resolveUiLocale, setUiLocale } from '../../../common/localization.ts'

/** Sets the language of this process from the `language` setting. */
export function applyLanguageSetting(setting: unknown): void {
  // An app started from Finder has no LANG, so the shell passes on the system's language.
  const { BORI_LOCALE, LC_ALL, LC_MESSAGES, LANG } = process.env
  const locale = LC_ALL || LC_MESSAGES || LANG || BORI_LOCALE || navigator.language
  setUiLocale(resolveUiLocale(setting, locale))
}
