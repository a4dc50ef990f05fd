import { dispose } from '../../../common/disposable.ts'
import { Emitter } from '../../../common/emitter.ts'
import { canAllowByHotkey, type PromptResponse } from '../../../protocol/permissions.ts'
import type { DesktopController } from '../desktop/desktop.ts'
import type { HotkeyRegistry } from '../desktop/hotkeys.ts'
import type { LiveSettings } from '../settings/live-settings.ts'
import type { PromptInbox } from './inbox.ts'

interface PromptHotkeysDependencies {
  settings: Pick<LiveSettings, 'current' | 'changed'>
  desktop: Pick<DesktopController, 'changed' | 'isPetHidden' | 'isPromptVisible'>
  hotkeys: Pick<HotkeyRegistry, 'register'>
}

/** The Allow and Deny hotkeys, registered while `inbox` has a head and the pet is not hidden. */
export class PromptHotkeys {
  readonly changed = new Emitter()
  /** The prompt for which the Allow hotkey was last ignored because its bubble was not visible. */
  obscuredPromptId?: string
  #registration: { keys: string; disposers: Disposable[] } = { keys: '', disposers: [] }
  readonly #inbox: PromptInbox
  readonly #dependencies: PromptHotkeysDependencies

  constructor(inbox: PromptInbox, dependencies: PromptHotkeysDependencies) {
    this.#inbox = inbox
    this.#dependencies = dependencies
    for (const event of [inbox.changed, dependencies.desktop.changed, dependencies.settings.changed])
      event.on(() => this.#updateRegistration())
  }

  /** The keys stay registered from one prompt to the next, so that auto-repeat is not treated as a new press. */
  #updateRegistration(): void {
    const { settings, desktop, hotkeys } = this.#dependencies
    const { allow, deny } = settings.current.hotkeys
    const keys = this.#inbox.head && !desktop.isPetHidden ? `${allow} ${deny}` : ''
    if (keys === this.#registration.keys) return
    for (const registration of this.#registration.disposers) dispose(registration)
    const disposers = keys
      ? [
          hotkeys.register(allow, () => void this.#allowIfVisible()),
          hotkeys.register(deny, () => this.#submitAnswer(this.#inbox.head?.id ?? '', { choice: 'deny' })),
        ]
      : []
    this.#registration = { keys, disposers }
  }

  async #allowIfVisible(): Promise<void> {
    const { head } = this.#inbox
    if (!head || !canAllowByHotkey(head) || !this.#inbox.isHeadFullyVisible) return
    if (!(await this.#dependencies.desktop.isPromptVisible())) {
      this.obscuredPromptId = head.id
      this.changed.emit()
    } else if (this.#inbox.isHeadFullyVisible) this.#submitAnswer(head.id, { choice: 'allow' })
  }

  #submitAnswer(id: string, answer: PromptResponse): void {
    try {
      this.#inbox.answer(id, answer)
    } catch {
      // The head changed around the time of the key press, or takes no answer.
    }
  }
}
