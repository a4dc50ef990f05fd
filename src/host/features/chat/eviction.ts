export interface OpenConversationState {
  id: string
  isCurrent: boolean
  /** A reply, a queued message, a background task or a terminal is using it. */
  isBusy: boolean
  /** False if its process has stopped, or if it has no messages to return to. */
  isWorthKeeping: boolean
}

/**
 * Returns the ids to close so that at most `maxWarmCount` remain. `conversations` is ordered from the most to the least
 * recently selected. The current conversation and busy ones are never returned, even if they exceed the limit.
 */
export function selectEvictions(conversations: OpenConversationState[], maxWarmCount: number): string[] {
  const evictable = conversations.filter(({ isCurrent, isBusy }) => !isCurrent && !isBusy)
  const freeSlotCount = Math.max(0, maxWarmCount - (conversations.length - evictable.length))
  const kept = evictable.filter(({ isWorthKeeping }) => isWorthKeeping).slice(0, freeSlotCount)
  return evictable.filter((conversation) => !kept.includes(conversation)).map(({ id }) => id)
}
