import { getMessages } from '../../../common/localization.ts'
import { quickAskService } from '../../../protocol/quick-ask.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import type { Feature, HostCore } from '../../core/core.ts'
import { bindSettingHotkey } from '../../core/desktop/setting-hotkey.ts'

const messages = getMessages('quickAsk', 'box')

export interface QuickAskFeature extends Feature {
  open(): void
}

/** Creates the box at the pet. It is part of the bubbles window, which is already open and so takes keys at once. */
export function createQuickAsk(
  core: Pick<HostCore, 'services' | 'settings' | 'desktop' | 'hotkeys' | 'menu'>,
  { chat }: { chat: Pick<ChatApi, 'conversation' | 'send' | 'showReplyInBubble'> },
): QuickAskFeature {
  const { services, desktop, menu } = core
  let sequenceNumber = 0

  function openBox(): void {
    if (desktop.isPetHidden || !desktop.isWindowed) {
      desktop.openPanel('chat')
      return
    }
    sequenceNumber++
    desktop.setQuickAskOpen(true)
    // Deferred, so that starting `claude` does not delay the box.
    setImmediate(() => chat.conversation.warmUp())
  }

  function closeBox(): void {
    void desktop.releaseBubblesFocus()
    desktop.setQuickAskOpen(false)
  }

  const service = services.provide(quickAskService, {
    state: () => ({ isOpen: desktop.isQuickAskOpen, sequenceNumber }),
    commands: {
      focus: () => void (desktop.isQuickAskOpen && desktop.focusBubbles()),
      close: closeBox,
      send: async ({ text, attachments, opensPanel }) => {
        if (opensPanel) desktop.openPanel('chat')
        closeBox()
        if (!text.trim() && attachments.length === 0) return
        const id = crypto.randomUUID()
        if (!opensPanel) chat.showReplyInBubble(id)
        await chat.send({ id, text }, attachments).catch((error) => {
          openBox()
          throw error
        })
      },
    },
  })
  desktop.changed.on(service.notifyChanged)
  menu.addGroup(0, () => [{ id: 'quickAsk', label: messages.title(), run: openBox }])

  return {
    open: openBox,
    start: () => bindSettingHotkey(core, ({ hotkeys }) => hotkeys.quickAsk, openBox),
  }
}
