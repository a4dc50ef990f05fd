import { randomUUID } from 'node:crypto'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { ConversationLog } from '../../src/session/chat/conversation-log.ts'

/** Writes `conversationCount` conversations of 100 replies each. */
export function writeConversations(home: string, conversationCount: number): void {
  const conversations = Array.from({ length: conversationCount }, (_, index) => {
    const id = randomUUID()
    const createItem = (_: unknown, turn: number) => ({
      kind: 'reply' as const,
      id: `r${turn}`,
      text: `Reply ${turn} of **topic ${index}**.`,
    })
    new ConversationLog(home, id).append(Array.from({ length: 100 }, createItem).map((item) => ({ type: 'put', item })))
    return { id, title: `Topic ${index}.`, updatedAtMs: Date.now() - index * 3_600_000 }
  })
  writeFileSync(join(home, 'chat.json'), JSON.stringify({ version: 2, id: conversations[0]!.id, conversations }))
}
