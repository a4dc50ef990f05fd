import { html } from 'lit'
import { Settings } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { PanelPage } from '../common/parts.ts'

const messages = getMessages('settings', 'page')

export const settingsPage: PanelPage = {
  navigation: 'secondary',
  keepsState: true,
  icon: Settings,
  title: messages.title,
  load: () => import('./settings-page.ts'),
  render: (section) => html`<bori-settings .section=${section}></bori-settings>`,
}
