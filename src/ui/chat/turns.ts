import type { ChatItem } from '../../protocol/chat.ts'

/** Returns the ids of the items below which a turn's actions are shown: its last finished reply or usage item. */
export function listFooterIds(items: ChatItem[]): string[] {
  const footerIds: string[] = []
  let footerId: string | undefined
  for (const item of items) {
    if (item.kind === 'reply') footerId = item.streaming ? undefined : item.id
    else if (item.kind === 'usage' && footerId) footerId = item.id
    else if (item.kind === 'user' && item.state === 'sent') {
      if (footerId) footerIds.push(footerId)
      footerId = undefined
    }
  }
  return footerId ? [...footerIds, footerId] : footerIds
}

/** Returns the user item that starts the turn ending at `footerId`, and the Markdown of that turn's replies. */
export function readTurn(items: ChatItem[], footerId: string): { userId?: string; replyText: string } {
  const earlierItems = items.slice(0, items.findIndex(({ id }) => id === footerId) + 1)
  const startIndex = earlierItems.findLastIndex((item) => item.kind === 'user' && item.state === 'sent')
  const replies = earlierItems.slice(startIndex + 1).flatMap((item) => (item.kind === 'reply' ? [item.text] : []))
  return { userId: earlierItems[startIndex]?.id, replyText: replies.join('\n\n') }
}
