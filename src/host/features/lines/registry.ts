import type { RealLineId } from '../../../protocol/line-ids.ts'
import type { Settings } from '../../../protocol/settings.ts'
import { androidProvider } from './android/provider.ts'
import { macProvider } from './mac/provider.ts'
import type { LineProvider } from './provider.ts'
import { sipProvider } from './sip/provider.ts'

/** The providers in the priority order of `lines.use: auto`. */
export const lineProviders: Record<RealLineId, LineProvider> = {
  android: androidProvider,
  sip: sipProvider,
  mac: macProvider,
}

export const LINE_IDS_BY_PRIORITY = Object.keys(lineProviders) as RealLineId[]

export const listSupportedLines = (): RealLineId[] =>
  LINE_IDS_BY_PRIORITY.filter((id) => lineProviders[id].isSupported())

/** Returns the first of `supportedIds` that `settings.use` allows and that is configured. */
export function selectLine(settings: Settings['lines'], supportedIds: readonly RealLineId[]): RealLineId | undefined {
  return LINE_IDS_BY_PRIORITY.find(
    (id) =>
      supportedIds.includes(id) && [id, 'auto'].includes(settings.use) && lineProviders[id].isConfigured(settings),
  )
}
