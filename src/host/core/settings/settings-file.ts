import type { Node } from 'jsonc-parser'
import { describeCause, describeIssues, UserError } from '../../../common/errors.ts'
import { getMessages, getUiLocale } from '../../../common/localization.ts'
import { readUserText } from '../../../platform/files.ts'
import { parseJsonDocument } from '../../../platform/json.ts'
import { editJson, ParentTypeError } from '../../../platform/json-edit.ts'
import type { Paths } from '../../../platform/paths.ts'
import { createUnreadableError, validateVersion, writeStoredText } from '../../../platform/store.ts'
import type { Settings, SettingsIssue } from '../../../protocol/settings.ts'
import { getSettingsStamp, MAX_SETTINGS_MEGABYTES, readLastGood } from './last-good.ts'
import { applyLanguageSetting } from './locale.ts'
import { type ResolvedSettings, resolveSettings } from './resolve-settings.ts'
import { SETTING_SCHEMAS, type SettingValues } from './setting-table.ts'

const messages = getMessages('settings', 'settingsFile')

const SETTINGS_VERSION = 1
const MAX_LISTED_ISSUES = 10
const INITIAL_FILE_CONTENT = `{\n  "version": ${SETTINGS_VERSION}\n}\n`

interface SettingsDocument {
  source: string
  encode(source: string): Buffer
  root?: Node
  /** Why `root` may be incomplete, as a clause. */
  parseError?: string
}

/** Throws when the file cannot be read as text, or has a newer format. */
function readDocument(paths: Paths, previous: SettingValues = {}): SettingsDocument {
  const { text: source, encode } = readUserText(paths.settings, MAX_SETTINGS_MEGABYTES)
  const { root, syntaxError } = parseJsonDocument(source, { allowComments: true })
  const version = root?.children?.find(({ children }) => children?.[0]?.value === 'version')
  validateVersion(paths.settings, version?.children?.[1]?.value, SETTINGS_VERSION)
  // An editor truncates the file before it writes, and a full disk can leave it so.
  const isTruncated = !source.trim() && Object.keys(previous).length > 0 && getSettingsStamp(paths) !== undefined
  return { source, encode, root, parseError: isTruncated ? messages.empty() : syntaxError }
}

/** Returns the stored last good values that the present schema accepts. */
function readPreviousValues(paths: Paths): SettingValues | undefined {
  const values = readLastGood(paths)?.values
  const isValid = ([path, value]: [string, unknown]): unknown => SETTING_SCHEMAS.get(path)?.safeParse(value).success
  return values && Object.fromEntries(Object.entries(values).filter(isValid))
}

function resolveFile(paths: Paths, previous: SettingValues | undefined): ResolvedSettings {
  const withIssue = (resolved: ResolvedSettings, message: string): ResolvedSettings => ({
    ...resolved,
    issues: [{ message }, ...resolved.issues],
  })
  try {
    const { root, parseError } = readDocument(paths, previous)
    const resolved = resolveSettings(root, previous, parseError !== undefined)
    return parseError ? withIssue(resolved, messages.damaged({ cause: parseError })) : resolved
  } catch (error) {
    const message = error instanceof UserError ? error.message : messages.damaged({ cause: describeCause(error) })
    return withIssue(resolveSettings(undefined, previous, true), message)
  }
}

/** Reads `settings.json` and sets this process's UI locale from it. Never throws: errors are returned as `issues`. */
export function loadSettings(paths: Paths, previous = readPreviousValues(paths)): ResolvedSettings {
  const previousLocale = getUiLocale()
  let resolved = resolveFile(paths, previous)
  applyLanguageSetting(resolved.settings.language)
  if (resolved.issues.length > 0 && getUiLocale() !== previousLocale) resolved = resolveFile(paths, previous)
  const omittedCount = resolved.issues.length - MAX_LISTED_ISSUES
  if (omittedCount > 0)
    resolved.issues.splice(MAX_LISTED_ISSUES, omittedCount, { message: messages.more({ count: omittedCount }) })
  return resolved
}

/** Returns the effective settings, for commands that need no host. */
export const readSettings = (paths: Paths): Settings => loadSettings(paths).settings

export const formatIssues = (paths: Paths, issues: SettingsIssue[]): string[] =>
  issues.map(({ message }) => `${paths.settings}: ${message}`)

function validateSetting(path: string, value: unknown): void {
  const schema = SETTING_SCHEMAS.get(path)
  if (!schema) throw new UserError(messages.unknown({ path }), 'usage')
  const [issue] = schema.safeParse(value).error?.issues ?? []
  if (!issue) return
  const cause = describeIssues({ issues: [{ ...issue, path: [path, ...issue.path] }] })
  // `details` is for the setting's own field, where the dotted path would add nothing.
  throw new UserError(
    messages.rejected({ cause }),
    'usage',
    messages.reason({ cause: describeIssues({ issues: [issue] }) }),
  )
}

/** Returns the bytes of the file with the edit made. Throws the cause when the file must be corrected first. */
function editFile(paths: Paths, previous: SettingValues, path: string, value: unknown): Buffer {
  const { source, encode, root, parseError } = readDocument(paths, previous)
  if (parseError) throw new Error(parseError)
  // Without a root the file is missing or holds only comments.
  const base = root ? source : source + (/[^\n]$/.test(source) ? '\n' : '') + INITIAL_FILE_CONTENT
  return encode(editJson(base, path.split('.'), value))
}

/** Sets `path` in the user's file, or removes it when `value` is undefined. No other byte changes. */
export function saveSetting(paths: Paths, previous: SettingValues, path: string, value: unknown): void {
  validateSetting(path, value)
  let content: Buffer
  try {
    content = editFile(paths, previous, path, value)
  } catch (error) {
    if (error instanceof UserError) throw error
    const cause = error instanceof ParentTypeError ? messages.notGroup({ path: error.message }) : describeCause(error)
    throw createUnreadableError(paths.settings, cause)
  }
  writeStoredText(paths.settings, content, MAX_SETTINGS_MEGABYTES)
}
