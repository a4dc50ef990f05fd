import { getMessages } from '../../../common/localization.ts'
import type { Paths } from '../../../platform/paths.ts'
import type { CheckResult } from '../../../protocol/doctor.ts'
import { loadSettings } from './settings-file.ts'

const messages = getMessages('settings', 'checks')

export async function checkSettings(paths: Paths): Promise<CheckResult[]> {
  const { issues } = loadSettings(paths)
  const name = 'settings'
  if (issues.length === 0) return [{ name, ok: true, detail: paths.settings, fix: '' }]
  const detail = issues.map(({ message }) => message).join(' ')
  return [{ name, ok: false, detail, fix: messages.correct({ path: paths.settings }) }]
}
