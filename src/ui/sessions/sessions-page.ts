import { css, html, LitElement, nothing, type PropertyValues } from 'lit'
import { customElement, property, query, state } from 'lit/decorators.js'
import { keyed } from 'lit/directives/keyed.js'
import { getErrorMessage } from '../../common/errors.ts'
import { NEW_SESSION_ROUTE } from '../../protocol/projects.ts'
import { formatSessionKey } from '../../protocol/session-status.ts'
import type { SessionCard } from '../../protocol/sessions.ts'
import { commonMessages } from '../common/common-messages.ts'
import { acquireWhileConnected } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import './new-session.ts'
import { sessionsClient } from './service.ts'
import './session-detail.ts'
import './session-list.ts'
import type { SessionList } from './session-list.ts'

/** Fetches the sessions and displays the view that `route` selects. */
@customElement('bori-sessions')
export class SessionsPage extends LitElement {
  static override styles = [baseStyles, css`:host { display: flex; flex-direction: column; height: 100%; }`]

  /** A formatted session key or `NEW_SESSION_ROUTE`. The list is displayed for any other value. */
  @property({ attribute: false }) route?: string
  @state() private cards?: SessionCard[]
  @state() private errorMessage?: string
  @query('bori-session-list') private list?: SessionList

  constructor() {
    super()
    acquireWhileConnected(this, () => {
      void this.#fetchCards()
      return sessionsClient.on('listChanged', () => void this.#fetchCards())
    })
  }

  override updated(changed: PropertyValues<this>): void {
    const previousRoute = changed.get('route')
    if (previousRoute && !this.route) this.list?.focusRow(previousRoute)
  }

  override render(): unknown {
    const { cards, errorMessage, route } = this
    if (errorMessage) {
      return html`<div class="empty" role="alert"><p>${errorMessage}</p><button @click=${this.#fetchCards}>${commonMessages.tryAgain()}</button></div>`
    }
    if (!cards) return html`<p class="empty" role="status">${commonMessages.loading()}</p>`
    const card = cards.find((candidate) => formatSessionKey(candidate) === route)
    const isNewSession = route === NEW_SESSION_ROUTE
    return html`
      <bori-session-list ?hidden=${isNewSession || card !== undefined} .cards=${cards}></bori-session-list>
      ${isNewSession ? html`<bori-new-session></bori-new-session>` : nothing}
      ${card ? keyed(route, html`<bori-session-detail .card=${card}></bori-session-detail>`) : nothing}
    `
  }

  async #fetchCards(): Promise<void> {
    try {
      this.cards = (await sessionsClient.call('list')).sessions
      this.errorMessage = undefined
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
    }
  }
}
