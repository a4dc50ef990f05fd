import { html } from 'lit'
import { getMessages } from '../../common/localization.ts'
import type { SettingsSection } from '../common/parts.ts'
import './vault-picker.ts'

const messages = getMessages('vault', 'settings')

export const vaultSection: SettingsSection = {
  title: messages.title,
  render: ({ vault }) => html`<bori-vault-picker .path=${vault.folder}></bori-vault-picker>`,
}
