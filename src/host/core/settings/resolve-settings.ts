import type { Node } from 'jsonc-parser'
import { z } from 'zod'
import { describeIssues } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { describeValue } from '../../../common/schema-issues.ts'
import { toSingleLine } from '../../../common/single-line.ts'
import { getJsonValue } from '../../../platform/json.ts'
import type { SettingPath, Settings, SettingsIssue } from '../../../protocol/settings.ts'
import {
  buildSettings,
  GROUP_PATHS,
  GUARDED_SETTINGS,
  getSettingValue,
  IRREVERSIBLE_SETTINGS,
  SETTING_SCHEMAS,
  type SettingValues,
} from './setting-table.ts'

const messages = getMessages('settings', 'resolveSettings')

/** Matches keys that users add as JSON comments. */
const ANNOTATION_KEY_PATTERN = /^(?:[$_#]|\/\/)/

export interface ResolvedSettings {
  settings: Settings
  issues: SettingsIssue[]
  /** The values that the file has set validly, now or before they became invalid. Undefined if it never was readable. */
  lastGood?: SettingValues
}

interface PropertyEntry {
  /** A key that itself contains a dot is not split, so `keys` can differ from `path.split('.')`. */
  keys: string[]
  path: string
  /** Undefined when a syntax error hides the value. */
  node?: Node
}

/** Lists the properties below `object` in source order, descending into known groups only. */
function listEntries(object: Node | undefined, parentKeys: string[] = []): PropertyEntry[] {
  return (object?.children ?? []).flatMap(({ children: [name, node] = [] }) => {
    const key = String(name?.value)
    const keys = [...parentKeys, key]
    const path = keys.join('.')
    if (path === 'version' || ANNOTATION_KEY_PATTERN.test(key)) return []
    const isGroup = GROUP_PATHS.has(path) && !key.includes('.') && node?.type === 'object'
    return isGroup ? listEntries(node, keys) : [{ keys, path, node }]
  })
}

const normalizeKey = (key: string): string => key.toLowerCase().replace(/[^a-z\d.]/g, '')

/** Returns the one setting or group that `path` names apart from case, punctuation and nesting, if there is one. */
function findIntendedPath(path: string): string | undefined {
  const knownPaths = [...SETTING_SCHEMAS.keys(), ...GROUP_PATHS]
  const normalized = normalizeKey(path)
  const lastKey = normalized.slice(normalized.lastIndexOf('.') + 1)
  const matches = knownPaths.filter((known) => `.${normalizeKey(known)}`.endsWith(`.${lastKey}`))
  return matches.find((known) => normalizeKey(known) === normalized) ?? (matches.length === 1 ? matches[0] : undefined)
}

const listSettingsUnder = (path: string): string[] =>
  [...SETTING_SCHEMAS.keys()].filter((setting) => `${setting}.`.startsWith(`${path}.`))

function getStricterValue(path: string, first: unknown, second: unknown): unknown {
  const strictness = GUARDED_SETTINGS[path] ?? []
  const getRank = (value: unknown): number => (strictness.includes(value) ? strictness.indexOf(value) : Infinity)
  return getRank(second) < getRank(first) ? second : first
}

const groupSchema = z.object({})
const DEFAULT_SETTINGS = buildSettings({})

/**
 * Resolves the effective settings from `root`, the parsed part of `settings.json`. A setting with an invalid value
 * takes its value in `previous`; without one, a guarded setting takes its strictest value and any other its default.
 * `previous` is undefined if no file has been read before. `isDamaged` means that `root` may be incomplete or wrong.
 */
export function resolveSettings(
  root: Node | undefined,
  previous: SettingValues | undefined,
  isDamaged: boolean,
): ResolvedSettings {
  const validValues: SettingValues = {}
  const invalidPaths = new Set<string>()
  const errors: { message: string; path?: string }[] = []

  for (const { keys, path, node } of listEntries(root)) {
    const isKnown = (SETTING_SCHEMAS.has(path) || GROUP_PATHS.has(path)) && !keys.at(-1)?.includes('.')
    const intendedPath = isKnown ? path : findIntendedPath(path)
    const schema = SETTING_SCHEMAS.get(path) ?? groupSchema
    const result = isKnown && node ? schema.safeParse(getJsonValue(node)) : undefined
    if (result?.success) {
      validValues[path] = result.data
      invalidPaths.delete(path)
      continue
    }
    for (const setting of intendedPath ? listSettingsUnder(intendedPath) : []) {
      if (isKnown && setting === path) delete validValues[setting]
      invalidPaths.add(setting)
    }
    if (result) {
      const issues = result.error.issues.slice(0, 1).map((issue) => ({ ...issue, path: [path, ...issue.path] }))
      errors.push({ message: `${describeIssues({ issues })}.`, path: SETTING_SCHEMAS.has(path) ? path : undefined })
    } else if (!isDamaged) {
      const example = intendedPath?.split('.').reduceRight((inner, key) => `{"${key}":${inner}}`, '…')
      const shownPath = toSingleLine(path, 80)
      errors.push({
        message: example ? messages.misspelled({ path: shownPath, example }) : messages.unknown({ path: shownPath }),
      })
    }
  }

  const values: SettingValues = {}
  const lastGood: SettingValues = {}
  const tightenedPaths: string[] = []
  for (const path of SETTING_SCHEMAS.keys()) {
    const isSet = Object.hasOwn(validValues, path)
    if (!isDamaged && (isSet || !invalidPaths.has(path))) {
      if (isSet) values[path] = lastGood[path] = validValues[path]
      continue
    }
    const defaultValue = getSettingValue(DEFAULT_SETTINGS, path)
    if (previous && Object.hasOwn(previous, path)) lastGood[path] = previous[path]
    // If an earlier file omitted this setting, its default is known to be intended, unless the file now tries to set
    // it.
    const canUseDefault = previous !== undefined && !invalidPaths.has(path)
    const strictest = GUARDED_SETTINGS[path]?.[0]
    const fallback = IRREVERSIBLE_SETTINGS.includes(path)
      ? strictest
      : (lastGood[path] ?? (canUseDefault ? undefined : strictest) ?? defaultValue)
    // Error recovery can parse a line that was commented out with `#`, so it may tighten a guarded setting but not
    // loosen it.
    const isGuarded = strictest !== undefined
    values[path] = isSet
      ? isGuarded
        ? getStricterValue(path, fallback, validValues[path])
        : validValues[path]
      : fallback
    const isReported = errors.some((error) => error.path === path)
    if (isGuarded && !isReported && values[path] !== (validValues[path] ?? lastGood[path] ?? defaultValue))
      tightenedPaths.push(path)
  }

  const issues = errors.map(({ message, path }): SettingsIssue => {
    if (!path) return { message }
    const fallback = messages.fallback({ value: describeValue(values[path]) })
    return { message: `${message} ${fallback}`, fallback: { path: path as SettingPath, value: values[path] } }
  })
  for (const path of tightenedPaths)
    issues.push({ message: messages.guarded({ path, value: describeValue(values[path]) }) })
  return { settings: buildSettings(values), issues, lastGood: isDamaged ? previous : lastGood }
}
