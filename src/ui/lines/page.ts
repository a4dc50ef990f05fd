import { html } from 'lit'
import { Smartphone } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { PanelPage } from '../common/parts.ts'

const messages = getMessages('lines', 'page')

export const iphonePage: PanelPage = {
  navigation: 'hidden',
  icon: Smartphone,
  title: messages.title,
  load: () => import('./iphone-page.ts'),
  render: () => html`<bori-iphone></bori-iphone>`,
}
