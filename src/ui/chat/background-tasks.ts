import { css, html, LitElement, nothing } from 'lit'
import { customElement } from 'lit/decorators.js'
import { Bot, SquareTerminal } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { escapeInvisibleCharacters } from '../../common/visible-text.ts'
import type { BackgroundTask, PendingRestartView } from '../../protocol/chat.ts'
import { renderIcon } from '../common/icon.ts'
import { ServiceStateController } from '../common/service-state-controller.ts'
import { baseStyles } from '../common/styles.ts'
import { toastOnError } from '../common/toast.ts'
import { chatClient } from './service.ts'

const messages = getMessages('chat', 'backgroundTasks')

function renderTask({ id, type, description }: BackgroundTask): unknown {
  const label = escapeInvisibleCharacters(description)
  return html`<li class="row">
    ${renderIcon(type.includes('bash') ? SquareTerminal : Bot, 14)}
    <span class="grow one-line" title=${label}>${label}</span>
    <button class="quiet small" aria-label=${messages.stopTask({ task: label })} @click=${() => toastOnError(chatClient.call('stopTask', { id }))}>
      ${messages.stop()}
    </button>
  </li>`
}

function renderPendingRestart(
  { directory, changesAccess, delaysMessages }: PendingRestartView,
  hasTasks: boolean,
): unknown {
  const changeText = directory
    ? messages.directory({ directory })
    : changesAccess
      ? messages.access()
      : messages.files()
  const timingText = !hasTasks
    ? messages.afterReply()
    : delaysMessages
      ? messages.messagesDelayed()
      : messages.afterTasks()
  return html`<div class="notice attention small column" role="status">
    <p>${changeText} ${timingText}</p>
    <div class="row" ?hidden=${!hasTasks}>
      <button class="small" @click=${() => toastOnError(chatClient.call('restart'))}>${messages.restart()}</button>
      <button class="small" ?hidden=${!delaysMessages} @click=${() => toastOnError(chatClient.call('deferRestart'))}>${messages.defer()}</button>
    </div>
  </div>`
}

/** Lists the background tasks, and the pending restart that they delay. */
@customElement('bori-background-tasks')
export class BackgroundTaskList extends LitElement {
  static override styles = [
    baseStyles,
    css`
      section { gap: var(--space-1); margin-bottom: var(--space-2); }
      ul { max-height: 96px; margin: 0; padding: 2px 2px 2px 10px; overflow-y: auto; border: 1px solid var(--line); border-radius: 10px; list-style: none; }
      .notice { overflow-wrap: anywhere; }
      .notice .row { flex-wrap: wrap; }
      .notice button { color: var(--ink); }
    `,
  ]

  readonly #chat = new ServiceStateController(this, chatClient)

  override render(): unknown {
    const { backgroundTasks = [], pendingRestart } = this.#chat.value ?? {}
    const hasTasks = backgroundTasks.length > 0
    if (!hasTasks && !pendingRestart?.changesAccess) return nothing
    return html`<section class="column" aria-label=${messages.title()}>
      ${pendingRestart ? renderPendingRestart(pendingRestart, hasTasks) : nothing}
      <ul class="muted small" ?hidden=${!hasTasks}>${backgroundTasks.map(renderTask)}</ul>
    </section>`
  }
}
