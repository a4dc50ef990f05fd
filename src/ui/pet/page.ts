import { html } from 'lit'
import { PawPrint } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { PanelPage } from '../common/parts.ts'

const messages = getMessages('pet', 'page')

export const petsPage: PanelPage = {
  navigation: 'secondary',
  icon: PawPrint,
  title: messages.title,
  load: () => import('./gallery.ts'),
  render: () => html`<pet-gallery></pet-gallery>`,
}
