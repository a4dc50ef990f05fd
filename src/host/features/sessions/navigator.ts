import { getMessages } from '../../../common/localization.ts'
import { formatSessionKey, type SessionKey } from '../../../protocol/session-status.ts'
import type { HostCore } from '../../core/core.ts'
import { bindSettingHotkey } from '../../core/desktop/setting-hotkey.ts'
import { selectAttentionCards } from './cards.ts'
import type { SessionListModel } from './list-model.ts'

const messages = getMessages('sessions', 'navigator')

type NavigatorDependencies = Pick<HostCore, 'desktop' | 'permissions' | 'hotkeys' | 'settings' | 'bubble'>

/** Brings a session to the user, after a click on its row or a press of the next-session hotkey. */
export class SessionNavigator {
  readonly #core: NavigatorDependencies
  readonly #model: SessionListModel
  /** The states that the hotkey has opened in the current cycle, each as a session key and its `since`. */
  readonly #visitedStates = new Set<string>()

  constructor(core: NavigatorDependencies, model: SessionListModel) {
    this.#core = core
    this.#model = model
  }

  openSession(key: SessionKey): void {
    if (this.#core.permissions.openSessionRequest(key)) return
    this.#core.desktop.openPanel('sessions', formatSessionKey(key))
  }

  bindHotkey(): void {
    bindSettingHotkey(
      this.#core,
      ({ hotkeys }) => hotkeys.nextSession,
      () => this.#openNextSession(),
    )
  }

  /** Opens the most urgent session that the hotkey has not opened in this cycle, so that one can be skipped. */
  #openNextSession(): void {
    const cards = selectAttentionCards(this.#model.cards)
    const getState = (card: (typeof cards)[number]): string => `${formatSessionKey(card)} ${card.since}`
    if (cards.every((card) => this.#visitedStates.has(getState(card)))) this.#visitedStates.clear()
    const next = cards.find((card) => !this.#visitedStates.has(getState(card)))
    if (!next) return void this.#core.bubble.show({ id: 'next-session', text: messages.nothingPending() })
    this.#visitedStates.add(getState(next))
    this.openSession(next)
  }
}
