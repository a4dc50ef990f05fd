import { getErrorMessage } from '../../common/errors.ts'
import { getMessages, type Messages } from '../../common/localization.ts'
import type { AndroidPhone, AndroidReport, AndroidSetupCheck, AndroidSetupStep } from '../../protocol/android-line.ts'
import type { AndroidSettings } from '../../protocol/settings/android.ts'
import { connectAdbServer } from './adb-server.ts'
import type { AndroidDevice } from './device.ts'
import { probeAndroidInbox } from './inbox.ts'
import { callMessages, inboxMessages } from './messages.ts'
import { supportsPairing } from './pairing.ts'
import { type ConnectedPhone, listPhones, selectPhone } from './phones.ts'
import { findAssistanceReason, getCaptureError, getInputError } from './readiness.ts'

const messages = getMessages('android', 'checklist')
const stepNames: Messages<AndroidSetupStep> = getMessages('android', 'stepNames')

export interface InspectionOptions {
  environment: NodeJS.ProcessEnv
  settings: AndroidSettings
  shouldStartServer: boolean
  canTranscribe: boolean
}

/** The check passes if there is no `fix`. */
function createCheck(step: AndroidSetupStep, detail: string, fix = ''): AndroidSetupCheck {
  return { step, name: stepNames[step](), ok: !fix, detail, fix }
}

const toAndroidPhone = ({ serial, name, isWireless }: ConnectedPhone): AndroidPhone => ({ serial, name, isWireless })

async function checkInbox(device: AndroidDevice): Promise<AndroidSetupCheck> {
  try {
    const { readableNames, rejectedNames } = await probeAndroidInbox(device)
    const fix = rejectedNames.length > 0 ? inboxMessages.skipped({ stores: rejectedNames.join(', ') }) : ''
    return createCheck('inbox', messages.inbox({ stores: readableNames.join(', ') }), fix)
  } catch (error) {
    return createCheck('inbox', messages.noInbox(), getErrorMessage(error))
  }
}

/** Checks everything that scans and calls need. Changes nothing on the phone, and never rejects. */
export async function inspectAndroid(options: InspectionOptions): Promise<AndroidReport> {
  const { environment, settings } = options
  const report: AndroidReport = { phones: [], checks: [], supportsPairing: false }
  let step: 'adb' | 'connection' = 'adb'
  try {
    const server = await connectAdbServer(environment, options.shouldStartServer)
    report.checks.push(createCheck('adb', messages.adb()))
    step = 'connection'
    report.supportsPairing = await supportsPairing(server)
    const listing = await listPhones(server)
    report.phones = listing.phones.map(toAndroidPhone)
    const phone = selectPhone(listing, settings)
    await using device = await server.openDevice(phone.transport)
    const [inboxCheck, inputError, captureError, assistanceReason] = await Promise.all([
      checkInbox(device),
      getInputError(device),
      getCaptureError(environment, phone),
      findAssistanceReason(environment, settings, { phone, device }),
    ])
    report.phone = toAndroidPhone(phone)
    report.assistanceReason = assistanceReason
    report.checks.push(
      createCheck('connection', messages.connected({ name: phone.name, link: phone.isWireless ? 'Wi-Fi' : 'USB' })),
      inboxCheck,
      createCheck(
        'sim',
        messages.sim({ count: phone.simCount ?? 1 }),
        phone.simCount === 0 ? callMessages.noSim() : '',
      ),
      createCheck('input', messages.input(), inputError),
      createCheck('capture', messages.capture(), captureError),
      createCheck('speech', messages.speech(), options.canTranscribe ? '' : messages.speechFix()),
    )
  } catch (error) {
    report.checks.push(createCheck(step, messages[step](), getErrorMessage(error)))
  }
  return report
}
