import { getMessages } from '../../../common/localization.ts'
import { NEW_SESSION_ROUTE } from '../../../protocol/projects.ts'
import { formatSessionKey, getDisplayStatus } from '../../../protocol/session-status.ts'
import type { HostCore } from '../../core/core.ts'
import { selectMood } from './cards.ts'
import type { SessionListModel } from './list-model.ts'

const messages = getMessages('sessions', 'petBinding')

const ANNOUNCEMENTS = {
  done: { reaction: 'celebrate', formatTitle: messages.finished },
  question: { reaction: 'wave', formatTitle: messages.asked },
  failed: { reaction: 'fail', formatTitle: messages.failed },
} as const

/** Sets the pet's mood and badge count from the sessions, announces finished turns, and adds the menu items. */
export function bindSessionsToPet(
  { petMood, bubble, settings, desktop, menu }: Pick<HostCore, 'petMood' | 'bubble' | 'settings' | 'desktop' | 'menu'>,
  model: SessionListModel,
): void {
  /** Bubble message ids by formatted session key. */
  const messageIds = new Map<string, string>()
  function dismissAnnouncement(sessionKey: string): void {
    bubble.dismiss(messageIds.get(sessionKey) ?? '')
    messageIds.delete(sessionKey)
  }

  model.changed.on(() => {
    const { cards } = model
    const { mood, count } = selectMood(cards)
    petMood.set('sessions', mood, count)
    const unreadKeys = new Set(cards.filter(({ unread }) => unread).map(formatSessionKey))
    for (const sessionKey of messageIds.keys()) if (!unreadKeys.has(sessionKey)) dismissAnnouncement(sessionKey)
  })

  model.integrationChanged.on(({ agentId, agentName, nextStep, isChanged }) => {
    const id = `next-step/${agentId}`
    if (nextStep) bubble.show({ id, title: agentName, text: nextStep, markdown: true, sticky: true })
    else if (isChanged) bubble.dismiss(id)
  })

  model.finishedInBackground.on((session) => {
    const { project, title, status, host, messaging, canJump } = session
    const sessionKey = formatSessionKey(session)
    const { sessions, doNotDisturb } = settings.current
    if (!sessions.announce || doNotDisturb) return
    const openDetail = (): void => desktop.openPanel('sessions', sessionKey)
    const goToTerminal = async (): Promise<void> => {
      if (!(await model.jumpToTerminal(session))) openDetail()
    }
    const isQuestion = getDisplayStatus(session) === 'question'
    const { reaction, formatTitle } = ANNOUNCEMENTS[isQuestion ? 'question' : status === 'done' ? 'done' : 'failed']
    petMood.emitReaction(reaction)
    dismissAnnouncement(sessionKey)
    const messageId = bubble.show({
      title: formatTitle({ project: host === null ? project : `${project} (${host})` }),
      text: title,
      actions: [
        { label: isQuestion && messaging === 'ready' ? messages.answer() : messages.read(), run: openDetail },
        ...(canJump ? [{ label: messages.focusTerminal(), run: goToTerminal }] : []),
      ],
    })
    messageIds.set(sessionKey, messageId)
  })

  model.deliveryFailed.on((key) => {
    const sessionKey = formatSessionKey(key)
    const session = model.findSession(key)
    // An open detail view reports the failure itself.
    if (!session || (desktop.isPanelOpen && desktop.page.argument === sessionKey)) return
    bubble.show({
      id: `undelivered ${sessionKey}`,
      text: messages.undelivered({ project: session.project }),
      actions: [{ label: messages.showDraft(), run: () => desktop.openPanel('sessions', sessionKey) }],
      sticky: true,
    })
  })

  menu.addGroup(15, () => [
    { id: 'sessions', label: messages.sessions(), run: () => desktop.openPanel('sessions') },
    { id: 'newSession', label: messages.newSession(), run: () => desktop.openPanel('sessions', NEW_SESSION_ROUTE) },
  ])
}
