import { z } from 'zod'
import { deleteIndexFile, getIndexFilePath } from '../../../session/history/index-file.ts'
import { BrainLogs } from '../../core/assistant/brain-logs.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import { getDefaultBrainDirectory, getWritableBrainDirectory } from '../../core/assistant/directories.ts'
import type { HostCore } from '../../core/core.ts'
import type { HandoffController } from './handoffs.ts'

/** The features that store data of a conversation outside `history/`. */
export interface ConversationDataOwners {
  chat: Pick<ChatApi, 'deleteConversation'>
  sessions: { deleteCard(sessionId: string): void }
  attachments: { deleteConversationFiles(conversationId: string): Promise<void> }
  schedule: { deleteRunsByConversationId(conversationId: string): void }
}

export const isSessionId = (id: string): boolean => z.guid().safeParse(id).success

/**
 * Deletes all data of conversation `id` outside `history/`. The chat is deleted first, because it rejects if the user
 * declines to stop a running reply. Every other step runs even if one fails; the first error is then thrown.
 */
export async function deleteConversationData(
  { paths, settings }: Pick<HostCore, 'paths' | 'settings'>,
  { chat, sessions, attachments, schedule, handoffs }: ConversationDataOwners & { handoffs: HandoffController },
  id: string,
): Promise<void> {
  if (isSessionId(id)) await chat.deleteConversation(id)
  const steps: (() => unknown)[] = [
    () => isSessionId(id) && attachments.deleteConversationFiles(id),
    () => schedule.deleteRunsByConversationId(id),
    () => sessions.deleteCard(id),
    () => handoffs.deleteByConversationId(id),
  ]
  // The default brain still has the files written before the user selected another.
  const defaultBrain = getDefaultBrainDirectory(paths)
  if (getWritableBrainDirectory(paths, settings.current) !== defaultBrain) {
    steps.push(() => new BrainLogs(() => defaultBrain).removeHandoffs(id))
    steps.push(() => deleteIndexFile(getIndexFilePath(defaultBrain)))
  }
  const results = await Promise.allSettled(steps.map(async (step) => step()))
  for (const result of results) if (result.status === 'rejected') throw result.reason
}
