import { html } from 'lit'
import { LayoutList } from 'lucide'
import type { PanelPage } from '../common/parts.ts'
import './badge.ts'
import { messages } from './messages.ts'

export const sessionsPage: PanelPage = {
  icon: LayoutList,
  title: messages.title,
  load: () => import('./sessions-page.ts'),
  render: (route) => html`<bori-sessions .route=${route}></bori-sessions>`,
  renderBadge: () => html`<bori-sessions-badge></bori-sessions-badge>`,
}
