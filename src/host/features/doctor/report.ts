import { homedir, release } from 'node:os'
import { resolve } from 'node:path'
import { readTextIfPresent, writePrivateFile } from '../../../platform/files.ts'
import { isPackaged, type Paths } from '../../../platform/paths.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import { readSettings } from '../../core/settings/settings-file.ts'

const MAX_LOG_LINES = 100

/** Settings whose values are fixed identifiers. Any other string value is user data and is redacted. */
const ENUM_SETTING_KEYS = ['language', 'theme', 'permissionMode', 'provider', 'player', 'recorder', 'transport', 'line']

/** Replaces the home directory, email addresses, URLs, phone numbers and quoted values in `text` with placeholders. */
function anonymizeText(text: string): string {
  return text
    .replaceAll(homedir(), '~')
    .replace(/“(?![a-z]+(?:\.[a-zA-Z]+)+”)[^\n]*?”/g, '‹quoted›')
    .replace(/\S+@\S+|\b\w+:\/\/(?!claude\.com)\S+/g, '‹address›')
    .replace(/\+?\d[\d -]{5,}\d/g, '‹number›')
}

function readRedactedSettings(paths: Paths): unknown {
  const redactValue = (key: string, value: unknown): unknown =>
    typeof value === 'string' && value && !ENUM_SETTING_KEYS.includes(key) ? '‹set›' : value
  return JSON.parse(JSON.stringify(readSettings(paths), redactValue))
}

/**
 * Returns the timestamp and message of the last log lines. A cause may contain user data, so only its system error code
 * is kept.
 */
function readRedactedLog(paths: Paths): string[] {
  const lines = readTextIfPresent(paths.log)?.trim().split('\n') ?? []
  return lines.slice(-MAX_LOG_LINES).map((line) => {
    const [, time = '', message = '', cause = ''] = /^(\S+) (.*?)(?:: (.*))?$/.exec(line) ?? []
    return [time, anonymizeText(message), /\bE[A-Z_]{4,}\b/.exec(cause)?.[0]].filter(Boolean).join(' ')
  })
}

/** Writes `sections` to `file` as JSON, after the versions of Bori and of the system. */
export function writeReport(file: string, sections: object): void {
  const { XDG_SESSION_TYPE: session, XDG_CURRENT_DESKTOP: desktop, LANG: locale } = process.env
  const system = {
    platform: process.platform,
    release: release(),
    arch: process.arch,
    node: process.version,
    packaged: isPackaged,
    session,
    desktop,
    locale,
  }
  const report = { version: 1, bori: import.meta.env.VERSION, system, ...sections }
  writePrivateFile(resolve(file), `${JSON.stringify(report, null, 2)}\n`)
}

export function writeDoctorReport(file: string, paths: Paths, checks: CheckResult[]): void {
  writeReport(file, {
    checks: checks.map(({ name, ok, detail }) => ({ name, ok, detail: anonymizeText(detail) })),
    settings: readRedactedSettings(paths),
    log: readRedactedLog(paths),
  })
}
