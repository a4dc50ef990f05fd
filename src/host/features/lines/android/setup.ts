import { AdbServer, connectAdbServer } from '../../../../phone/android/adb-server.ts'
import { calibratePhone } from '../../../../phone/android/calibration.ts'
import { createCaptureOptions } from '../../../../phone/android/capture.ts'
import { inspectAndroid } from '../../../../phone/android/checklist.ts'
import { type PairingCredentials, pairPhone } from '../../../../phone/android/pairing.ts'
import { connectPhone } from '../../../../phone/android/phones.ts'
import type { AndroidReport } from '../../../../protocol/android-line.ts'
import { type AndroidSettings, androidSettingsSchema } from '../../../../protocol/settings/android.ts'
import type { LineProviderContext } from '../provider.ts'
import { saveAndroidSettings } from './save-settings.ts'

type SetupContext = Pick<LineProviderContext, 'settings' | 'voice'>

/** Serves the pairing page. */
export class AndroidSetup implements Disposable {
  #watchController: AbortController | undefined
  #pairingController: AbortController | undefined
  readonly #context: SetupContext
  readonly #onDevicesChanged: () => void

  constructor(context: SetupContext, onDevicesChanged: () => void) {
    this.#context = context
    this.#onDevicesChanged = onDevicesChanged
  }

  get #settings(): AndroidSettings {
    return this.#context.settings.current.lines.android
  }

  async inspect(): Promise<AndroidReport> {
    const report = await inspectAndroid({
      environment: process.env,
      settings: this.#settings,
      shouldStartServer: true,
      canTranscribe: this.#context.voice.canTranscribe(),
    })
    this.#watchDevices()
    return report
  }

  /** Forgets what calls have shown about the previous phone. */
  async selectPhone(serial: string | null): Promise<void> {
    await using connection = serial === null ? undefined : await connectPhone(process.env, { serial, name: '' })
    saveAndroidSettings(this.#context.settings, androidSettingsSchema.parse(connection?.phone ?? {}))
  }

  async pair(credentials: PairingCredentials, clientSignal: AbortSignal): Promise<boolean> {
    this.cancelPairing()
    this.#pairingController = new AbortController()
    const signal = AbortSignal.any([clientSignal, this.#pairingController.signal])
    try {
      await pairPhone(await connectAdbServer(process.env, true), credentials, signal)
      return true
    } catch (error) {
      if (signal.aborted) return false
      throw error
    }
  }

  cancelPairing(): void {
    this.#pairingController?.abort()
  }

  async calibrate(): Promise<void> {
    const tested = this.#settings
    await using connection = await connectPhone(process.env, tested)
    const findings = await calibratePhone(connection.device, await createCaptureOptions(process.env, tested))
    if (this.#settings.serial === tested.serial) saveAndroidSettings(this.#context.settings, findings)
  }

  async openDeveloperOptions(): Promise<void> {
    await using connection = await connectPhone(process.env, this.#settings)
    await connection.device.runCommand(['am', 'start', '-a', 'android.settings.APPLICATION_DEVELOPMENT_SETTINGS'])
  }

  [Symbol.dispose](): void {
    this.cancelPairing()
    this.#watchController?.abort()
  }

  /** Holds one idle connection, on which the server reports changes. */
  #watchDevices(): void {
    if (this.#watchController) return
    this.#watchController = new AbortController()
    new AdbServer(process.env).watchTransports(this.#onDevicesChanged, this.#watchController.signal).catch(() => {
      this.#watchController = undefined
    })
  }
}
