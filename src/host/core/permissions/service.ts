import { permissionsService } from '../../../protocol/permissions.ts'
import type { DesktopController } from '../desktop/desktop.ts'
import type { ServiceRegistry } from '../server/services.ts'
import type { PromptInbox } from './inbox.ts'
import type { PromptHotkeys } from './prompt-hotkeys.ts'

/** Changes of the list alone are published at most this often, since each publication serializes every row. */
const LIST_THROTTLE_MS = 50

export function providePermissions(
  { services, desktop }: { services: ServiceRegistry; desktop: DesktopController },
  inbox: PromptInbox,
  promptHotkeys: PromptHotkeys,
): void {
  const service = services.provide(permissionsService, {
    state: () => {
      const { head, chatHead } = inbox
      const items = inbox.listItems()
      const wasObscured = head !== undefined && head.id === promptHotkeys.obscuredPromptId
      return { head, chatHead, items, pendingCount: items.length, wasObscured }
    },
    commands: {
      answer: ({ id, answer }) => inbox.answer(id, answer),
      open: ({ id }) => void inbox.open(id),
      postpone: ({ id }) => inbox.postpone(id),
      setWide: ({ isWide }) => desktop.setBubblesWide(isWide && inbox.head !== undefined),
      recordInteraction: () => inbox.recordInteraction(),
      setObscured: ({ ids }) => inbox.setObscured(ids),
      reportVisibility: ({ id, isFullyVisible }) => inbox.reportVisibility(id, isFullyVisible),
    },
  })
  promptHotkeys.changed.on(service.notifyChanged)
  services.clientsChanged.on(() => {
    if (inbox.head && !services.hasPageSubscriber(permissionsService)) inbox.reportVisibility(inbox.head.id, false)
  })

  let { head, chatHead } = inbox
  let throttleTimer: NodeJS.Timeout | undefined
  const publishList = (): void => {
    throttleTimer = undefined
    service.notifyChanged()
  }
  inbox.changed.on(() => {
    if (inbox.head !== head) desktop.setBubblesWide(false)
    if (inbox.head !== head || inbox.chatHead !== chatHead) service.notifyChanged()
    else if (!throttleTimer) throttleTimer = setTimeout(publishList, LIST_THROTTLE_MS).unref()
    ;({ head, chatHead } = inbox)
  })
}
