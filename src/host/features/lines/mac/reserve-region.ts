import { dispose, toDisposable } from '../../../../common/disposable.ts'
import { getCallPanelRegion } from '../../../../phone/mac/region.ts'
import type { DesktopController } from '../../../core/desktop/desktop.ts'

/** Longer than the gap between two calls of a batch, so that the pet is not moved between calls. */
const RELEASE_DELAY_MS = 5000

/** Moves Bori's windows out of the main display's call panel region until the result is disposed. */
export function reserveCallPanelRegion(desktop: DesktopController): Disposable {
  const [mainScreen] = desktop.display.screens
  if (!mainScreen) return toDisposable(() => {})
  const reservation = desktop.reserveRegionRightOf(mainScreen.bounds.x + getCallPanelRegion(mainScreen.bounds).x)
  return toDisposable(() => void setTimeout(() => dispose(reservation), RELEASE_DELAY_MS).unref())
}
