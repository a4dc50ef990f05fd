import type { ReactiveControllerHost } from 'lit'
import { combineDisposables } from '../../common/disposable.ts'
import type { AndroidReport } from '../../protocol/android-line.ts'
import type { AndroidSettings } from '../../protocol/settings/android.ts'
import type { Settings, settingsService } from '../../protocol/settings.ts'
import { hostClient } from '../common/host.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { toastOnError } from '../common/toast.ts'
import { androidLineClient } from './service.ts'

/** Inspects the phone when `element` is connected, and again when the devices or the phone's settings change. */
export class AndroidReportController {
  report: AndroidReport | undefined
  settings: Settings['lines'] | undefined
  isInspecting = false
  #isStale = false
  readonly #element: ReactiveControllerHost
  readonly #shouldInspect: (settings: AndroidSettings) => boolean

  /** An inspection starts the adb server, so none runs while `shouldInspect` returns false. */
  constructor(element: ReactiveControllerHost, shouldInspect: (settings: AndroidSettings) => boolean) {
    this.#element = element
    this.#shouldInspect = shouldInspect
    acquireWhileConnected(element, () => {
      this.settings = undefined
      return combineDisposables(
        androidLineClient.on('devicesChanged', this.refresh),
        hostClient.getService<typeof settingsService>('settings').watch(({ values: { lines } }) => {
          const hasChanged = JSON.stringify(lines.android) !== JSON.stringify(this.settings?.android)
          this.settings = lines
          if (hasChanged) void this.refresh()
          element.requestUpdate()
        }),
      )
    })
  }

  /** Requests that arrive during an inspection are coalesced into one more. */
  readonly refresh = async (): Promise<void> => {
    this.#isStale = true
    if (this.isInspecting) return
    this.isInspecting = true
    while (this.#isStale && this.settings && this.#shouldInspect(this.settings.android)) {
      this.#isStale = false
      this.#element.requestUpdate()
      await toastOnError(
        androidLineClient.call('inspect').then((report) => {
          this.report = report
        }),
      )
    }
    this.isInspecting = false
    this.#element.requestUpdate()
  }
}
