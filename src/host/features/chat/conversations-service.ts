import { UserError } from '../../../common/errors.ts'
import { getMessages } from '../../../common/localization.ts'
import { toSingleLine } from '../../../common/single-line.ts'
import { type ConversationSummary, conversationsService, MAX_TITLE_LENGTH } from '../../../protocol/chat.ts'
import type { HostCore } from '../../core/core.ts'
import type { ConversationRecord } from './chat-store.ts'
import type { ChatController } from './controller.ts'

const messages = getMessages('chat', 'controller')

const BUSY_NOTIFY_DELAY_MS = 100

/** Provides the `conversations` service: the list of recent conversations. */
export function provideConversationsService({ services }: Pick<HostCore, 'services'>, chat: ChatController): void {
  const busyIds = new Set<string>()

  const toSummary = ({ id, title, draft, updatedAtMs, unread, options }: ConversationRecord): ConversationSummary => ({
    id,
    title: title || (id === chat.conversation.id ? '' : toSingleLine(draft, MAX_TITLE_LENGTH)),
    updatedAtMs,
    directory: options?.folder ?? '',
    status: chat.pool.get(id)?.isBusy ? 'working' : (unread ?? 'idle'),
    hasDraft: draft.trim() !== '',
  })

  function assertListed(id: string): void {
    if (!chat.list.find(id)) throw new UserError(messages.notListed())
  }

  const service = services.provide(conversationsService, {
    state: () => ({ currentId: chat.conversation.id, conversations: chat.list.records.map(toSummary) }),
    commands: {
      select: ({ id }) => {
        assertListed(id)
        return chat.resumeConversation(id)
      },
      rename: ({ id, title }) => {
        assertListed(id)
        chat.list.update(id, { title: toSingleLine(title, MAX_TITLE_LENGTH) })
      },
      remove: async ({ id }) => {
        if (chat.pool.get(id)?.isBusy) throw new UserError(messages.stopFirst(), 'busy')
        await chat.removeFromList(id)
      },
    },
  })

  // Deferred while a message is being answered, so that sending and rendering the list do not delay the reply.
  const scheduleNotification = (): void =>
    void setTimeout(service.notifyChanged, chat.conversation.activity === 'idle' ? 0 : BUSY_NOTIFY_DELAY_MS).unref()
  chat.list.changed.on(scheduleNotification)
  // A conversation reports every stream message, but the list changes only when `isBusy` does.
  chat.pool.stateChanged.on((id) => {
    const isBusy = chat.pool.get(id)?.isBusy === true
    if (isBusy === busyIds.has(id)) return
    busyIds[isBusy ? 'add' : 'delete'](id)
    scheduleNotification()
  })
}
