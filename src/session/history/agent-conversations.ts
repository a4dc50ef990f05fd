import { getErrorMessage } from '../../common/errors.ts'
import type { HomePaths } from '../agents/descriptor.ts'
import { AGENTS, type RegisteredAgent } from '../agents/registry.ts'
import { type ConversationDetails, mergeDetails } from '../agents/shared/events.ts'
import { type ConversationStore, collectMessages, type StoredConversation } from '../agents/shared/store.ts'
import { type ConversationContent, createMetadata } from './archive.ts'

/** A conversation of an agent that has a `history` in the registry. */
export interface AgentConversation extends StoredConversation {
  agent: string
  store: ConversationStore
}

export interface AgentConversations {
  conversations: AgentConversation[]
  /** An error message by agent id. The index keeps what it has of such an agent. */
  errors: Map<string, string>
}

/** Lists the conversations of the installed agents, and loads no other agent's code. */
export async function listAgentConversations(paths: HomePaths): Promise<AgentConversations> {
  const result: AgentConversations = { conversations: [], errors: new Map() }
  for (const [agent, { history }] of Object.entries<RegisteredAgent>(AGENTS)) {
    try {
      const store = await history?.openStore(paths)
      if (!store) continue
      // An id becomes the name of an archive file.
      for (const conversation of store.listConversations())
        if (/^[\w-]{1,200}$/.test(conversation.id)) result.conversations.push({ ...conversation, agent, store })
    } catch (error) {
      result.errors.set(agent, `${agent}: ${getErrorMessage(error)}`)
    }
  }
  return result
}

/** A subagent's conversation reads as empty. */
export function readAgentConversation({ id, agent, store }: AgentConversation): ConversationContent {
  const events = Iterator.from(store.readEvents(id))
    .filter(({ type }) => type === 'message' || type === 'details')
    .toArray()
  const details: ConversationDetails = {}
  for (const event of events) if (event.type === 'details') mergeDetails(details, event.details)
  const { cwd = null, title = null, branch, isSubagent } = details
  return {
    metadata: { ...createMetadata(), cwd, generatedTitle: title, agent },
    messages: isSubagent ? [] : collectMessages(events).map(({ role, at, text }) => ({ role, at, text, branch })),
  }
}
