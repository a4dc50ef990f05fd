import { html } from 'lit'
import { Paperclip } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { renderIcon } from '../common/icon.ts'
import type { ChatPart } from '../common/parts.ts'
import { toastOnError } from '../common/toast.ts'
import './chips.ts'
import { attachFiles } from './service.ts'

const messages = getMessages('attachments', 'chatPart')

function openFilePicker(): void {
  const input = Object.assign(document.createElement('input'), { type: 'file', multiple: true })
  input.addEventListener('change', () => toastOnError(attachFiles([...(input.files ?? [])].map((file) => ({ file })))))
  input.click()
}

export const attachmentsChatPart: ChatPart = {
  renderAboveInput: () => html`<bori-attachments></bori-attachments>`,
  renderButton: () =>
    html`<button class="icon-only" title=${messages.attach()} aria-label=${messages.attach()} @click=${openFilePicker}>${renderIcon(Paperclip, 17)}</button>`,
}
