import { getDisplayStatus, isWaitingForUser } from '../../../protocol/session-status.ts'
import { sessionsService } from '../../../protocol/sessions.ts'
import type { HostCore } from '../../core/core.ts'
import type { ServiceHandle } from '../../core/server/services.ts'
import { selectAttentionCards, selectPetCards } from './cards.ts'
import type { ReplyDraftStore } from './draft-store.ts'
import type { SessionLauncher } from './launcher.ts'
import type { SessionListModel } from './list-model.ts'
import type { SessionNavigator } from './navigator.ts'

const MAX_PET_CARD_COUNT = 8
const MAX_DOT_COUNT = 20
const LIST_THROTTLE_MS = 200

export function provideSessions(
  { services, settings, isTemporary }: Pick<HostCore, 'services' | 'settings' | 'isTemporary'>,
  model: SessionListModel,
  navigator: SessionNavigator,
  launcher: SessionLauncher,
  drafts: ReplyDraftStore,
): void {
  const service: ServiceHandle<typeof sessionsService> = services.provide(sessionsService, {
    state: () => {
      const { doNotDisturb, sessions } = settings.current
      const cards = selectPetCards(model.cards, doNotDisturb ? 'off' : sessions.cards)
      const attentionCards = selectAttentionCards(model.cards)
      const waitingCount = attentionCards.filter(isWaitingForUser).length
      return {
        ...model.getConnectionStatus(),
        sshHosts: model.listSshHosts(),
        cards: cards.slice(0, MAX_PET_CARD_COUNT),
        overflowCount: Math.max(0, cards.length - MAX_PET_CARD_COUNT),
        dots: cards.slice(0, MAX_DOT_COUNT).map((card) => ({ status: getDisplayStatus(card), unread: card.unread })),
        isCollapsed: sessions.collapsed,
        waitingCount,
        unreadCount: attentionCards.length - waitingCount,
      }
    },
    commands: {
      list: async (_, client) => {
        // A script may call this before the watcher has reported the latest change.
        if (client.kind === 'cli') await model.refresh()
        return { sessions: model.listCards(), isWatched: !isTemporary }
      },
      jump: (key) => model.jumpToTerminal(key),
      getResumeCommand: (key) => model.getResumeCommand(key),
      open: (key) => navigator.openSession(key),
      readLastReply: (key) => model.readLastReply(key),
      readDraft: (key) => drafts.getText(key),
      saveDraft: ({ text, ...key }) => drafts.setText(key, text),
      sendMessage: ({ text, messageId, ...key }, client) =>
        model.sendMessage(key, text, (result) => service.emit('deliverySettled', { messageId, result }, client)),
      getActivity: (key) => model.getActivitySource(key)?.read(key),
      getFileChanges: ({ group, path, ...key }) => model.getActivitySource(key)?.readFileChanges(key, group, path),
      listProjects: () => launcher.listProjects(),
      startSession: ({ agent, directory }) => launcher.startSession(agent, directory),
      markRead: (key) => model.markRead([key]),
      dismiss: (key) => model.dismiss(key),
      markAllRead: () => model.markRead(model.listCards()),
      connect: () => model.setConnected(true),
      disconnect: () => model.setConnected(false),
      connectSshHost: ({ host }) => model.setSshHostConnected(host, true),
      disconnectSshHost: ({ host }) => model.setSshHostConnected(host, false),
    },
  })

  let previousList = ''
  let timer: NodeJS.Timeout | undefined
  const emitIfListChanged = (): void => {
    timer = undefined
    const list = JSON.stringify(model.cards)
    if (list !== previousList) service.emit('listChanged', null)
    previousList = list
  }
  settings.changed.on(service.notifyChanged)
  model.changed.on(() => {
    service.notifyChanged()
    if (!timer) timer = setTimeout(emitIfListChanged, LIST_THROTTLE_MS).unref()
  })
}
