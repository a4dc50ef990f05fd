import { css, html, LitElement } from 'lit'
import { customElement } from 'lit/decorators.js'
import { getMessages } from '../../common/localization.ts'
import { baseStyles } from '../common/styles.ts'
import '../pet/portrait.ts'
import { messageDraft } from './draft.ts'
import { chatParts } from './parts.ts'

const messages = getMessages('chat', 'welcome')

/** The empty state of a conversation: a greeting and suggested prompts. */
@customElement('bori-welcome')
export class ChatWelcome extends LitElement {
  static override styles = [
    baseStyles,
    css`
      :host { margin: auto 0; }
      .suggestions { align-items: center; margin: var(--space-2) 0; }
      .suggestions button { border-color: var(--line); border-radius: 99px; color: var(--ink); font-size: 13px; font-weight: 450; }
    `,
  ]

  override render(): unknown {
    const suggestions = [messages.history(), messages.reminder(), messages.ads()]
    return html`<div class="empty">
      <pet-portrait animation="waving" size="104"></pet-portrait>
      <h2>${messages.hello()}</h2>
      <p>${messages.about()}</p>
      <div class="suggestions column">${suggestions.map((suggestion) => html`<button @click=${() => messageDraft.inserted.emit(suggestion)}>${suggestion}</button>`)}</div>
      ${chatParts.map((part) => part.renderEmptyState?.())}
    </div>`
  }
}
