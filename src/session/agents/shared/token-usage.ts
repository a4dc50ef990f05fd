import { setImmediate } from 'node:timers/promises'
import { formatLocalDate } from '../../../common/local-time.ts'
import type { TokenUsage } from '../../../protocol/usage.ts'
import type { TranscriptEvent } from './events.ts'
import type { ConversationStore } from './store.ts'

const MAX_BLOCKING_MS = 10

async function sumTokensByDay(sessionId: string, events: Iterable<TranscriptEvent>): Promise<TokenUsage[]> {
  const calls = new Map<string, Extract<TranscriptEvent, { type: 'tokens' }>>()
  let yieldedAt = 0
  for (const event of events) {
    if (event.type === 'tokens') calls.set(event.id, event)
    if (performance.now() - yieldedAt < MAX_BLOCKING_MS) continue
    await setImmediate()
    yieldedAt = performance.now()
  }
  const days = new Map<string, TokenUsage>()
  for (const { at, counts } of calls.values()) {
    const date = formatLocalDate(at)
    const day = days.getOrInsert(date, { sessionId, date, input: 0, output: 0, cacheRead: 0, cacheWrite: 0 })
    for (const key of ['input', 'output', 'cacheRead', 'cacheWrite'] as const) day[key] += counts[key]
  }
  return [...days.values()]
}

/** Returns an `Agent.readTokenUsage` that rereads only the conversations that changed since its last call. */
export function createTokenUsageReader(store: ConversationStore): (activeSince: number) => Promise<TokenUsage[]> {
  let cache = new Map<string, TokenUsage[]>()
  return async (since) => {
    const usages = new Map<string, TokenUsage[]>()
    for (const { id, revision } of store.listConversations({ since })) {
      const key = `${id} ${revision}`
      usages.set(key, cache.get(key) ?? (await sumTokensByDay(id, store.readEvents(id))))
    }
    cache = usages
    return [...usages.values()].flat()
  }
}
