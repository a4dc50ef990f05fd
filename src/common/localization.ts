import { IntlMessageFormat } from 'intl-messageformat'
import { DEFAULT_UI_LOCALE, UI_LOCALE_IDS, type UiLocale } from '../protocol/locales.ts'
import type { Catalog } from './locales/catalog.ts'
import { catalogs } from './locales/index.ts'

export type MessageValues = Record<string, string | number>
export type Messages<Key extends string> = Record<Key, (values?: MessageValues) => string>
type MessageTable = Record<string, string>
type MessageTables = Partial<Record<UiLocale, MessageTable>>

// The default enumerates every ICU locale, which takes longer than the rest of a command's start.
IntlMessageFormat.resolveLocale = (locale) => new Intl.Locale(String(locale))

let currentLocale: UiLocale = DEFAULT_UI_LOCALE

export function getUiLocale(): UiLocale {
  return currentLocale
}

export function setUiLocale(locale: UiLocale): void {
  currentLocale = locale
}

/** Returns `setting` if it is a locale id, otherwise the match for `systemLocale`, such as `ko_KR.UTF-8` or `en-US`. */
export function resolveUiLocale(setting: unknown, systemLocale: string): UiLocale {
  const systemTag = systemLocale.replace('_', '-')
  return (
    UI_LOCALE_IDS.find((id) => id === setting) ??
    UI_LOCALE_IDS.find((id) => new RegExp(`^${id}(?![a-z])`, 'i').test(systemTag)) ??
    DEFAULT_UI_LOCALE
  )
}

/** Returns one table in every locale that has it. */
export function getMessageTables(feature: keyof Catalog, table: string): MessageTables {
  return Object.fromEntries(
    UI_LOCALE_IDS.map((id) => [id, (catalogs[id][feature] as Record<string, MessageTable> | undefined)?.[table]]),
  )
}

/** Returns a formatter for each message of `tables`. It follows the current locale, and falls back to English. */
export function createMessages(tables: MessageTables): Messages<string> {
  const entries = Object.entries(tables[DEFAULT_UI_LOCALE] ?? {}).map(([key, fallback]) => {
    const compiled: Partial<Record<UiLocale, IntlMessageFormat>> = {}
    const formatMessage = (values?: MessageValues): string => {
      const translation = tables[currentLocale]?.[key]
      const source = translation ?? fallback
      if (!values) return source
      // Plural rules belong to the language of the text.
      const locale = translation === undefined ? DEFAULT_UI_LOCALE : currentLocale
      compiled[locale] ??= new IntlMessageFormat(source, locale, undefined, { ignoreTag: true })
      return String(compiled[locale].format(values))
    }
    return [key, formatMessage]
  })
  return Object.fromEntries(entries)
}

/** Returns the formatters of one table. Pass string literals: the build then inlines the table and drops the catalogs. */
export function getMessages<Feature extends keyof Catalog, Table extends keyof Catalog[Feature] & string>(
  feature: Feature,
  table: Table,
): Messages<keyof Catalog[Feature][Table] & string> {
  return createMessages(getMessageTables(feature, table))
}
