import { html, nothing } from 'lit'
import { PhoneOutgoing } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { AssistanceView } from '../../protocol/android-line.ts'
import { renderIcon } from '../common/icon.ts'

const connectionMessages = getMessages('android', 'connection')
export const assistanceMessages = getMessages('android', 'assistance')

/** The call card's instructions for a call that Bori only dials, and the button that dials it. */
export function renderAssistance({ status, detail }: AssistanceView, onDial: () => unknown): unknown {
  const canDial = status !== 'dialling' && status !== 'calling'
  return html`${detail ? html`<p class="notice small ${canDial ? 'bad' : 'attention'}" role="alert">${detail}</p>` : nothing}
    <div class="row">
      <p class="grow small" role="status">${status === 'failed' ? '' : assistanceMessages[status]()}</p>
      <button class=${status === 'idle' ? 'primary' : ''} ?hidden=${!canDial} @click=${onDial}>${renderIcon(PhoneOutgoing, 15)}${status === 'idle' ? assistanceMessages.dial() : assistanceMessages.dialAgain()}</button>
    </div>`
}

export const renderDebuggingReminder = (): unknown => html`<p class="muted small">${connectionMessages.reminder()}</p>`
