import { html } from 'lit'
import { getMessages } from '../../common/localization.ts'
import type { SettingsSection } from '../common/parts.ts'
import './line-settings.ts'

const messages = getMessages('lines', 'settings')

export const linesSettingsSection: SettingsSection = {
  title: messages.title,
  render: ({ lines }) => html`<bori-line-settings .values=${lines}></bori-line-settings>`,
}
