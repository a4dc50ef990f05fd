import { UserError } from '../../common/errors.ts'
import type { CallFindings } from './call.ts'
import { readCallScreen } from './call-screen.ts'
import { CallCapture, type CaptureOptions } from './capture.ts'
import type { AndroidDevice } from './device.ts'
import { readAudioState, readTelecomState } from './dumpsys.ts'
import { callMessages as messages } from './messages.ts'

/**
 * Tests the phone on a call that the user has placed and muted, with its keypad open. The call is not Bori's, so no input is
 * sent, and only the level of its audio is measured.
 */
export async function calibratePhone(device: AndroidDevice, options: CaptureOptions): Promise<CallFindings> {
  const requireActiveCall = async (): Promise<void> => {
    const { calls } = await readTelecomState(device)
    if (calls.length !== 1 || calls[0]?.state !== 'ACTIVE') throw new UserError(messages.noTestCall())
  }
  const findAudioSource = async (): Promise<CallFindings['audioSource']> => {
    using capture = new CallCapture(device, options, Promise.resolve(), () => {})
    await Promise.race([capture.signalDetected, capture.ended])
    return capture.workingSource
  }
  await requireActiveCall()
  const { usesBluetooth, isMuted } = await readAudioState(device)
  if (usesBluetooth) throw new UserError(messages.bluetooth())
  // The mixed source includes the microphone, which would pass for the remote side.
  if (!isMuted) throw new UserError(messages.tapMute())
  const [audioSource, screen] = await Promise.all([findAudioSource(), readCallScreen(device)])
  await requireActiveCall()
  if (!audioSource) return { callSupport: 'no-audio' }
  if (!screen || (!screen.keys && screen.keypadButton)) throw new UserError(messages.openKeypad())
  return { audioSource, callSupport: screen.keys ? 'automatic' : 'no-keypad' }
}
