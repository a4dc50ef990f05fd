import { html } from 'lit'
import { AudioLines } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { renderIcon } from '../common/icon.ts'
import type { ChatPart } from '../common/parts.ts'
import { toastOnError } from '../common/toast.ts'
import './microphone-button.ts'
import './level-meter.ts'
import { handsFreeClient } from './service.ts'

const messages = getMessages('voice', 'handsFree')

export const voiceChatPart: ChatPart = {
  renderAboveInput: () => html`<bori-level-meter></bori-level-meter>`,
  renderButton: () => html`<bori-microphone></bori-microphone>
    <button class="icon-only" title=${messages.title()} aria-label=${messages.title()} @click=${() => toastOnError(handsFreeClient.call('start'))}>${renderIcon(AudioLines, 18)}</button>`,
}
