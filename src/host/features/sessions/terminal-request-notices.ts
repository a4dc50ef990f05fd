import { getMessages } from '../../../common/localization.ts'
import { formatSessionKey } from '../../../protocol/session-status.ts'
import type { HostCore } from '../../core/core.ts'
import type { SessionListModel } from './list-model.ts'

const messages = getMessages('sessions', 'petBinding')

/** When Hide or Do not disturb ends, names each session whose request cannot return to the inbox, until it is answered. */
export function announceTerminalRequests(
  { bubble, settings, desktop }: Pick<HostCore, 'bubble' | 'settings' | 'desktop'>,
  model: SessionListModel,
): void {
  const isMuted = (): boolean => desktop.isPetHidden || settings.current.doNotDisturb
  const listWaitingCards = () =>
    new Map(
      model.cards
        .filter((card) => card.hasTerminalOnlyRequest)
        .map((card) => [`terminal-request/${formatSessionKey(card)}`, card]),
    )
  const messageIds = new Set<string>()
  let wasMuted = isMuted()

  function handleMutingChange(): void {
    const hasEnded = wasMuted && !isMuted()
    wasMuted = isMuted()
    for (const [id, card] of hasEnded ? listWaitingCards() : []) {
      const { project, host, canJump } = card
      const goToTerminal = async (): Promise<void> => {
        if (!(await model.jumpToTerminal(card))) desktop.openPanel('sessions', formatSessionKey(card))
      }
      messageIds.add(id)
      bubble.show({
        id,
        title: messages.asksInTerminal({ project: host === null ? project : `${project} (${host})` }),
        text: messages.subagentInTerminal(),
        actions: canJump ? [{ label: messages.focusTerminal(), run: goToTerminal }] : [],
        sticky: true,
      })
    }
  }
  desktop.changed.on(handleMutingChange)
  settings.changed.on(handleMutingChange)
  model.changed.on(() => {
    for (const id of messageIds.size > 0 ? messageIds.difference(listWaitingCards()) : []) {
      messageIds.delete(id)
      bubble.dismiss(id)
    }
  })
}
