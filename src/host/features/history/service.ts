import { statSync } from 'node:fs'
import { EXCERPT_MESSAGE_COUNT } from '../../../common/history-text.ts'
import { getMessages } from '../../../common/localization.ts'
import { createTermPattern, parseSearchTerms } from '../../../common/search-terms.ts'
import { type HistoryEntry, historyService, type IndexStatus } from '../../../protocol/history.ts'
import { listProfiles } from '../../../session/agents/claude/profiles.ts'
import { isSessionRunning } from '../../../session/agents/claude/session-registry.ts'
import { findTranscript } from '../../../session/agents/claude/transcripts/files.ts'
import type { ConversationHistory } from '../../../session/history/history.ts'
import { toChatItem } from '../../../session/history/pet-chats.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import type { HostCore } from '../../core/core.ts'
import { isSessionId } from './delete-copies.ts'
import { createHandoffNote, type HandoffController } from './handoffs.ts'
import { createIndexCommands } from './index-commands.ts'

const messages = getMessages('history', 'service')

/** The number of a resumed conversation's messages that the chat displays. Claude's context still has all of them. */
const MAX_RESTORED_MESSAGES = 500

type CoreSubset = Pick<HostCore, 'paths' | 'services' | 'desktop' | 'assistant'>

interface HistoryServiceDependencies {
  getHistory(): Promise<ConversationHistory>
  handoffs: HandoffController
  chat: ChatApi
  sessions: { isLive(sessionId: string): Promise<boolean> }
  deleteCopies(id: string): Promise<void>
}

/** Provides `historyService`. Returns a function that publishes the index status to clients. */
export function provideHistoryService(
  { paths, services, desktop, assistant }: CoreSubset,
  { chat, getHistory, handoffs, sessions, deleteCopies }: HistoryServiceDependencies,
): (status: IndexStatus) => void {
  // The registry also lists the processes of scheduled jobs, and is fast enough to check on every `read`.
  const isLive = (id: string): boolean => !chat.isOpen(id) && isSessionRunning(listProfiles(paths), id)

  async function resumeConversation(history: ConversationHistory, { id, cwd, isPet }: HistoryEntry): Promise<boolean> {
    const otherDirectory = cwd !== null && cwd !== chat.conversation.requestedDirectory ? cwd : undefined
    const directory = cwd && statSync(cwd, { throwIfNoEntry: false })?.isDirectory() ? cwd : undefined
    if (directory && !(await assistant.trustedDirectories.confirm(directory))) return false
    const pastMessages = history.listDays(id).flatMap((day) => history.listMessages(day))
    const fork = isLive(id) || (await sessions.isLive(id))
    await chat.resumeConversation(id, {
      fork,
      directory,
      previousItems: pastMessages.slice(-MAX_RESTORED_MESSAGES).map(toChatItem),
    })
    if (pastMessages.length > MAX_RESTORED_MESSAGES && (fork || !isPet))
      chat.showNotice(messages.earlierOmitted({ count: MAX_RESTORED_MESSAGES }))
    if (fork) chat.showNotice(messages.forked())
    if (otherDirectory)
      chat.showNotice(
        directory ? messages.directoryChanged({ directory }) : messages.directoryMissing({ directory: otherDirectory }),
      )
    return true
  }

  /** A conversation without a transcript cannot be resumed, so this starts a new one and offers a handoff note. */
  async function startWithHandoff(history: ConversationHistory, day: HistoryEntry): Promise<void> {
    const note = createHandoffNote(day.id, history.listMessages(day))?.note ?? day.summary ?? ''
    await chat.startConversation()
    handoffs.setOffer({ conversationId: day.id, title: day.title, note })
  }

  let status: IndexStatus = { revision: 0, progress: null, error: null }
  const service = services.provide(historyService, {
    state: () => status,
    commands: {
      ...createIndexCommands(getHistory),
      listProjects: async () => (await getHistory()).listProjects(),
      read: async ({ id, date, query, start }) => {
        const history = await getHistory()
        const days = history.listDays(id)
        const day = days.find((candidate) => candidate.date === date) ?? days[0]
        const dayMessages = history.listMessages(day)
        const pattern = createTermPattern(parseSearchTerms(query))
        const matchIndex =
          dayMessages.length > EXCERPT_MESSAGE_COUNT
            ? dayMessages.findIndex((message) => pattern.test(message.text))
            : 0
        const startIndex = start ?? Math.max(0, matchIndex - 2)
        const excerptMessages = dayMessages.slice(startIndex, startIndex + EXCERPT_MESSAGE_COUNT)
        return {
          days,
          day,
          messages: excerptMessages,
          start: startIndex,
          total: dayMessages.length,
          isLive: isLive(day.id),
        }
      },
      continue: async ({ id }) => {
        const history = await getHistory()
        await history.refreshWithTimeout()
        const days = history.listDays(id)
        const lastDay = days.at(-1) ?? days[0]
        if (chat.isOpen(lastDay.id)) await chat.resumeConversation(lastDay.id)
        else {
          // The pet's `claude` can resume only a transcript of its own profile.
          if (!isSessionId(lastDay.id) || !findTranscript(paths.claudeConfig, lastDay.id))
            await startWithHandoff(history, lastDay)
          else if (!(await resumeConversation(history, lastDay))) return
        }
        desktop.openPanel('chat')
      },
      delete: async (input) => {
        const history = await getHistory()
        const [{ id }] = history.listDays(input.id)
        // The tombstone is written last: if a copy cannot be deleted, the conversation stays listed for a retry.
        await deleteCopies(id)
        history.markDeleted(id)
        await history.update()
      },
      countExpired: async ({ retentionDays }) => {
        if (retentionDays === 0) return 0
        const history = await getHistory()
        await history.refresh()
        return history.listExpired(retentionDays).filter((id) => !chat.isOpen(id)).length
      },
    },
  })
  return (next) => {
    status = next
    service.notifyChanged()
  }
}
