import { html } from 'lit'
import { MegaphoneOff } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { PanelPage } from '../common/parts.ts'

const messages = getMessages('phone', 'uiPage')

export const adsPage: PanelPage = {
  keepsState: true,
  icon: MegaphoneOff,
  title: messages.title,
  load: () => import('./ads-page.ts'),
  render: (tab) => html`<bori-ads .tab=${tab === 'calls' ? 'calls' : 'numbers'}></bori-ads>`,
}
