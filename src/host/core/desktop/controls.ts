import { getMessages, getUiLocale } from '../../../common/localization.ts'
import { desktopService } from '../../../protocol/desktop.ts'
import type { Surface } from '../../../protocol/shell.ts'
import type { HostCore } from '../core.ts'
import type { ConnectedClient } from '../server/services.ts'
import { openLink } from './open-external.ts'
import { bindSettingHotkey } from './setting-hotkey.ts'

const messages = getMessages('desktop', 'controls')

/** A page that has not reconnected after this timeout is reopened. Under load, a reload can look like a crash. */
const RECONNECT_TIMEOUT_MS = { closed: 15_000, crashed: 3000 }

type ControlsDependencies = Pick<
  HostCore,
  'services' | 'settings' | 'desktop' | 'hotkeys' | 'menu' | 'permissions' | 'bubble'
>

/** Provides the desktop service, the built-in menu items and the chat hotkey. */
export function provideControls(
  { services, settings, desktop, hotkeys, menu, permissions, bubble }: ControlsDependencies,
  quit: () => void,
): void {
  const pageClients = new Map<Surface, ConnectedClient>()
  const getHiddenCount = (): number =>
    desktop.isPetHidden ? permissions.inbox.prompts.length + bubble.messageCount : 0
  const service = services.provide(desktopService, {
    state: () => ({
      isWindowed: desktop.isWindowed,
      theme: settings.current.theme,
      language: getUiLocale(),
      isDemo: process.env.BORI_DEMO === '1',
      isPetHidden: desktop.isPetHidden,
      hiddenCount: getHiddenCount(),
      hasAllowHotkey: desktop.isWindowed && !desktop.display.isWayland,
      isComposited: desktop.display.isComposited,
      isPanelOpen: desktop.isPanelOpen,
      isPanelPinned: desktop.isPanelPinned,
      isQuickAskOpen: desktop.isQuickAskOpen,
      page: desktop.page,
      bubbles: desktop.bubbles,
      rejectedHotkeys: [...hotkeys.rejectedKeys],
    }),
    commands: {
      registerPage: ({ surface }, client) => {
        pageClients.set(surface, client)
        if (!desktop.isWindowed && surface === 'panel') desktop.openPanel(desktop.page.name, desktop.page.argument)
        const openCount = desktop.windows.getOpenCount(surface)
        client.signal.addEventListener('abort', () => {
          const isDisconnected = (): boolean =>
            pageClients.get(surface) === client && desktop.windows.getOpenCount(surface) === openCount
          setTimeout(
            () => isDisconnected() && desktop.handleWindowLost(surface),
            client.signal.reason === 'crashed' ? RECONNECT_TIMEOUT_MS.crashed : RECONNECT_TIMEOUT_MS.closed,
          ).unref()
        })
        return client.key ?? ''
      },
      openPanel: ({ page, argument }) => desktop.openPanel(page, argument),
      togglePanel: () => desktop.togglePanel('pet'),
      showPet: () => desktop.setPetHidden(false),
      releaseFocus: () => desktop.releaseBubblesFocus(),
      setPanelPinned: ({ isPinned }) => desktop.setPanelPinned(isPinned),
      closePanel: () => desktop.closePanel(),
      fitBubbles: ({ height, rectangles, scale, promptBounds }) =>
        desktop.fitBubbles(height, rectangles, scale, promptBounds),
      openLink: ({ url }) => openLink(url),
    },
  })

  menu.addGroup(0, () => [{ id: 'chat', label: messages.chat(), run: () => desktop.openPanel() }])
  menu.addGroup(80, () => {
    const isDoNotDisturb = settings.current.doNotDisturb
    const isHidden = desktop.isPetHidden
    const count = getHiddenCount()
    const showLabel = count > 0 ? messages.showWithCount({ count }) : messages.show()
    return [
      {
        id: 'quiet',
        label: messages.doNotDisturb(),
        checked: isDoNotDisturb,
        run: () => settings.set('doNotDisturb', !isDoNotDisturb),
      },
      { id: 'hide', label: isHidden ? showLabel : messages.hide(), run: () => desktop.setPetHidden(!isHidden) },
    ]
  })
  menu.addGroup(100, () => [
    { id: 'settings', label: messages.settings(), run: () => desktop.openPanel('settings') },
    { id: 'quit', label: messages.quit(), run: quit },
  ])

  bindSettingHotkey(
    { settings, hotkeys },
    (values) => values.hotkeys.chat,
    () => void desktop.togglePanel('hotkey'),
  )
  for (const event of [settings.changed, desktop.changed, desktop.displayChanged, hotkeys.changed])
    event.on(service.notifyChanged)
  for (const event of [permissions.inbox.changed, bubble.countChanged]) {
    event.on(() => {
      if (!desktop.isPetHidden) return
      service.notifyChanged()
      menu.refresh()
    })
  }
}
