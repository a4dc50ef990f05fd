import { css, html, LitElement, nothing } from 'lit'
import { customElement, state } from 'lit/decorators.js'
import { ArrowLeft, Folder, LoaderCircle } from 'lucide'
import { getErrorMessage } from '../../common/errors.ts'
import { getMessages } from '../../common/localization.ts'
import { getDirectoryName } from '../../common/project-name.ts'
import type { CommandOutput } from '../../protocol/service.ts'
import type { sessionsService } from '../../protocol/sessions.ts'
import { commonMessages } from '../common/common-messages.ts'
import { renderIcon } from '../common/icon.ts'
import { baseStyles, pageStyles } from '../common/styles.ts'
import { showToast } from '../common/toast.ts'
import './elapsed-time.ts'
import { messages as sessionMessages } from './messages.ts'
import { openSessionsPage } from './routes.ts'
import { sessionsClient } from './service.ts'

const messages = getMessages('sessions', 'newSession')

/** Lists the recent projects. A click starts a session in one. */
@customElement('bori-new-session')
export class NewSessionView extends LitElement {
  static override styles = [
    baseStyles,
    pageStyles,
    css`
      :host { gap: var(--space-2); padding-top: var(--space-2); }
      header.row { gap: var(--space-1); margin-left: -8px; }
      h2 { font-size: 15px; }
      select { font-size: 13px; }
      ul.card { margin: var(--space-1) 0 0; padding: 0; overflow: hidden; list-style: none; }
      li + li { border-top: 1px solid var(--line); }
      li button { display: flex; gap: 10px; width: 100%; padding: 7px var(--space-3); border: 0; border-radius: 0; font-weight: 400; text-align: start; outline-offset: -2px; }
      li .one-line { display: block; }
      li strong { font-size: 13px; font-weight: 600; }
    `,
  ]

  @state() private options?: CommandOutput<typeof sessionsService, 'listProjects'>
  @state() private startingDirectory?: string
  @state() private errorMessage?: string

  override async firstUpdated(): Promise<void> {
    try {
      this.options = await sessionsClient.call('listProjects')
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
    }
    await this.updateComplete
    this.renderRoot.querySelector<HTMLElement>('li button')?.focus()
  }

  override render(): unknown {
    const { projects, agents = [] } = this.options ?? {}
    return html`
      <header class="row">
        <button class="icon-only" title=${sessionMessages.allSessions()} aria-label=${sessionMessages.allSessions()} @click=${() => openSessionsPage()}>${renderIcon(ArrowLeft, 18)}</button>
        <h2 class="grow">${sessionMessages.newSession()}</h2>
        <select aria-label=${messages.agent()} ?hidden=${agents.length < 2}>${agents.map(({ id, displayName }) => html`<option value=${id}>${displayName}</option>`)}</select>
      </header>
      ${this.errorMessage ? html`<p class="notice bad small" role="alert">${this.errorMessage}</p>` : nothing}
      ${projects || this.errorMessage ? nothing : html`<p class="empty" role="status">${commonMessages.loading()}</p>`}
      ${projects?.length === 0 ? html`<div class="empty">${renderIcon(Folder, 28)}<p>${messages.noProjects()}</p></div>` : nothing}
      ${projects?.length ? html`<p class="muted small">${messages.hint()}</p><ul class="card">${projects.map(({ directory, activeAt }) => this.#renderProject(directory, activeAt))}</ul>` : nothing}
    `
  }

  #renderProject(directory: string, activeAt: number): unknown {
    const isStarting = directory === this.startingDirectory
    return html`<li>
      <button title=${directory} @click=${() => this.#startSession(directory)}>
        <span class="row muted ${isStarting ? 'spin' : ''}">${renderIcon(isStarting ? LoaderCircle : Folder, 18)}</span>
        <span class="grow"><strong class="one-line">${getDirectoryName(directory)}</strong><span class="one-line muted small">${directory}</span></span>
        <bori-elapsed .since=${activeAt}></bori-elapsed>
      </button>
    </li>`
  }

  async #startSession(directory: string): Promise<void> {
    if (this.startingDirectory) return
    this.startingDirectory = directory
    this.errorMessage = undefined
    try {
      await sessionsClient.call('startSession', {
        agent: this.renderRoot.querySelector('select')?.value ?? '',
        directory,
      })
      // No navigation, which would take the keyboard focus from the new terminal.
      showToast(messages.started({ project: getDirectoryName(directory) }))
    } catch (error) {
      this.errorMessage = getErrorMessage(error)
    }
    this.startingDirectory = undefined
  }
}
