import { getMessages } from '../../../../common/localization.ts'
import { inspectAndroid } from '../../../../phone/android/checklist.ts'
import type { CheckResult } from '../../../../protocol/doctor.ts'
import type { AndroidSettings } from '../../../../protocol/settings/android.ts'

const messages = getMessages('android', 'checklist')

/** Returns a summary row, and the checklist if a phone is selected. Does not start the adb server. */
export async function checkAndroid(settings: AndroidSettings, canTranscribe: boolean): Promise<CheckResult[]> {
  const name = 'line-android'
  if (!settings.serial) return [{ name, ok: false, detail: messages.notSelected(), fix: messages.select() }]
  const report = await inspectAndroid({ environment: process.env, settings, shouldStartServer: false, canTranscribe })
  const rows = report.checks.map(({ step, ok, detail, fix }) => ({ name: `android-${step}`, ok, detail, fix }))
  const values = { name: settings.name }
  const blockingCheck = report.checks.find(({ step, ok }) => !ok && step !== 'inbox')
  const isAssisted = report.phone !== undefined && report.assistanceReason !== undefined
  const fix = (isAssisted ? report.assistanceReason : blockingCheck?.fix) ?? ''
  const readyKey = settings.callSupport === 'automatic' ? 'automatic' : 'untested'
  const detail = messages[isAssisted ? 'assisted' : fix ? 'notReady' : readyKey](values)
  return [{ name, ok: !fix, detail, fix }, ...rows]
}
