import { html } from 'lit'
import { keyed } from 'lit/directives/keyed.js'
import { NotebookText } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { PanelPage } from '../common/parts.ts'

const messages = getMessages('vault', 'page')

export const notePage: PanelPage = {
  navigation: 'hidden',
  icon: NotebookText,
  title: messages.title,
  load: () => import('./note-page.ts'),
  render: (link) => keyed(link, html`<bori-note .link=${link}></bori-note>`),
}
