import { getMessages } from '../../common/localization.ts'
import type { AndroidReport, AndroidSetupStep } from '../../protocol/android-line.ts'
import type { RealLineId } from '../../protocol/line-ids.ts'
import type { Settings } from '../../protocol/settings.ts'

const messages = getMessages('android', 'capabilities')
const connectionMessages = getMessages('android', 'connection')

/** Claims for an Android phone only what `report`, which is undefined until the phone is inspected, has verified. */
export function describeCapabilities(
  { use, android }: Pick<Settings['lines'], 'use' | 'android'>,
  lineId: RealLineId | undefined,
  report: AndroidReport | undefined,
): { statement: string; note: string } {
  const otherLine = lineId === 'android' ? '' : messages[lineId ?? (use === 'off' ? 'qrChosen' : 'qr')]()
  if (!android.serial) return { statement: otherLine, note: messages.noPhone() }
  const values = { name: android.name }
  if (!report) return { statement: messages.checking(values), note: '' }
  if (report.phone?.serial !== android.serial) return { statement: messages.notConnected(values), note: otherLine }

  const findFix = (step: AndroidSetupStep): string | undefined =>
    report.checks.find((check) => check.step === step && !check.ok)?.fix
  const describeCalls = (): string => {
    if (findFix('sim')) return messages.noSim()
    if (report.assistanceReason) return messages.assisted()
    if (findFix('speech')) return messages.needsSpeech()
    return android.callSupport === 'automatic' ? messages.automatic() : messages.untested()
  }
  const inbox = findFix('inbox') ? messages.readsPartly(values) : messages.reads(values)
  return {
    statement: `${inbox} ${otherLine || describeCalls()}`,
    note: findFix('inbox') ?? connectionMessages.reminder(),
  }
}
