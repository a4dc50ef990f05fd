/** The UI locales, in the picker's order. `id` is a BCP 47 tag, passed to `Intl` as it is. */
export const UI_LOCALES = [
  { id: 'en', nativeName: 'English' },
  { id: 'ko', nativeName: '한국어' },
] as const

export type UiLocale = (typeof UI_LOCALES)[number]['id']

export const UI_LOCALE_IDS: readonly UiLocale[] = UI_LOCALES.map(({ id }) => id)

/** The fallback when no UI locale matches the system locale. */
export const DEFAULT_UI_LOCALE: UiLocale = 'en'
