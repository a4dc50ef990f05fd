import { desktopClient } from '../common/host.ts'
import { toastOnError } from '../common/toast.ts'

/** `argument` is a formatted session key or `NEW_SESSION_ROUTE`. Without one, the list opens. */
export function openSessionsPage(argument?: string): void {
  void toastOnError(desktopClient.call('openPanel', { page: 'sessions', argument }))
}
