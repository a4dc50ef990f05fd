import { html } from 'lit'
import { History } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { PanelPage } from '../common/parts.ts'

const messages = getMessages('history', 'page')

export const historyPage: PanelPage = {
  icon: History,
  title: messages.title,
  load: () => import('./history-page.ts'),
  render: () => html`<bori-history></bori-history>`,
}
