import type { HostClient } from '../../common/client.ts'
import { getMessages } from '../../common/localization.ts'

const messages = getMessages('desktop', 'disconnected')

/** Adds a banner for `reason` at the top of the page and returns it. The page's content stays visible. */
export function showDisconnectedBanner(reason: keyof typeof messages): HTMLElement {
  const banner = Object.assign(document.createElement('p'), { textContent: messages[reason](), role: 'alert' })
  banner.style.cssText = `position: fixed; inset: 0 0 auto; z-index: 9; margin: 0; padding: var(--space-4);
    text-align: center; color: var(--bad); background: var(--bad-soft)`
  document.body.append(banner)
  return banner
}

/**
 * Shows a banner while `host` is unresponsive, and permanently after it closes. Pending calls resume if it recovers.
 */
export function showConnectionState(host: HostClient): void {
  let unresponsiveBanner: HTMLElement | undefined
  host.responsiveChanged.on((isResponsive) => {
    unresponsiveBanner?.remove()
    if (!isResponsive) unresponsiveBanner = showDisconnectedBanner('unresponsive')
  })
  host.closed.on(() => showDisconnectedBanner('stopped'))
}
