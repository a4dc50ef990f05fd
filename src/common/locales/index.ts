import type { UiLocale } from '../../protocol/locales.ts'
import type { Translation } from './catalog.ts'
import { catalog as en } from './en/index.ts'
import { catalog as ko } from './ko/index.ts'

export const catalogs: Record<UiLocale, Translation> = { en, ko }
