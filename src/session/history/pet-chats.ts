import { join } from 'node:path'
import { listDirectory } from '../../platform/directory.ts'
import type { ChatItem } from '../../protocol/chat.ts'
import type { HistoryMessage } from '../../protocol/history.ts'
import { isTranscriptName, statTranscript, type TranscriptFile } from '../agents/claude/transcripts/files.ts'
import { ConversationLog, getConversationsDirectory } from '../chat/conversation-log.ts'

/** Lists the log files of the pet's conversations in `home`. */
export function listChats(home: string): TranscriptFile[] {
  const directory = getConversationsDirectory(home)
  return listDirectory(directory).flatMap(
    (name) => (isTranscriptName(name) && statTranscript(join(directory, name))) || [],
  )
}

/**
 * Returns the messages of the pet's conversation `id`. A reply has no timestamp, so it inherits the preceding user
 * message's.
 */
export function readChat(home: string, id: string): HistoryMessage[] {
  let at: number | undefined
  return [...new ConversationLog(home, id).read().values()].flatMap((item): HistoryMessage[] => {
    if (item.kind === 'user') at = item.at
    if (at === undefined) return []
    if (item.kind === 'reply') return [{ role: 'assistant', text: item.text, at }]
    return item.kind === 'user' ? [{ role: 'user', text: item.text, at }] : []
  })
}

export function toChatItem({ role, text, at }: HistoryMessage, index: number): ChatItem {
  const id = `past-${index}`
  return role === 'assistant' ? { kind: 'reply', id, text } : { kind: 'user', id, text, at, state: 'sent' }
}
