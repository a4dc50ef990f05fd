import { html } from 'lit'
import { CalendarClock } from 'lucide'
import { getMessages } from '../../common/localization.ts'
import type { PanelPage } from '../common/parts.ts'

const messages = getMessages('schedule', 'page')

export const schedulePage: PanelPage = {
  keepsState: true,
  icon: CalendarClock,
  title: messages.title,
  load: () => import('./schedule-page.ts'),
  render: (runId) => html`<bori-schedule .runId=${runId}></bori-schedule>`,
}
