import { desktopClient, isWindowed } from '../common/host.ts'

/** Returns keyboard focus to the previously focused window, unless a control in a bubble is focused. */
export function releaseUnusedFocus(): void {
  if (isWindowed && document.hasFocus() && document.activeElement === document.body)
    void desktopClient.call('releaseFocus')
}
