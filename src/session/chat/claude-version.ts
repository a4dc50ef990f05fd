import { isVersionAtLeast } from '../../common/version.ts'

/** The oldest supported Claude Code version. The tests run against it. */
export const MINIMUM_CLAUDE_VERSION = '2.1.300'

export function isSupportedVersion(version: string | undefined): boolean {
  return version !== undefined && /^\d+\.\d+\.\d+/.test(version) && isVersionAtLeast(version, MINIMUM_CLAUDE_VERSION)
}
