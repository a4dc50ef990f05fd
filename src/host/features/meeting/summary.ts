import type { Emitter } from '../../../common/emitter.ts'
import { getMessages } from '../../../common/localization.ts'
import type { HostCore } from '../../core/core.ts'

const messages = getMessages('meeting', 'summary')

export interface SummarySources {
  chat: { turnEnded: Pick<Emitter<{ id: string; isStopped: boolean }>, 'on'> }
  sessions: { getUnreadCount(): number }
}

/** Counts what waits while the pet is hidden. Disposal shows the summary, unless nothing waits. */
export function collectSummary(
  { desktop, permissions, bubble }: Pick<HostCore, 'desktop' | 'permissions' | 'bubble'>,
  { chat, sessions }: SummarySources,
): Disposable {
  const conversationIds = new Set<string>()
  const resources = new DisposableStack()
  resources.use(chat.turnEnded.on(({ id, isStopped }) => isStopped || conversationIds.add(id)))
  resources.use(desktop.panelOpened.on(() => conversationIds.clear()))
  bubble.dismiss('meeting')
  resources.defer(() => {
    const counts = {
      requests: permissions.inbox.prompts.length,
      sessions: sessions.getUnreadCount(),
      replies: conversationIds.size,
      messages: bubble.messageCount,
    }
    const lines = (Object.keys(counts) as (keyof typeof counts)[]).flatMap((key) =>
      counts[key] > 0 ? [messages[key]({ count: counts[key] })] : [],
    )
    const actions = [
      ...(counts.sessions > 0 ? [{ label: messages.openSessions(), run: () => desktop.openPanel('sessions') }] : []),
      ...(counts.replies > 0 ? [{ label: messages.openChat(), run: () => desktop.openPanel('chat') }] : []),
    ]
    if (lines.length > 0) bubble.show({ id: 'meeting', title: messages.title(), text: lines.join('\n'), actions })
  })
  return resources
}
