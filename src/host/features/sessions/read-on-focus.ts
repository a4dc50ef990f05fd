import { dispose } from '../../../common/disposable.ts'
import { formatSessionKey } from '../../../protocol/session-status.ts'
import type { SessionListModel } from './list-model.ts'

/** Marks an unread session as read when its terminal gets the focus. */
export function markReadOnFocus(model: SessionListModel): void {
  const subscriptions = new Map<string, Disposable>()
  model.changed.on(() => {
    const unreadCards = new Map(
      model.cards.filter((card) => card.unread && card.canJump).map((card) => [formatSessionKey(card), card]),
    )
    for (const [key, subscription] of subscriptions) {
      if (unreadCards.has(key)) continue
      subscriptions.delete(key)
      dispose(subscription)
    }
    for (const [key, card] of unreadCards)
      subscriptions.getOrInsertComputed(key, () =>
        model.watchTerminalFocus(card, (isFocused) => isFocused && model.markRead([card])),
      )
  })
}
