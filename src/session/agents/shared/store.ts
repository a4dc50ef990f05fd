import type { TranscriptEvent } from './events.ts'
import type { ConversationSummary } from './summary.ts'

export interface StoredConversation {
  id: string
  /** Changes whenever the conversation does. */
  revision: string
  modifiedAt: number
}

/** Selects the conversations modified at or after `since`, and those in `ids`. */
export interface ConversationFilter {
  since: number
  ids?: ReadonlySet<string>
}

/** Read-only access to the conversations that an agent has saved, in files or a database. */
export interface ConversationStore {
  listConversations(filter?: ConversationFilter): StoredConversation[]
  /** Returns the current state of a conversation that `listConversations` has returned. */
  findConversation(id: string): StoredConversation | undefined
  /** Yields every event, oldest first. */
  readEvents(id: string): Iterable<TranscriptEvent>
  /** Reads only the start and the end of the conversation. May update and return `previous`, an earlier result. */
  readSummary(id: string, previous?: ConversationSummary): ConversationSummary
  /** Returns undefined if the last turn has no reply. */
  readLastReply(id: string): string | undefined
}

type MessageEvent = Extract<TranscriptEvent, { type: 'message' }>

/** Returns the last version of each message that has text. */
export function collectMessages(events: Iterable<TranscriptEvent>): MessageEvent[] {
  const messages = new Map<unknown, MessageEvent>()
  for (const event of events) if (event.type === 'message' && event.text.trim()) messages.set(event.id ?? event, event)
  return [...messages.values()]
}

/** Returns the text of the last message among `events`, if it is a reply. */
export function findLastReply(events: Iterable<TranscriptEvent>): string | undefined {
  const message = collectMessages(events).at(-1)
  return message?.role === 'assistant' ? message.text : undefined
}
