import { getMessages } from '../../common/localization.ts'
import { formatPhoneNumber } from '../../common/phone-format.ts'
import type { SettingsSection } from '../common/parts.ts'
import { renderTextField } from '../settings/fields.ts'
import { phoneClient } from './service.ts'

const messages = getMessages('phone', 'settings')

export const phoneSettingsSection: SettingsSection = {
  title: messages.title,
  render: ({ phone: { myNumber } }) =>
    renderTextField(
      (input) => phoneClient.call('setOwnNumber', input),
      formatPhoneNumber(myNumber),
      messages.number(),
      {
        hint: messages.hint(),
        placeholder: '010-1234-5678',
      },
    ),
}
