import { z } from 'zod'
import { toShortId } from '../../../common/history-text.ts'
import { getMessages } from '../../../common/localization.ts'
import { toSingleLine } from '../../../common/single-line.ts'
import { type HandoffNote, type HistoryMessage, handoffService } from '../../../protocol/history.ts'
import { readChat } from '../../../session/history/pet-chats.ts'
import { type BrainLogs, type HandoffLogEntry, MAX_LOG_LINE_LENGTH } from '../../core/assistant/brain-logs.ts'
import type { ChatApi } from '../../core/assistant/chat.ts'
import type { HostCore } from '../../core/core.ts'

const messages = getMessages('history', 'handoffs')

const MINUTE_MS = 60_000

/** Uses `savedNote` if no prompt follows it, else the last prompt and reply. Calls no model. */
export function createHandoffNote(
  conversationId: string,
  history: readonly HistoryMessage[],
  savedNote?: HandoffLogEntry,
): HandoffNote | undefined {
  const lastPrompt = history.findLast((message) => message.role === 'user')
  const lastReply = history.findLast((message) => message.role === 'assistant')
  if (!lastPrompt || !lastReply) return undefined
  const title = toSingleLine(history.find((message) => message.role === 'user' && message.text)?.text ?? '', 60)
  if (savedNote && savedNote.at + MINUTE_MS > lastPrompt.at) return { conversationId, title, note: savedNote.note }
  return {
    conversationId,
    title,
    note: messages.lastExchange({
      lastPrompt: toSingleLine(lastPrompt.text, 300),
      lastReply: toSingleLine(lastReply.text, 600),
    }),
  }
}

/** Offers each new conversation a handoff note from the previous one. */
export class HandoffController {
  #offer: HandoffNote | null = null
  readonly #notifyChanged: () => void
  readonly #logs: BrainLogs

  constructor(
    { paths, log, services, assistant }: Pick<HostCore, 'paths' | 'log' | 'services' | 'assistant'>,
    chat: ChatApi,
    logs: BrainLogs,
  ) {
    this.#logs = logs
    this.#notifyChanged = services.provide(handoffService, {
      state: () => ({ offer: this.#offer }),
      commands: {
        accept: async () => {
          if (!this.#offer) return
          const { conversationId, title, note } = this.#offer
          this.setOffer(null)
          await chat.send({ text: messages.resumePrompt({ id: toShortId(conversationId), title, note }) })
          if (logs.getLastHandoff(conversationId)?.note !== note) logs.addHandoff(conversationId, note)
        },
      },
    }).notifyChanged

    chat.turnEnded.on(({ isCurrent }) => isCurrent && this.setOffer(null))
    chat.switched.on(({ previous }) => {
      try {
        // If the previous conversation is empty, the earlier offer is kept.
        this.setOffer(
          createHandoffNote(previous, readChat(paths.home, previous), logs.getLastHandoff(previous)) ?? this.#offer,
        )
      } catch (error) {
        log('history: creating the handoff note failed', { error })
      }
    })

    assistant.tools.add({
      name: 'write_handoff',
      description:
        'Leave a one-line note that the next conversation is offered: the goal, its state and the next step.',
      input: z.object({ note: z.string().trim().min(1).max(MAX_LOG_LINE_LENGTH) }),
      isTrusted: true,
      run: ({ note }, _signal, { conversationId }) => logs.addHandoff(conversationId, note),
    })
  }

  setOffer(handoff: HandoffNote | null): void {
    this.#offer = handoff
    this.#notifyChanged()
  }

  deleteByConversationId(conversationId: string): void {
    if (this.#offer?.conversationId === conversationId) this.setOffer(null)
    this.#logs.removeHandoffs(conversationId)
  }
}
