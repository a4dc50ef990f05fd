import { html } from 'lit'
import { Smartphone } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { PanelPage } from '../common/parts.ts'

const messages = getMessages('android', 'page')

export const androidPage: PanelPage = {
  navigation: 'hidden',
  icon: Smartphone,
  title: messages.title,
  load: () => import('./android-page.ts'),
  render: () => html`<bori-android></bori-android>`,
}
