import { randomUUID } from 'node:crypto'
import type { ChatItem } from '../../../protocol/chat.ts'
import type { TranscriptLine } from '../../../session/agents/claude/transcripts/lines.ts'

/**
 * Converts the user messages and replies in `lines` to chat items. Skips lines before `sinceMs`, which a fork copies
 * from its parent.
 */
export function getMessagesSince(lines: Iterable<TranscriptLine>, sinceMs: number): ChatItem[] {
  const items: ChatItem[] = []
  for (const line of lines) {
    const { timestamp = 0, uuid: id = randomUUID() } = line
    if (line.sidechain || timestamp < sinceMs) continue
    const isUserMessage = line.kind === 'prompt' || line.kind === 'interjection'
    if (isUserMessage && line.text) items.push({ kind: 'user', id, text: line.text, at: timestamp, state: 'sent' })
    // Claude Code inserts a synthetic reply when it resumes after an unanswered message.
    if (line.kind === 'reply' && line.text && !line.failed && !line.isPlaceholder) {
      items.push({ kind: 'reply', id, text: line.text })
    }
  }
  return items
}
