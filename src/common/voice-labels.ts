import type { InstallProgress, SttProvider, TtsProvider } from '../protocol/voice-providers.ts'
import { getMessages, type Messages } from './localization.ts'

export const runtimeMessages = getMessages('voice', 'runtime')

export const installPhaseLabels = getMessages('voice', 'installPhaseLabels')

/** The display name of each provider, shared by the page and the CLI. */
export const providerLabels: Messages<SttProvider | TtsProvider | 'auto' | 'off'> = getMessages(
  'voice',
  'providerLabels',
)

export function formatMegabytes(megabytes: number): string {
  return megabytes < 1000 ? `${Math.round(megabytes)} MB` : `${(megabytes / 1000).toFixed(1)} GB`
}

export function getInstallPercent({ receivedBytes, totalBytes }: InstallProgress): number {
  return totalBytes > 0 ? Math.floor((100 * receivedBytes) / totalBytes) : 0
}
