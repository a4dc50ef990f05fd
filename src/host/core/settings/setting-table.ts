import { z } from 'zod'
import { type SettingPath, type Settings, settingsSchema } from '../../../protocol/settings.ts'

/** Values by dotted path. A setting that is absent has its default. */
export type SettingValues = Record<string, unknown>

/** The schema of each setting, by dotted path. */
export const SETTING_SCHEMAS = new Map<string, z.ZodType>()
/** The dotted paths of the objects that group settings, such as `chat`. */
export const GROUP_PATHS = new Set<string>()

function registerGroup(group: z.ZodObject, prefix: string): void {
  for (const [key, schema] of Object.entries<z.ZodType>(group.shape)) {
    const inner = schema instanceof z.ZodPrefault ? schema.unwrap() : schema
    if (inner instanceof z.ZodObject) {
      GROUP_PATHS.add(prefix + key)
      registerGroup(inner, `${prefix}${key}.`)
    } else SETTING_SCHEMAS.set(prefix + key, schema)
  }
}
registerGroup(settingsSchema, '')

/**
 * Safety-related settings, each with its values in order from the strictest; an unlisted value is the loosest. An error
 * in `settings.json` never loosens one.
 */
export const GUARDED_SETTINGS: Partial<Record<string, readonly unknown[]>> = {
  'chat.permissionMode': ['plan', 'default', 'acceptEdits'],
  'history.retentionDays': [0],
  'hotkeys.allow': [''],
  'lines.use': ['off'],
  'lines.sip.transport': ['tls'],
  'lines.sip.srtp': [true],
  'lines.sip.presentsCallerId': [false],
} satisfies Partial<Record<SettingPath, readonly unknown[]>>

/**
 * Guarded settings whose effect cannot be undone. After an error they take their strictest value, not their last valid
 * one.
 */
export const IRREVERSIBLE_SETTINGS: readonly string[] = ['history.retentionDays'] satisfies SettingPath[]

/** Nests `values`, each of which must be valid, and fills in the defaults. */
export function buildSettings(values: SettingValues): Settings {
  const root: SettingValues = {}
  for (const [path, value] of Object.entries(values)) {
    const keys = path.split('.')
    let group = root
    for (const key of keys.slice(0, -1)) {
      group[key] ??= {}
      group = group[key] as SettingValues
    }
    group[keys.at(-1) ?? ''] = value
  }
  return settingsSchema.parse(root)
}

export const getSettingValue = (settings: Settings, path: string): unknown =>
  path.split('.').reduce<unknown>((group, key) => Object(group)[key], settings)
