import { existsSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import type { Paths } from '../../../platform/paths.ts'
import { JsonStore } from '../../../platform/store.ts'

// A profile is one of Claude Code's config directories, as selected by CLAUDE_CONFIG_DIR.

export const PROFILES_FILE_NAME = 'claude-profiles.json'

const profilesSchema = z.object({ directories: z.array(z.string()).default([]) })

const openStore = (home: string): JsonStore<typeof profilesSchema> =>
  new JsonStore(join(home, PROFILES_FILE_NAME), 1, profilesSchema)

const resolveLinks = (directory: string): string => (existsSync(directory) ? realpathSync.native(directory) : directory)

export function isSameProfile(a: string, b: string): boolean {
  return a === b || resolveLinks(a) === resolveLinks(b)
}

/** Returns the profiles that were connected to `home`. Throws a UserError if their file does not parse. */
export function readConnectedProfiles(home: string): string[] {
  return openStore(home).read().directories
}

/** Returns `claudeConfig`, followed by the other connected profiles that exist. */
export function listProfiles({ home, claudeConfig }: Pick<Paths, 'home' | 'claudeConfig'>): string[] {
  try {
    const isOther = (profile: string): boolean => existsSync(profile) && !isSameProfile(profile, claudeConfig)
    return [claudeConfig, ...readConnectedProfiles(home).filter(isOther)]
  } catch {
    // `bori doctor` and `bori connect` report the read error.
    return [claudeConfig]
  }
}

export function setProfileConnected(home: string, profile: string, isConnected: boolean): void {
  const profiles = readConnectedProfiles(home)
  const others = profiles.filter((other) => !isSameProfile(other, profile))
  if (others.length < profiles.length === isConnected) return
  openStore(home).write({ directories: isConnected ? [...others, profile] : others })
}
