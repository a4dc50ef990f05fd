import type { Terminal } from '@xterm/xterm'
import { css, html, LitElement, nothing } from 'lit'
import { customElement, property } from 'lit/decorators.js'
import { Accessibility, MessageCircle } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { chatClient } from '../chat/service.ts'
import { renderIcon } from '../common/icon.ts'
import { baseStyles } from '../common/styles.ts'
import '../common/toast-view.ts'
import { commonMessages } from '../common/common-messages.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'

export const terminalMessages = getMessages('terminal', 'bar')

export type TerminalPhase = 'starting' | 'running' | { errorMessage: string }

/** The toolbar below the terminal, left-aligned since the pet is often on the right. Dispatches `retry` and `close`. */
@customElement('bori-terminal-bar')
export class TerminalBar extends LitElement {
  static override styles = [
    baseStyles,
    css`
      footer { position: relative; min-height: 42px; padding: 6px var(--space-2) 6px var(--space-3); border-top: 1px solid var(--line); background: var(--sunken); }
      h1 { margin: 0; }
      code { padding: 1px 5px; border-radius: 5px; background: var(--surface); color: var(--ink); }
      code ~ code { margin-left: var(--space-3); }
      .hints { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
      [role='status'] { min-width: 0; }
      .error { color: var(--bad); }
      button[aria-pressed='true'] { background: var(--accent-soft); color: var(--accent-ink); }
      .toasts { position: absolute; left: var(--space-4); bottom: calc(100% + var(--space-2)); z-index: 20; }
    `,
  ]

  @property({ attribute: false }) phase: TerminalPhase = 'starting'
  screen!: Terminal
  readonly #chat = new ServiceStateController(this, chatClient)

  override focus(): void {
    this.renderRoot.querySelector<HTMLElement>('.back')?.focus()
  }

  override render(): unknown {
    const createDispatcher = (name: string) => () => this.dispatchEvent(new Event(name))
    const isWaiting = this.phase === 'starting' && (this.#chat.value?.activity ?? 'idle') !== 'idle'
    const isScreenReaderMode = Boolean(this.screen.options.screenReaderMode)
    return html`<footer class="row">
      <h1 class="visually-hidden">${terminalMessages.title()}</h1>
      <button class="small back" @click=${createDispatcher('close')}>${renderIcon(MessageCircle, 14)}${terminalMessages.backToChat()}</button>
      <button class="icon-only small" title=${terminalMessages.screenReaderMode()} aria-label=${terminalMessages.screenReaderMode()} aria-pressed=${isScreenReaderMode} @click=${() => this.#setScreenReaderMode(!isScreenReaderMode)}>
        ${renderIcon(Accessibility)}
      </button>
      <p class="small muted" role="status">${this.#renderStatus(isWaiting)}</p>
      ${isWaiting ? html`<button class="small" @click=${() => chatClient.call('stop')}>${terminalMessages.stop()}</button>` : nothing}
      ${typeof this.phase === 'object' ? html`<button class="small primary" @click=${createDispatcher('retry')}>${commonMessages.tryAgain()}</button>` : nothing}
      <div class="toasts"><bori-toast></bori-toast></div>
    </footer>`
  }

  #renderStatus(isWaiting: boolean): unknown {
    if (typeof this.phase === 'object') return html`<span class="error">${this.phase.errorMessage}</span>`
    if (this.phase === 'starting') return isWaiting ? terminalMessages.waitingForReply() : terminalMessages.starting()
    return html`<span class="hints"><code>/login</code> ${terminalMessages.signIn()} <code>/mcp</code> ${terminalMessages.servers()}</span>`
  }

  /** Off by default, since in this mode xterm ignores input from emoji pickers and dictation. */
  #setScreenReaderMode(isEnabled: boolean): void {
    this.screen.options.screenReaderMode = isEnabled
    this.requestUpdate()
  }
}
