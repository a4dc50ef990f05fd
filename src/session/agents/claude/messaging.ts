import { isVersionAtLeast } from '../../../common/version.ts'
import type { SessionSnapshot } from '../../../protocol/session-status.ts'

/** The first version of Claude Code that loads a plugin's mod. */
const MINIMUM_MOD_VERSION = '2.1.287'

export interface MessagingInputs {
  /** Undefined while the session's mod is not connected. */
  modState: 'ready' | 'interrupted' | undefined
  entrypoint: string | undefined
  version: string | undefined
  isPluginInstalled: boolean
  needsReload: boolean
}

/** Returns `ready`, or the most specific reason why a live session cannot receive a message. */
export function resolveMessaging(inputs: MessagingInputs): NonNullable<SessionSnapshot['messaging']> {
  const { modState, entrypoint = 'cli', version, isPluginInstalled, needsReload } = inputs
  if (entrypoint !== 'cli') return 'unsupported'
  if (!isPluginInstalled) return 'notConnected'
  if (modState) return modState
  if (version && !isVersionAtLeast(version, MINIMUM_MOD_VERSION)) return 'outdatedAgent'
  return needsReload ? 'needsReload' : 'unreachable'
}
