import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { desktopClient, isWindowed } from '../common/host.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import './inbox-list.ts'
import { PromptElementCache } from './prompt-cache.ts'
import { permissionsClient } from './service.ts'

const INTERACTION_THROTTLE_MS = 1000

/** The open prompt and, beyond it, the list. A new row therefore never moves the prompt's buttons. */
@customElement('bori-inbox')
export class InboxCard extends LitElement {
  static override styles = css`:host { display: contents; }`

  readonly #state = new ServiceStateController(this, permissionsClient)
  readonly #desktop = new ServiceStateController(this, desktopClient)
  readonly #elements = new PromptElementCache()
  #interactedAt = -Infinity

  constructor() {
    super()
    for (const type of ['pointermove', 'wheel', 'keydown'])
      this.addEventListener(type, () => this.#recordInteraction(), { passive: true })
  }

  override render(): unknown {
    const { head, chatHead, items = [], wasObscured = false } = this.#state.value ?? {}
    const isWide = this.#desktop.value?.bubbles.isWide ?? false
    // In a browser the chat is on the same page, so its prompt is not displayed twice.
    const isInChat = !isWindowed && !isWide && head?.id === chatHead?.id && this.#desktop.value?.page.name === 'chat'
    const element = this.#elements.getElement(isInChat ? undefined : head, items)
    const expiresAt = items.find(({ id }) => id === head?.id)?.expiresAt
    if (element) Object.assign(element, { queuedCount: items.length - 1, wasObscured, isWide, expiresAt })
    const hasList = items.some(({ id, isTerminalFocused }) => (head ? id !== head.id : !isTerminalFocused))
    return html`${element ?? nothing}${hasList ? html`<bori-inbox-list ?compact=${isWide} .items=${items} .openId=${head?.id}></bori-inbox-list>` : nothing}`
  }

  #recordInteraction(): void {
    if (performance.now() - this.#interactedAt < INTERACTION_THROTTLE_MS) return
    if (!this.#state.value?.items.some(({ expiresAt }) => expiresAt)) return
    this.#interactedAt = performance.now()
    void permissionsClient.call('recordInteraction')
  }
}
