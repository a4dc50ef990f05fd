import { html } from 'lit'
import { Scan } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import { isWindowed } from '../common/host.ts'
import { renderIcon } from '../common/icon.ts'
import type { ChatPart } from '../common/parts.ts'
import { captureClient } from './service.ts'

const messages = getMessages('capture', 'feature')

export const captureChatPart: ChatPart = {
  // The second click of a double click would cancel the capture.
  renderButton: () =>
    html`<button class="icon-only" ?hidden=${!isWindowed} title=${messages.title()} aria-label=${messages.title()} @click=${({ detail }: MouseEvent) => detail < 2 && captureClient.call('start')}>${renderIcon(Scan, 17)}</button>`,
}
