import { getErrorMessage } from '../../common/errors.ts'
import type { AndroidSettings } from '../../protocol/settings/android.ts'
import type { AndroidDevice } from './device.ts'
import { readAudioState, readTelecomState, readWindowState } from './dumpsys.ts'
import { callMessages as messages } from './messages.ts'
import type { ConnectedPhone, PhoneConnection } from './phones.ts'
import { findScrcpyServer } from './programs.ts'

/** Android 12, the first on which the shell can capture a call. */
const MIN_CAPTURE_SDK_LEVEL = 31

/** Returns a message that names what prevents a call at this moment, or undefined. */
export async function getDialError(device: AndroidDevice, needsCapture: boolean): Promise<string | undefined> {
  const [window, audio] = await Promise.all([readWindowState(device), readAudioState(device)])
  // Read last, so that it is the most recent when the number is dialled.
  if ((await readTelecomState(device)).calls.length > 0) return messages.phoneBusy()
  if (window.isLocked || !window.isAwake) return messages.locked()
  return needsCapture && audio.usesBluetooth ? messages.bluetooth() : undefined
}

/** Returns why call audio cannot be captured, or undefined. `phone` is undefined if it is not connected. */
export async function getCaptureError(
  environment: NodeJS.ProcessEnv,
  phone: ConnectedPhone | undefined,
): Promise<string | undefined> {
  if (phone && phone.sdkLevel < MIN_CAPTURE_SDK_LEVEL) return messages.oldAndroid()
  return findScrcpyServer(environment).then(() => undefined, getErrorMessage)
}

/** Returns why taps are rejected, or undefined. The probe is a key code that has no effect. */
export async function getInputError(device: AndroidDevice): Promise<string | undefined> {
  const { stderr } = await device.runCommand(['input', 'keyevent', 'KEYCODE_UNKNOWN'])
  return stderr.includes('SecurityException') ? messages.inputRejected() : undefined
}

/** Returns why earlier calls rule out automatic ones, or undefined. */
function describeCallSupport(callSupport: AndroidSettings['callSupport']): string | undefined {
  return callSupport === 'no-audio'
    ? messages.noAudio()
    : callSupport === 'no-keypad'
      ? messages.noControls()
      : undefined
}

/** Returns why Bori can only dial, or undefined. `connection` is undefined if the phone is not connected. */
export async function findAssistanceReason(
  environment: NodeJS.ProcessEnv,
  { callSupport }: AndroidSettings,
  connection: Pick<PhoneConnection, 'phone' | 'device'> | undefined,
): Promise<string | undefined> {
  const [captureError, inputError] = await Promise.all([
    getCaptureError(environment, connection?.phone),
    connection && getInputError(connection.device).catch(() => undefined),
  ])
  return captureError ?? inputError ?? describeCallSupport(callSupport)
}

/**
 * Returns the next `callSupport` after a call that showed `finding`. A phone that has worked needs two failures in a
 * row, because one silent call may be the remote line's fault.
 */
export function updateCallSupport(
  current: AndroidSettings['callSupport'],
  finding: AndroidSettings['callSupport'] = current,
): AndroidSettings['callSupport'] {
  return current === 'automatic' && finding !== 'automatic' ? 'untested' : finding
}
