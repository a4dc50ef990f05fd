import { html } from 'lit'
import { getMessages } from '../../common/localization.ts'
import type { SettingsSection } from '../common/parts.ts'
import './retention-field.ts'

const messages = getMessages('history', 'settings')

export const historySection: SettingsSection = {
  title: messages.title,
  render: ({ history }) => html`<bori-retention .days=${history.retentionDays}></bori-retention>`,
}
