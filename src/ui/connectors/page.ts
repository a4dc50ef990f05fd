import { html } from 'lit'
import { Plug } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { PanelPage } from '../common/parts.ts'

const messages = getMessages('connectors', 'page')

export const connectorsPage: PanelPage = {
  navigation: 'secondary',
  keepsState: true,
  icon: Plug,
  title: messages.title,
  load: () => import('./connectors-page.ts'),
  render: (form) => html`<bori-connectors .requestedForm=${form}></bori-connectors>`,
}
