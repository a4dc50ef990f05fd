import { z } from 'zod'
import { declareType, type ServiceDefinition } from './service.ts'
import { attachmentsSettingsShape } from './settings/attachments.ts'
import { generalSettingsShape } from './settings/general.ts'
import { historySettingsShape } from './settings/history.ts'
import { linesSettingsShape } from './settings/lines.ts'
import { petSettingsShape } from './settings/pet.ts'
import { phoneSettingsShape } from './settings/phone.ts'
import { sessionsSettingsShape } from './settings/sessions.ts'
import { vaultSettingsShape } from './settings/vault.ts'
import { voiceSettingsShape } from './settings/voice.ts'

export const settingsSchema = z.object({
  ...generalSettingsShape,
  ...petSettingsShape,
  ...sessionsSettingsShape,
  ...voiceSettingsShape,
  ...phoneSettingsShape,
  ...linesSettingsShape,
  ...historySettingsShape,
  ...vaultSettingsShape,
  ...attachmentsSettingsShape,
})

export type Settings = z.output<typeof settingsSchema>

type DottedPaths<T> = {
  [Key in keyof T & string]-?: NonNullable<T[Key]> extends unknown[] | string | number | boolean
    ? Key
    : Key | `${Key}.${DottedPaths<NonNullable<T[Key]>>}`
}[keyof T & string]

/** A setting's dotted path, such as `chat.model`. */
export type SettingPath = DottedPaths<Settings>

/** An error in `settings.json`. */
export interface SettingsIssue {
  /** Names the invalid key and value, and the effective value used instead. */
  message: string
  /** The effective value of an invalid setting. Saving it resolves the issue. */
  fallback?: { path: SettingPath; value: unknown }
}

export interface SettingsState {
  /** The effective values. */
  values: Settings
  issues: SettingsIssue[]
  filePath: string
}

export const settingsService = {
  name: 'settings',
  state: declareType<SettingsState>(),
  events: {},
  commands: {
    set: { input: z.object({ path: z.string().max(200), value: z.unknown() }), output: declareType<void>() },
  },
} as const satisfies ServiceDefinition
