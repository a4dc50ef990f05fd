import { html } from 'lit'
import { getMessages } from '../../common/localization.ts'
import type { SettingsSection } from '../common/parts.ts'
import './storage-usage.ts'

const messages = getMessages('storage', 'settings')

export const storageSection: SettingsSection = {
  title: messages.title,
  render: (settings) => html`<bori-storage-usage .settings=${settings}></bori-storage-usage>`,
}
