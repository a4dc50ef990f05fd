import type { ChatChange, ChatItem } from '../protocol/chat.ts'

/** Applies `change` to `items`, preserving insertion order. */
export function applyChatChange(items: Map<string, ChatItem>, change: ChatChange): void {
  if (change.type === 'put') items.set(change.item.id, change.item)
  else if (change.type === 'remove') items.delete(change.id)
  else {
    const item = items.get(change.id)
    if (item?.kind === 'reply') items.set(item.id, { ...item, text: item.text + change.text })
  }
}
