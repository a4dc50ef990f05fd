import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { desktopClient } from '../common/host.ts'
import type { ChatPart } from '../common/parts.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { PromptElementCache } from './prompt-cache.ts'
import { permissionsClient } from './service.ts'

/** The oldest of the pet's own requests. It is detached while the chat is closed, so its input guard starts again. */
@customElement('bori-chat-prompt')
export class ChatPrompt extends LitElement {
  static override styles = css`:host { display: contents; --available-height: 56vh; }`

  readonly #state = new ServiceStateController(this, permissionsClient)
  readonly #desktop = new ServiceStateController(this, desktopClient)
  readonly #elements = new PromptElementCache()
  #hadFocus = false

  override render(): unknown {
    const { chatHead, items = [] } = this.#state.value ?? {}
    const isChatOpen = this.#desktop.value?.isPanelOpen && this.#desktop.value.page.name === 'chat'
    const element = this.#elements.getElement(isChatOpen ? chatHead : undefined, items)
    this.#hadFocus = this.matches(':focus-within')
    if (!element) return nothing
    return Object.assign(element, { isInChat: true, queuedCount: items.filter(({ isOwn }) => isOwn).length - 1 })
  }

  override updated(): void {
    if (this.#hadFocus && !this.matches(':focus-within')) this.parentElement?.querySelector('textarea')?.focus()
  }
}

export const permissionsChatPart: ChatPart = { renderAboveInput: () => html`<bori-chat-prompt></bori-chat-prompt>` }
