import type { ChatItem, UserItem } from '../../protocol/chat.ts'

export interface ReplacementPlan {
  item: UserItem
  /** `item` and every item after it. */
  removedIds: string[]
  /** The fields of `rewind_conversation`. Undefined if Claude's context holds none of the removed messages. */
  rewind?: { target_message_uuid: string; last_seen_user_message_uuid: string }
}

/** Plans the replacement of the user item `id`. Returns undefined if there is no such item. */
export function planReplacement(items: ChatItem[], id: string): ReplacementPlan | undefined {
  const index = items.findIndex((item) => item.id === id)
  const item = items[index]
  if (item?.kind !== 'user') return undefined
  const removedItems = items.slice(index)
  const uuids = removedItems.flatMap((removed) =>
    removed.kind === 'user' && removed.state === 'sent' ? [removed.uuid ?? removed.id] : [],
  )
  const [firstUuid, lastUuid] = [uuids[0], uuids.at(-1)]
  return {
    item,
    removedIds: removedItems.map((removed) => removed.id),
    rewind:
      firstUuid && lastUuid ? { target_message_uuid: firstUuid, last_seen_user_message_uuid: lastUuid } : undefined,
  }
}
