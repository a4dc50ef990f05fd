import type { ChatItem, UserItem } from '../../protocol/chat.ts'
import type { ConversationTurn } from './turn.ts'

const RESUME_NOTE =
  '[Bori: the reply to the last message failed, and the user pressed "Try again". Continue it without repeating finished steps.]'
const REPEAT_NOTE =
  '[Bori: the user pressed "Try again" on the earlier message below. Any files attached to it are already above.]'

export interface RetryPlan {
  item: UserItem
  removedIds: string[]
  /** Whether Claude may need the message's files again. */
  needsAttachments: boolean
  turn: Pick<ConversationTurn, 'rewindUuid' | 'retryContent' | 'keepsPosition'>
}

/**
 * Plans the retry of the user item `id`, so that Claude's context contains its files exactly once. Returns undefined if
 * it cannot be retried.
 */
export function planRetry(items: ChatItem[], id: string): RetryPlan | undefined {
  const index = items.findIndex((item) => item.id === id)
  const item = items[index]
  if (item?.kind !== 'user' || item.state === 'queued') return undefined
  const laterItems = items.slice(index + 1)
  const noticeIds = laterItems
    .filter((laterItem) => laterItem.kind === 'notice' && laterItem.retry === id)
    .map(({ id }) => id)
  if (item.state === 'unsent') return { item, removedIds: [id, ...noticeIds], needsAttachments: true, turn: {} }
  // A repeated retry finds no failure notice and does nothing.
  if (noticeIds.length === 0) return undefined

  const retryContent = [REPEAT_NOTE, item.text].filter(Boolean).map((text) => ({ type: 'text', text }))
  if (laterItems.some((laterItem) => laterItem.kind === 'user' && laterItem.state !== 'unsent')) {
    return { item, removedIds: [id, ...noticeIds], needsAttachments: false, turn: { retryContent } }
  }
  // A rewind would remove the tool results from Claude's context.
  if (laterItems.some((laterItem) => laterItem.kind === 'tool')) {
    const turn = { retryContent: RESUME_NOTE, keepsPosition: true }
    return { item, removedIds: noticeIds, needsAttachments: false, turn }
  }
  const partialReplyIds = laterItems.filter((laterItem) => laterItem.kind === 'reply').map(({ id }) => id)
  const turn = { retryContent, rewindUuid: item.uuid ?? id }
  return { item, removedIds: [id, ...partialReplyIds, ...noticeIds], needsAttachments: true, turn }
}
